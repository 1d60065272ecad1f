"""The cheap pass over every frame: what moves, and what differs from the resting table."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.capture.frame import Frame
from referee.vision.geometry import Picture, Quad

SHRINK = 4
"""Masks are this many times smaller than the preview, a side."""
LEAST_CHANGE = 0.09
"""As a share of a pixel's brightness; flicker and noise stay under it."""
NOISE_LEVELS = 4.0
DEEPEST_SHADOW = 0.5
SHADOW_TINT = 0.07
LEFT_LYING_NS = 900_000_000
"""What lies still this long, and is joined to no edge of the picture, is part of the table."""
RESTING_ARM_NS = 2_500_000_000
Mask = NDArray[Any]
Planes = NDArray[Any]
"""float32, shaped (3, height, width)."""


@dataclass(frozen=True, eq=False)
class Glance:
    """What is kept of a frame. `grey` is the preview, evened to the backdrop's exposure."""

    time_ns: int
    grey: Picture
    changed: Mask
    moving: Mask


@cache
def _ring(outer: int, inner: int) -> tuple[NDArray[Any], NDArray[Any]]:
    y, x = np.mgrid[-outer : outer + 1, -outer : outer + 1]
    within = (np.hypot(x, y) <= outer) & (np.hypot(x, y) >= inner)
    return x[within], y[within]


def share(mask: Mask, at: NDArray[Any], radius: float, inner: float = 0) -> float:
    """How much of a disc or ring, given in preview pixels, a mask covers."""
    x, y = _ring(round(radius / SHRINK), round(inner / SHRINK))
    values = mask[
        (y + int(at[1] / SHRINK)).clip(0, mask.shape[0] - 1),
        (x + int(at[0] / SHRINK)).clip(0, mask.shape[1] - 1),
    ]
    return np.count_nonzero(values) / len(values)


def _differs(a: Planes, b: Planes, level: Picture) -> Mask:
    return np.asarray(np.abs(a - b).max(0) > level * LEAST_CHANGE + NOISE_LEVELS)


def _joined_to_edge(mask: Mask) -> Mask:
    count, parts = cv2.connectedComponents(mask.view(np.uint8))
    joined = np.zeros(count, bool)
    joined[np.r_[parts[0], parts[-1], parts[:, 0], parts[:, -1]]] = True
    return np.asarray(joined[np.asarray(parts, np.intp)] & mask)


class Backdrop:
    """The table with no arm over it. `moved_ns` holds when each of its pixels last moved."""

    def __init__(self, first: Frame) -> None:
        self._resting = self._last = self._shrunk(first)
        self.moved_ns = np.full(self._last.shape[1:], first.time_ns, np.int64)
        self._changed = np.zeros(self._last.shape[1:], bool)

    @staticmethod
    def _shrunk(frame: Frame) -> Planes:
        height, width = (max(1, side // SHRINK) for side in frame.preview.shape)
        small = frame.cut((0, 0, *frame.size), (width, height))
        return np.array(cv2.split(small), np.float32)

    def glance(self, frame: Frame) -> Glance:
        small = self._shrunk(frame)
        ratios = (self._resting[:, ::4, ::4].sum(0) + 3) / (small[:, ::4, ::4].sum(0) + 3)
        gain = float(np.median(ratios))
        small *= gain
        level = self._resting.max(0)
        moving = _differs(small, self._last, level)
        self.moved_ns[cv2.dilate(moving.view(np.uint8), np.ones((3, 3))).view(bool)] = frame.time_ns
        differs = _differs(small, self._resting, level)
        self._changed = differs & ~self._is_shadow(small, level)
        self._last = small
        self._learn(frame.time_ns, differs)
        grey = cv2.convertScaleAbs(frame.preview, alpha=gain)
        return Glance(frame.time_ns, grey, self._changed, moving)

    def _is_shadow(self, small: Planes, level: Picture) -> Mask:
        """Darker, and otherwise the same colour."""
        now = small.max(0)
        dimming = (now + 1) / (level + 1)
        tint = np.abs(small - self._resting * dimming).max(0)
        return np.asarray(
            (dimming < 1) & (dimming > DEEPEST_SHADOW) & (tint < now * SHADOW_TINT + 2)
        )

    def _learn(self, now_ns: int, differs: Mask) -> None:
        still_ns = now_ns - self.moved_ns
        settled = differs & (still_ns > LEFT_LYING_NS)
        if settled.any():
            settled &= ~_joined_to_edge(differs) | (still_ns > RESTING_ARM_NS)
        rate = np.where(differs, settled, np.float32(0.03))
        self._resting = self._resting + (self._last - self._resting) * rate

    def settle(self, corners: Quad) -> None:
        """Takes a card that is known to be lying, in preview pixels, as part of the table."""
        area = np.zeros(self._changed.shape, np.uint8)
        grown = corners + (corners - corners.mean(0)) * 0.1
        cv2.fillConvexPoly(area, (grown / SHRINK).astype(np.int32), 1)
        self._resting = np.where(area, self._last, self._resting)
