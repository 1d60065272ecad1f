"""The chance that each arm is each seat's.

A seat's arms have their own usual bearing, path and colours, which are learned as the round goes
on. Each arm is compared with what the others have taught.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.seats import Seat
from referee.inference.owners import OPPONENT, ArmEvidence
from referee.inference.weights import Weights
from referee.probability import softmax

FEATURES = ("arm", "path", "sleeve")
BETWEEN_SEATS = np.array([0.25, 0.3, 0.4, 0.07, 0.04, 0.4, 0.12, 0.1, 0.4, 0.2, 0.15])
WITHIN_A_SEAT = np.array([0.2, 0.3, 0.12, 0.03, 0.02, 0.14, 0.04, 0.03, 0.16, 0.05, 0.04])
"""Standard deviations of the arm's bearing and its path, in radians from the seat, and then of the
three colours of a sleeve. The second counts as `PRIOR_ARMS` arms, beside those that are seen."""
PRIOR_ARMS, TAILS = 5, 4
"""The second is the degrees of freedom of Student's distribution: some measures are far out."""
ROUNDS = 6
_FEATURE_OF = np.eye(len(FEATURES))[[0, 1, *[2] * 9]]


def _measures(
    arms: Sequence[ArmEvidence], seats: Sequence[Seat]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each arm as measured from each place, and how well that is known: (arms, places, 11)."""
    hours = np.array([hour for seat in seats for hour in seat.hours])
    ways = np.array([(arm.arm, arm.path) for arm in arms], complex)[:, None]
    turns = np.angle(ways * np.exp(1j * (3 - hours) * math.pi / 6)[:, None])
    colours = (np.array([arm.sleeve for arm in arms]) @ OPPONENT).reshape(-1, 1, 9)
    is_seen = ~np.isnan(colours)
    colours = np.nan_to_num(colours - np.nansum(colours, 0) / np.maximum(is_seen.sum(0), 1))
    return np.dstack([turns, colours.repeat(len(hours), 1)]), np.dstack([np.abs(ways), is_seen])


def seat_features(
    arms: Sequence[ArmEvidence], seats: Sequence[Seat], weights: Weights, known: int
) -> NDArray[Any]:
    """Log-likelihoods, shaped (arms, places, FEATURES). A seat of partners has two places. Only the
    first `known` arms teach."""
    (values, trust), by = _measures(arms, seats), [weights.of["seat"][name] for name in FEATURES]
    usual, doubt, noise = np.zeros(values.shape), BETWEEN_SEATS**2, WITHIN_A_SEAT**2
    teaches = (np.arange(len(values)) < known)[:, None, None] * trust
    for number in range(ROUNDS + 1):
        misses = (values - usual) ** 2 / (noise + doubt) / TAILS
        fits = -(np.log(noise + doubt) + (TAILS + 1) * np.log1p(misses)) / 2
        features = (fits * trust) @ _FEATURE_OF
        shares = softmax(features @ by)[..., None] * teaches
        counts = shares * np.minimum(1, (1 + 1 / TAILS) / (1 + misses))
        if number:
            squares = (counts * (values - usual) ** 2 * noise / (noise + doubt)).sum((0, 1))
            noise = (squares + PRIOR_ARMS * WITHIN_A_SEAT**2) / (shares.sum((0, 1)) + PRIOR_ARMS)
        doubt = 1 / (1 / BETWEEN_SEATS**2 + (counts.sum(0) - counts) / noise)
        usual = doubt * ((counts * values).sum(0) - counts * values) / noise
    return np.asarray(features)


def seat_chances(features: NDArray[Any], seats: Sequence[Seat], weights: Weights) -> NDArray[Any]:
    """Shaped (arms, seats)."""
    places = softmax(features @ [weights.of["seat"][name] for name in FEATURES])
    return np.asarray(places @ np.eye(len(seats)).repeat([len(s.hours) for s in seats], axis=0))
