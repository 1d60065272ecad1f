"""A match's standings as a picture."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from referee.capture.frame import Pixels
from referee.game.highlights import TITLES, Highlight
from referee.game.outcome import Outcome
from referee.game.rules import Ending
from referee.game.standings import Side, Standings, result
from referee.recording.drawing import PANEL, PAPER, QUIET, blank, colour_of, write

WIDTH, MARGIN_PX, ROW_PX = 1280, 48, 84
MOST_ROUNDS_SHOWN = 12


def heading(title: str, below: str) -> Pixels:
    sheet = blank(WIDTH, 170)
    write(sheet, title, (MARGIN_PX, 96), 2.3, is_bold=True, room_px=WIDTH - 2 * MARGIN_PX)
    write(sheet, below, (MARGIN_PX, 146), 1, QUIET)
    return sheet


def labels(side: Side) -> tuple[str, str]:
    """A side's name and its members, if it is a team. Whoever has left is marked."""
    members = [*side.players, *(f"{name} (left)" for name in side.leavers)]
    name = side.name if side.is_playing else f"{side.name} (left)"
    return name, "" if members == [side.name] else ", ".join(members)


def score_rows(table: Standings, rounds: Sequence[Outcome], row_px: int = ROW_PX) -> Pixels:
    """A bar in each side's colour, with its latest rounds and its total."""
    players = list(dict.fromkeys(p for o in reversed(rounds) for p in o.record.players))
    by_wins = table.rules.ending is Ending.WINS
    sheet, size = blank(WIDTH, row_px * len(table.sides)), min(1.5, row_px / 50)
    for index, side in enumerate(table.sides):
        top, colour = index * row_px, colour_of(side.players[0], players)
        line = top + (row_px - 8) // 2 + round(10 * size)
        cv2.rectangle(sheet, (MARGIN_PX, top), (WIDTH - MARGIN_PX, top + row_px - 9), colour, -1)
        write(sheet, str(side.place), (MARGIN_PX + 44, line), size, PAPER, 60, 0.5)
        name, members = labels(side)
        lift = round(11 * size) * bool(members)
        write(sheet, name, (MARGIN_PX + 96, line - lift), size, PAPER, 480, is_bold=True)
        write(sheet, members, (MARGIN_PX + 96, line + round(7 * size)), size / 2, PAPER, 540)
        scores = ("." if n is None else f"{n:+}" for n in side.rounds[-MOST_ROUNDS_SHOWN:])
        write(sheet, "   ".join(scores), (WIDTH - 230, line), size * 0.6, PAPER, 400, 1)
        merit = f"{side.wins} won" if by_wins else str(side.total)
        write(sheet, merit, (WIDTH - MARGIN_PX - 20, line), size * 1.15, PAPER, 140, 1, True)
    return sheet


def _highlight_row(best: Sequence[Highlight]) -> Pixels:
    sheet = blank(WIDTH, 170 * bool(best) + MARGIN_PX)
    step = (WIDTH - 2 * MARGIN_PX + 16) // max(1, len(best))
    for index, one in enumerate(best):
        left, room = MARGIN_PX + index * step, step - 56
        cv2.rectangle(sheet, (left, 20), (left + step - 16, 170), PANEL, -1)
        write(sheet, TITLES[one.kind], (left + 20, 58), 0.8, QUIET, room)
        write(sheet, one.who, (left + 20, 104), 1.15, room_px=room, is_bold=True)
        write(sheet, one.what, (left + 20, 146), 0.85, room_px=room)
    return sheet


def match_picture(
    table: Standings, rounds: Sequence[Outcome], best: Sequence[Highlight], about: str
) -> Pixels:
    return np.vstack(
        [heading(result(table), about), score_rows(table, rounds), _highlight_row(best)]
    )
