"""Whose each card is: where its track began, where its arm leads, and how that arm looks."""

from __future__ import annotations

import cmath
import itertools
import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.seats import Seat
from referee.inference.arrivals import Arrival, is_parallel
from referee.inference.observations import TrackPoint
from referee.inference.weights import Weights
from referee.probability import softmax

SHOULDER_BEYOND_EDGE, HOME_BEYOND_EDGE = 2.5, 1.0
"""In card lengths."""
NEAR, FAR = math.radians(13), math.radians(35)
"""Two measures of how far an arm strays from its seat: either hand may be used."""
COLOUR_SPREAD = np.array([0.2, 0.06, 0.06])
"""In log brightness and two log colour ratios: shade changes the first far more."""
_OPPONENT = np.array([[1, 1, 1], [-1.5, 0, 1.5], [-1, 2, -1]]).T / 3
LEAST_LIKENESS, UNKNOWN_ARMS = 0.03, 0.4
"""Every seat starts with this many arms of the table's usual look."""
TWICE_IN_ONE_DECK = 6.0
"""The log-odds against it. It is not ruled out, since a card may have been misread."""
MOST_WEIGHED_TOGETHER, MOST_CANDIDATES = 7, 3
FEATURES = ("arm", "arm, roughly", "arm's side", "path", "path, roughly", "sleeve", "habit")


@dataclass(frozen=True, eq=False)
class ArmEvidence:
    """The arm that brought a card. `arm` and `path` are bearings from the middle of the picture, to
    its shoulder and to where the card came from; the length of each, up to 1, is how well it is
    known. `sleeve` is shaped (3, 3), with NaN where it did not show."""

    arm: complex
    path: complex
    sleeve: NDArray[Any]

    @classmethod
    def of(cls, arrival: Arrival, hands: Sequence[TrackPoint], size: complex) -> ArmEvidence:
        """`hands` are all those seen at about that time."""
        px, points = arrival.card_px, arrival.points
        holding = points if arrival.is_hand else _holders(arrival, hands)
        seen = cls.of_hands(points if arrival.is_hand else [*points, *holding], px, size)
        start = max(points, key=lambda point: abs(point.at - arrival.at))
        path = _bearing(start.at, start.at - arrival.at, size, HOME_BEYOND_EDGE * px)
        return cls(seen.arm, path * max(0, min(1, (arrival.travel - 0.3) / 2)), seen.sleeve)

    @classmethod
    def of_hands(cls, points: Sequence[TrackPoint], card_px: float, size: complex) -> ArmEvidence:
        """With no path. Arms that disagree give little."""
        votes = [
            _bearing(point.at, point.arm, size, SHOULDER_BEYOND_EDGE * card_px)
            * (point.score * point.held * min(1, abs(point.arm)) ** 4)
            for point in points
        ]
        camps = (sum(v for v in votes if is_parallel(v, way, 0.9)) for way in votes[::2])
        agreeing = max(camps, key=abs, default=0j)
        sleeve = np.full((3, 3), np.nan)
        for part in range(3):
            if len(seen := [c for p in points if p.sleeve and (c := p.sleeve[part])]) > 1:
                sleeve[part] = [median(colour) for colour in zip(*seen, strict=True)]
        return cls(agreeing / (sum(map(abs, votes)) + 0.7), 0, sleeve)


def _holders(arrival: Arrival, hands: Sequence[TrackPoint]) -> list[TrackPoint]:
    """In each frame, the hand whose fingers are on the card and whose arm is the card's."""
    by_time, holders, times = defaultdict(list), [], {point.time_ns for point in arrival.points}
    for hand in [hand for hand in hands if hand.time_ns in times]:
        by_time[hand.time_ns].append(hand)
    way = sum(point.arm * point.held * point.score for point in arrival.points)
    for point in arrival.points:
        near = [
            hand
            for hand in by_time[point.time_ns]
            if abs(hand.at - point.at) < 0.85 * arrival.card_px and is_parallel(hand.arm, way, 0.85)
        ]
        holders += sorted(near, key=lambda hand: abs(hand.at - point.at))[:1]
    return holders


def _bearing(at: complex, way: complex, size: complex, beyond_px: float) -> complex:
    """A unit step from the picture's middle towards where a line ends, beyond the edge."""
    if not way:
        return 0
    start, way = at - size / 2, way / abs(way)
    axes = (start.real, way.real, size.real), (start.imag, way.imag, size.imag)
    to_edge = min((math.copysign(side / 2, step) - x) / step for x, step, side in axes if step)
    end = start + way * (max(0, to_edge) + beyond_px)
    return end / (abs(end) or 1)


