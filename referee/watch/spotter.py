"""Running the models on part of a frame, at the scale that this table's cards have."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.capture.frame import PREVIEW_PX, Frame
from referee.vision.finder import Find, Finder
from referee.vision.geometry import Quad, length
from referee.vision.reader import Reader
from referee.vision.sighting import Sighting

FINDER_PX = 64
"""The card length that the finder is shown."""
LEAST_SCORE = 0.2
FIRST_GUESSES = (PREVIEW_PX / 11, PREVIEW_PX / 5.5)
"""Card lengths to try until a card has been seen."""


def to_full(frame: Frame) -> float:
    """Pixels of the full picture to one of the preview."""
    return max(frame.size) / PREVIEW_PX


class Spotter:
    """Everything that it takes and gives is in preview pixels."""

    def __init__(self, finder: Finder, reader: Reader) -> None:
        self._finder, self._reader = finder, reader
        self._lengths: deque[float] = deque(maxlen=25)

    @property
    def card_px(self) -> float:
        return median(self._lengths) if self._lengths else FIRST_GUESSES[0]

    def learn(self, lying: Sighting) -> None:
        self._lengths.append(length(lying.corners))

    def find(
        self, frame: Frame, low: NDArray[Any], high: NDArray[Any], card_px: float = 0
    ) -> list[Find]:
        """Cards in a box, the likeliest first. `card_px` is their length there, if that is known."""
        left, top = np.maximum(low, 0).astype(int)
        right, bottom = np.maximum(high, 0).astype(int)
        part = frame.preview[top:bottom, left:right]
        if min(part.shape[:2]) < 8:
            return []
        guesses = [card_px or self.card_px] if card_px or self._lengths else FIRST_GUESSES
        finds = [
            Find(find.corners + np.float32((left, top)), find.score)
            for guess in guesses
            for find in self._finder.find(part, FINDER_PX / guess, LEAST_SCORE)
            if 0.6 < length(find.corners) / guess < 1.55
        ]
        return sorted(finds, key=lambda find: -find.score)

    def read(self, frame: Frame, corners: Quad, looks: int) -> Sighting | None:
        scale = to_full(frame)
        seen = self._reader.read(frame.picture, (corners + 0.5) * scale - 0.5, looks)
        return replace(seen, corners=(seen.corners + 0.5) / scale - 0.5) if seen else None
