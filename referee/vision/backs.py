"""Telling one deck's back from another's."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.vision.geometry import Picture, Quad, homography, project, rectangle, shared_area

SIZE = (60, 84)
SAME_BACK = 0.2
"""Two cards of one deck are less unlike than this, in any light that they share a table under."""
_CELLS, _EDGE = (10, 14), 0.04
_OPPONENT = np.array([[1, 1, 1], [-1.5, 0, 1.5], [-1, 2, -1]], np.float32) / 3
_CARD = rectangle(0, 0, *SIZE) - 0.5


@dataclass(frozen=True, eq=False)
class Back:
    """A straightened back. `shown` is 1 where no other card may be covering it."""

    picture: Picture
    shown: NDArray[Any]

    @classmethod
    def whole(cls, picture: Picture) -> Back:
        return cls(picture, np.ones(picture.shape[:2], np.float32))

    @classmethod
    def cut(cls, picture: Picture, corners: Quad, others: Iterable[Quad]) -> Back:
        inner = corners + (corners.mean(0) - corners) * _EDGE
        fine = cv2.warpPerspective(
            picture, homography(inner, (_CARD + 0.5) * 3 - 0.5), (SIZE[0] * 3, SIZE[1] * 3)
        )
        shown = np.ones(SIZE[::-1], np.float32)
        for other in (other for other in others if shared_area(other, inner) > 0):
            cv2.fillPoly(shown, [project(other, homography(inner, _CARD)).astype(np.int32)], 0.02)
        return cls(cv2.resize(fine, SIZE, interpolation=cv2.INTER_AREA), shown)

    @cached_property
    def _cells(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Log brightness, two log colour ratios and the grain, and each cell's weight."""
        logs = np.log(self.picture.astype(np.float32) + 12) @ _OPPONENT.T
        grain = np.abs(logs[..., 0] - cv2.blur(logs[..., 0], (7, 7)))
        cells = cv2.resize(np.dstack([logs, grain]), _CELLS, interpolation=cv2.INTER_AREA)
        return cells, cv2.resize(self.shown, _CELLS, interpolation=cv2.INTER_AREA) ** 4

    @property
    def colour(self) -> str:
        """Of its middle, as #rrggbb."""
        inner = np.s_[12:-12, 12:-12]
        mean = np.average(self.picture[inner].reshape(-1, 3), 0, self.shown[inner].ravel())
        return "#" + bytes(np.round(mean[::-1]).astype(np.uint8)).hex()

    def unlike(self, other: Back) -> float:
        """Either way up. Shade counts for little, since it differs across a table."""
        (mine, my_weights), (its, its_weights) = self._cells, other._cells
        gaps = []
        for way in (1, -1):
            weights = (my_weights * its_weights[::way, ::way]).ravel() + 1e-9
            gap = (mine - its[::way, ::way]).reshape(-1, 4)
            shade = np.average(gap[:, 0], weights=weights)
            spread = np.abs(gap - (shade, 0, 0, 0)) @ (0.7, 1, 1, 0.7)
            gaps.append(np.average(spread, weights=weights) + 0.1 * abs(shade))
        return float(min(gaps))


def sorted_by_deck(backs: Sequence[Back]) -> list[list[int]]:
    """Their indices, a list for each deck, the largest first."""
    gaps = np.zeros((len(backs), len(backs)))
    for a, b in itertools.combinations(range(len(backs)), 2):
        gaps[a, b] = gaps[b, a] = backs[a].unlike(backs[b])
    decks = [[index] for index in range(len(backs))]
    while len(decks) > 1:
        pairs = itertools.combinations(decks, 2)
        gap, first, second = min((gaps[np.ix_(a, b)].mean(), a, b) for a, b in pairs)
        if gap > SAME_BACK:
            break
        decks.remove(second)
        first += second
    return sorted(decks, key=len, reverse=True)
