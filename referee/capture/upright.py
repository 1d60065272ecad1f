"""A phone that lies flat cannot tell which way is up, and turns its picture as it pleases."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from av import VideoFrame

from referee.capture.frame import Frame, Pixels, Rotation

TURNS = (Rotation(), Rotation(True, (1, -1)), Rotation(False, (-1, -1)), Rotation(True, (-1, 1)))
SIDE, LEAST_JUMP, CLEARLY = 32, 2.0, 0.4
"""A jump is a mean change of this many levels in a thumbnail. A turn must clearly lessen it."""


def _thumbnail(frame: Frame) -> Pixels:
    small = cv2.resize(frame.cells, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return np.asarray(small - small.mean())


class Upright:
    """Keeps the table the way up that it was first seen, so that the seats stay where they are."""

    def __init__(self) -> None:
        self._turn = TURNS[0]
        self._last: tuple[Pixels, tuple[int, int]] | None = None

    def frame(self, decoded: VideoFrame, time_ns: int, jpeg: bytes | None = None) -> Frame:
        """Unless it is turned, it keeps the `jpeg` that it came as, and so can wait on the disk
        with no loss."""
        frame = Frame.of(decoded, time_ns, self._turn)
        if (jump := self._jump(frame)) > LEAST_JUMP:
            turned = [(turn, Frame.of(decoded, time_ns, turn)) for turn in TURNS]
            turn, best = min(turned, key=lambda pair: self._jump(pair[1]))
            others = [self._jump(other) for _, other in turned if other is not best]
            if self._jump(best) < CLEARLY * min(jump, *others):
                self._turn, frame = turn, best
        self._last = _thumbnail(frame), frame.size
        return replace(frame, jpeg=jpeg) if self._turn is TURNS[0] else frame

    def _jump(self, frame: Frame) -> float:
        if self._last is None:
            return 0
        before, size = self._last
        return float(np.abs(_thumbnail(frame) - before).mean()) if frame.size == size else np.inf
