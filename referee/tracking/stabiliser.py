"""Keeping the table in one place when the camera sways or is knocked."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.vision.geometry import Picture, project, rectangle

LEAST_SHIFT_PX = 0.25
LEAST_MARKS, LEAST_AGREEING = 8, 0.5
LEAST_SPREAD = 0.2
"""Marks that move together must span this share of the picture's width, or they are on an arm."""
RENEW_NS = 300_000_000
HALVINGS = (0, 3)
"""Tried in turn: a sway is followed at full size, and only a knock needs smaller pictures."""


class Stabiliser:
    """`pose` takes the table, as its picture at rest shows it, to the latest frame. If it
    `is_lost`, that frame did not tell, and the pose is the last one known."""

    def __init__(self) -> None:
        self.pose: NDArray[Any] = np.eye(3)
        self.is_lost = True
        self._anchor: Picture = np.zeros((1, 1), np.uint8)
        self._marks: NDArray[Any] = np.zeros((0, 2), np.float32)
        self._renew_ns = 0
        self._unseen: Picture | None = None

    def steadied(self, picture: Picture, rest: Picture) -> Picture:
        """The picture with the table where `rest` has it. `rest` fills in what is out of view."""
        if np.array_equal(self.pose, np.eye(3)):
            return picture
        flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, picture.shape[1::-1]
        if self._unseen is None:  # OpenCV's own transparent border doubles the warp's cost.
            blank = np.zeros(picture.shape[:2], np.uint8)
            edges = cv2.warpAffine(blank, self.pose[:2], size, None, flags, borderValue=255)
            self._unseen = (edges > 127).view(np.uint8)
        warped = cv2.warpAffine(picture, self.pose[:2], size, None, flags, cv2.BORDER_REPLICATE)
        return cv2.copyTo(rest, self._unseen, warped)

    def drift_px(self, pose: NDArray[Any]) -> float:
        """How far the picture's corners lie from where `pose` would have them."""
        corners = rectangle(0, 0, *self._anchor.shape[::-1])
        return float(np.abs(project(corners, pose) - project(corners, self.pose)).max())

    def follow(self, rest: Picture, covered: NDArray[Any], now: Picture, time_ns: int) -> None:
        """`covered` is where arms lay in the last frame."""
        self.is_lost = True
        if time_ns >= self._renew_ns:
            self._anchor, self._renew_ns = (
                cv2.cvtColor(rest, cv2.COLOR_BGR2GRAY),
                time_ns + RENEW_NS,
            )
            found = cv2.goodFeaturesToTrack(self._anchor, 50, 0.03, rest.shape[1] / 24)
            self._marks = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)
        x, y = self._marks.astype(int).T
        if len(marks := self._marks[~covered[y, x]]) < LEAST_MARKS:
            return
        grey = cv2.cvtColor(now, cv2.COLOR_BGR2GRAY)
        gain = np.median((self._anchor[::8, ::8] + 1.0) / (grey[::8, ::8] + 1.0))
        grey = cv2.convertScaleAbs(grey, alpha=float(gain))
        fits = (self._fit(grey, marks, halvings) for halvings in HALVINGS)
        if (pose := next((fit for fit in fits if fit is not None), None)) is not None:
            self.is_lost = False
            if self.drift_px(pose) > LEAST_SHIFT_PX:
                self.pose, self._unseen = pose, None

    def _fit(self, grey: Picture, marks: NDArray[Any], halvings: int) -> NDArray[Any] | None:
        found = cv2.calcOpticalFlowPyrLK(
            self._anchor, grey, marks, project(marks, self.pose), winSize=(13, 13),
            maxLevel=halvings, flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )[0]  # fmt: skip
        fit, agreeing = cv2.estimateAffinePartial2D(marks, found, ransacReprojThreshold=0.8)
        if fit is None or agreeing.sum() < max(LEAST_MARKS, LEAST_AGREEING * len(marks)):
            return None
        spread = np.ptp(marks[agreeing.ravel() > 0], axis=0).max() / grey.shape[1]
        return np.vstack([fit, (0, 0, 1)]) if spread > LEAST_SPREAD else None
