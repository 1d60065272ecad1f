"""Finding hands, and cards that have moved, from two frames and a picture of the table at rest."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.game.cards import ORDINARY, Deck
from referee.probability import sigmoid
from referee.vision import model_io
from referee.vision.geometry import Picture
from referee.vision.model_io import MOTION_CELL_PX, MOTION_STEP_PX, Map
from referee.vision.runtime import load, model_for

LEAST_SCORE = 0.17
_LEAST_LOGIT = math.log(LEAST_SCORE / (1 - LEAST_SCORE))
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_PLACES = np.arange(0.5, 3) + 1j * np.arange(0.5, 3)[:, None]


@dataclass(frozen=True)
class MovedCard:
    """A card that the table at rest does not show there. `angle` is its long side's, and `moved`
    its step since the earlier frame. `held` is the chance that a hand is on it, and `arm` a step of
    up to 1 towards that hand's shoulder. `shown` is the share of it in view."""

    at: complex
    score: float
    angle: float
    moved: complex
    held: float
    arm: complex
    shown: float


@dataclass(frozen=True)
class Hand:
    knuckles: complex
    score: float
    tips: complex
    arm: complex


@dataclass(frozen=True, eq=False)
class Motion:
    """Places are x + yj, in the pictures' pixels. `covered` is the chance, for each of those, that
    an arm or a head hides the table."""

    cards: list[MovedCard]
    hands: list[Hand]
    covered: NDArray[Any]


def _peaks(maps: NDArray[Any], channel: Map) -> list[tuple[complex, float, list[float]]]:
    """Each one's place in the model's pixels, its heat, and the answers of the cells around it."""
    logits, peaks = maps[channel], []
    is_peak = (logits >= cv2.dilate(logits, _NEIGHBOURS)) & (logits > _LEAST_LOGIT)
    for index in np.flatnonzero(is_peak).tolist():
        row, column = divmod(index, logits.shape[1])
        rows, columns = slice(max(row - 1, 0), row + 2), slice(max(column - 1, 0), column + 2)
        heat = sigmoid(logits[rows, columns])
        weights = heat.ravel() ** 3
        weights /= weights.sum()
        inside = complex(_PLACES[: heat.shape[0], : heat.shape[1]].ravel() @ weights)
        at = (complex(columns.start, rows.start) + inside) * MOTION_CELL_PX
        answers = (maps[:, rows, columns].reshape(len(maps), -1) @ weights).tolist()
        peaks.append((at, float(heat.max()), answers))
    return sorted(peaks, key=lambda peak: -peak[1])


def _scaled(picture: Picture, scale: float) -> Picture:
    """Halving is several times quicker than averaging by any other factor."""
    while scale < 0.42 and min(picture.shape[:2]) > 8:
        even = picture[: len(picture) // 2 * 2, : picture.shape[1] // 2 * 2]
        picture, scale = cv2.resize(even, None, None, 0.5, 0.5, cv2.INTER_AREA), 2 * scale
    return cv2.resize(picture, None, None, scale, scale)


class MotionDetector:
    def __init__(self, quick: bool = False, deck: Deck = ORDINARY) -> None:
        self._session, self._arguments = load(model_for("motion", deck), quick), (quick, deck)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process loads the model for itself."""
        return MotionDetector, self._arguments

    def find(self, now: Picture, earlier: Picture, rest: Picture, card_px: float) -> Motion:
        """The likeliest come first. `earlier` is from about 1/30 s before `now`."""
        scale = model_io.MOTION_CARD_PX / card_px
        parts = [_scaled(picture, scale) for picture in (now, earlier, rest)]
        height, width = parts[0].shape[:2]
        bottom, right = -height % model_io.MOTION_STRIDE, -width % model_io.MOTION_STRIDE
        padded = (cv2.copyMakeBorder(p, 0, bottom, 0, right, cv2.BORDER_REPLICATE) for p in parts)
        planes = [plane for picture in padded for plane in cv2.split(picture)]
        maps = self._session.run(None, {"pictures": model_io.motion_input(planes)[None]})[0][0]
        step, half = MOTION_STEP_PX / scale, 0.5 + 0.5j

        def way(answers: list[float], x: Map) -> complex:
            return complex(answers[x], answers[x + 1])

        def moved(answers: list[float]) -> complex:
            """Unsure of the way, the model shortens the step, so its length is asked apart."""
            length = max(0, math.expm1(answers[Map.SPEED])) / model_io.SPEED_GAIN
            return cmath.rect(length, cmath.phase(way(answers, Map.MOVED_X)))

        cards = [
            MovedCard(
                at / scale - half + way(a, Map.MIDDLE_X) * step, score,
                cmath.phase(way(a, Map.AXIS_X)) / 2, moved(a) * step,
                float(sigmoid(a[Map.HELD])), way(a, Map.HOLDER_X), float(sigmoid(a[Map.SHOWN])),
            )
            for at, score, a in _peaks(maps, Map.CARD)
        ]  # fmt: skip
        hands = [
            Hand(k := at / scale - half, score, k + way(a, Map.TIPS_X) * step, way(a, Map.ARM_X))
            for at, score, a in _peaks(maps, Map.HAND)
        ]
        covered = cv2.resize(sigmoid(maps[Map.COVERED]), None, fx=MOTION_CELL_PX, fy=MOTION_CELL_PX)
        return Motion(cards, hands, cv2.resize(covered[:height, :width], now.shape[1::-1]))
