"""Deciding when a pile needs a look, and when it has settled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from referee.capture.frame import Frame
from referee.game.cards import ACE, DECK
from referee.vision.geometry import length
from referee.watch.backdrop import Backdrop, Glance, share
from referee.watch.evidence import Visit
from referee.watch.moves import HELD_DOWN_NS
from referee.watch.pile import Look, Pile, pooled
from referee.watch.spotter import Spotter
from referee.watch.teller import Teller
from referee.watch.traffic import Traffic

MS = 1_000_000
LOOK_EVERY_NS = 28 * MS
COVERED_NS, UNCOVERING = 130 * MS, 0.15
"""A pile that an arm is passing, or that was just too hidden to read, is looked at only this often,
unless this share of it has moved since."""
QUIET_NS = 500 * MS
"""A pile that has not moved for this long is looked at only this often."""
GONE_NS = 1200 * MS
CLEAR_NS, SURELY_CLEAR_NS = 28 * MS, 200 * MS
"""How long a card must lie still: an expected one, and any other."""
RESTING_HAND_NS = 1200 * MS
MOST_GLIMPSES, GLIMPSE_EVERY_NS = 2, 60 * MS
STIRRED, CALM = 0.03, 0.2
"""Shares of a pile that move: enough to need a look, and little enough to take one."""
UNTOUCHED, PLAIN = 0.93, 0.99
"""A likeness to the last look, and a reading's confidence, that need no checking."""
ZOOMS = (1, 1, 1.2, 0.85)
"""Tried in turn: a still pile that the finder misses would be missed again at the same size."""
SAME_PILE, ON_THE_CARD, UNDER_THE_ARM = 0.6, 0.55, 0.45
"""In card lengths from a pile's middle: to another card's, to fingertips, and to an arm's axis."""
COMING = 0.85
"""From fingertips that still carry a card: it may lie ahead of them, and not be down yet."""
MOST_MOVED = 3.0
"""In card lengths: how far a pile may be pushed and still be known."""


def _is_unchanged(known: Look, glance: Glance) -> bool:
    return known.likeness(glance) > UNTOUCHED


def _holds_down_an_ace(hands: Sequence[Visit | None]) -> bool:
    """On the bare table there is no race to wait for, nor another card to take it for."""
    if len(hands) != 1 or not (stop := hands[0]) or not stop.glimpses or not stop.still_ns:
        return False
    odds = stop.glimpses[-1]
    return bool(odds.max() > PLAIN and DECK[int(odds.argmax())].rank == ACE)


