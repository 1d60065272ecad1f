"""Where a player sits, from where their arm comes into the picture."""

from __future__ import annotations

import math
from collections import deque

import cv2
import numpy as np

from referee.capture.frame import Frame
from referee.tracking.background import BackgroundModel, Mask

LEAST_REACH, SHOULDER_BEYOND_EDGE = 0.2, 0.5
"""As shares of the picture's short side."""
MOST_CHANGED = 0.4
"""Any more of the picture, and it is the light that has changed."""
AGREEING_FRAMES, MOST_STRAY_HOURS = 4, 0.4


def _entry_hour(changed: Mask) -> float | None:
    """Where the one arm that reaches well in leads."""
    whole = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, np.ones((7, 7)))
    count, parts = cv2.connectedComponents(cv2.morphologyEx(whole, cv2.MORPH_OPEN, np.ones((3, 3))))
    (height, width), hours = parts.shape, []
    for part in range(1, count):
        y, x = np.nonzero(parts == part)
        depth = np.minimum.reduce([x, y, width - 1 - x, height - 1 - y])
        # A sleeve of the table's colour shows only by its shadow, which may stop short of the edge.
        if depth.max() > LEAST_REACH * min(height, width) and depth.min() < 4:
            outer = depth <= depth.min() + 1
            points = np.c_[x - width / 2, height / 2 - y]
            edge = points[outer].mean(0)
            arm = edge - points.mean(0)
            shoulder = edge + arm / math.hypot(*arm) * SHOULDER_BEYOND_EDGE * min(height, width)
            hours.append(math.atan2(*shoulder) * 6 / math.pi)
    return hours[0] if len(hours) == 1 and changed.mean() < MOST_CHANGED else None


class SeatFinder:
    """Give it frames from just before the player reaches in. It needs no model."""

    def __init__(self, first: Frame) -> None:
        self._background, self.size = BackgroundModel(first), first.size
        self._hours: deque[float] = deque(maxlen=AGREEING_FRAMES)

    def see(self, frame: Frame) -> float | None:
        """The seat's hour, to the nearest quarter, once it is plain."""
        seen = self._background.see(frame)
        self._background.learn(seen, covered=seen.changed)
        if (hour := _entry_hour(np.ascontiguousarray(seen.changed[::2, ::2]))) is None:
            self._hours.clear()
            return None
        self._hours.append(hour)
        strays = [(earlier - hour + 6) % 12 - 6 for earlier in self._hours]
        if len(strays) < AGREEING_FRAMES or max(map(abs, strays)) > MOST_STRAY_HOURS:
            return None
        return round((hour + sum(strays) / len(strays)) * 4) / 4 % 12 or 12
