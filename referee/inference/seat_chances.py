"""The chance that each arm is each seat's.

A seat's arms have their own usual bearings and colours, which are learned as the round goes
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

BEARINGS = ("arm", "path", "card's start", "hand's start", "hand's end")
FEATURES = (*BEARINGS, "sleeve", "free")
BETWEEN_SEATS = np.array(
    [0.25, 0.3, 0.3, 0.3, 0.25, 0.4, 0.07, 0.04, 0.4, 0.12, 0.1, 0.4, 0.2, 0.15]
)
WITHIN_A_SEAT = np.array(
    [0.2, 0.3, 0.3, 0.3, 0.2, 0.12, 0.03, 0.02, 0.14, 0.04, 0.03, 0.16, 0.05, 0.04]
)
"""Standard deviations of the bearings, in radians from the seat, and then of the three colours of a
sleeve. The second counts as `PRIOR_ARMS` arms, beside those that are seen."""
PRIOR_ARMS, TAILS = 5, 6
"""The second is the degrees of freedom of Student's distribution: some measures are far out."""
USUAL_LEAN = 0.05
"""Players lean towards a pile, and sit further off than they seem to, so a bearing turns with the
pile's place. This is its standard deviation between tables, in radians for each card length."""
BUSY_S, ANOTHER_PILE = 0.45, 0.6
"""One player seldom touches two piles this soon after each other. The second is in card lengths."""
ROUNDS = 6
_FEATURE_OF = np.eye(len(BEARINGS) + 1)[[*range(len(BEARINGS)), *[-1] * 9]]
_IS_BEARING = 1 - _FEATURE_OF[:, -1]


def _measures(
    arms: Sequence[ArmEvidence], seats: Sequence[Seat]
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Each arm as measured from each place, how well that is known, and for a bearing how far to
    the side its pile lay. Each is shaped (arms, places, measures)."""
    hours = np.array([hour for seat in seats for hour in seat.hours])
    facing = np.exp(1j * (3 - hours) * math.pi / 6)[:, None]
    ways = np.array([(arm.arm, arm.path, *arm.trails) for arm in arms], complex)[:, None]
    colours = (np.array([arm.sleeve for arm in arms]) @ OPPONENT).reshape(-1, 1, 9)
    is_seen = ~np.isnan(colours)
    colours = np.nan_to_num(colours - np.nansum(colours, 0) / np.maximum(is_seen.sum(0), 1))
    return (
        np.dstack([np.angle(ways * facing), colours.repeat(len(hours), 1)]),
        np.dstack([np.abs(ways), is_seen]),
        (np.array([arm.at for arm in arms])[:, None, None] * facing).imag * _IS_BEARING,
    )


def _at_once(arms: Sequence[ArmEvidence], known: int) -> NDArray[Any]:
    """Shaped (arms, known), up to 1: whether they were at two piles at one time."""
    times_s, places = np.array([a.time_ns / 1e9 for a in arms]), np.array([a.at for a in arms])
    apart = np.square((times_s[:, None] - times_s[:known]) / BUSY_S).clip(max=4)
    return np.asarray(
        np.exp(-apart * apart) * (abs(places[:, None] - places[:known]) > ANOTHER_PILE)
    )


def seat_features(
    arms: Sequence[ArmEvidence], seats: Sequence[Seat], weights: Weights, known: int
) -> NDArray[Any]:
    """Log-likelihoods, shaped (arms, places, FEATURES). A seat of partners has two places. Only the
    first `known` arms teach."""
    (measured, trust, aside), at_once = _measures(arms, seats), _at_once(arms, known)
    by, values = [weights.of["seat"][name] for name in FEATURES], measured
    usual, doubt, noise = np.zeros(values.shape), BETWEEN_SEATS**2, WITHIN_A_SEAT**2
    teaches = (np.arange(len(values)) < known)[:, None, None] * trust
    chances = np.zeros(values.shape[:2])
    for number in range(ROUNDS + 1):
        misses = (values - usual) ** 2 / (noise + doubt) / TAILS
        fits = -(np.log(noise + doubt) + (TAILS + 1) * np.log1p(misses)) / 2
        busy = np.minimum(1, at_once @ chances[:known])
        features = np.dstack([(fits * trust) @ _FEATURE_OF, -busy])
        shares = (chances := softmax(features @ by))[..., None] * teaches
        counts = shares * np.minimum(1, (1 + 1 / TAILS) / (1 + misses))
        if number:
            squares = (counts * (values - usual) ** 2 * noise / (noise + doubt)).sum((0, 1))
            noise = (squares + PRIOR_ARMS * WITHIN_A_SEAT**2) / (shares.sum((0, 1)) + PRIOR_ARMS)
            off = aside - (counts * aside).sum(0) / (counts.sum(0) + 1)
            spread = (counts * off**2).sum((0, 1)) + noise / USUAL_LEAN**2
            values = measured - aside * (counts * off * (measured - usual)).sum((0, 1)) / spread
        doubt = 1 / (1 / BETWEEN_SEATS**2 + (counts.sum(0) - counts) / noise)
        usual = doubt * ((counts * values).sum(0) - counts * values) / noise
    return np.asarray(features)


def seat_chances(features: NDArray[Any], seats: Sequence[Seat], weights: Weights) -> NDArray[Any]:
    """Shaped (arms, seats)."""
    places = softmax(features @ [weights.of["seat"][name] for name in FEATURES])
    return np.asarray(places @ np.eye(len(seats)).repeat([len(s.hours) for s in seats], axis=0))
