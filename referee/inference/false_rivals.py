"""Rivals that were only a hand passing over the pile."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from referee.game.seats import Seat
from referee.inference.observations import MS
from referee.inference.pile_rules import Role
from referee.inference.play_estimates import PlayEstimate

FALSE_ANYWAY = 0.03
"""The share of sure rivals that never touched, on the fitting seeds. One that is less likely than
this to be any player's is dropped."""
AT_ONCE_NS = 250 * MS


def _lay_together(fair: PlayEstimate, rival: PlayEstimate) -> bool:
    """A card that was taken back may be laid again. If it was taken from a dead heat, two arms that
    seem to be one player's are likelier to be neighbours'."""
    return rival.gone_ns is None or rival.window.middle_ns - fair.window.middle_ns > AT_ONCE_NS


def false_rivals(
    plays: Sequence[PlayEstimate], chances: NDArray[Any], seats: Sequence[Seat]
) -> set[PlayEstimate]:
    """A deck has one of each card, and a player with no partner lays one card at a time. `chances`
    are those of each play's seat, by its arm."""
    fair = [
        (play, row)
        for play, row in zip(plays, chances, strict=True)
        if play.role is Role.FAIR and not play.gone_ns and play.seen and play.seen.touch
    ]
    is_alone, false = [len(seat.hours) == 1 for seat in seats], set()
    for rival, possible in zip(plays, chances, strict=True):
        if rival.role is Role.RIVAL and rival.seen and not rival.seen.is_promoted:
            for play, row in fair:
                if play.card == rival.card:
                    possible = possible * (1 - row * _lay_together(play, rival))
                elif abs(play.window.middle_ns - rival.window.middle_ns) < AT_ONCE_NS:
                    possible = possible * (1 - row * is_alone)
            if possible.sum() < FALSE_ANYWAY:
                false.add(rival)
    return false
