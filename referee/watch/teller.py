"""Adding what was seen to each pile's story, and passing its plays to the ledger."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from referee.game.cards import ACE, DECK, KING, Card
from referee.game.events import Doubt
from referee.vision.geometry import Quad, length
from referee.watch.account import Laid, Part
from referee.watch.backdrop import Glance, share
from referee.watch.claims import Claim, claims
from referee.watch.evidence import View, Visit
from referee.watch.ledger import Ledger
from referee.watch.moves import glimpsed
from referee.watch.pile import Look, Pile, pooled
from referee.watch.story import OPEN_NS, Story
from referee.watch.traffic import KEPT_NS, Traffic
from referee.watch.trail import follow_back

WITHIN_REACH, REACH_SPREAD = 0.5, 0.17
"""In card lengths: how far fingertips may be from the middle of the pile that they are at."""
THROW = 1.5
OPENING_NS = 2_000_000_000
"""A pile that was there from the start has shown itself by then."""
LEAVING_NS = 350_000_000
"""A card that is lifted off or pushed can look like one that flies in, for this long."""
LEAST_GLIMPSED = 0.2
"""A glimpse that fits the fair card less well is of another, and the ruling waits."""


def _card(view: View) -> Card | None:
    index = int(view.odds.argmax())
    return DECK[index] if index < len(DECK) else None


def _built(lying: Sequence[Laid]) -> int:
    """How many cards were built in suit, if any of them, or a rival on top, was read as such."""
    in_suit = [laid for laid in lying if laid.part in (Part.FAIR, Part.RIVAL)]
    is_read = any(laid.view and _card(laid.view) == laid.card for laid in in_suit)
    return is_read * sum(laid.part is Part.FAIR for laid in in_suit)


@dataclass
class Teller:
    """`zoned`: any card in the drawn centre is a play. `had_card` looks for a card in `first`,
    the glance with which the watching began."""

    ledger: Ledger
    traffic: Traffic
    glances: Sequence[Glance]
    piles: Sequence[Pile]
    zoned: bool
    had_card: Callable[[Glance, Quad], bool]
    first: Glance | None = None

    def shows(self, pile: Pile, looks: Sequence[Look]) -> None:
        """The looks show one card, lying still on top of the pile."""
        look = looks[-1]
        before = pile.settled or self._last_without(look)
        view = View(
            look.time_ns, look.sighting.centre, pooled(looks), before.time_ns if before else 0
        )
        view.twin = pile.twin_of(look, self.was_visited(pile))
        if before and not view.twin:
            view.flight = follow_back(look.corners, list(self.glances), before)
        self._begin_any_story(pile, view, look, before)
        self._add(pile, view)
        pile.remember(view, look)

    def glimpses(self, pile: Pile, visit: Visit) -> None:
        """A hand may hold its card down for half a second, and the table should not wait for it."""
        if pile.number and (told := self._foreseen(pile, visit)):
            pile.glimpsed = visit
            self.ledger.believe(pile.number, told)

    def _foreseen(self, pile: Pile, visit: Visit) -> list[Claim]:
        """The pile's plays up to this hand's, if its card is in suit and raises no question."""
        assert pile.story
        if visit.time_ns <= pile.story.seen_ns or self._may_be_own(pile.story):
            return []
        self._hear(pile, draft := pile.story.draft(), pile.at, visit.time_ns)
        draft.tell(visit.time_ns, self.glances[-1].time_ns)
        top, told = draft.best.top, claims(draft.accounts, pile.at)
        if not (top and top.visit is visit and top.part in (Part.FAIR, Part.RIVAL) and told):
            return []
        if not top.card or glimpsed(visit)[DECK.index(top.card)] < LEAST_GLIMPSED:
            return []
        is_plain = not any(c.doubts for c in told if c.window.by_ns > pile.story.seen_ns)
        return told if is_plain and told[-1].visit is visit else []

    def is_as_it_was(self, pile: Pile, now_ns: int) -> None:
        first = pile.shown[-1][0]
        since_ns = pile.settled.time_ns if pile.settled else 0
        self._add(pile, View(now_ns, first.at, first.odds, since_ns, twin=first))

    def was_visited(self, pile: Pile) -> bool:
        """Whether any hand has stopped near the pile since it was last seen."""
        since_ns = pile.story.seen_ns if pile.story else 0
        return any(v.left_ns > since_ns and pile.distance(v.at) < 1 for v in self.traffic.visits)

    def vanishes(self, pile: Pile, now_ns: int) -> None:
        """No card shows there. A pile may be carried off, but a lone card was taken back."""
        self.ends(pile, now_ns)
        if pile.story and pile.number and len(pile.story.best.lying) == 1:
            told = claims(pile.story.accounts, pile.at)
            self.ledger.believe(
                pile.number, [replace(c, gone_ns=c.gone_ns or now_ns) for c in told]
            )

    def ends(self, pile: Pile, now_ns: int) -> None:
        """No view will come, so the hands alone must say what was played since the last."""
        story = pile.story
        glimpsed, pile.glimpsed = pile.glimpsed, None
        if story and (
            self._hear(pile, story, pile.at, now_ns) or glimpsed or self._may_be_own(story)
        ):
            self.tell(pile, now_ns)

    def was_pushed(self, old: Pile, new: Pile) -> bool:
        """Whether a hand went from one place to the other."""
        return any(
            new.distance(visit.at) < 2 * WITHIN_REACH
            and visit.follows is not None
            and old.distance(visit.follows.at) < 2 * WITHIN_REACH
            for visit in self.traffic.visits
        )

    def _last_without(self, look: Look) -> Glance | None:
        """The last quiet view of a new place without its card."""
        at, radius = look.sighting.centre, length(look.corners) / 2
        without = None
        for glance in reversed(self.glances):
            quiet = share(glance.moving, at, radius) < 0.02
            if quiet and look.likeness(glance) < 0.55:
                without = glance
                if share(glance.changed, at, radius) < 0.05:
                    break
        return without

    def _begin_any_story(self, pile: Pile, view: View, look: Look, before: Glance | None) -> None:
        card = _card(view)
        is_ace = card is not None and card.rank == ACE
        if pile.story:
            base = pile.story.best.stands_at
            finished = pile.top is None or (base is not None and base.rank == KING)
            if is_ace and finished and (self.zoned or pile.number) and not view.twin:
                pile.story, pile.number = Story(pile.story.seen_ns), 0
            return
        assert self.first
        was_there = self.had_card(self.first, look.corners)
        if before is None and (was_there or view.time_ns - self.first.time_ns < OPENING_NS):
            pile.story, view.twin = Story(view.time_ns - 1, [card] if card else [], view), view
            pile.was_there, pile.found = True, card
        elif card and was_there:  # A hand was on it, and may have been playing.
            under = [] if is_ace else [Card(card.rank - 1, card.suit)]
            pile.story = Story(max(self.first.time_ns, view.time_ns - KEPT_NS), [card, *under])
            pile.own = not self.zoned and view.time_ns - self.first.time_ns > OPENING_NS
            pile.was_there, pile.found = True, card
        else:
            pile.story = Story(max(self.first.time_ns, view.time_ns - KEPT_NS))

    def _chance_here(self, pile: Pile, visit: Visit, distance: float) -> float:
        if distance > WITHIN_REACH + 4 * REACH_SPREAD:
            return 0
        others = [
            other.distance(visit.nearest_to(other.at)) for other in self.piles if other is not pile
        ]
        pull = [math.exp(-min(30, (d / 0.3) ** 2 / 2)) for d in (distance, *others)]
        near = math.exp(-((max(0, distance - WITHIN_REACH) / REACH_SPREAD) ** 2) / 2)
        real = 1 - 0.8 * math.exp(-visit.clarity) if visit.beyond is None else 0.6
        return 0.99 * near * real * pull[0] / sum(pull)

    def _hear(self, pile: Pile, story: Story, at: Quad, now_ns: int) -> list[Visit]:
        """Adds the hands that have stopped at the pile since it was last seen."""
        heard = []
        for visit in self.traffic.visits:
            if story.seen_ns < visit.time_ns <= now_ns:
                distance = (
                    min(math.dist(p, visit.nearest_to(p)) for p in (pile.at, at)) / pile.card_px
                )
                if (here := self._chance_here(pile, visit, distance)) > 0.003:
                    story.visited(visit, here)
                    heard.append(visit)
        return heard

    def _add(self, pile: Pile, view: View) -> None:
        assert pile.story
        heard = self._hear(pile, pile.story, view.at, view.time_ns)
        if view.flight and (unseen := _unseen_hand(view, self.traffic.visits, pile.card_px)):
            pile.story.visited(unseen, 0.3)
        glimpsed, pile.glimpsed = pile.glimpsed, None
        if heard or glimpsed or not (pile.shown and view.twin is pile.shown[-1][0]):
            pile.story.views.append(view)
            self.tell(pile, view.time_ns)
            pile.retell_ns = view.time_ns + OPEN_NS

    def tell(self, pile: Pile, until_ns: int) -> None:
        assert pile.story
        pile.story.tell(until_ns, self.glances[-1].time_ns)
        pile.retell_ns = math.inf
        if pile.number or self._becomes_foundation(pile, pile.story):
            foreseen = self._foreseen(pile, pile.glimpsed) if pile.glimpsed else []
            told = foreseen or claims(pile.story.accounts, pile.at)
            if self._may_be_own(pile.story):
                told = [replace(c, doubts=(*c.doubts, Doubt.OWN_PILE)) for c in told]
            self.ledger.believe(pile.number, told)

    def _may_be_own(self, story: Story) -> bool:
        """Among players' own cards, the next of a suit is now and then turned up by chance.
        Misplays that are left lying speak for that, as do cards that read as others."""
        lying = story.best.lying
        if self.zoned or not lying or lying[0].part is not Part.FOUND:
            return False
        strays = (
            laid.part is Part.MISPLAY or bool(laid.view and _card(laid.view) != laid.card)
            for laid in lying
        )
        if _built(lying) > 1 + 2 * sum(strays):
            return False
        others = (pile for pile in self.piles if pile.story and not pile.number)
        return any(p.own or (p.story and len(p.story.best.lying) > 1) for p in others)

    def _becomes_foundation(self, pile: Pile, story: Story) -> bool:
        """With no zone, a foundation is an Ace on the bare table, or cards built up in suit."""
        lying = [laid for laid in story.best.lying if laid.card]
        if not lying:
            return False
        first, built = lying[0], _built(lying)
        found = first.part is Part.FOUND
        if self.zoned or (built > pile.own if found else first.part is Part.FAIR and not pile.own):
            pile.number = self.ledger.new_pile(first.card if found else None)
        elif not built and len(lying) + len(story.best.gone) > 2 and story.views:
            card = _card(view := story.views[-1])
            pile.story, pile.own = (
                Story(view.time_ns, [card] if card else [], view.twin or view),
                True,
            )
        return bool(pile.number)


def _unseen_hand(view: View, visits: Sequence[Visit], card_px: float) -> Visit | None:
    """For a card that flew in as no hand stopped: it was thrown, or its hand was missed."""
    assert view.flight
    flight, window = view.flight, view.flight.window
    unseen = Visit(view.at, window, flight.came_from, brought=3, took=-3, left_ns=window.by_ns)
    unseen.glimpses, unseen.inferred = [view.odds[:-1]], True
    for visit in visits:
        distance = math.dist(visit.nearest_to(view.at), view.at) / card_px
        in_line = visit.arm @ flight.came_from > 0.9 * math.hypot(*flight.came_from)
        leaving = (visit.window.after_ns if in_line else visit.left_ns) < window.after_ns
        if distance < WITHIN_REACH + REACH_SPREAD and (
            visit.could_make(flight) or (leaving and window.after_ns < visit.left_ns + LEAVING_NS)
        ):
            return None
        if in_line and distance < THROW and abs(visit.time_ns - window.middle_ns) < LEAVING_NS:
            unseen.arm, unseen.colours, unseen.clarity = visit.arm, visit.colours, visit.clarity
            unseen.follows = visit
    return unseen
