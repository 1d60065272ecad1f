"""Keeping the table in one place when the camera is knocked."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.vision.geometry import Picture, project, rectangle

SHAKE_NS = 1_000_000_000
"""After a knock the camera is measured in every frame for this long."""
LEAST_SHIFT_PX = 0.8
LEAST_MARKS, LEAST_AGREEING = 12, 0.55
LEAST_SPREAD = 0.2
"""Marks that move together must span this share of the picture's width, or they are on an arm."""


class Steadier:
    """`pose` takes the table, as the first frame showed it, to this frame's preview."""

    def __init__(self) -> None:
        self.pose: NDArray[Any] = np.eye(3)
        self._anchor: tuple[Picture, NDArray[Any] | None] | None = None
        self._until_ns = 0

    def is_shaking(self, time_ns: int) -> bool:
        return self._anchor is not None and time_ns < self._until_ns

    def steadied(self, picture: Picture, shrink: int = 1) -> Picture:
        """A preview, or one `shrink` times smaller, with the table where it first was."""
        if np.array_equal(self.pose, np.eye(3)):
            return picture
        onto = self.pose[:2] / (1, 1, shrink)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            picture, onto, picture.shape[1::-1], None, flags, cv2.BORDER_REPLICATE
        )

    def follow(self, last: Picture, table: NDArray[Any], now: Picture, time_ns: int) -> bool:
        """Whether the camera has moved. `last` is the last steadied preview, `table` a small mask
        of where that showed no arm, and `now` this frame's own preview."""
        if self._anchor is None or time_ns >= self._until_ns:
            mask = cv2.resize(table.view(np.uint8), last.shape[::-1], None, 0, 0, cv2.INTER_NEAREST)
            self._anchor = last, cv2.goodFeaturesToTrack(last, 80, 0.02, 12, mask=mask)
        anchor, marks = self._anchor
        if marks is None or len(marks) < LEAST_MARKS:
            return False
        marks = marks.reshape(-1, 2)
        now = cv2.convertScaleAbs(now, alpha=cv2.mean(anchor)[0] / (cv2.mean(now)[0] + 1e-6))
        guess, flags = project(marks, self.pose), cv2.OPTFLOW_USE_INITIAL_FLOW
        found = cv2.calcOpticalFlowPyrLK(anchor, now, marks, guess, maxLevel=4, flags=flags)[0]
        fit, agreeing = cv2.estimateAffinePartial2D(marks, found, ransacReprojThreshold=1.5)
        if fit is None or agreeing.mean() < LEAST_AGREEING:
            return False
        if np.ptp(marks[agreeing.ravel() > 0], axis=0).max() < LEAST_SPREAD * now.shape[1]:
            return False
        pose, corners = np.vstack([fit, (0, 0, 1)]), rectangle(0, 0, *now.shape[::-1])
        if np.abs(project(corners, pose) - project(corners, self.pose)).max() < LEAST_SHIFT_PX:
            return False
        self.pose, self._until_ns = pose, time_ns + SHAKE_NS
        return True
