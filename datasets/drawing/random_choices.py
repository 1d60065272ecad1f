"""Seeded random choices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Rng = np.random.Generator
Colour = tuple[float, float, float]


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def heading(angle: float) -> NDArray[Any]:
    return np.array([math.cos(angle), math.sin(angle)])


def as_colour(values: NDArray[Any]) -> Colour:
    blue, green, red = np.clip(values, 0, 255).tolist()
    return blue, green, red


def colour(rng: Rng) -> Colour:
    """Any colour, greyish ones as often as vivid ones."""
    grey = rng.uniform(10, 245)
    return as_colour(grey + (rng.uniform(0, 255, 3) - grey) * rng.uniform(0.05, 1))


def clouds(rng: Rng, size: tuple[int, int], cells: tuple[int, int]) -> NDArray[Any]:
    """Smooth float32 noise of about unit spread. Both arguments are (width, height)."""
    coarse = rng.standard_normal((cells[1], cells[0]), dtype=np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)