def alike_in_sleeve(reaches: Sequence[ArmEvidence]) -> tuple[NDArray[Any], NDArray[Any]]:
    """How like each arm is to each other, and how well that is known."""
    looks = np.array([reach.sleeve for reach in reaches]) @ _OPPONENT / COLOUR_SPREAD
    gaps, compared = np.zeros((2, len(reaches), len(reaches)))
    for part in looks.swapaxes(0, 1):
        is_seen, part = ~np.isnan(part).any(1), np.nan_to_num(part)
        both, halves = is_seen[:, None] & is_seen, (part**2).sum(1) / 2
        gaps += both * np.minimum(halves[:, None] + halves - part @ part.T, 4)
        compared += both
    return np.exp(-gaps / np.maximum(compared, 1) * 1.5), compared > 0


def _alike_in_bearing(reaches: Sequence[ArmEvidence]) -> tuple[NDArray[Any], NDArray[Any]]:
    arms = np.array([reach.arm for reach in reaches])
    parted = math.pi - np.abs(np.abs(np.subtract.outer(*[np.angle(arms)] * 2)) - math.pi)
    return np.exp(-((parted / NEAR) ** 2)), np.outer(*[np.abs(arms)] * 2)


def _by_likeness(alike: NDArray[Any], known: NDArray[Any], chances: NDArray[Any]) -> NDArray[Any]:
    """How like each arm is to the others that each seat has put out, as a log-likelihood."""
    known = known * (1 - np.eye(*known.shape))
    usual = ((alike * known).sum(1) / (known.sum(1) + 1))[:, None]
    likeness = ((alike * known) @ chances + UNKNOWN_ARMS * usual) / (known @ chances + UNKNOWN_ARMS)
    return np.asarray(np.log(likeness + LEAST_LIKENESS * usual + 1e-2))


def seat_features(
    reaches: Sequence[ArmEvidence], seats: Sequence[Seat], weights: Weights, known: int = 0
) -> NDArray[Any]:
    """Shaped (reaches, seats, FEATURES). Sleeves and habits are learned from the first `known`."""
    features = np.zeros((len(reaches), len(seats), len(FEATURES)))
    arms, paths = (np.array([getattr(r, way) for r in reaches], complex) for way in ("arm", "path"))
    for number, seat in enumerate(seats):
        places = np.array([cmath.rect(1, (3 - hour) * math.pi / 6) for hour in seat.hours])
        arm, path = (np.abs(np.angle(np.outer(ways, places))).min(1) for ways in (arms, paths))
        features[:, number, :5] = np.c_[
            np.c_[-np.log1p((arm / NEAR) ** 2), -np.log1p((arm / FAR) ** 2), np.cos(arm)]
            * np.abs(arms)[:, None],
            np.c_[-np.log1p((path / NEAR) ** 2), -np.log1p((path / FAR) ** 2)]
            * np.abs(paths)[:, None],
        ]
    likenesses = alike_in_sleeve(reaches), _alike_in_bearing(reaches)
    for _ in range(3):
        chances = seat_chances(features, weights)
        features[..., 5:] = np.dstack(
            [
                _by_likeness(alike[:, :known], well[:, :known], chances[:known])
                for alike, well in likenesses
            ]
        )
    return features


def seat_chances(features: NDArray[Any], weights: Weights) -> NDArray[Any]:
    return softmax(features @ [weights.of["seat"][name] for name in FEATURES])


@lru_cache(maxsize=32)
def _every_way(*counts: int) -> NDArray[Any]:
    return np.indices(counts).reshape(len(counts), -1).T


def one_each(
    chances: NDArray[Any], cards: Sequence[Hashable], spans: Sequence[tuple[int, float]]
) -> None:
    """Corrects the chances, given that a deck has one of each card. `cards` has None for one that
    is not known, and `spans` are when each lay on the table."""
    by_card = defaultdict(list)
    for row, card in enumerate(cards):
        by_card[card].append(row)
    for card, rows in by_card.items():
        if card is None or len(rows := rows[-MOST_WEIGHED_TOGETHER:]) < 2:
            continue
        scores, seats = np.log(chances[rows] + 1e-9), chances.shape[1]
        counts = [
            seats if row.max() < math.log(0.5) else min(seats, MOST_CANDIDATES) for row in scores
        ]
        counts = counts if math.prod(counts) < 10_000 else [min(seats, MOST_CANDIDATES)] * len(rows)
        ways = np.argsort(-scores, kind="stable")[np.arange(len(rows)), _every_way(*counts)]
        worth = scores[np.arange(len(rows)), ways].sum(1)
        for (i, a), (j, b) in itertools.combinations(enumerate(spans[row] for row in rows), 2):
            if a[0] < b[1] and b[0] < a[1]:
                worth -= TWICE_IN_ONE_DECK * (ways[:, i] == ways[:, j])
        shares = softmax(worth)
        chances[rows] = [np.bincount(way, shares, seats) for way in ways.T]
