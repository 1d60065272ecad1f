"""Finding hands, from two frames and a picture of the table at rest."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.bundled import MODELS
from referee.vision import layout
from referee.vision.geometry import Picture
from referee.vision.runtime import load

LEAST_SCORE = 0.2
_LOGS = np.log(np.arange(256, dtype=np.float32) + 12)


@dataclass(frozen=True, eq=False)
class Hand:
    """`arm` is a unit step towards the shoulder. `carrying` is the log-odds that a card moves
    with the hand, and means nothing while it is still."""

    knuckles: NDArray[Any]
    tips: NDArray[Any]
    arm: NDArray[Any]
    carrying: float
    score: float


def log_planes(pictures: Sequence[Picture]) -> NDArray[Any]:
    """What the model takes, shaped (colours, height, width). Logarithms make a change the same in
    any light, and looking them up is several times quicker than the model working them out."""
    planes = np.concatenate([plane for picture in pictures for plane in cv2.split(picture)])
    return cv2.LUT(planes, _LOGS).reshape(-1, *pictures[0].shape[:2])


class HandFinder:
    def __init__(self, quick: bool = False) -> None:
        self._session = load(MODELS / "hands.onnx", quick)

    def find(self, now: Picture, earlier: Picture, rest: Picture, card_px: float) -> list[Hand]:
        """The hands in `now`, the likeliest first. `earlier` is from about 1/30 s before."""
        scale = layout.HANDS_CARD_PX / card_px
        parts = [cv2.resize(p, None, fx=scale, fy=scale) for p in (now, earlier, rest)]
        bottom, right = (-side % layout.HANDS_STRIDE for side in parts[0].shape[:2])
        parts = [cv2.copyMakeBorder(p, 0, bottom, 0, right, cv2.BORDER_REPLICATE) for p in parts]
        maps = self._session.run(None, {"pictures": log_planes(parts)[None]})[0][0]
        heat = 1 / (1 + np.exp(-maps[layout.HEAT].clip(-20, 20)))
        peaks = np.argwhere((heat >= cv2.dilate(heat, np.ones((3, 3)))) & (heat > LEAST_SCORE))
        hands = [_hand(maps, heat, row, column, scale) for row, column in peaks.tolist()]
        return sorted(hands, key=lambda hand: -hand.score)


def _hand(maps: NDArray[Any], heat: NDArray[Any], row: int, column: int, scale: float) -> Hand:
    """The answers of the cells around a peak, weighed by their heat."""
    top, left = max(row - 1, 0), max(column - 1, 0)
    weights = heat[top : row + 2, left : column + 2] ** 2
    cells = np.indices(weights.shape)[::-1] + np.array([left, top])[:, None, None]
    answers = np.concatenate([maps[:, top : row + 2, left : column + 2], cells])
    mean = (answers * weights).sum((1, 2)) / weights.sum()
    knuckles = (mean[-2:] + 0.5) * layout.HANDS_CELL_PX / scale - 0.5
    tips = mean[layout.TIPS] * layout.HAND_STEP_PX / scale
    arm = mean[layout.ARM] / (math.hypot(*mean[layout.ARM]) + 1e-6)
    carrying, score = float(mean[layout.CARRYING]), float(heat[row, column])
    return Hand(knuckles, knuckles + tips, arm, carrying, score)
