"""Blue and green indices, as in a deck with four colours of suit. The reader knows only red and
black, and goes by colour before shape."""

from __future__ import annotations

import math
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.cards import Suit
from referee.vision.geometry import Picture

INDEX = np.s_[5:34, 3:17]
"""Rows and columns of a straightened face that hold its index, and none of the table."""
INKIEST, LEAST_DARKNESS = 24, 0.25
"""So many pixels are taken for the ink, if they are this much darker than the paper."""
LEAST_BLUE, LEAST_GREEN = 0.33, 0.18
"""By how much of the ink's darkness each must stand above the rest. Under a blue lamp, black ink
can reach 0.2 of blue."""
USUAL, AS_READ = 0.45, 0.15
"""The shares of the chance that go to the ink's usual suit, and by what the reader made of it."""


class Ink(Enum):
    """Each with the suit that is most often printed in it."""

    BLUE = Suit.DIAMONDS
    GREEN = Suit.CLUBS


def _tints(corner: Picture) -> NDArray[Any]:
    """How blue and how green its ink is, against its own paper."""
    pixels = corner.reshape(-1, 3).astype(np.float32)
    pixels = pixels[np.minimum.reduce(pixels.T.copy()).argsort()]
    blue, green, red = pixels[:INKIEST].mean(0) / (pixels[-4 * INKIEST :].mean(0) + 1)
    if (darkness := 1 - min(blue, green, red)) < LEAST_DARKNESS:
        return np.zeros(2)
    return np.asarray(np.array([blue - red, green - max(red, blue)]) / darkness)


def odd_ink(face: Picture) -> Ink | None:
    """Both indices must have it, since a sleeve or the table can colour one corner."""
    blue = green = math.inf
    for way_up in (face, face[::-1, ::-1]):
        blue, green = np.minimum((blue, green), _tints(way_up[INDEX]))
        if blue < LEAST_BLUE and green < LEAST_GREEN:
            return None
    return Ink.GREEN if green > blue / 4 else Ink.BLUE


def with_ink(suits: NDArray[Any], ink: Ink) -> NDArray[Any]:
    """The reader's chances of each Suit, made too unsure for a name."""
    usual = np.array([suit is ink.value for suit in Suit])
    return np.asarray(USUAL * usual + AS_READ * suits + (1 - USUAL - AS_READ) / len(Suit))
