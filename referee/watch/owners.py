"""Whose each card is: by where its arm leads, how the arm looks, and who else has played it."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from referee.game.seats import Seat
from referee.watch.claims import Claim
from referee.watch.evidence import Visit

SHOULDER_BEYOND_EDGE = 2.5
"""In card lengths."""
ARM_SPREAD, PATH_SPREAD = math.radians(13), math.radians(24)
"""How far an arm, and its way in, stray from the line to its seat: either hand may be used."""
HALF_TRUSTED = 1.0
"""An arm of this clarity counts for half."""
STRAY = 0.002
"""The chance left for a seat however far off the arm points."""
COLOUR_SPREAD = np.array([0.2, 0.06, 0.06])
"""In log brightness and two log colour ratios: shade changes the first far more."""
_OPPONENT = np.array([[1, 1, 1], [-1.5, 0, 1.5], [-1, 2, -1]]).T / 3
LEAST_LIKENESS, UNKNOWN_ARMS = 0.03, 0.4
"""Every seat starts with this many arms of the table's usual look."""
TWICE_IN_ONE_DECK = 6.0
"""The log-odds against it. It is not ruled out, since a card may have been misread."""
MOST_WEIGHED_TOGETHER, MOST_CANDIDATES = 8, 3


def _fit(way: NDArray[Any], towards: NDArray[Any], spread: float) -> float:
    turn = math.atan2(way[0] * towards[1] - way[1] * towards[0], way @ towards)
    return math.log(STRAY + math.exp(-((turn / spread) ** 2) / 2))


def _by_direction(visit: Visit, hour: float, size: NDArray[Any], card_px: float) -> float:
    out = np.array([math.sin(hour * math.pi / 6), -math.cos(hour * math.pi / 6)])
    edge = np.min(size / 2 / np.maximum(np.abs(out), 1e-6))
    towards = size / 2 + out * (edge + SHOULDER_BEYOND_EDGE * card_px) - visit.at
    by_arm = _fit(visit.arm, towards, ARM_SPREAD) * visit.clarity / (visit.clarity + HALF_TRUSTED)
    trust = 0.6 * min(1, math.hypot(*visit.came_from))
    return by_arm + trust * _fit(visit.came_from, towards, PATH_SPREAD)


def _shares(scores: NDArray[Any]) -> NDArray[Any]:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))


def _alike(claims: Sequence[Claim]) -> tuple[NDArray[Any], NDArray[Any]]:
    """How like each arm is to each other, and 1 where that is known."""
    unknown = np.full((3, 3), np.nan)
    clear = (c.visit if c.visit and c.visit.clarity > 2 * HALF_TRUSTED else None for c in claims)
    looks = np.array([v.colours if v else unknown for v in clear]) @ _OPPONENT / COLOUR_SPREAD
    gaps, compared = np.zeros((2, len(claims), len(claims)))
    for part in looks.swapaxes(0, 1):
        is_seen, part = ~np.isnan(part).any(1), np.nan_to_num(part)
        both, halves = is_seen[:, None] & is_seen, (part**2).sum(1) / 2
        gaps += both * np.minimum(halves[:, None] + halves - part @ part.T, 4)
        compared += both
    known = (compared > 0) * (1 - np.eye(len(claims)))
    return np.exp(-gaps / np.maximum(compared, 1) * 1.5) * known, known


def _by_looks(alike: NDArray[Any], known: NDArray[Any], chances: NDArray[Any]) -> NDArray[Any]:
    """How like each arm is to the others that each seat has put out, as a log-likelihood."""
    usual = (alike.sum(1) / (known.sum(1) + 1))[:, None]
    likeness = (alike @ chances + UNKNOWN_ARMS * usual) / (known @ chances + UNKNOWN_ARMS)
    return np.asarray(np.log(likeness + LEAST_LIKENESS * usual + 1e-3))


def _shared_the_table(a: Claim, b: Claim) -> bool:
    return all(
        first.gone_ns is None or second.window.middle_ns < first.gone_ns
        for first, second in ((a, b), (b, a))
    )


@lru_cache(maxsize=32)
def _every_way(*counts: int) -> NDArray[Any]:
    return np.indices(counts).reshape(len(counts), -1).T


def _one_each(claims: Sequence[Claim], scores: NDArray[Any]) -> NDArray[Any]:
    """The chances for several plays of one card, given that a deck has one of it."""
    candidates = np.argsort(-scores, kind="stable")
    counts = [MOST_CANDIDATES if claim.visit else None for claim in claims]
    if math.prod(count or scores.shape[1] for count in counts) > 10_000:
        counts = [MOST_CANDIDATES] * len(claims)
    rows, seats = np.arange(len(claims)), scores.shape[1]
    ways = candidates[rows, _every_way(*(min(count or seats, seats) for count in counts))]
    worth = scores[rows, ways].sum(1)
    for (i, a), (j, b) in itertools.combinations(enumerate(claims), 2):
        if _shared_the_table(a, b):
            worth -= TWICE_IN_ONE_DECK * (ways[:, i] == ways[:, j])
    chances = _shares(worth)
    return np.array([np.bincount(way, chances, seats) for way in ways.T])


class Owners:
    def __init__(self, seats: Sequence[Seat]) -> None:
        self._seats = seats
        self._directions: WeakKeyDictionary[Claim, list[float]] = WeakKeyDictionary()

    def chances(self, claims: Sequence[Claim], size: NDArray[Any], card_px: float) -> NDArray[Any]:
        """Each claim's chance of being each seat's. `size` is the preview's."""
        scores = np.zeros((len(claims), len(self._seats)))
        for row, claim in zip(scores, claims, strict=True):
            if (visit := claim.visit) and claim not in self._directions:
                self._directions[claim] = [
                    max(_by_direction(visit, hour, size, card_px) for hour in seat.hours)
                    for seat in self._seats
                ]
            row[:] = self._directions.get(claim, 0)
        looks = _alike(claims)
        scores += _by_looks(*looks, _shares(scores + _by_looks(*looks, _shares(scores))))
        chances, by_card = _shares(scores), defaultdict(list)
        for index, claim in enumerate(claims):
            by_card[claim.card].append(index)
        for rows in by_card.values():
            if len(rows := rows[-MOST_WEIGHED_TOGETHER:]) > 1:
                chances[rows] = _one_each([claims[i] for i in rows], scores[rows])
        return chances
