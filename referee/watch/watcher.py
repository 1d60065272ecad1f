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
from referee.vision.finder import Find, Finder
from referee.vision.geometry import contains, length, rectangle, shared_area
from referee.vision.reader import Reader
from referee.watch.backdrop import SHRINK, Backdrop, Glance, share
from referee.watch.explain import Explainer
from referee.watch.ledger import Ledger
from referee.watch.pile import STEADY, Look, Pile, apart
from referee.watch.spotter import Spotter
from referee.watch.trail import likeness

MS = 1_000_000
HISTORY_NS = 6000 * MS
LOOK_EVERY_NS = 28 * MS
QUIET_NS = 500 * MS
"""A pile that has not moved for this long is looked at only this often."""
STILL_NS = 90 * MS
SWEEP_EVERY_NS = 4000 * MS
GONE_NS = 1200 * MS
CLEAR_NS, SURELY_CLEAR_NS = 28 * MS, 250 * MS
"""How long a card must lie still: the expected one with no hand near, and any other."""
RESTING_HAND_NS = 1200 * MS
UNTOUCHED = 0.96
SAME_PILE = 0.6
"""In card lengths, between centres."""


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
        finder: Finder,
        reader: Reader,
        centre: Sequence[tuple[float, float]] | None = None,
    ) -> None:
        self._spotter, self._ledger = Spotter(finder, reader), Ledger(seats)
        self._glances: deque[Glance] = deque()
        self._explainer = Explainer(seats, self._ledger, self._glances, centre is not None)
        self._centre = None if centre is None else np.array(centre, np.float32)
        self._piles: list[Pile] = []
        self._backdrop: Backdrop | None = None
        self._searched_ns = self._swept_ns = -SWEEP_EVERY_NS

    @property
    def piles(self) -> list[PileView]:
        scale = self._explainer.to_full
        return [
            PileView(
                pile.number, (pile.top.corners * scale).round().astype(int).tolist(), pile.top.card
            )
            for pile in self._piles
            if pile.number and pile.top
        ]

    def see(self, frame: Frame) -> list[Event]:
        if self._backdrop is None or self._glances[-1].grey.shape != frame.preview.shape[:2]:
            self._check_centre(frame)
            self._backdrop = Backdrop(frame)
            self._glances.clear()
        self._explainer.to_full = frame.shrink
        glance = self._backdrop.glance(frame)
        self._glances.append(glance)
        while glance.time_ns - self._glances[0].time_ns > HISTORY_NS:
            self._glances.popleft()
        self._search(frame, glance, self._backdrop)
        for pile in list(self._piles):
            self._tend(pile, frame, glance, self._backdrop)
        return self._ledger.news()

    def finish(self) -> list[Event]:
        """No more frames will come, so a card that is still under a hand is taken as it lies."""
        for pile in self._piles:
            last = pile.looks[-1] if pile.looks else None
            still = [k for k in pile.looks if last and apart(k.corners, last.corners) < STEADY]
            if len(still) > 2 and pile.expects(pile.name(still)[0]):
                self._explainer.explain(pile, still)
            pile.looks = []
        return self._ledger.news()

    def _check_centre(self, frame: Frame) -> None:
        width, height = frame.size
        zone, picture = self._centre, rectangle(0, 0, width, height)
        if zone is not None and shared_area(cv2.convexHull(zone), picture) < 1:
            raise RefereeError(
                f"The centre has no area, or lies outside the {width}x{height} picture. "
                "Give its corners in the picture's own pixels."
            )

    def _search(self, frame: Frame, glance: Glance, backdrop: Backdrop) -> None:
        """Looks for new piles where something has come to rest, and now and then everywhere."""
        now_ns, card_px = glance.time_ns, self._spotter.card_px(frame)[0]
        if now_ns - self._swept_ns >= SWEEP_EVERY_NS:
            self._swept_ns = now_ns
            boxes = [(np.zeros(2), np.array(frame.preview.shape[1::-1]))]
            for pile in self._piles:
                pile.stirred_ns = pile.stirred_ns or now_ns
        elif now_ns - self._searched_ns >= STILL_NS:
            rested_ns = backdrop.moved_ns + STILL_NS
            fresh = (glance.changed & (rested_ns > self._searched_ns) & (rested_ns <= now_ns)).view(
                np.uint8
            )
            self._searched_ns = now_ns
            for pile in self._piles:
                middle = (pile.at / SHRINK).astype(int).tolist()
                cv2.circle(fresh, middle, round(0.8 * pile.card_px / SHRINK), 0, -1)
            count, _, stats, _ = cv2.connectedComponentsWithStats(
                cv2.dilate(fresh, np.ones((7, 7)))
            )
            spots = [row * SHRINK for row in stats[1:count] if row[cv2.CC_STAT_AREA] > 70]
            boxes = [(s[:2] - card_px * 0.55, s[:2] + s[2:4] + card_px * 0.55) for s in spots]
        else:
            return
        for low, high in boxes:
            for find in self._spotter.find(frame, low, high):
                self._notice(frame, find)

    def _notice(self, frame: Frame, find: Find) -> None:
        at = find.corners.mean(0)
        if self._centre is not None and not contains(self._centre, at * frame.shrink):
            return
        if any(pile.distance(at) < SAME_PILE for pile in self._piles):
            return
        seen = self._spotter.read(frame, find.corners, 1)
        if seen and seen.confidence > 0.5 and seen.buried < 0.2:
            now_ns = frame.time_ns
            self._piles.append(Pile(seen.centre, length(seen.corners), now_ns, seen_ns=now_ns))

    def _tend(self, pile: Pile, frame: Frame, glance: Glance, backdrop: Backdrop) -> None:
        now_ns = glance.time_ns
        if share(glance.moving, pile.at, pile.card_px * 0.55) > 0.03:
            pile.stirred_ns = now_ns
        if pile.stirred_ns is not None and not pile.looks and self._is_as_it_was(pile, glance):
            pile.stirred_ns = None
        if pile.stirred_ns is None:
            pile.settled, pile.seen_ns = glance, now_ns
            return
        pause_ns = LOOK_EVERY_NS if now_ns - pile.stirred_ns < QUIET_NS else QUIET_NS
        if now_ns - pile.looked_ns < pause_ns:
            return
        pile.looked_ns = now_ns
        look = self._look(pile, frame, glance)
        if look is None:
            covered = share(glance.changed, pile.at, pile.card_px * 0.5) > 0.1
            if now_ns - max(pile.seen_ns, pile.stirred_ns) > GONE_NS and not covered:
                self._explainer.vanish(pile, now_ns)
                self._piles.remove(pile)
            return
        pile.seen_ns = now_ns
        pile.looks = [k for k in pile.looks if k.time_ns >= self._glances[0].time_ns] + [look]
        steady = pile.steady_looks()
        if steady and self._has_settled(pile, steady):
            self._explainer.explain(pile, steady)
            self._spotter.learn(look.sighting)
            backdrop.settle(look.corners)
            recent = [lying.corners for lying in pile.cards[-2:]]
            pile.at, pile.card_px = np.mean(recent, axis=(0, 1)), length(look.corners)
            pile.settled, pile.looks, pile.stirred_ns = glance, [], None

    def _is_as_it_was(self, pile: Pile, glance: Glance) -> bool:
        top = pile.top
        return bool(top and top.shown and likeness(top.corners, top.shown, glance) > UNTOUCHED)

    def _look(self, pile: Pile, frame: Frame, glance: Glance) -> Look | None:
        """The top card, in a hand or not."""
        finds = self._spotter.find(
            frame, pile.at - pile.card_px, pile.at + pile.card_px, pile.card_px
        )
        for find in finds[:3]:
            at = find.corners.mean(0)
            nearest = min(self._piles, key=lambda other: other.distance(at))
            if nearest is pile and pile.distance(at) < SAME_PILE:
                seen = self._spotter.read(frame, find.corners, 1)
                if seen and seen.buried < 0.35:
                    return Look(seen, glance)
        return None

    def _has_settled(self, pile: Pile, steady: Sequence[Look]) -> bool:
        last = steady[-1]
        still_ns = last.time_ns - steady[0].time_ns
        if still_ns < CLEAR_NS:
            return False
        at, card_px = last.sighting.centre, pile.card_px
        hand_near = share(last.glance.changed, at, 0.95 * card_px, 0.7 * card_px) > 0.08
        if last.sighting.face_down:
            return not hand_near and still_ns >= SURELY_CLEAR_NS
        card, chance = pile.name(steady)
        plain = pile.expects(card) and last.sighting.card == card
        if hand_near:
            return plain and still_ns >= RESTING_HAND_NS
        return plain or still_ns >= SURELY_CLEAR_NS * (1 if chance > 0.9 else 3)
