"""Finding the rows that players deal in front of themselves, and which piles go with each."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from referee.inference.plane import Plane, dot
from referee.inference.table_cards import Spot
from referee.inference.table_map import BEYOND_ENDS, Row

LEAST_IN_ROW = 3
IN_THE_CENTRE = 1.6
"""In card lengths: a row this near to the middle of the picture may be nobody's."""
NEAREST, FURTHEST, OUT_OF_LINE = 0.55, 1.7, 0.5
"""In card lengths, between neighbours in a row."""
PARALLEL = math.cos(math.radians(25))
WIDE_GAP = 1.6
"""As a multiple of a row's usual gap: where one player's row ends and the next one's begins."""
SAME_COLUMN, FURTHEST_PILE = 0.42, 3.2
"""In card lengths: from a column's middle, and from a row's end to a pile that is no foundation."""


@dataclass(frozen=True, eq=False)
class _Laid:
    """Where a pile's first card lay, and a unit step along that card."""

    spot: Spot
    at: complex
    way: complex

    @classmethod
    def of(cls, spot: Spot, plane: Plane) -> _Laid:
        a, _, _, d = spot.first.corners
        way = plane.way(spot.start, d - a)
        return cls(spot, plane.flat(spot.start), way / abs(way))

    def is_beside(self, other: _Laid) -> bool:
        if abs(other.at - self.at) > FURTHEST + OUT_OF_LINE:
            return False
        way = _mean_way([self, other])
        step = (other.at - self.at) / way
        is_in_line = abs(step.real) < OUT_OF_LINE and NEAREST < abs(step.imag) < FURTHEST
        return is_in_line and abs(dot(self.way, other.way)) > PARALLEL


@dataclass
class PlayersPiles:
    """`in_row` are in order along it. `cascades` lie on or behind one of those, and `others`
    anywhere else in that player's part of the table."""

    row: Row
    in_row: list[Spot]
    cascades: list[Spot] = field(default_factory=list)
    others: list[Spot] = field(default_factory=list)

    @property
    def spots(self) -> list[Spot]:
        return [*self.in_row, *self.cascades, *self.others]


def _mean_way(cards: Sequence[_Laid]) -> complex:
    way = sum(card.way * math.copysign(1, dot(card.way, cards[0].way)) for card in cards)
    return way / abs(way)


def _chains(cards: Sequence[_Laid]) -> Iterator[list[_Laid]]:
    """Cards that lie side by side, in order. The oldest are taken first, and no two in a column."""
    free = sorted(cards, key=lambda card: card.spot.since_ns)
    while free:
        chain = [free.pop(0)]
        while new := next((card for card in free if _extends(chain, card)), None):
            free.remove(new)
            chain.append(new)
        across = _mean_way(chain) * 1j
        yield sorted(chain, key=lambda card: dot(card.at, across))


def _extends(chain: Sequence[_Laid], card: _Laid) -> bool:
    if not any(card.is_beside(other) for other in chain):
        return False
    way = _mean_way(chain)
    steps = [(card.at - other.at) / way for other in chain]
    is_in_line = abs(median(step.real for step in steps)) < 1.5 * OUT_OF_LINE
    return is_in_line and all(abs(step.imag) > NEAREST for step in steps)


def _parted(chain: list[_Laid], most: int) -> list[list[_Laid]]:
    """Neighbours may deal on one line."""
    if len(chain) <= most:
        return [chain]
    gaps = [abs(b.at - a.at) for a, b in pairwise(chain)]
    cut = gaps.index(max(gaps)) + 1
    if min(cut, len(chain) - cut) < LEAST_IN_ROW and max(gaps) < WIDE_GAP * median(gaps):
        inner = gaps[LEAST_IN_ROW - 1 : 1 - LEAST_IN_ROW]
        if len(chain) < most + LEAST_IN_ROW:
            return [chain]
        cut = inner.index(max(inner)) + LEAST_IN_ROW
    return [*_parted(chain[:cut], most), *_parted(chain[cut:], most)]


def _row(chain: Sequence[_Laid], centre: complex) -> Row:
    span = chain[-1].at - chain[0].at
    middle = sum(card.at for card in chain) / len(chain)
    # The line of a short row is known less well than the way that its cards point.
    normal, way = span * 1j / abs(span), _mean_way(chain)
    outward = normal + way * math.copysign(1, dot(way, normal))
    outward *= math.copysign(1 / abs(outward), dot(outward, middle - centre))
    along = outward * 1j
    ends = [dot(card.at - middle, along) for card in (chain[0], chain[-1])]
    return Row(middle + along * sum(ends) / 2, outward, abs(ends[1] - ends[0]) / 2)


def players_piles(
    spots: Sequence[Spot],
    plane: Plane,
    middle_of_view: complex,
    foundations: Sequence[complex],
    most_in_row: int,
) -> list[PlayersPiles]:
    """`spots` are those that may be a player's own."""
    cards = [_Laid.of(spot, plane) for spot in spots]
    dealt = [card for card in cards if not card.spot.is_lone_ace]
    chains = [part for chain in _chains(dealt) for part in _parted(chain, most_in_row)]
    chains = [chain for chain in chains if len(chain) >= LEAST_IN_ROW]
    chains.sort(key=lambda chain: sorted(card.spot.since_ns for card in chain)[LEAST_IN_ROW - 1])
    middles = [sum(card.at for card in chain) / len(chain) for chain in chains]
    found: list[PlayersPiles] = []
    for chain, middle in zip(chains, middles, strict=True):
        across = (other for other in middles if abs(other - middle) > 2 * FURTHEST)
        front = [middle_of_view, *foundations, *across]
        # The ends of cascades can line up too, behind the row that they grow from.
        if not any(one.row.holds(middle) and not one.row.beyond_ends(middle) for one in found):
            row = _row(chain, sum(front) / len(front))
            in_row = [card.spot for card in chain]
            is_off_centre = abs(row.behind(middle_of_view)) > IN_THE_CENTRE
            if is_off_centre or row.beyond_ends(middle_of_view) or not _may_be_foundations(in_row):
                found.append(PlayersPiles(row, in_row))
    in_rows = {spot for one in found for spot in one.in_row}
    for card in (card for card in cards if card.spot not in in_rows):
        may_be_played = card.spot.first_height <= 2 and not card.spot.is_dealt
        reach = BEYOND_ENDS if may_be_played and len(card.spot.tops) == 1 else FURTHEST_PILE
        holders = (one for one in found if one.row.holds(card.at, reach))
        if one := min(holders, key=lambda one: abs(one.row.middle - card.at), default=None):
            is_cascade = any(_is_behind(card.at, spot, one.row, plane) for spot in one.in_row)
            (one.cascades if is_cascade else one.others).append(card.spot)
    return found


def _may_be_foundations(spots: Sequence[Spot]) -> bool:
    """Some tables keep them in tidy rows, and the camera may have begun in mid-round."""
    mixed = sum(len(spot.tops) > 1 and not spot.builds_ns for spot in spots)
    return mixed < 2 and 2 * sum(spot.first.was_there for spot in spots) > len(spots)


def _is_behind(at: complex, spot: Spot, row: Row, plane: Plane) -> bool:
    """Whether a card there would overlap that pile, as far as it has ever reached."""
    end = plane.flat(spot.furthest)
    is_in_column = abs(row.along(at) - row.along(end)) < SAME_COLUMN
    return is_in_column and row.behind(at) - row.behind(end) < 0.95
