"""Where to look for new piles: where a hand has been, where something has come to rest, and now
and then everywhere."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.watch.backdrop import SHRINK, Backdrop, Glance, share
from referee.watch.evidence import Visit
from referee.watch.pile import Pile
from referee.watch.traffic import Traffic

STILL_NS = 90_000_000
SWEEP_EVERY_NS = 4_000_000_000
LEAST_AREA = 0.2
"""In square card lengths."""
AT_A_PILE = 0.45
"""In card lengths, from fingertips to the pile's middle."""
MOST_TRIES, TRY_EVERY_NS = 3, 300_000_000
Box = tuple[NDArray[Any], NDArray[Any]]
"""Top left and bottom right corners, in preview pixels."""


class Search:
    def __init__(self, piles: Sequence[Pile], traffic: Traffic) -> None:
        self._piles, self._traffic = piles, traffic
        self._searched_ns = self._swept_ns = -SWEEP_EVERY_NS
        self._tries: WeakKeyDictionary[Visit, int] = WeakKeyDictionary()

    def boxes(self, glance: Glance, backdrop: Backdrop, card_px: float) -> list[Box]:
        now_ns = glance.time_ns
        if now_ns - self._swept_ns >= SWEEP_EVERY_NS:
            self._swept_ns = now_ns
            for pile in self._piles:
                pile.stirred_ns = pile.stirred_ns or now_ns
            return [(np.zeros(2), np.array(glance.grey.shape[::-1]))]
        if now_ns - self._searched_ns < STILL_NS:
            return []
        boxes = self._left_by_hands(glance, card_px) or self._rested(glance, backdrop, card_px)
        self._searched_ns = now_ns
        return boxes

    def _left_by_hands(self, glance: Glance, card_px: float) -> list[Box]:
        boxes, now_ns = [], glance.time_ns
        for visit in self._traffic.visits:
            tries = self._tries.get(visit, 0)
            if tries >= MOST_TRIES or now_ns - visit.left_ns < STILL_NS + tries * TRY_EVERY_NS:
                continue
            if visit.clarity < 1 or any(p.distance(visit.at) < AT_A_PILE for p in self._piles):
                self._tries[visit] = MOST_TRIES
            elif share(glance.moving, visit.at, card_px / 2) < 0.1:
                self._tries[visit] = tries + 1 if visit.brought > -2 else MOST_TRIES
                middle = visit.at - visit.arm * card_px * 0.2
                boxes.append((middle - 1.24 * card_px, middle + 1.24 * card_px))
        return boxes

    def _rested(self, glance: Glance, backdrop: Backdrop, card_px: float) -> list[Box]:
        """For a card that was thrown, or whose hand was missed."""
        moved_ns, px = backdrop.moved_ns, card_px / SHRINK
        lately = (moved_ns > self._searched_ns - STILL_NS) & (moved_ns <= glance.time_ns - STILL_NS)
        fresh = (glance.changed & lately).view(np.uint8)
        for reach in self._traffic.reaches:
            knuckles = reach.last.hand.knuckles / SHRINK
            ends = np.array([knuckles, knuckles + reach.last.hand.arm * 12 * px], np.int32)
            cv2.polylines(fresh, [ends], False, 0, round(1.8 * px))
        for pile in self._piles:
            cv2.circle(fresh, (pile.at / SHRINK).astype(int).tolist(), round(0.7 * px), 0, -1)
        grown = cv2.dilate(fresh, np.ones((5, 5)))
        if cv2.countNonZero(grown) <= LEAST_AREA * px**2:
            return []
        count, _, stats, _ = cv2.connectedComponentsWithStats(grown)
        spots = [s * SHRINK for s in stats[1:count] if s[cv2.CC_STAT_AREA] > LEAST_AREA * px**2]
        return [(s[:2] - card_px * 0.55, s[:2] + s[2:4] + card_px * 0.55) for s in spots]
