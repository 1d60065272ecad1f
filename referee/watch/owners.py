"""Whose each card is: by where its arm leads, how the arm looks, and who else has played it."""

from __future__ import annotations

import cmath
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


def _fit(way: complex, towards: complex, spread: float) -> float:
    turn = cmath.phase(towards * way.conjugate())
    return math.log(STRAY + math.exp(-((turn / spread) ** 2) / 2))


def _shoulder(hour: float, size: complex, card_px: float) -> complex:
    """Places are complex numbers here, which are much quicker than small arrays."""
    out = cmath.rect(1, (hour - 3) * math.pi / 6)
    edge = min(size.real / max(abs(out.real), 1e-6), size.imag / max(abs(out.imag), 1e-6)) / 2
    return size / 2 + out * (edge + SHOULDER_BEYOND_EDGE * card_px)


def _by_direction(visit: Visit, shoulders: Sequence[Sequence[complex]]) -> list[float]:
    """The log-likelihood of each seat, by the best of its places."""
    at, arm, path = (complex(*way.tolist()) for way in (visit.at, visit.arm, visit.came_from))
    in_arm, in_path = visit.clarity / (visit.clarity + HALF_TRUSTED), 0.6 * min(1, abs(path))
    return [
        max(
            in_arm * _fit(arm, place - at, ARM_SPREAD)
            + in_path * _fit(path, place - at, PATH_SPREAD)
            for place in places
        )
        for places in shoulders
    ]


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
        shoulders = [[_shoulder(h, complex(*size), card_px) for h in s.hours] for s in self._seats]
        for row, claim in zip(scores, claims, strict=True):
            if (visit := claim.visit) and claim not in self._directions:
                self._directions[claim] = _by_direction(visit, shoulders)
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
