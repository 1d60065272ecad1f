"""Where to look for new piles: where something has come to rest, and now and then everywhere."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.watch.backdrop import SHRINK, Backdrop, Glance
from referee.watch.pile import Pile
from referee.watch.reach import Reach

STILL_NS = 90_000_000
SWEEP_EVERY_NS = 4_000_000_000
LEAST_AREA = 0.2
"""In square card lengths."""


class Search:
    def __init__(self) -> None:
        self._searched_ns = self._swept_ns = -SWEEP_EVERY_NS

    def boxes(
        self,
        glance: Glance,
        backdrop: Backdrop,
        piles: Sequence[Pile],
        reaches: Sequence[Reach],
        card_px: float,
    ) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        """Top left and bottom right corners, in preview pixels."""
        now_ns = glance.time_ns
        if now_ns - self._swept_ns >= SWEEP_EVERY_NS:
            self._swept_ns = now_ns
            for pile in piles:
                pile.stirred_ns = pile.stirred_ns or now_ns
            return [(np.zeros(2), np.array(glance.grey.shape[::-1]))]
        if now_ns - self._searched_ns < STILL_NS:
            return []
        rested_ns, since_ns, self._searched_ns = (
            backdrop.moved_ns + STILL_NS,
            self._searched_ns,
            now_ns,
        )
        fresh = (glance.changed & (rested_ns > since_ns) & (rested_ns <= now_ns)).view(np.uint8)
        for reach in reaches:
            hand = reach.last.hand
            ends = np.array([hand.knuckles, hand.knuckles + hand.arm * 9 * card_px]) / SHRINK
            cv2.line(fresh, *ends.astype(int).tolist(), 0, round(1.8 * card_px / SHRINK))
        for pile in piles:
            middle = (pile.at / SHRINK).astype(int).tolist()
            cv2.circle(fresh, middle, round(0.7 * pile.card_px / SHRINK), 0, -1)
        count, _, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(fresh, np.ones((5, 5))))
        least = LEAST_AREA * (card_px / SHRINK) ** 2
        spots = [row * SHRINK for row in stats[1:count] if row[cv2.CC_STAT_AREA] > least]
        return [(s[:2] - card_px * 0.55, s[:2] + s[2:4] + card_px * 0.55) for s in spots]
