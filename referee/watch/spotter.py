"""Running the models on part of a frame, at the scale that this table's cards have."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from statistics import median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.capture.frame import Frame
from referee.vision.finder import Find
from referee.vision.geometry import Quad, length, overlap, project
from referee.vision.layout import FINDER_STRIDE
from referee.vision.models import Models
from referee.vision.sighting import Sighting
from referee.watch.backdrop import Glance

FINDER_PX = 64
"""The card length that the finder is shown."""
LEAST_SCORE = 0.2
FIRST_GUESSES = (1 / 11, 1 / 5.5)
"""Card lengths to try until a card has been seen, as shares of the picture's long side."""
READING_MARGIN = 0.35
"""In card lengths: room for the reader to correct the corners."""


def _box(frame: Frame, low: NDArray[Any], high: NDArray[Any]) -> NDArray[Any]:
    """The top left and bottom right of a box in pixels of the full picture, ready for `cut`."""
    step = max(2, frame.shrink)
    box = np.round(np.array([low, high]) * frame.shrink / step) * step
    return np.asarray(box.clip(0, frame.size), int)


class Spotter:
    """Everything that it takes and gives is in steadied preview pixels, which `pose` takes to the
    frame's own."""

    def __init__(self, models: Models) -> None:
        self._finder, self._reader = models.finder, models.reader
        self.pose: NDArray[Any] = np.eye(3)
        self._lengths: deque[float] = deque(maxlen=25)

    def card_px(self, frame: Frame) -> list[float]:
        """The cards' length, or guesses at it."""
        if self._lengths:
            return [median(self._lengths)]
        return [share * max(frame.preview.shape) for share in FIRST_GUESSES]

    def learn(self, lying: Sighting) -> None:
        self._lengths.append(length(lying.corners))

    def find(
        self, frame: Frame, low: NDArray[Any], high: NDArray[Any], card_px: float = 0
    ) -> list[Find]:
        """Cards in a box, the likeliest first. `card_px` is their length there, if known."""
        box = _box(frame, *project(np.array([low, high]), self.pose))
        sides = (box[1] - box[0]) / frame.shrink
        if sides.min() < 8:
            return []
        finds = []
        for guess in [card_px] if card_px else self.card_px(frame):
            size = np.maximum(sides * FINDER_PX / guess, 1).astype(int)
            size -= (size % FINDER_STRIDE) * ((size % FINDER_STRIDE < 4) & (size > FINDER_STRIDE))
            part = frame.cut(tuple(box.ravel().tolist()), tuple(size.tolist()))
            for find in self._finder.find(part, 1, LEAST_SCORE):
                corners = (find.corners + 0.5) * sides / size + box[0] / frame.shrink - 0.5
                if 0.6 < length(corners) / guess < 1.55:
                    finds.append(Find(project(corners, np.linalg.inv(self.pose)), find.score))
        return sorted(finds, key=lambda find: -find.score)

    def read(self, frame: Frame, corners: Quad, looks: int) -> Sighting | None:
        corners = project(corners, self.pose)
        margin = READING_MARGIN * length(corners)
        box = _box(frame, corners.min(0) - margin, corners.max(0) + margin)
        if (size := box[1] - box[0]).min() < 8:
            return None
        part = frame.cut(tuple(box.ravel().tolist()), tuple(size.tolist()))
        seen = self._reader.read(part, (corners + 0.5) * frame.shrink - 0.5 - box[0], looks)
        if seen is None:
            return None
        corners = (seen.corners + box[0] + 0.5) / frame.shrink - 0.5
        return replace(seen, corners=project(corners, np.linalg.inv(self.pose)))

    def had_card(self, glance: Glance, corners: Quad) -> bool:
        """Whether an earlier glance shows some card in about this place."""
        side, middle = round(2 * length(corners)), corners.mean(0)
        part = cv2.getRectSubPix(glance.grey, (side, side), middle.tolist())
        finds = self._finder.find(cv2.merge([part] * 3), 2 * FINDER_PX / side, 0.5)
        return any(overlap(find.corners + middle - side / 2, corners) > 0.3 for find in finds)
