"""Choosing the priors and the levels of "sure" by what their mistakes cost in whole rounds."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from datasets.evaluation.metrics import Json, count_results
from referee.game.seats import Seat
from referee.inference.landings import LandingFinder
from referee.inference.plays import PlayReporter
from referee.inference.weights import Weights
from referee.service.file_scoring import RoundOptions
from referee.store.round_json import round_json
from referee.tracking import stream

COSTS = {"questions": 1, "undecided": 1, "silent": 6, "sure and wrong": 6}
LEAST_GAIN, STEP = 3, 2.0
"""A change must save this much. Each try multiplies or divides a chance's odds by STEP."""
TUNED = {
    "sure": ("touched", "beaten", "play", "first", "seat", "overlooked"),
    "priors": (
        "close race", "race", "no landing, any card", "no landing, top card",
        "no landing, next card", "read the card under it", "misread, though never clear",
        "fair card taken back", "unseen",
    ),
}  # fmt: skip
"""Those of misplays are left out, so that no simulator can make a foul easier to call."""


def _replayed(path: Path, weights: Weights) -> tuple[Json, LandingFinder]:
    truth = json.loads(path.with_suffix(".json").read_text("utf-8"))
    seats = [Seat.parse(f"{name}={hours}") for name, hours in truth["seats"].items()]
    snapshots = list(stream.load(path))
    finder = LandingFinder(snapshots[0], seats, weights)
    for seen in snapshots:
        finder.see(seen)
    finder.settle()
    return truth, finder


def _cost(rounds: Sequence[tuple[Json, LandingFinder]], weights: Weights) -> int:
    total: Counter[str] = Counter()
    for truth, finder in rounds:
        finder.weights, match = weights, RoundOptions(finder.arms.seats).match()
        match.saw(1, PlayReporter(finder).update(list(finder.stacks), math.inf), 0)
        total.update(count_results(truth, round_json(match.round(1))["plays"]))
    return sum(total[what] * cost for what, cost in COSTS.items())


def _steps(weights: Weights, group: str, name: str, factor: float) -> Iterator[Weights]:
    values = getattr(weights, group)
    odds = values[name] / (1 - values[name])
    for _ in range(3):
        odds *= factor
        yield replace(weights, **{group: {**values, name: round(odds / (1 + odds), 4)}})


def tuned(streams: Sequence[Path], weights: Weights) -> Weights:
    """One number at a time, for as long as it pays."""
    rounds = [_replayed(path, weights) for path in streams]
    least = _cost(rounds, weights)
    for group, name in ((group, name) for group, names in TUNED.items() for name in names):
        start = weights
        for factor in (STEP, 1 / STEP):
            for tried in _steps(start, group, name, factor):
                if (cost := _cost(rounds, tried)) > least - LEAST_GAIN:
                    break
                weights, least = tried, cost
        print(f"{name}: {getattr(weights, group)[name]}, at a cost of {least}", flush=True)
    return weights
