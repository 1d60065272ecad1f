"""Choosing the priors and the levels of "sure" by what their mistakes cost in whole rounds."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from datasets.evaluation.metrics import count_results
from referee.inference.plays import PlayReporter
from referee.inference.weights import Weights
from referee.service.file_scoring import RoundOptions
from referee.store.house_rules import rules_named
from referee.store.round_json import round_json
from scripts.training.weight_examples import Replay

COSTS = {"questions": 1, "undecided": 0.5, "silent": 15, "sure and wrong": 10}
LEAST_GAIN, STEP = 8, 2.5
"""A change must save this much. Each try multiplies or divides a chance's odds by STEP."""
TUNED = {
    "sure": ("play", "first", "seat", "beaten"),
    "priors": ("close race", "touch not seen", "lift not seen", "held, not on top", "moved"),
}
"""Those of misplays are left out, so that no simulator can make a foul easier to call."""


def _cost(rounds: Sequence[Replay], weights: Weights) -> float:
    total: Counter[str] = Counter()
    for one in rounds:
        finder, rules = one.finder, rules_named(one.truth.get("rules", "racing-demon"))
        finder.weights, match = weights, RoundOptions(finder.arms.seats, rules).match()
        match.saw(1, PlayReporter(finder).update(list(finder.watches), math.inf), 0)
        total.update(count_results(one.truth, round_json(match.round(1))["plays"]))
    return sum(total[what] * cost for what, cost in COSTS.items())


def _steps(weights: Weights, group: str, name: str, factor: float) -> Iterator[Weights]:
    values = getattr(weights, group)
    odds = values[name] / (1 - values[name])
    for _ in range(3):
        odds *= factor
        yield replace(weights, **{group: {**values, name: round(odds / (1 + odds), 4)}})


def tuned(rounds: Sequence[Replay], weights: Weights) -> Weights:
    """One number at a time, for as long as it pays."""
    least = _cost(rounds, weights)
    for group, name in ((group, name) for group, names in TUNED.items() for name in names):
        start = weights
        for factor in (STEP, 1 / STEP):
            for tried in _steps(start, group, name, factor) if weights is start else ():
                if (cost := _cost(rounds, tried)) > least - LEAST_GAIN:
                    break
                weights, least = tried, cost
        print(f"{name}: {getattr(weights, group)[name]}, at a cost of {least}", flush=True)
    return weights
