"""Colours and text for the pictures and films that are saved."""

from __future__ import annotations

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
    font, weight = cv2.FONT_HERSHEY_SIMPLEX, 1 + is_bold
    room_px = room_px or sheet.shape[1] - at[0] - 40
    while (width := cv2.getTextSize(text, font, size, weight)[0][0]) > room_px and size > 0.1:
        size *= 0.95
    left = round(at[0] - anchor * width)
    cv2.putText(sheet, text, (left, at[1]), font, size, colour, weight, cv2.LINE_AA)
