"""Where the players sit, from the arms that have brought cards."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.found_seats import hours_apart
from referee.inference.own_cards import hour_of
from referee.inference.owners import ArmEvidence, alike_in_sleeve

LEAST_KNOWN = 0.3
"""An arm whose bearing is less well known than this is left out."""
BOTH_HANDS, SAME_PLACE, FURTHEST = (math.radians(degrees) for degrees in (45, 9, 50))
"""Between two sets of arms: one player's if they look alike; one player's however they look; and
two players' however they look."""
ALIKE, BY_PATH = 0.25, 2.0
"""The likeness of two sleeves that may be one, and what a card's path counts beside its arm."""
LEAST_PLAYS, LEAST_APART = 1.3, 0.45
"""In well-known arms: for a seat, and for one that is far from any other."""
LEAST_SHARE = 0.03
BESIDE_A_LAYOUT = 1.6
"""In hours: arms this near to a player's own cards are theirs."""


def _bearing(reach: ArmEvidence) -> complex:
    """A left arm and a right lead to different shoulders, but their cards come from one place."""
    agrees = abs(cmath.phase(reach.path / reach.arm)) < FURTHEST
    both = reach.arm + BY_PATH * reach.path * agrees
    return both / abs(both) * abs(reach.arm)


def _groups(arms: NDArray[Any], alike: NDArray[Any], known: NDArray[Any]) -> list[list[int]]:
    """Joins the two that are likeliest to be one player's, until none are."""
    groups = [[index] for index in range(len(arms))]
    sums, alike, known = arms.copy(), alike * known, known.astype(float)
    while len(groups) > 1:
        likeness = (alike + ALIKE / 2) / (known + 1)
        reach = SAME_PLACE + (BOTH_HANDS - SAME_PLACE) * np.minimum(likeness / ALIKE / 2, 1)
        costs = np.abs(np.angle(np.outer(sums, sums.conj()))) / reach + np.diag([9.0] * len(groups))
        a, b = sorted(np.unravel_index(costs.argmin(), costs.shape))
        if costs[a, b] > 1:
            break
        groups[a] += groups.pop(b)
        sums[a] += sums[b]
        for both in (alike, known):
            both[a] += both[b]
            both[:, a] += both[:, b]
        sums = np.delete(sums, b)
        alike, known = (np.delete(np.delete(both, b, 0), b, 1) for both in (alike, known))
    return groups


def seat_hours(reaches: Sequence[ArmEvidence], dealt: Sequence[float] = ()) -> list[float]:
    """The hours where cards were `dealt`, and then others in the order in which they first
    played."""
    hours = _by_arms(reaches)
    others = (h for h in hours if all(hours_apart(h, at) > BESIDE_A_LAYOUT for at in dealt))
    return [*dealt, *others]


def _by_arms(reaches: Sequence[ArmEvidence]) -> list[float]:
    if not (reaches := [reach for reach in reaches if abs(reach.arm) > LEAST_KNOWN]):
        return []
    arms = np.array([_bearing(reach) for reach in reaches], complex)
    groups = sorted(_groups(arms, *alike_in_sleeve(reaches)), key=lambda g: -abs(arms[g].sum()))
    seats: dict[int, complex] = {}
    for group in groups:
        bearing = complex(arms[group].sum())
        is_apart = all(abs(cmath.phase(bearing / other)) > FURTHEST for other in seats.values())
        least = LEAST_APART if is_apart else max(LEAST_PLAYS, LEAST_SHARE * np.abs(arms).sum())
        if abs(bearing) >= least:
            seats[min(group)] = bearing
    return [hour_of(seats[first]) for first in sorted(seats)]
