"""Leaving out frames that show nothing new, before they are watched or recorded."""

from __future__ import annotations

import cv2
import numpy as np

from referee.capture.frame import Frame, Pixels

LEAST_STEP_NS = 15_000_000
STILL_AFTER_NS, STILL_STEP_NS = 1_500_000_000, 250_000_000
LEAST_CHANGE, LEAST_CELLS = 0.06, 3
"""Of a cell's brightness. The cells are large enough that a sensor's noise stays under it."""
NOISE_LEVELS = 2


def changed_cells(cells: Pixels, before: Pixels) -> Pixels:
    """A mask. Flicker is evened out."""
    gaps = cv2.absdiff(cells * np.float32((before.sum() + 1) / (cells.sum() + 1)), before)
    return np.asarray(gaps > before * LEAST_CHANGE + NOISE_LEVELS)


def _differ(cells: Pixels, rest: Pixels | None) -> bool:
    if rest is None or rest.shape != cells.shape:
        return True
    return bool(np.count_nonzero(changed_cells(cells, rest)) >= LEAST_CELLS)


def has_changed(before: Frame, after: Frame) -> bool:
    return _differ(after.cells, before.cells)


class FrameFilter:
    """No more than about 60 frames a second, and only four once the table has lain still."""

    def __init__(self) -> None:
        self.is_still = False
        self._rest: Pixels | None = None
        self._skipped: Frame | None = None
        self._kept_ns = self._changed_ns = -STILL_AFTER_NS

    def kept(self, frame: Frame) -> list[Frame]:
        """When something stirs, the frame before it is given too."""
        step_ns = frame.time_ns - self._kept_ns
        if 0 <= step_ns < LEAST_STEP_NS and frame.frozen_ns is None:
            return []
        # Compared with when it last stirred, so that a slow hand adds up.
        if _differ(cells := frame.cells, self._rest) or step_ns < 0:
            self._rest, self._changed_ns = cells, frame.time_ns
        self.is_still = frame.time_ns - self._changed_ns > STILL_AFTER_NS
        if self.is_still and step_ns < STILL_STEP_NS:
            self._skipped = frame
            return []
        before, self._skipped, self._kept_ns = self._skipped, None, frame.time_ns
        is_wanted = (
            before
            and frame.frozen_ns is None
            and not self.is_still
            and frame.time_ns - before.time_ns >= LEAST_STEP_NS
        )
        return [before, frame] if before and is_wanted else [frame]
