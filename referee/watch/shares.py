"""Whose dealt-out cards are whose: by their backs where those are known, and else by seat."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.seats import Seat
from referee.vision.backs import SAME_BACK, Back
from referee.vision.counter import Dealt
from referee.vision.geometry import Picture, Quad, groups, grown, length, shared_area
from referee.vision.models import Models

TOUCHING = 1.3
"""Cards that would touch if they were this many times as large lie together."""
CLEAR_LEAD = 0.6
"""In card lengths: how much nearer to one seat's line than to any other's a group must lie."""
CLEARLY_LIKER = 1.5


@dataclass(eq=False)
class Lying:
    """`back` is None for a card that lies face up."""

    dealt: Dealt
    back: Back | None
    player: str | None = None
    is_placed_surely: bool = True

    @property
    def corners(self) -> Quad:
        return self.dealt.corners


@dataclass(frozen=True)
class Share:
    """One player's cards. It is not `sure` if a card may have been missed, made up or mislaid."""

    player: str
    cards: list[Lying]
    sure: bool


def lying_in(picture: Picture, models: Models) -> list[Lying]:
    found = models.counter.cards(picture)

    def back(card: Dealt) -> Back | None:
        if card.back < 0.5:
            return None
        others = (other.corners for other in found if other is not card and other.is_counted)
        return Back.cut(picture, card.corners, others)

    return [Lying(card, back(card)) for card in found]


def _off_line(at: NDArray[Any], hour: float) -> float:
    """From a point, measured from the picture's middle, to the line from there to a seat."""
    out = np.array([math.sin(hour * math.pi / 6), -math.cos(hour * math.pi / 6)])
    return math.dist(at, out * max(0, at @ out))


def _nearest(card: Lying, others: Sequence[Lying]) -> Lying:
    return min(others, key=lambda other: math.dist(other.dealt.middle, card.dealt.middle))


def _by_back(card: Lying, backs: Mapping[str, Back]) -> str | None:
    if card.back is None or not backs:
        return None
    (gap, player), *others = sorted((card.back.unlike(back), p) for p, back in backs.items())
    is_clear = gap < SAME_BACK and all(other > CLEARLY_LIKER * gap for other, _ in others)
    return player if is_clear else None


def _place(group: Sequence[Lying], seats: Sequence[Seat], size: Sequence[int]) -> None:
    """A card with no owner yet goes with the nearest that has one, or else to the nearest seat."""
    owned = [card for card in group if card.player]
    at = np.mean([card.corners for card in group], axis=(0, 1)) - np.divide(size, 2)
    (off, nearest), *others = sorted(
        (min(_off_line(at, hour) for hour in seat.hours), seat.name) for seat in seats
    )
    lead_px = CLEAR_LEAD * median(length(card.corners) for card in group)
    for card in (card for card in group if card not in owned):
        if owned:
            card.player = _nearest(card, owned).player
            card.is_placed_surely = len({other.player for other in owned}) == 1
        else:
            card.player = nearest
            card.is_placed_surely = all(other - off > lead_px for other, _ in others)


def shares(
    cards: Sequence[Lying], size: Sequence[int], seats: Sequence[Seat], backs: Mapping[str, Back]
) -> list[Share]:
    """One for each seat. `size` is the picture's width and height."""
    if not seats:
        return []
    known = {seat.name: backs[seat.name] for seat in seats if seat.name in backs}
    for card in cards:
        # Unless every back is known, one that looks right may be another deck of the same make.
        card.player = _by_back(card, known) if len(known) == len(seats) else None
    counted = [card for card in cards if card.dealt.is_counted]
    for group in groups([card.corners for card in counted], TOUCHING):
        _place([counted[index] for index in group], seats, size)
    for doubt in (card for card in cards if not card.dealt.is_counted):
        reach = grown(doubt.corners, 2 * TOUCHING)
        if beside := [card for card in counted if shared_area(reach, card.corners) > 0]:
            doubt.player = _nearest(doubt, beside).player
        else:
            _place([doubt], seats, size)

    def share(player: str) -> Share:
        own = [card for card in cards if card.player == player]
        sure = all(card.dealt.is_certain and card.is_placed_surely for card in own)
        return Share(player, [card for card in own if card.dealt.is_counted], sure)

    return [share(seat.name) for seat in seats]
