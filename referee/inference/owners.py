"""Whose each card is: where its track began, where its arm leads, and how that arm looks."""

from __future__ import annotations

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

from referee.inference.observations import TrackPoint
from referee.inference.pile_clips import RecentPoints
from referee.inference.trails import Reach
from referee.probability import softmax

SHOULDER_BEYOND_EDGE, HOME_BEYOND_EDGE = 2.5, 1.0
"""In card lengths."""
NEAREST_SHOULDER = 7.5
"""In card lengths from the middle of the picture, however close the camera is."""
COLOUR_SPREAD = np.array([0.2, 0.06, 0.06])
"""In log brightness and two log colour ratios: shade changes the first far more."""
OPPONENT = np.array([[1, 1, 1], [-1.5, 0, 1.5], [-1, 2, -1]]).T / 3
TWICE_IN_ONE_DECK = 6.0
"""The log-odds against it. It is not ruled out, since a card may have been misread."""
MOST_WEIGHED_TOGETHER, MOST_CANDIDATES = 7, 3


@dataclass(frozen=True, eq=False)
class ArmEvidence:
    """The arm that brought a card. `arm` and `path` are bearings from the middle of the picture, to
    its shoulder and to where the card came from; the length of each, up to 1, is how well it is
    known. `trails` are more of them: to the start of the card's track, and to both ends of the
    hand's. `sleeve` is shaped (3, 3), with NaN where it did not show. `at` is in card lengths from
    the middle of the picture."""

    arm: complex
    path: complex
    sleeve: NDArray[Any]
    trails: tuple[complex, ...] = (0, 0, 0)
    at: complex = 0
    time_ns: int = 0

    @classmethod
    def of(
        cls,
        reach: Reach,
        cards: Sequence[TrackPoint],
        hands: Sequence[TrackPoint],
        every: RecentPoints,
        size: complex,
    ) -> ArmEvidence:
        """From the `cards` and the `hands` of one arm as it came to a pile."""
        at, length = reach.at, reach.length

        def towards(end: complex) -> complex:
            known = max(0, min(1, (abs(end - at) / length - 0.3) / 2))
            return _bearing(end, end - at, size, length, HOME_BEYOND_EDGE) * known

        shown = sum(point.score for point in (*cards, *hands))
        ends = reach.ends(cards, every.cards)[0], *reach.ends(hands, every.hands)
        sleeve = np.full((3, 3), np.nan)
        for part in range(3):
            if len(seen := [c for p in hands if p.sleeve and (c := p.sleeve[part])]) > 1:
                sleeve[part] = [median(colour) for colour in zip(*seen, strict=True)]
        return cls(
            _bearing(at, reach.way, size, length, SHOULDER_BEYOND_EDGE) * shown / (shown + 0.4),
            towards(reach.furthest(cards or hands)),
            sleeve,
            tuple(map(towards, ends)),
            (at - size / 2) / length,
            reach.time_ns,
        )


def _bearing(at: complex, way: complex, size: complex, card_px: float, beyond: float) -> complex:
    """A unit step from the picture's middle towards where a line ends, `beyond` the edge."""
    if not way:
        return 0
    start, way = at - size / 2, way / abs(way)
    axes = (start.real, way.real, size.real), (start.imag, way.imag, size.imag)
    to_edge = min((math.copysign(side / 2, step) - x) / step for x, step, side in axes if step)
    to_shoulder = (NEAREST_SHOULDER - SHOULDER_BEYOND_EDGE) * card_px - (start / way).real
    end = start + way * (max(0, to_edge, to_shoulder) + beyond * card_px)
    return end / (abs(end) or 1)


def alike_in_sleeve(reaches: Sequence[ArmEvidence]) -> tuple[NDArray[Any], NDArray[Any]]:
    """How like each arm is to each other, and how well that is known."""
    looks = np.array([reach.sleeve for reach in reaches]) @ OPPONENT / COLOUR_SPREAD
    gaps, compared = np.zeros((2, len(reaches), len(reaches)))
    for part in looks.swapaxes(0, 1):
        is_seen, part = ~np.isnan(part).any(1), np.nan_to_num(part)
        both, halves = is_seen[:, None] & is_seen, (part**2).sum(1) / 2
        gaps += both * np.minimum(halves[:, None] + halves - part @ part.T, 4)
        compared += both
    return np.exp(-gaps / np.maximum(compared, 1) * 1.5), compared > 0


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
