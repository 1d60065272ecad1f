"""Rivals that were only a hand passing over the pile."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from referee.inference.observations import MS
from referee.inference.pile_rules import Role
from referee.inference.play_estimates import PlayEstimate

FALSE_ANYWAY = 0.03
"""The share of sure rivals that never touched, on the fitting seeds. One that is less likely than
this to be any player's is dropped."""
AT_ONCE_NS = 250 * MS


def _rules_out(fair: PlayEstimate, rival: PlayEstimate) -> bool:
    """Whether the two cannot be one player's. A deck has one of each card, and a hand lays one card
    at a time."""
    if fair.role is not Role.FAIR or fair.gone_ns or not (fair.seen and fair.seen.touch):
        return False
    later_ns = fair.window.middle_ns - rival.window.middle_ns
    if fair.card == rival.card:
        return rival.gone_ns is None or later_ns < AT_ONCE_NS
    return abs(later_ns) < AT_ONCE_NS


def false_rivals(plays: Sequence[PlayEstimate], seats: NDArray[Any]) -> set[PlayEstimate]:
    """`seats` has each play's chances, by its arm."""
    false = set()
    for rival, own in zip(plays, seats, strict=True):
        if rival.role is Role.RIVAL and rival.seen and not rival.seen.is_promoted:
            others = seats[[_rules_out(play, rival) for play in plays]]
            if own @ (1 - others).prod(0) < FALSE_ANYWAY:
                false.add(rival)
    return false