@dataclass
class Examiner:
    spotter: Spotter
    traffic: Traffic
    teller: Teller
    piles: list[Pile]
    _lost: list[Pile] = field(default_factory=list)

    def tend(self, pile: Pile, frame: Frame, glance: Glance, backdrop: Backdrop) -> None:
        now_ns = glance.time_ns
        stirring = share(glance.moving, pile.at, pile.card_px * 0.5)
        if stirring > STIRRED:
            pile.stirred_ns = now_ns
        pile.moved += stirring
        if pile.stirred_ns is not None:
            hands = self._hands_on(pile, now_ns)
            if pile.story is None and stirring < STIRRED and _holds_down_an_ace(hands):
                if now_ns - pile.looked_ns >= LOOK_EVERY_NS:
                    self._examine(pile, frame, glance, backdrop)
            elif hands:
                pile.looks = []
                if len(hands) == 1 and hands[0] and stirring < CALM / 2:
                    self._glimpse(pile, hands[0], frame, glance)
            elif self._is_under_an_arm(pile, now_ns):
                pile.looks = []
            elif pile.shown and stirring < 2 * CALM and _is_unchanged(pile.shown[-1][1], glance):
                self.teller.is_as_it_was(pile, now_ns)
                pile.stirred_ns, pile.looks = None, []
            elif stirring < CALM and now_ns - pile.looked_ns >= self._pause_ns(pile, now_ns):
                self._examine(pile, frame, glance, backdrop)
        if pile.stirred_ns is None:
            pile.settled, pile.seen_ns = glance, now_ns

    def _pause_ns(self, pile: Pile, now_ns: int) -> int:
        """Between looks, which are a third of the work at a busy table."""
        if now_ns - (pile.stirred_ns or 0) >= QUIET_NS:
            return QUIET_NS
        is_passed = pile.shown and not self.teller.was_visited(pile)
        is_covered = not pile.looks and (is_passed or pile.moved < UNCOVERING)
        return COVERED_NS if is_covered else LOOK_EVERY_NS

    def _hands_on(self, pile: Pile, now_ns: int) -> list[Visit | None]:
        """Each one's stop, or None if it is moving. A hand that has come to rest does not count."""
        stops = [
            r.stop
            for r in self.traffic.reaches
            if r.is_at(pile.at, COMING * pile.card_px, now_ns)
            and (r.is_at(pile.at, ON_THE_CARD * pile.card_px, now_ns) or r.is_bringing)
        ]
        return [stop for stop in stops if not stop or now_ns - stop.time_ns < RESTING_HAND_NS]

    def _is_under_an_arm(self, pile: Pile, now_ns: int) -> bool:
        radius = UNDER_THE_ARM * pile.card_px
        return any(reach.passes_over(pile.at, radius, now_ns) for reach in self.traffic.reaches)

    def _glimpse(self, pile: Pile, visit: Visit, frame: Frame, glance: Glance) -> None:
        """Reads what shows under a hand, since another card may come before it lifts."""
        due = glance.time_ns - pile.looked_ns >= GLIMPSE_EVERY_NS
        sure = any(odds.max() > 0.95 for odds in visit.glimpses)
        if sure and pile.glimpsed is not visit and visit.still_ns <= 2 * HELD_DOWN_NS:
            self.teller.glimpses(pile, visit)  # The longer it is held down, the surer its touch.
        elif due and not sure and len(visit.glimpses) < MOST_GLIMPSES:
            look = self._look(pile, frame, glance)
            if look and look.sighting.masked > 0.05:
                visit.glimpses.append(look.sighting.odds)
                self.teller.glimpses(pile, visit)

    def _examine(self, pile: Pile, frame: Frame, glance: Glance, backdrop: Backdrop) -> None:
        now_ns = glance.time_ns
        look = self._look_again(pile, frame, glance) or self._look(pile, frame, glance)
        pile.misses = 0 if look else pile.misses + 1
        if look is None:
            covered = share(glance.changed, pile.at, pile.card_px * 0.5) > 0.1
            if now_ns - max(pile.seen_ns, pile.stirred_ns or 0) > GONE_NS and not covered:
                self.teller.vanishes(pile, now_ns)
                self.piles.remove(pile)
                self._lost += [pile] if pile.number else []
            return
        pile.seen_ns = now_ns
        if look.sighting.masked > 0.2:
            pile.looks = []
            return
        pile.add_look(look)
        if self._has_settled(pile):
            self._resume_any_lost(pile, look)
            looks, pile = pile.looks, self._as_moved(pile, look)
            self.teller.shows(pile, looks)
            self.spotter.learn(look.sighting)
            backdrop.settle(look.corners)
            pile.card_px, pile.looks, pile.stirred_ns = length(look.corners), [], None

    def _look_again(self, pile: Pile, frame: Frame, glance: Glance) -> Look | None:
        """A card that has not moved needs no finding, nor a second reading after a plain one."""
        if not pile.looks or not _is_unchanged(last := pile.looks[-1], glance):
            return None
        pile.looked_ns, seen = glance.time_ns, last.sighting
        plain = seen.confidence > PLAIN and pile.expects(seen.card)
        again = seen if plain else self.spotter.read(frame, seen.corners, 1)
        return Look(again, glance) if again else None

    def _look(self, pile: Pile, frame: Frame, glance: Glance) -> Look | None:
        """The top card, under a hand or not."""
        pile.looked_ns, pile.moved = glance.time_ns, 0
        low, high = pile.at - pile.card_px, pile.at + pile.card_px
        zoom = ZOOMS[pile.misses % len(ZOOMS)]
        for find in self.spotter.find(frame, low, high, pile.card_px * zoom)[:3]:
            at = find.corners.mean(0)
            nearest = min(self.piles, key=lambda other: other.distance(at))
            if nearest is pile and pile.distance(at) < SAME_PILE:
                seen = self.spotter.read(frame, find.corners, 1)
                if seen and seen.buried < (0.35 if pile.expects(seen.card) else 0.2):
                    return Look(seen, glance)
        return None

    def _has_settled(self, pile: Pile) -> bool:
        last = pile.looks[-1]
        card, still_ns = last.sighting.card, last.time_ns - pile.looks[0].time_ns
        uncovered = card and pile.top and card.rank < pile.top.rank
        is_expected = pile.expects(card) and (not uncovered or self.teller.was_visited(pile))
        if is_expected or (last.sighting.confidence > PLAIN and pile.is_just_ahead(card)):
            return still_ns >= CLEAR_NS
        clear = last.sighting.masked < 0.1 and pooled(pile.looks).max() > 0.5
        return still_ns >= SURELY_CLEAR_NS * (1 if clear else 3)

    def _resume_any_lost(self, pile: Pile, look: Look) -> None:
        """A foundation that seemed gone was only hard to see, if its suit goes on there."""
        for lost in [p for p in self._lost if p.distance(pile.at) < SAME_PILE]:
            self._lost.remove(lost)
            card, base = look.sighting.card, lost.story.best.stands_at if lost.story else None
            if (
                card
                and base
                and not pile.story
                and card.suit is base.suit
                and card.rank > base.rank
            ):
                pile.story, pile.number = lost.story, lost.number

    def _as_moved(self, pile: Pile, look: Look) -> Pile:
        """A new place, or the known pile that has been pushed there."""
        for other in self.piles:
            missing = other.number and other.looked_ns > other.seen_ns and not other.looks
            same = other.top == look.sighting.card and other.distance(pile.at) < MOST_MOVED
            if pile.story is None and missing and same and self.teller.was_pushed(other, pile):
                self.piles.remove(pile)
                other.at, other.shown, other.settled = pile.at, [], None
                return other
        return pile
