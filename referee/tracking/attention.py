"""Which parts of the table need every frame, and which only a glance now and then."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from referee.inference.observations import MS, Snapshot
from referee.inference.plane import Plane
from referee.inference.row_finder import RowFinder
from referee.inference.table_map import WITHIN_REACH, Row
from referee.tracking.background import Mask, MotionFrame

GLANCE_EVERY_NS, REDRAW_NS = 120 * MS, 1000 * MS
DEEPEST = 3.0
"""In card lengths behind a player's row. Further back there is only the player."""
CELL_PX = 4


@dataclass(frozen=True, eq=False)
class Areas:
    """Masks of the small picture. The `centre` is wherever a card may score. The `table` is that
    and the players' own cards."""

    centre: Mask
    table: Mask


@dataclass(frozen=True)
class Attention:
    """With no `rows`, the whole picture is the centre."""

    plane: Plane = Plane()  # noqa: RUF009
    rows: tuple[Row, ...] = ()
    foundations: tuple[complex, ...] = ()

    def areas(self, seen: MotionFrame) -> Areas:
        height, width = seen.changed.shape
        down, across = np.ogrid[CELL_PX / 2 : height : CELL_PX, CELL_PX / 2 : width : CELL_PX]
        at: Any = self.plane.all_flat(seen.origin.turn * (across + 1j * down) + seen.origin.shift)
        is_own, is_player = np.zeros((2, *at.shape), bool)
        for row in self.rows:
            is_theirs, behind = row.is_out_of_play(at), row.behind(at)
            is_own |= is_theirs & (behind < DEEPEST)
            is_player |= is_theirs & (behind >= DEEPEST)
        centre = ~(is_own | is_player)
        for place in self.foundations:
            centre |= abs(at - place) < WITHIN_REACH
        masks = (
            cv2.resize(cells.view(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST)
            for cells in (centre, centre | is_own)
        )
        return Areas(*(mask.view(bool) for mask in masks))


EVERYWHERE = Attention()


class AttentionFinder:
    """Give it snapshots that follow on. It finds the rows itself, since the game's map depends on
    what people have said, and the same frames must always give the same snapshots."""

    def __init__(self) -> None:
        self._rows, self._attention, self._due_ns = RowFinder(), EVERYWHERE, 0

    def after(self, seen: Snapshot) -> Attention:
        self._rows.see(seen)
        if seen.time_ns >= self._due_ns:
            self._due_ns = seen.time_ns + REDRAW_NS
            self._rows.cards.forget(seen.time_ns)
            (players, centre), plane = self._rows.find(), self._rows.plane
            lying = tuple(plane.flat(spot.at) for spot in centre if spot.gone_ns is None)
            rows = tuple(one.row for one in players)
            self._attention = Attention(plane, rows, lying) if rows else EVERYWHERE
        return self._attention
