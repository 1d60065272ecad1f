"""Fits referee/inference/weights.json on saved observations of rounds whose truth is known.

    python -m scripts.training.fit_weights FOLDER/*.observations

Each stream has its truth beside it, ending .json. It starts from the weights that are there, and
stays near them where the streams say little. Needs the `train` extra. See docs/training.md.
"""

from __future__ import annotations

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from referee.inference import weights as module
from referee.inference.weights import Features, Weights, fitted
from scripts.training.threshold_search import tuned
from scripts.training.weight_examples import Example, Timing, examples

PULL = 0.6
"""Towards the weights that it starts from, for each unit squared."""
MISLABELLED = 0.005
"""The share of answers that may be wrong, since tracks are paired with the truth by nearness."""


def _fit_choices(asked: Sequence[Example], start: Features) -> dict[str, float]:
    """The weights under which the right options are likeliest. Each keeps its sign, so that a quirk
    of the simulator cannot turn evidence round."""
    names = sorted(start)
    most = max(len(one.options) for one in asked)
    values = np.zeros((len(asked), most, len(names)))
    offered, right = np.full((2, len(asked), most), -np.inf)
    for row, one in enumerate(asked):
        values[row, : len(one.options)] = [[o.get(n, 0) for n in names] for o in one.options]
        offered[row, : len(one.options)], right[row, one.right] = 0, 0
    first = np.array([start[name] for name in names], float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = values @ weights
        whole, part = (logsumexp(scores + mask, 1, keepdims=True) for mask in (offered, right))
        chance = np.exp(part - whole)
        excess = np.exp(scores + offered - whole) - np.exp(scores + right - part)
        excess *= chance / (chance + MISLABELLED)
        slope = np.einsum("eo,eof->f", excess, values) + 2 * PULL * (weights - first)
        return -np.log(chance + MISLABELLED).sum() + PULL * ((weights - first) ** 2).sum(), slope

    signs = [(0.01, None) if weight > 0 else (None, -0.01) for weight in first]
    best = minimize(loss, first, jac=True, method="L-BFGS-B", bounds=signs).x
    return dict(zip(names, best.round(2).tolist(), strict=True))


def _fit_timing(timings: Sequence[Timing]) -> dict[str, float]:
    """Least distances, which a few wild ones do not sway."""
    names = sorted(timings[0].features)
    values = np.array([[timing.features[name] for name in names] for timing in timings])
    late = np.array([timing.late_s for timing in timings])
    best = minimize(lambda w: np.hypot(values @ w - late, 0.005).sum(), np.zeros(len(names))).x
    return dict(zip(names, best.round(4).tolist(), strict=True))


def fit(streams: Sequence[Path], start: Weights, passes: int) -> Weights:
    """What is asked depends on the answers before, so each pass replays with the last's weights."""
    weights = start
    for number in range(1, passes + 1):
        asked, timings = defaultdict(list), []
        for one in (one for path in streams for one in examples(path, weights)):
            if isinstance(one, Timing):
                timings.append(one)
            else:
                asked[one.question].append(one)
        of = {question: _fit_choices(asked[question], start.of[question]) for question in asked}
        weights = replace(start, of=dict(sorted({**of, "time": _fit_timing(timings)}.items())))
        print(
            f"pass {number}:", {question: len(all) for question, all in asked.items()}, flush=True
        )
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", nargs="+", type=Path)
    parser.add_argument("--passes", type=int, default=2)
    args = parser.parse_args()
    weights = tuned(args.streams, fit(args.streams, fitted(), args.passes))
    path = Path(module.__file__).with_suffix(".json")
    path.write_text(json.dumps(asdict(weights), indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
