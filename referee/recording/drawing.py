"""Colours and text for the pictures and films that are saved."""

from __future__ import annotations

import re
from collections.abc import Sequence

import cv2
import numpy as np

from referee.capture.frame import Pixels

Colour = tuple[int, ...]
PAPER, PANEL, INK, QUIET = (20, 22, 16), (32, 36, 27), (239, 242, 238), (170, 177, 163)
SEAT_COLOURS = (
    0x56B4E9, 0xF0A830, 0xE08FBB, 0x8FD460, 0xF0E442, 0xFF8A65, 0xB39DFF, 0x5FDCD0,
    0xC9CFD4, 0xCFA77A, 0xFF7BF0, 0x9AAE55,
)  # fmt: skip
"""As on the pages."""
_FONT, _RED = cv2.FONT_HERSHEY_SIMPLEX, (95, 95, 255)
_STEM = (0.2j, 0.35 + 1j, -0.35 + 1j)
_SUITS: dict[str, tuple[Sequence[complex], Sequence[Sequence[complex]]]] = {
    "♠": ((-0.42 + 0.25j, 0.42 + 0.25j), ((-1j, 0.78 - 0.05j, 0.3j, -0.78 - 0.05j), _STEM)),
    "♥": ((-0.44 - 0.45j, 0.44 - 0.45j), ((1j, 0.83 - 0.2j, -0.5j, -0.83 - 0.2j),)),
    "♦": ((), ((-1j, 0.75, 1j, -0.75),)),
    "♣": ((-0.53j, -0.5 + 0.2j, 0.5 + 0.2j), (_STEM,)),
}
"""The font has none. Each is discs and polygons, in a square from -1-1j to 1+1j."""
_DISC, _FINE = 0.46, 4
"""A disc's radius, and the bits of a pixel's fraction with which they are drawn."""


def _draw_suit(sheet: Pixels, suit: str, middle: complex, half: float, colour: Colour) -> None:
    def pixel(at: complex) -> tuple[int, int]:
        at = (middle + at * half) * 2**_FINE
        return round(at.real), round(at.imag)

    (discs, polygons), colour = _SUITS[suit], _RED if suit in "♥♦" else colour
    for disc in discs:
        cv2.circle(
            sheet, pixel(disc), round(_DISC * half * 2**_FINE), colour, -1, cv2.LINE_AA, _FINE
        )
    for corners in polygons:
        cv2.fillPoly(sheet, [np.array(list(map(pixel, corners)))], colour, cv2.LINE_AA, _FINE)


def blank(width: int, height: int) -> Pixels:
    return np.full((height, width, 3), PAPER, np.uint8)


def colour_of(player: str | None, players: Sequence[str]) -> Colour:
    if player not in players:
        return QUIET
    return tuple(SEAT_COLOURS[players.index(player) % len(SEAT_COLOURS)].to_bytes(3, "little"))


def write(
    sheet: Pixels,
    text: str,
    at: tuple[int, int],
    size: float = 0.6,
    colour: Colour = INK,
    room_px: int | None = None,
    anchor: float = 0,
    is_bold: bool = False,
) -> None:
    """It is made smaller to fit. `at` is on its baseline, `anchor` of the way along it."""
    weight, parts = 1 + is_bold, re.split(f"([{''.join(_SUITS)}])", text)

    def widths() -> list[int]:
        """A suit is as wide as a capital."""
        letters = ("M" if part in _SUITS else part for part in parts)
        return [cv2.getTextSize(part, _FONT, size, weight)[0][0] * bool(part) for part in letters]

    room_px = room_px or sheet.shape[1] - at[0] - 40
    while sum(widths()) > room_px and size > 0.1:
        size *= 0.95
    left = round(at[0] - anchor * sum(widths()))
    for part, width in zip(parts, widths(), strict=True):
        if part in _SUITS:
            _draw_suit(sheet, part, complex(left + width / 2, at[1] - width / 2), width / 2, colour)
        else:
            cv2.putText(sheet, part, (left, at[1]), _FONT, size, colour, weight, cv2.LINE_AA)
        left += width
