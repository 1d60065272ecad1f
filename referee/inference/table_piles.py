"""Every place where cards lie, as snapshots come."""

from __future__ import annotations

from collections.abc import Iterator

from referee.inference.observations import MS, ON_TOP, SLOW, Reading, Snapshot
from referee.inference.piles import MOST_BURIED, Pile, nearest
from referee.inference.table_map import SAME_PILE

STIRS = 0.8
"""In card lengths: a hand or a card this near to a pile may change it."""
KEPT_NS = 4000 * MS
"""A place where no card was left is forgotten after this long."""


class TablePiles:
    """`urgent` gathers the piles that plainly show a new card, or have a new role."""

    def __init__(self, first: Snapshot) -> None:
        self.piles: list[Pile] = []
        self.urgent: set[Pile] = set()
        self._last = first

    def see(self, seen: Snapshot, steady_ns: int) -> None:
        """`steady_ns` is since when the view has been the same."""
        is_redrawn, self._last, px = seen.table is not self._last.table, seen, seen.card_px
        for known in self.piles if is_redrawn else ():
            self._give_role(known)
        for reading in self._readings(seen):
            self._add(reading, steady_ns)
        for at in seen.bare:
            pile = nearest(self.piles, at, SAME_PILE * px, seen.ruler_at(at))
            if pile and not pile.is_bare and abs(pile.rests[-1].clearest.at - at) < 0.35 * px:
                pile.bare_ns.append(seen.time_ns)
                pile.stirred_ns = seen.time_ns
        moving = (c for c in seen.cards if c.held > 0.3 or abs(c.velocity) > SLOW * px / 3)
        points = [point.at for point in (*moving, *seen.hands)]
        for pile in (pile for pile in self.piles if points and not pile.is_own):
            if min(abs(at - pile.at) for at in points) < STIRS * pile.rests[-1].readings[0].length:
                pile.stirred_ns = seen.time_ns

    def faded(self) -> list[Pile]:
        """The places where a card was only seen passing, some time ago."""
        old_ns = self._last.time_ns - KEPT_NS
        return [p for p in self.piles if not p.is_firm and p.rests[-1].last_ns < old_ns]

    @staticmethod
    def _readings(seen: Snapshot) -> Iterator[Reading]:
        slow = (card for card in seen.cards if abs(card.velocity) < SLOW * seen.card_px)
        moved = [c.reading for c in slow if c.reading and not seen.table.is_far_from_play(c.at)]
        every = sorted([*moved, *seen.readings], key=lambda reading: reading.time_ns)
        return (r for r in every if r.buried <= MOST_BURIED and r.confidence >= 0.15)

    def _add(self, reading: Reading, steady_ns: int) -> None:
        last = self._last
        reach_px = SAME_PILE * (last.card_px if last.is_tilted else reading.length)
        if (pile := nearest(self.piles, reading.at, reach_px, last.ruler_at(reading.at))) is None:
            if reading.buried > ON_TOP:
                return
            self.piles.append(pile := Pile(reading.at, steady_ns))
            self._give_role(pile)
        if pile.add(reading) and not pile.is_own:
            self.urgent.add(pile)
        if pile.rests[-1].readings[-1] is reading:  # It is not merely the last one again.
            pile.stirred_ns = last.time_ns

    def _give_role(self, pile: Pile) -> None:
        """A place that has been bare keeps its role, so that what was played there stays."""
        is_past = pile.role is not None and pile.is_bare
        table = self._last.table
        if (role := table.role_at(pile.at)) and role is not pile.role and not is_past:
            was_own, pile.role = pile.is_own, role
            pile.was_foundation |= not pile.is_own
            if was_own != pile.is_own or table.is_named_foundation(pile.at):
                self.urgent.add(pile)
