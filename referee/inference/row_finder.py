"""The table's plane, and which piles are players' own and which are foundations."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from referee.inference.layouts import piles_dealt
from referee.inference.observations import Outline, Snapshot
from referee.inference.plane import Plane
from referee.inference.rows import PlayersPiles, players_piles
from referee.inference.table_cards import LEAST_RUN, PLAIN, TOGETHER_NS, Spot, TableCards

MOST_OUTLINES = 80
LEAST_LYING = 2
"""With fewer piles than this, a player's cards have been swept up."""


class RowFinder:
    """Give it every snapshot. `find` can then be called at any time."""

    def __init__(self) -> None:
        self.cards, self.plane = TableCards(), Plane()
        self._outlines: deque[Outline] = deque(maxlen=MOST_OUTLINES)
        self._fitted: set[Spot] = set()

    def see(self, seen: Snapshot) -> None:
        self.cards.see(seen)
        self._last = seen
        if seen.begins:
            self._outlines.clear()
            self._fitted.clear()

    def find(self) -> tuple[list[PlayersPiles], list[Spot]]:
        """Each player's piles, and the foundations, with those that have gone."""
        spots = [spot for spot in self.cards.spots if spot.gone_ns is None or spot.is_own]
        self._fit_plane(spots)
        built = [spot for spot in spots if _is_built(spot)]
        players = [] if self._last.is_zoned else self._players(spots, built)
        own = {spot for one in players for spot in one.spots}
        for spot in spots:
            if spot in own or (spot.is_own and spot not in built):
                spot.is_founded = False  # Any run in suit there came by chance.
                spot.is_dealt |= spot not in own and (len(spot.tops) > 1 or bool(spot.gone_ns))
            spot.is_own = spot in own
        return players, [s for s in self.cards.spots if s.is_foundation or s in built]

    def _fit_plane(self, spots: Sequence[Spot]) -> None:
        """Each pile lends one card."""
        new = [
            spot
            for spot in spots
            if spot not in self._fitted and spot.missing_ns is None and spot.gone_ns is None
        ]
        self._fitted = {*new, *(spot for spot in spots if spot in self._fitted)}
        tops = (spot.tops[-1] for spot in new if spot.tops[-1].confidence > PLAIN)
        if outlines := [top.corners for top in tops]:
            self._outlines += outlines
            self.plane = Plane.under(self._outlines)

    def _players(self, spots: Sequence[Spot], built: Sequence[Spot]) -> list[PlayersPiles]:
        plane, now_ns = self.plane, self._last.time_ns
        middle = plane.flat(self._last.camera.on_table(complex(*self._last.size) / 2))
        centre, most = [plane.flat(spot.at) for spot in built], max(piles_dealt(self._last.deck))
        others = [spot for spot in spots if spot not in built]
        players = players_piles(others, plane, middle, centre, most)
        for one in players:  # Nobody leaves an Ace among their own cards for long.
            dealt_ns = max(spot.since_ns for spot in one.in_row)
            one.others = [
                spot
                for spot in one.others
                if not (spot.is_lone_ace and len(spot.tops) == 1 and spot.gone_ns is None)
                or min(now_ns - spot.since_ns, abs(spot.since_ns - dealt_ns)) < TOGETHER_NS
            ]
        return [one for one in players if sum(s.lost_ns is None for s in one.spots) >= LEAST_LYING]


def _is_built(spot: Spot) -> bool:
    """Whether it has grown in suit too steadily to be anyone's own. Its Ace may have been covered
    before it could be read."""
    builds, changes = len(spot.builds_ns), len({top.name for top in spot.tops}) - 1
    is_from_an_ace = spot.first_height <= 2 and not (spot.is_dealt or spot.first.was_there)
    is_steady = 2 * builds >= changes and builds >= (1 if is_from_an_ace else LEAST_RUN)
    return spot.is_adopted or is_steady
