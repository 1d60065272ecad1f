"""Running the finder and the reader on part of a frame. Places are in table pixels."""

from __future__ import annotations

import cmath
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from referee.capture.frame import Frame
from referee.inference.observations import BACK, CameraPose, Outline, Reading, is_foreshortened
from referee.vision.geometry import Quad, spans
from referee.vision.model_io import FINDER_STRIDE
from referee.vision.models import Models

FINDER_PX = 60
"""The card length that the finder is shown."""
LEAST_SCORE, LEAST_ODDS, MOST_NAMES = 0.2, 0.001, 6


def _quad(points: Iterable[complex]) -> Quad:
    return np.array([(point.real, point.imag) for point in points], np.float32)


def pose_of(outline: Outline) -> tuple[complex, float, float]:
    """A card's middle, angle and length."""
    a, b, c, d = outline
    along = max(b - a + c - d, d - a + c - b, key=abs) / 2
    return (a + b + c + d) / 4, cmath.phase(along), abs(along)


@dataclass(frozen=True)
class CardReader:
    """For one frame."""

    models: Models
    frame: Frame
    camera: CameraPose

    def _box(self, points: Iterable[complex], margin: float) -> tuple[int, int, int, int]:
        """Around places on the table, ready for `Frame.cut`."""
        quad, step = _quad(map(self.camera.in_picture, points)), max(2, self.frame.shrink)
        box = np.round(np.array([quad.min(0) - margin, quad.max(0) + margin]) / step) * step
        left, top, right, bottom = box.clip(0, self.frame.size).astype(int).ravel().tolist()
        return left, top, right, bottom

    def _on_table(self, corners: Quad) -> Outline:
        return tuple(
            (complex(*xy) - self.camera.shift) / self.camera.turn for xy in corners.tolist()
        )

    def find(
        self, around: Iterable[complex], margin: float, card_px: float
    ) -> list[tuple[Outline, float]]:
        """Cards of about this length, each with its score, the likeliest first."""
        box = self._box(around, margin)
        sides = np.subtract(box[2:], box[:2])
        if sides.min() < card_px / 3:
            return []
        size = np.maximum(sides * FINDER_PX / card_px, 1).astype(int)
        size -= (size % FINDER_STRIDE) * ((size % FINDER_STRIDE < 5) & (size > FINDER_STRIDE))
        finds = self.models.finder.find(self.frame.cut(box, tuple(size.tolist())), 1, LEAST_SCORE)
        placed = (((f.corners + 0.5) * sides / size + box[:2] - 0.5, f.score) for f in finds)
        return [(self._on_table(q), s) for q, s in placed if 0.6 < max(spans(q)) / card_px < 1.6]

    def read(self, outline: Outline) -> Reading | None:
        """The card at about this outline, or None if there is no card."""
        corners = _quad(map(self.camera.in_picture, outline))
        if (seen := self.models.reader.read(self.frame, corners, 1)) is None:
            return None
        chances, names = np.append(seen.odds_by_shape, seen.back), [*seen.deck.by_name, BACK]
        likeliest = (n for n in np.argsort(-chances)[:MOST_NAMES] if chances[n] > LEAST_ODDS)
        odds = tuple((names[n], round(float(chances[n]), 4)) for n in likeliest)
        a, b, c, d = lying = self._on_table(seen.corners)
        at, angle, length = pose_of(lying)
        across, along = (b - a + c - d) / 2, (d - a + c - b) / 2
        hidden = round(seen.buried, 3), round(seen.masked, 3)
        return Reading(
            self.frame.time_ns,
            rounded(at),
            round(angle, 3),
            round(length, 1),
            odds,
            *hidden,
            nine=round(seen.nine, 3),
            sides=(rounded(across), rounded(along)),
            is_foreshortened=is_foreshortened(across, along),
        )


def rounded(at: complex, digits: int = 1) -> complex:
    """Saved streams are a third of the size without the digits that mean nothing."""
    return complex(round(at.real, digits), round(at.imag, digits))
