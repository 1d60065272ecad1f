"""Which seat's arm brought a card. Arms are found by change and motion, never by colour."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.game.events import Window
from referee.game.seats import Seat
from referee.watch.backdrop import SHRINK, Glance, Mask

_ANGLES = np.radians(np.arange(0, 360, 4))
_RAYS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1)
_STEPS = np.arange(0.5, 4.5, 0.1)
"""Distances along a ray, in card lengths. The hand counts for more than the sleeve, which may
match the table."""
_WEIGHTS = np.where(_STEPS < 2.2, 1.0, 0.4)
SHOULDER_BEYOND_EDGE = 2.5
ARM_SPREAD = math.radians(16)
"""How far an arm strays from the line to its seat: either hand may be used."""
PATH_SPREAD = math.radians(30)
ARM_WEIGHT, MOTION_WEIGHT, PATH_WEIGHT = 10.0, 4.0, 5.0
REACH_NS = 250_000_000


def _along_rays(mask: Mask, at: NDArray[Any], card_px: float) -> NDArray[Any]:
    """How much of each ray from the card the mask covers. Out of the picture tells nothing."""
    points = ((at + _RAYS[:, None] * _STEPS[:, None] * card_px) / SHRINK).astype(np.float32)
    values = cv2.remap(mask.astype(np.float32), points[..., 0], points[..., 1], cv2.INTER_LINEAR)
    weights = ((points >= 0) & (points <= np.subtract(mask.shape[::-1], 1))).all(2) * _WEIGHTS
    return np.asarray(((values * weights).sum(1) + 0.6) / (weights.sum(1) + 2))


def _bearing(hour: float, at: NDArray[Any], card_px: float, size: NDArray[Any]) -> float:
    out = np.array([math.sin(hour * math.pi / 6), -math.cos(hour * math.pi / 6)])
    edge = np.min(size / 2 / np.maximum(np.abs(out), 1e-6))
    x, y = size / 2 + out * (edge + SHOULDER_BEYOND_EDGE * card_px) - at
    return math.atan2(y, x)


def _turn(a: Any, b: float) -> Any:
    return (a - b + math.pi) % (2 * math.pi) - math.pi


def seat_scores(
    seats: Sequence[Seat],
    glances: Sequence[Glance],
    window: Window,
    at: NDArray[Any],
    card_px: float,
    came_from: NDArray[Any],
) -> NDArray[Any]:
    """Each seat's log-likelihood, the best being 0. `came_from` is in card lengths."""
    during = [g for g in glances if window.after_ns <= g.time_ns <= window.by_ns] or [glances[-1]]
    reaching = [g for g in glances if window.after_ns - REACH_NS <= g.time_ns <= window.middle_ns]
    arm = np.mean([_along_rays(g.changed, at, card_px) for g in during], axis=0)
    motion = _along_rays(np.any([g.moving for g in reaching or during], axis=0), at, card_px)
    evidence = ARM_WEIGHT * arm + MOTION_WEIGHT * motion
    size = np.array(glances[-1].grey.shape[::-1])
    path_trust = PATH_WEIGHT * min(1, math.hypot(*came_from) / 0.3)

    def score(hour: float) -> float:
        bearing = _bearing(hour, at, card_px, size)
        by_arm = np.max(evidence - (_turn(_ANGLES, bearing) / ARM_SPREAD) ** 2 / 2)
        off_path = _turn(math.atan2(came_from[1], came_from[0]), bearing) / PATH_SPREAD
        return float(by_arm + path_trust * math.exp(-(off_path**2) / 2))

    scores = np.array([max(map(score, seat.hours)) for seat in seats])
    return np.asarray(scores - scores.max(initial=-math.inf))
