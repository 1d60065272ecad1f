"""Keeping the map of the table up to date."""

from __future__ import annotations

from dataclasses import replace

from referee.game.rules import Rules
from referee.inference.layouts import WholeTable
from referee.inference.observations import MS, Snapshot
from referee.inference.row_finder import RowFinder
from referee.inference.table_map import NO_MAP, TableMap

EVERY_NS, AT_REST_NS = 400 * MS, 1000 * MS
"""How often the map is drawn again: while cards are being read, and while none is."""


class TableMapper:
    """`demon_cards` is the smallest Demon pile that anyone starts with. Piles from before
    `cleared_ns` are of an earlier round."""

    def __init__(self, demon_cards: int = Rules.demon_pile) -> None:
        self._rows = RowFinder()
        self.cards, self.demon_cards, self.cleared_ns = self._rows.cards, demon_cards, -1
        self.table, self._due_ns, self._drawn_ns = NO_MAP, 0, 0

    def see(self, seen: Snapshot) -> Snapshot:
        """The same snapshot, with the map."""
        self._rows.see(seen)
        if seen.begins:
            self.table = NO_MAP
        if seen.readings or seen.bare:
            self._due_ns = min(self._due_ns, self._drawn_ns + EVERY_NS)
        if seen.time_ns >= self._due_ns:
            self._draw(seen)
        return replace(seen, table=self.table)

    def _draw(self, seen: Snapshot) -> None:
        self._drawn_ns, self._due_ns = seen.time_ns, seen.time_ns + AT_REST_NS
        (players, centre), plane = self._rows.find(), self._rows.plane
        centre = [spot for spot in centre if spot.since_ns > self.cleared_ns]
        whole = WholeTable(seen, plane, self.cards.spots, centre, self.cleared_ns, self.demon_cards)
        foundations = tuple(plane.flat(spot.at) for spot in centre if spot.gone_ns is None)
        played_ns = max((ns for s in centre for ns in (s.since_ns, *s.builds_ns)), default=0)
        table = TableMap(plane, tuple(map(whole.layout, players)), foundations, played_ns)
        self.table = self.table if table == self.table else table
