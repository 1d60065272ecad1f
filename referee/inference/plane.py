"""Places on the table as seen from straight above."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.perspective import TablePerspective


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def stretch_of(across: complex, along: complex) -> float:
    """For the sides of what was a square."""
    even, uneven = abs(across + 1j * along), abs(across - 1j * along)
    return (even + uneven) / max(abs(even - uneven), 1e-9)


@dataclass(frozen=True, slots=True)
class Plane:
    """A `TablePerspective` for single places. `right` and `down` are what one pixel each way comes
    to at `middle`, in card lengths."""

    middle: complex = 0
    slope: complex = 0
    right: complex = 1
    down: complex = 1j

    @classmethod
    def under(cls, outlines: Sequence[Sequence[complex]]) -> Plane:
        corners = np.array(outlines, complex)
        cards = np.dstack([corners.real, corners.imag])
        seen = TablePerspective.under(cards, np.ones(len(cards)))
        return cls(*(complex(*pair) for pair in (seen.middle, seen.slope, *seen.square.T)))

    def flat(self, at: complex) -> complex:
        """From table pixels to card lengths."""
        away = (at - self.middle) / max(1 + dot(at - self.middle, self.slope), 0.2)
        return away.real * self.right + away.imag * self.down

    def all_flat(self, at: NDArray[Any]) -> NDArray[Any]:
        """`flat`, for an array of places."""
        nearness = 1 + ((at - self.middle) * self.slope.conjugate()).real
        away = (at - self.middle) / np.maximum(nearness, 0.2)
        return np.asarray(away.real * self.right + away.imag * self.down)

    def in_pixels(self, flat: complex) -> complex:
        area = dot(self.right * 1j, self.down)
        away = complex(dot(flat * 1j, self.down), dot(self.right * 1j, flat)) / area
        return self.middle + away / max(1 - dot(away, self.slope), 0.2)

    @property
    def stretch(self) -> float:
        """How many times more the table is shrunk one way than another."""
        return stretch_of(self.right, self.down)

    def way(self, at: complex, step: complex) -> complex:
        """What a step in pixels from this place comes to on the table."""
        return (self.flat(at + step / 100) - self.flat(at)) * 100
