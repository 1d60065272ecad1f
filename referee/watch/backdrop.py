"""The cheap pass over every frame: what moves, and what differs from the resting table."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.capture.frame import SMALL, Frame
from referee.vision.geometry import Picture, Quad
from referee.watch.steadier import Steadier

SHRINK = SMALL
"""Masks are this many times smaller than the preview, a side."""
LEAST_CHANGE = 0.09
"""As a share of a pixel's brightness; flicker and noise stay under it."""
NOISE_LEVELS = 4.0
LEFT_LYING_NS = 900_000_000
"""What lies still this long, and is joined to no edge of the picture, is part of the table."""
RESTING_ARM_NS = 2_500_000_000
LEARN_EVERY_NS, LEARNING_RATE = 90_000_000, 0.1
KNOCKED = 0.35
"""When this share of the table's edges moves at once, it may be the camera that moved."""
Mask = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Glance:
    """What is kept of a frame, steadied and evened to the backdrop's exposure. `grey` is the
    preview; `small`, in colour, is the size of the masks."""

    time_ns: int
    grey: Picture
    small: Picture
    changed: Mask
    moving: Mask


@cache
def _disc(radius: int) -> Mask:
    return np.asarray(np.hypot(*np.mgrid[-radius : radius + 1, -radius : radius + 1]) <= radius)


def share(mask: Mask, at: NDArray[Any], radius: float) -> float:
    """How much of a disc, given in preview pixels, a mask covers within the picture."""
    reach = round(radius / SHRINK)
    left, top, side = int(at[0] / SHRINK) - reach, int(at[1] / SHRINK) - reach, 2 * reach + 1
    part = mask[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
    disc = _disc(reach)[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]]
    return int(np.count_nonzero(part & disc)) / (int(np.count_nonzero(disc)) or 1)


def _strongest(picture: Picture) -> Picture:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def _joined_to_edge(mask: Mask) -> Mask:
    count, parts = cv2.connectedComponents(mask.view(np.uint8))
    joined = np.zeros(count, bool)
    joined[np.r_[parts[0], parts[-1], parts[:, 0], parts[:, -1]]] = True
    return np.asarray(joined[np.asarray(parts, np.intp)] & mask)


class Backdrop:
    """`resting` is the table with no arm over it, and `moved_ns` when each pixel last moved."""

    def __init__(self, first: Frame) -> None:
        self.steadier = Steadier()
        small = first.small
        nothing = np.zeros(small.shape[:2], bool)
        self._last = Glance(first.time_ns, first.preview, small, nothing, nothing)
        self.moved_ns = np.full(small.shape[:2], first.time_ns, np.int64)
        self._mean, self._learned_ns = small.astype(np.float32), first.time_ns
        self._refresh()

    def _refresh(self) -> None:
        self.resting = cv2.convertScaleAbs(self._mean)
        level = _strongest(self.resting)
        self._least = cv2.convertScaleAbs(level, alpha=LEAST_CHANGE, beta=NOISE_LEVELS)
        self._edges = cv2.morphologyEx(level, cv2.MORPH_GRADIENT, np.ones((3, 3))) > cv2.add(
            self._least, self._least
        )

    def _differs(self, a: Picture, b: Picture) -> Mask:
        return np.asarray(_strongest(cv2.absdiff(a, b)) > self._least)

    def _evened(self, frame: Frame, shrunk: Picture) -> Glance:
        small = self.steadier.steadied(shrunk, SHRINK)
        ratios = (self.resting[::6, ::6, 1] + 1.0) / (small[::6, ::6, 1] + 1.0)
        gain = float(np.sort(ratios, axis=None)[ratios.size // 2])
        small = cv2.convertScaleAbs(small, alpha=gain)
        grey = cv2.convertScaleAbs(self.steadier.steadied(frame.preview), alpha=gain)
        changed, moving = self._differs(small, self.resting), self._differs(small, self._last.small)
        return Glance(frame.time_ns, grey, small, changed, moving)

    def glance(self, frame: Frame) -> Glance:
        now_ns, last, shrunk = frame.time_ns, self._last, frame.small
        glance = self._evened(frame, shrunk)
        jolted = np.count_nonzero(glance.moving & self._edges) > KNOCKED * np.count_nonzero(
            self._edges
        )
        if (jolted or self.steadier.is_shaking(now_ns)) and self.steadier.follow(
            last.grey, ~last.changed, frame.preview, now_ns
        ):
            glance = self._evened(frame, shrunk)
        self.moved_ns[cv2.dilate(glance.moving.view(np.uint8), np.ones((3, 3))).view(bool)] = now_ns
        self._last = glance
        if now_ns - self._learned_ns >= LEARN_EVERY_NS:
            self._learn(glance)
        return glance

    def _learn(self, glance: Glance) -> None:
        self._learned_ns, changed = glance.time_ns, glance.changed
        still_ns = glance.time_ns - self.moved_ns
        settled = changed & (still_ns > LEFT_LYING_NS)
        if settled.any():
            settled &= ~_joined_to_edge(changed) | (still_ns > RESTING_ARM_NS)
            self._mean[settled] = glance.small[settled]
        cv2.accumulateWeighted(glance.small, self._mean, LEARNING_RATE, (~changed).view(np.uint8))
        self._refresh()

    def settle(self, corners: Quad) -> None:
        """Takes a card that is known to be lying, in preview pixels, as part of the table."""
        area = np.zeros(self.moved_ns.shape, np.uint8)
        grown = corners + (corners - corners.mean(0)) * 0.1
        cv2.fillConvexPoly(area, (grown / SHRINK).astype(np.int32), 1)
        cv2.accumulateWeighted(self._last.small, self._mean, 1, area)
        self._refresh()
