"""Whose dealt-out cards are whose: by their backs where those are known, and else by seat."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.seats import Seat
from referee.vision.backs import SAME_BACK, Back
from referee.vision.counter import CounterDetection
from referee.vision.fans import with_fans
from referee.vision.geometry import Picture, Quad, groups, grown, length, shared_area
from referee.vision.models import Models
from referee.vision.numbered_fans import doubting_fans

TOUCHING = 1.3
"""Cards that would touch if they were this many times as large lie together."""
CLEAR_LEAD = 0.6
"""In card lengths: how much nearer to one seat's line than to any other's a group must lie."""
CLEARLY_LIKER, CLEARLY_NEARER = 1.5, 1.5


@dataclass(eq=False)
class DealtCard:
    """`back` is None for a card that lies face up. `rivals` are others whose it may be."""

    dealt: CounterDetection
    back: Back | None
    player: str | None = None
    rivals: set[str | None] = field(default_factory=set)

    @property
    def corners(self) -> Quad:
        return self.dealt.corners


@dataclass(frozen=True)
class PlayerCards:
    """One player's cards. It is not `sure` if a card may have been missed, made up or mislaid."""

    player: str
    cards: list[DealtCard]
    sure: bool


def dealt_cards(picture: Picture, models: Models) -> list[DealtCard]:
    whole = models.counter.cards(picture)
    if models.deck.is_numbered:
        found = doubting_fans(picture, whole, models.reader)
    else:
        found = with_fans(whole, models.indices.indices(picture), picture.shape[1::-1])

    def back(card: CounterDetection) -> Back | None:
        if card.back < 0.5:
            return None
        others = (other.corners for other in found if other is not card and other.is_counted)
        return Back.cut(picture, card.corners, others)

    return [DealtCard(card, back(card)) for card in found]


def _off_line(at: NDArray[Any], hour: float) -> float:
    """From a point, measured from the picture's middle, to the line from there to a seat."""
    out = np.array([math.sin(hour * math.pi / 6), -math.cos(hour * math.pi / 6)])
    return math.dist(at, out * max(0, at @ out))


def _nearest(card: DealtCard, others: Sequence[DealtCard]) -> DealtCard:
    return min(others, key=lambda other: math.dist(other.dealt.middle, card.dealt.middle))


def _by_back(card: DealtCard, backs: Mapping[str, Back]) -> str | None:
    if card.back is None or not backs:
        return None
    (gap, player), *others = sorted((card.back.unlike(back), p) for p, back in backs.items())
    is_clear = gap < SAME_BACK and all(other > CLEARLY_LIKER * gap for other, _ in others)
    return player if is_clear else None


def _place(group: Sequence[DealtCard], seats: Sequence[Seat], size: Sequence[int]) -> None:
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
            card.rivals = {other.player for other in owned} - {card.player}
        else:
            card.player = nearest
            card.rivals = {name for other, name in others if other - off <= lead_px}


def _gap(group: Sequence[DealtCard], card: DealtCard) -> float:
    return math.dist(_nearest(card, group).dealt.middle, card.dealt.middle)


def _rejoin(group: Sequence[DealtCard], counted: Sequence[DealtCard], size: Sequence[int]) -> None:
    """A pile can spread across a neighbour's line. So a group goes with the cards beside it, if
    its seat has other cards, further out and well apart from it."""

    def outermost(cards: Sequence[DealtCard]) -> float:
        return max((math.dist(card.dealt.middle, np.divide(size, 2)) for card in cards), default=0)

    player, rest = group[0].player, [card for card in counted if card not in group]
    own = [card for card in rest if card.player == player]
    if outermost(own) <= outermost(group):
        return
    beside = min(rest, key=lambda card: _gap(group, card))
    if all(_gap(group, card) > CLEARLY_NEARER * _gap(group, beside) for card in own):
        for card in group:
            card.player, card.rivals = beside.player, card.rivals | {player}


def cards_by_player(
    cards: Sequence[DealtCard],
    size: Sequence[int],
    seats: Sequence[Seat],
    backs: Mapping[str, Back],
) -> list[PlayerCards]:
    """One for each seat. `size` is the picture's width and height."""
    if not seats:
        return []
    known = {seat.name: backs[seat.name] for seat in seats if seat.name in backs}
    for card in cards:
        # Unless every back is known, one that looks right may be another deck of the same make.
        card.player = _by_back(card, known) if len(known) == len(seats) else None
    counted = [card for card in cards if card.dealt.is_counted]
    together = [[counted[i] for i in g] for g in groups([c.corners for c in counted], TOUCHING)]
    by_seat = [group for group in together if not any(card.player for card in group)]
    for group in together:
        _place(group, seats, size)
    for group in by_seat:
        _rejoin(group, counted, size)
    for doubt in (card for card in cards if not card.dealt.is_counted):
        reach = grown(doubt.corners, 2 * TOUCHING)
        if beside := [card for card in counted if shared_area(reach, card.corners) > 0]:
            doubt.player = _nearest(doubt, beside).player
        else:
            _place([doubt], seats, size)

    def share(player: str) -> PlayerCards:
        own = [card for card in cards if card.player == player]
        sure = all(card.dealt.is_certain and not card.rivals for card in own)
        sure &= not any(player in card.rivals for card in counted)
        return PlayerCards(player, [card for card in own if card.dealt.is_counted], sure)

    return [share(seat.name) for seat in seats]
