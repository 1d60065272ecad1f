"""The cheap pass over every frame: what moves, and what differs from the table at rest."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.capture.frame import Frame, enlarging
from referee.inference.observations import MS, CameraPose
from referee.tracking.stabiliser import Stabiliser
from referee.vision.geometry import Picture

LEAST_CHANGE = 0.1
"""As a share of a pixel's brightness; flicker and noise stay under it."""
NOISE_LEVELS = 5.0
EARLIER_NS = 28 * MS
LEARN_EVERY_NS, LEARNING_RATE = 60 * MS, 0.15
LEFT_LYING_MS, RESTING_ARM_MS = 200, 3000
"""What lies still this long is part of the table: anything but an arm, and then an arm too."""
MOST_DRIFT = 0.08
"""Of the picture's width. A camera that has moved further starts a new picture of the table."""
Mask = NDArray[Any]
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class SmallFrame(NamedTuple):
    """As much of a Frame as the background needs."""

    time_ns: int
    size: tuple[int, int]
    small: Picture

    @classmethod
    def of(cls, frame: Frame) -> SmallFrame:
        return cls(frame.time_ns, frame.size, frame.small)


@dataclass(frozen=True, eq=False)
class MotionFrame:
    """A frame's small picture, steadied and evened to the exposure of the table at `rest`.

    `earlier` is from `step_ns` before. `origin` takes its pixels to table pixels, and `camera`
    takes those to the full frame's. It `is_lost` if the camera's pose could not be told.
    `still_ms` is how long each pixel has lain still, up to a minute.
    """

    time_ns: int
    now: Picture
    earlier: Picture
    step_ns: int
    rest: Picture
    changed: Mask
    moving: Mask
    still_ms: NDArray[Any]
    origin: CameraPose
    camera: CameraPose
    is_lost: bool

    def on_table(self, at: complex) -> complex:
        return self.origin.in_picture(at)

    def in_small(self, at: complex) -> complex:
        return (at - self.origin.shift) / self.origin.turn

    @property
    def shrink(self) -> float:
        return abs(self.origin.turn)

    def is_in(self, mask: Mask, at: complex) -> bool:
        """Whether a mask covers a place on the table, or the picture's edge nearest to it."""
        small, (height, width) = self.in_small(at), mask.shape
        x, y = min(max(0, small.real), width - 1), min(max(0, small.imag), height - 1)
        return bool(mask[round(y), round(x)])

    def share(self, mask: Mask, at: complex, radius: float) -> float:
        """How much of the square around a place on the table a mask covers."""
        middle, reach = self.in_small(at), radius / self.shrink
        left, right, top, bottom = (
            max(0, round(axis + side))
            for axis in (middle.real, middle.imag)
            for side in (-reach, reach)
        )
        part = mask[top:bottom, left:right]
        return int(np.count_nonzero(part)) / (part.size or 1)


def near(mask: Mask) -> Mask:
    """It, and two pixels around it."""
    return cv2.dilate(mask.view(np.uint8), _NEIGHBOURS, iterations=2).view(bool)


def _strongest(picture: Picture) -> Picture:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def _as_pose(matrix: NDArray[Any]) -> CameraPose:
    return CameraPose(complex(*matrix[:2, 0].tolist()), complex(*matrix[:2, 2].tolist()))


class BackgroundModel:
    """Give it each frame, and then say where that frame showed arms."""

    def __init__(self, first: Frame | SmallFrame) -> None:
        self._first_ns = first.time_ns
        self._enlarge = enlarging(first.size[0] / first.small.shape[1])
        self._drifted: NDArray[Any] = np.eye(3)
        self._begin(first)

    def _begin(self, frame: Frame | SmallFrame) -> None:
        self._stabiliser, self._recent = Stabiliser(), deque([(frame.time_ns, frame.small)], 4)
        self._still_ms: NDArray[Any] = np.full(frame.small.shape[:2], LEFT_LYING_MS, np.uint16)
        self._covered: Mask = np.zeros(frame.small.shape[:2], bool)
        self._mean, self._learned_ns = frame.small.astype(np.float32), frame.time_ns
        self._refresh()

    def _refresh(self) -> None:
        self._rest = cv2.convertScaleAbs(self._mean)
        level = cv2.dilate(_strongest(self._rest), _NEIGHBOURS)
        self._least = cv2.convertScaleAbs(level, alpha=LEAST_CHANGE, beta=NOISE_LEVELS)

    def _differs(self, a: Picture, b: Picture) -> Mask:
        return np.asarray(_strongest(cv2.absdiff(a, b)) > self._least)

    def see(self, frame: Frame | SmallFrame) -> MotionFrame:
        now_ns, small = frame.time_ns, frame.small
        self._stabiliser.follow(self._rest, self._covered, small, now_ns)
        if self._stabiliser.drift_px(np.eye(3)) > MOST_DRIFT * small.shape[1]:
            self._drifted = self._stabiliser.pose @ self._drifted
            self._begin(frame)
        now = self._stabiliser.steadied(small, self._rest)
        gain = np.median((self._rest[::8, ::8, 1] + 1.0) / (now[::8, ::8, 1] + 1.0))
        now = cv2.convertScaleAbs(now, alpha=float(gain))
        before = (pair for pair in reversed(self._recent) if now_ns - pair[0] >= EARLIER_NS)
        earlier_ns, earlier = next(before, self._recent[0])
        # Counted from the first frame, so that the clock's own zero changes no result.
        last_ms, now_ms = ((ns - self._first_ns) // MS for ns in (self._recent[-1][0], now_ns))
        moving, step_ms = self._differs(now, earlier), now_ms - last_ms
        self._recent.append((now_ns, now))
        is_still = ~cv2.dilate(moving.view(np.uint8), _NEIGHBOURS).view(bool)
        self._still_ms = cv2.add(self._still_ms, (step_ms, 0, 0, 0)) * is_still
        origin = self._enlarge @ np.linalg.inv(self._drifted)
        camera = self._enlarge @ self._stabiliser.pose @ np.linalg.inv(origin)
        return MotionFrame(
            now_ns, now, earlier, max(now_ns - earlier_ns, EARLIER_NS), self._rest,
            self._differs(now, self._rest), moving, self._still_ms, _as_pose(origin),
            _as_pose(camera), self._stabiliser.is_lost,
        )  # fmt: skip

    def learn(self, seen: MotionFrame, covered: Mask) -> None:
        """`covered` marks arms, and the cards that they hold."""
        self._covered = covered
        if seen.time_ns - self._learned_ns < LEARN_EVERY_NS:
            return
        self._learned_ns, still_ms = seen.time_ns, seen.still_ms
        is_table = ((still_ms > LEFT_LYING_MS) & ~near(covered)) | (still_ms > RESTING_ARM_MS)
        cv2.accumulateWeighted(seen.now, self._mean, 1, (is_table & seen.changed).view(np.uint8))
        cv2.accumulateWeighted(seen.now, self._mean, LEARNING_RATE, is_table.view(np.uint8))
        self._refresh()
