"""Watching one round: deciding where to look in each frame, and when a pile has settled."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.capture.frame import Frame
from referee.errors import RefereeError
from referee.game.cards import Card
from referee.game.events import Event
from referee.game.seats import Seat
from referee.vision.finder import Find
from referee.vision.geometry import contains, length, project, rectangle, shared_area
from referee.vision.models import Models
from referee.watch.backdrop import Backdrop, Glance, share
from referee.watch.evidence import Visit
from referee.watch.ledger import Framing, Ledger
from referee.watch.pile import Look, Pile, pooled
from referee.watch.search import Search
from referee.watch.spotter import Spotter
from referee.watch.teller import Teller
from referee.watch.traffic import Traffic
from referee.watch.trail import likeness

MS = 1_000_000
HISTORY_NS = 4000 * MS
LOOK_EVERY_NS = 28 * MS
QUIET_NS = 500 * MS
"""A pile that has not moved for this long is looked at only this often."""
GONE_NS = 1200 * MS
CLEAR_NS, SURELY_CLEAR_NS = 28 * MS, 200 * MS
"""How long a card must lie still: an expected one, and any other."""
RESTING_HAND_NS = 1200 * MS
MOST_GLIMPSES, GLIMPSE_EVERY_NS = 2, 60 * MS
UNTOUCHED = 0.93
SAME_PILE, ON_THE_CARD = 0.6, 0.55
"""In card lengths from a pile's middle: to another card's, and to fingertips."""
MOST_MOVED = 3.0
"""In card lengths: how far a pile may be pushed and still be known."""


@dataclass(frozen=True)
class PileView:
    """`corners` are pixels of the full picture. `top` is None for a pile that is turned over."""

    number: int
    corners: list[list[int]]
    top: Card | None


class Watcher:
    """Give it a round's frames in order. The same frames always give the same events.

    `centre` is the zone's corners in pixels of the full picture.
    """

    def __init__(
        self,
        seats: Sequence[Seat],
        models: Models,
        centre: Sequence[tuple[float, float]] | None = None,
    ) -> None:
        self._spotter, self._traffic = Spotter(models), Traffic(models.hands)
        self._glances: deque[Glance] = deque()
        self._piles: list[Pile] = []
        self._ledger, self._search = Ledger(seats), Search(self._piles, self._traffic)
        self._centre = None if centre is None else np.array(centre, np.float32)
        self._teller = Teller(
            self._ledger,
            self._traffic,
            self._glances,
            self._piles,
            centre is not None,
            self._spotter.had_card,
        )
        self._backdrop: Backdrop | None = None
        self._size, self._shrink, self._card_px = np.ones(2), 1, 1.0

    @property
    def card_px(self) -> float:
        """A card's length in the full picture."""
        return self._card_px * self._shrink

    @property
    def _framing(self) -> Framing:
        to_full = np.diag([self._shrink, self._shrink, 1]) @ self._spotter.pose
        return Framing(self._size, self._card_px, to_full)

    @property
    def piles(self) -> list[PileView]:
        def outline(pile: Pile) -> list[list[int]]:
            corners = project(pile.shown[-1][1].corners, self._framing.to_full)
            return [[round(x), round(y)] for x, y in corners.tolist()]

        return [PileView(p.number, outline(p), p.top) for p in self._piles if p.number]

    def see(self, frame: Frame) -> list[Event]:
        if self._backdrop is None or self._glances[-1].grey.shape != frame.preview.shape:
            self._check_centre(frame)
            self._backdrop = Backdrop(frame)
            self._glances.clear()
            self._size, self._shrink = np.array(frame.preview.shape[::-1]), frame.shrink
        backdrop = self._backdrop
        self._glances.append(glance := backdrop.glance(frame))
        self._teller.first = self._teller.first or glance
        while glance.time_ns - self._glances[0].time_ns > HISTORY_NS:
            self._glances.popleft()
        self._spotter.pose, self._card_px = backdrop.steadier.pose, self._spotter.card_px(frame)[0]
        self._traffic.follow(self._glances, backdrop.resting, self._card_px)
        for low, high in self._search.boxes(glance, backdrop, self._card_px):
            for find in self._spotter.find(frame, low, high):
                self._notice(frame, find)
        for pile in list(self._piles):
            self._tend(pile, frame, glance, backdrop)
            if pile.story and glance.time_ns >= pile.retell_ns:
                self._teller.tell(pile, pile.story.seen_ns)
        return self._ledger.news(self._framing)

    def finish(self) -> list[Event]:
        """No more frames will come, so a card that is still under a hand is taken as it lies."""
        for pile in self._piles:
            self._teller.ends(pile, self._glances[-1].time_ns)
        return self._ledger.news(self._framing)

    def _check_centre(self, frame: Frame) -> None:
        width, height = frame.size
        zone, picture = self._centre, rectangle(0, 0, width, height)
        if zone is not None and shared_area(cv2.convexHull(zone), picture) < 1:
            raise RefereeError(
                f"The centre has no area, or lies outside the {width}x{height} picture. "
                "Give its corners in the picture's own pixels."
            )

    def _notice(self, frame: Frame, find: Find) -> None:
        at = find.corners.mean(0)
        if self._centre is not None and not contains(self._centre, at * frame.shrink):
            return
        if any(pile.distance(at) < SAME_PILE for pile in self._piles):
            return
        seen = self._spotter.read(frame, find.corners, 1)
        if seen and seen.confidence > 0.3 and seen.buried < 0.2:
            self._piles.append(
                Pile(seen.centre, length(seen.corners), frame.time_ns, frame.time_ns)
            )

    def _tend(self, pile: Pile, frame: Frame, glance: Glance, backdrop: Backdrop) -> None:
        now_ns = glance.time_ns
        stirring = share(glance.moving, pile.at, pile.card_px * 0.5)
        if stirring > 0.03:
            pile.stirred_ns = now_ns
        if pile.stirred_ns is not None:
            hands = [
                r.stop
                for r in self._traffic.reaches
                if r.is_at(pile.at, ON_THE_CARD * pile.card_px, now_ns)
            ]
            resting = all(stop and now_ns - stop.time_ns > RESTING_HAND_NS for stop in hands)
            pause_ns = LOOK_EVERY_NS if now_ns - pile.stirred_ns < QUIET_NS else QUIET_NS
            if not resting:
                pile.looks = []
                if len(hands) == 1 and hands[0] and stirring < 0.1:
                    self._glimpse(pile, hands[0], frame, glance)
            elif self._is_as_it_was(pile, glance):
                self._teller.is_as_it_was(pile, now_ns)
                pile.stirred_ns, pile.looks = None, []
            elif stirring < 0.4 and now_ns - pile.looked_ns >= pause_ns:
                self._examine(pile, frame, glance, backdrop)
        if pile.stirred_ns is None:
            pile.settled, pile.seen_ns = glance, now_ns

    def _is_as_it_was(self, pile: Pile, glance: Glance) -> bool:
        known = pile.shown[-1][1] if pile.shown else None
        return bool(known and likeness(known.corners, known.glance, glance) > UNTOUCHED)

    def _glimpse(self, pile: Pile, visit: Visit, frame: Frame, glance: Glance) -> None:
        """Reads what shows under a hand, since another card may come before it lifts."""
        due = glance.time_ns - pile.looked_ns >= GLIMPSE_EVERY_NS
        if due and len(visit.glimpses) < MOST_GLIMPSES:
            look = self._look(pile, frame, glance)
            if look and look.sighting.masked > 0.05:
                visit.glimpses.append(look.sighting.odds)

    def _examine(self, pile: Pile, frame: Frame, glance: Glance, backdrop: Backdrop) -> None:
        now_ns = glance.time_ns
        look = self._look(pile, frame, glance)
        if look is None:
            covered = share(glance.changed, pile.at, pile.card_px * 0.5) > 0.1
            if now_ns - max(pile.seen_ns, pile.stirred_ns or 0) > GONE_NS and not covered:
                self._teller.vanishes(pile, now_ns)
                self._piles.remove(pile)
            return
        pile.seen_ns = now_ns
        if look.sighting.masked > 0.2:
            pile.looks = []
            return
        pile.add_look(look)
        if self._has_settled(pile):
            looks, pile = pile.looks, self._as_moved(pile, look)
            self._teller.shows(pile, looks)
            self._spotter.learn(look.sighting)
            backdrop.settle(look.corners)
            pile.card_px, pile.looks, pile.stirred_ns = length(look.corners), [], None

    def _as_moved(self, pile: Pile, look: Look) -> Pile:
        """A new place, or the known pile that has been pushed there."""
        for other in self._piles:
            missing = other.number and other.looked_ns > other.seen_ns and not other.looks
            same = other.top == look.sighting.card and other.distance(pile.at) < MOST_MOVED
            if pile.story is None and missing and same and self._teller.was_pushed(other, pile):
                self._piles.remove(pile)
                other.at, other.shown, other.settled = pile.at, [], None
                return other
        return pile

    def _look(self, pile: Pile, frame: Frame, glance: Glance) -> Look | None:
        """The top card, under a hand or not."""
        pile.looked_ns = glance.time_ns
        low, high = pile.at - pile.card_px, pile.at + pile.card_px
        for find in self._spotter.find(frame, low, high, pile.card_px)[:3]:
            at = find.corners.mean(0)
            nearest = min(self._piles, key=lambda other: other.distance(at))
            if nearest is pile and pile.distance(at) < SAME_PILE:
                seen = self._spotter.read(frame, find.corners, 1)
                if seen and seen.buried < (0.35 if pile.expects(seen.card) else 0.2):
                    return Look(seen, glance)
        return None

    def _has_settled(self, pile: Pile) -> bool:
        last = pile.looks[-1]
        still_ns = last.time_ns - pile.looks[0].time_ns
        card = last.sighting.card
        uncovered = pile.story and card and pile.top and card.rank < pile.top.rank
        if pile.expects(card) and not (uncovered and not self._teller.was_visited(pile)):
            return still_ns >= CLEAR_NS
        clear = last.sighting.masked < 0.1 and pooled(pile.looks).max() > 0.5
        return still_ns >= SURELY_CLEAR_NS * (1 if clear else 3)
