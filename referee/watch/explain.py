"""Working out what happened to a pile between two clear views of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from referee.game.cards import ACE, KING, Card
from referee.game.events import Doubt, Window
from referee.game.seats import Seat
from referee.vision.geometry import length
from referee.watch.arms import seat_scores
from referee.watch.arrivals import CARRIED, Arrival, held_arrivals
from referee.watch.backdrop import Glance, share
from referee.watch.ledger import Ledger, Play
from referee.watch.pile import STEADY, Look, Lying, Pile, apart
from referee.watch.trail import likeness

SURE_OF_CARD = 0.95
LOOKS_THE_SAME, IS_THE_SAME = 0.65, 0.85
"""Likeness to a known card's picture that settles it: when the reader agrees, and when not."""
ONE_VISIT_NS = 350_000_000
"""No other card can land unseen in less than this."""
MOST_UNSEEN = 2
HELD_DOWN_NS = 90_000_000
"""A card that is never let go must be still this long to have touched."""
RIVAL_NS = 2_500_000_000


@dataclass
class Explainer:
    """`zoned`: any card in the drawn centre is a play. `to_full` scales preview pixels."""

    seats: Sequence[Seat]
    ledger: Ledger
    glances: Sequence[Glance]
    zoned: bool
    to_full: float = 1
    _piles: int = field(default=0, init=False)

    def explain(self, pile: Pile, steady: Sequence[Look]) -> None:
        """Brings a pile up to date with the card that `steady` shows lying on it."""
        look = steady[-1]
        if not look.sighting.face_down:
            self._explain_face(pile, look, *pile.name(steady))
        elif pile.top is None or pile.top.card is not None:
            pile.cards.append(Lying(None, look.corners))
        pile.cards[-1].corners, pile.cards[-1].shown = look.corners, look.glance

    def vanish(self, pile: Pile, now_ns: int) -> None:
        """The place is bare. A pile may be carried off, but a lone card was taken back."""
        if len(pile.cards) == 1 and pile.cards[0].play:
            self.ledger.take_back(pile.cards[0].play, now_ns)

    def _explain_face(self, pile: Pile, look: Look, card: Card, chance: float) -> None:
        if card.rank == ACE and (pile.stands_at is None or pile.stands_at.rank == KING):
            pile.number, pile.cards = 0, []
        if known := _recognised(pile, card, look):
            self._uncover(pile, known)
            if pile.settled and card in self._open_to_rivals(pile):
                others = [k for k in pile.looks if apart(k.corners, look.corners) > STEADY]
                self._lifted_off(
                    pile, held_arrivals(others, [card], [], self.glances, pile.settled)
                )
            return
        before = pile.settled or self._view_without(look)
        if before is None:
            pile.cards = [Lying(card, look.corners)]
            if self.zoned or card.rank == ACE:
                self.ledger.found(self._number(pile), card)
            return
        top = Arrival.traced(card, look, self.glances, before)
        again = next((lying for lying in reversed(pile.cards) if lying.card == card), None)
        if again and not _is_another(again, top):
            self._uncover(pile, again)
            self._check_for_rival_beneath(pile, again, look)
        else:
            doubts = () if chance >= SURE_OF_CARD else (Doubt.CARD,)
            self._arrive(pile, replace(top, doubts=doubts), before)

    def _view_without(self, look: Look) -> Glance | None:
        """The last quiet view of a new place without its card."""
        at, radius = look.sighting.centre, length(look.corners) / 2
        without = None
        for glance in reversed(self.glances):
            quiet = share(glance.moving, at, radius) < 0.02
            if quiet and likeness(look.corners, look.glance, glance) < 0.3:
                without = glance
                if share(glance.changed, at, radius) < 0.05:
                    break
        return without

    def _uncover(self, pile: Pile, lying: Lying) -> None:
        """`lying` is on top, so whatever was over it has been taken back."""
        while pile.top is not lying:
            if play := pile.cards.pop().play:
                self.ledger.take_back(play, pile.looks[-1].time_ns)

    def _open_to_rivals(self, pile: Pile) -> list[Card]:
        """The top card, if it landed so lately that another may have been racing it."""
        play = pile.top.play if pile.top and pile.top.fair else None
        return [play.card] if play and pile.looks[0].time_ns - play.window.by_ns < RIVAL_NS else []

    def _lifted_off(self, pile: Pile, held: Sequence[Arrival]) -> None:
        """Rivals that touched the top card and left again in the hand that brought them."""
        play = pile.top.play if pile.top else None
        for rival in held:
            racing = play and play.card == rival.card and rival.time_ns > play.window.middle_ns
            if racing and rival.trail.still_ns >= HELD_DOWN_NS:
                self.ledger.take_back(self._play(pile, rival, play), pile.looks[-1].time_ns)

    def _check_for_rival_beneath(self, pile: Pile, top: Lying, look: Look) -> None:
        """The top card seems to have moved. Was it lifted off a rival that had gone unnoticed?"""
        play, before = top.play, top.before
        if play and before and play.window.after_ns > self.glances[0].time_ns:
            beneath = Arrival.traced(play.card, look, self.glances, before)
            if beneath.carried and beneath.time_ns < play.window.after_ns:
                self.ledger.take_back(play, look.time_ns)
                top.play = self._play(pile, beneath, None)

    def _number(self, pile: Pile) -> int:
        self._piles += 1
        pile.number = self._piles
        return pile.number

    def _arrive(self, pile: Pile, top: Arrival, before: Glance) -> None:
        """Lays a new top card, and before it any that were seen only under a hand."""
        base, suit = pile.stands_at, top.card.suit
        needed = [Card(rank, suit) for rank in range(base.rank + 1 if base else ACE, top.card.rank)]
        if len(needed) > 2 * MOST_UNSEEN or (base and base.suit is not suit):
            needed = []
        wanted = [*self._open_to_rivals(pile), *needed, top.card]
        held = held_arrivals(pile.looks, wanted, [top], self.glances, before)
        arrivals = [*_beneath(top, held, needed), top]
        if not pile.number and not self._becomes_foundation(pile, arrivals[0]):
            pile.cards = [Lying(top.card, top.corners, before=before)]
            return
        for arrival in arrivals:
            self._lay(pile, arrival, before)
        self._lifted_off(pile, held)

    def _becomes_foundation(self, pile: Pile, first: Arrival) -> bool:
        """With no zone, a foundation is an Ace, or a card that someone builds on in suit."""
        stray = pile.top
        if stray and stray.card and first.card.follows(stray.card):
            if stray.before is None or stray.card.rank > ACE + MOST_UNSEEN:
                self.ledger.found(self._number(pile), stray.card)
                return True
            self._number(pile)
            pile.cards = []
            self._infer(pile, first, stray.before.time_ns)
        elif self.zoned or first.card.rank == ACE:
            self._number(pile)
            pile.cards = []
        return bool(pile.number)

    def _lay(self, pile: Pile, arrival: Arrival, before: Glance) -> None:
        self._fill_any_gap(pile, arrival, before)
        card, base, top = arrival.card, pile.stands_at, pile.top
        fair = card == base or card.follows(base) or card.follows(top.card if top else None)
        play = self._play(pile, arrival, top.play if top else None)
        pile.cards.append(Lying(card, arrival.corners, None, play, before, fair))

    def _fill_any_gap(self, pile: Pile, arrival: Arrival, before: Glance) -> None:
        """A skipped rank is a card that went unseen, unless the pile was in view throughout."""
        card, base, top = arrival.card, pile.stands_at, pile.top
        skipped = card.rank - (base.rank if base else 0) - 1
        if not 0 < skipped <= MOST_UNSEEN + 1 or (base and base.suit is not card.suit):
            return
        if top and top.play and top.before and not top.fair and card.follows(top.card):
            # Nobody objected to the skip, so it was no misplay after all.
            seeming = Arrival.unseen(top.play.card, top.corners, top.play.window)
            pile.cards.pop()
            self._infer(pile, seeming, top.before.time_ns)
            pile.cards.append(replace(top, fair=True))
        elif skipped <= MOST_UNSEEN:
            named = [k.time_ns for k in pile.looks if top and k.sighting.card == top.card]
            shown_ns = max(
                before.time_ns,
                arrival.trail.absent_ns or 0,
                top.play.window.by_ns if top and top.play else 0,
                *(time_ns for time_ns in named if time_ns < arrival.time_ns),
            )
            in_a_flurry = top is not None and top.shown is None
            if in_a_flurry or arrival.trail.window.after_ns - shown_ns > ONE_VISIT_NS:
                self._infer(pile, arrival, shown_ns)

    def _infer(self, pile: Pile, under: Arrival, since_ns: int) -> None:
        """Adds the cards that must lie between the pile's top and `under`."""
        by_ns = under.trail.window.after_ns
        window = Window(min(since_ns, by_ns - ONE_VISIT_NS // 2), by_ns)
        for rank in range(pile.stands_at.rank + 1 if pile.stands_at else ACE, under.card.rank):
            unseen = Arrival.unseen(Card(rank, under.card.suit), under.corners, window)
            pile.cards.append(
                Lying(unseen.card, unseen.corners, None, self._play(pile, unseen, None))
            )

    def _play(self, pile: Pile, arrival: Arrival, over: Play | None) -> Play:
        at, window = arrival.corners.mean(0), arrival.trail.window
        scores = seat_scores(
            self.seats, self.glances, window, at, pile.card_px, arrival.trail.came_from
        )
        x, y = (round(float(value) * self.to_full) for value in at)
        number, under = len(self.ledger.plays) + 1, over.number if over else None
        return self.ledger.add(
            Play(number, arrival.card, pile.number, window, (x, y), scores, under, arrival.doubts)
        )


def _recognised(pile: Pile, card: Card, look: Look) -> Lying | None:
    """The card of the pile that this is, if it lies just where that one did."""
    for lying in reversed(pile.cards[-3:]):
        if lying.shown:
            alike = likeness(lying.corners, lying.shown, look.glance)
            if alike > (LOOKS_THE_SAME if lying.card == card else IS_THE_SAME):
                return lying
        elif lying.card == card and apart(look.corners, lying.corners) < 2.5 * STEADY:
            return lying
    return None


def _is_another(again: Lying, top: Arrival) -> bool:
    """Whether a card that the pile already has is a second one, and not the first one pushed."""
    card_px = length(top.corners)
    start = top.corners.mean(0) + top.trail.came_from * card_px
    return top.carried and math.dist(start, again.corners.mean(0)) > CARRIED * card_px


def _beneath(top: Arrival, held: Sequence[Arrival], needed: Sequence[Card]) -> list[Arrival]:
    """The held cards that lie under the top one, lowest first."""
    earlier = sorted((a for a in held if a.time_ns < top.time_ns), key=lambda a: a.time_ns)
    beneath = []
    for arrival in earlier:
        same = [other for other in earlier if other.card == arrival.card]
        if arrival.trail.still_ns or (arrival.card in needed and len(same) == 1):
            beneath.append(arrival)
        elif arrival.card == top.card or (arrival.card in needed and arrival is same[0]):
            beneath.append(replace(arrival, doubts=(Doubt.TOUCH,)))
    return sorted(beneath, key=lambda arrival: arrival.card.rank)
