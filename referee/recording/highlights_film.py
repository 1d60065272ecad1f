"""A match's best moments as one short film."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import cv2
import numpy as np

from referee.capture.frame import Pixels
from referee.game.highlights import TITLES, Highlight, Kind
from referee.game.outcome import Outcome
from referee.game.rules import SECOND_NS
from referee.game.standings import Standings, result, standings
from referee.recording.closeup import CloseupFrame
from referee.recording.drawing import blank
from referee.recording.match_picture import ROW_PX, WIDTH, heading, score_rows
from referee.recording.photo_finish import SLOWED

BELOW_PX, HOLD_NS, STEP_NS = 550, 2 * SECOND_NS, SECOND_NS // 15
MOST_BOARDS = 5
_Shots = Iterator[tuple[Pixels, int]]
"""Pictures, each with how long it stays."""


def _under(top: Pixels, picture: Pixels) -> Pixels:
    below = blank(WIDTH, BELOW_PX)
    scale = min(WIDTH / picture.shape[1], (BELOW_PX - 20) / picture.shape[0])
    if picture.shape[1] < WIDTH or scale < 1:
        picture = np.asarray(cv2.resize(picture, None, fx=scale, fy=scale), np.uint8)
    left = (WIDTH - picture.shape[1]) // 2
    below[: picture.shape[0], left : left + picture.shape[1]] = picture
    return np.vstack([top, below])


def _board(top: Pixels, table: Standings, rounds: Sequence[Outcome]) -> Pixels:
    return _under(top, score_rows(table, rounds, min(ROW_PX, (BELOW_PX - 20) // len(table.sides))))


def _shots(one: Highlight, rounds: Sequence[Outcome], stills: Sequence[CloseupFrame]) -> _Shots:
    title = f"{TITLES[one.kind]}: {one.who}"
    if one.kind == "comeback":
        for number in np.unique(np.linspace(*one.rounds, MOST_BOARDS).round().astype(int)):
            top, so_far = heading(title, f"{one.what}. After round {number}:"), rounds[:number]
            yield _board(top, standings(so_far), so_far), HOLD_NS
    top, slowed = heading(title, f"Round {one.rounds[0]}"), SLOWED if one.kind == "race" else 1
    for still, after in pairwise(stills):
        yield _under(top, still.picture), (after.time_ns - still.time_ns) * slowed
    if stills:
        yield _under(heading(title, one.what), stills[-1].picture), HOLD_NS


def _at_a_steady_rate(shots: Iterable[tuple[Pixels, int]]) -> Iterator[tuple[int, Pixels]]:
    time_ns = until_ns = 0
    for picture, stays_ns in shots:
        until_ns += stays_ns
        while time_ns < until_ns:
            yield time_ns, picture
            time_ns += STEP_NS


def highlights_film(
    table: Standings,
    rounds: Sequence[Outcome],
    best: Sequence[Highlight],
    stills: Mapping[Kind, Sequence[CloseupFrame]],
    about: str,
) -> Iterator[tuple[int, Pixels]]:
    """A race or a run with no `stills` is left out. It ends on the standings."""

    def shots() -> _Shots:
        for one in best:
            yield from _shots(one, rounds, stills.get(one.kind, ()))
        yield _board(heading(result(table), about), table, rounds), 2 * HOLD_NS

    return _at_a_steady_rate(shots())
