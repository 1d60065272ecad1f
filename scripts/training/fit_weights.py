"""Fits all that inference has learned: the touch network, then the weights of names and seats, and
then the levels of "sure". It rewrites both files in referee/inference/ as each part is done.

    python -m scripts.training.fit_weights

It reads the streams that `python -m datasets.streams fitting choosing` makes, and needs the `train`
extra. See docs/training.md.
"""

from __future__ import annotations

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from datasets import GENERATED, streams
from referee.inference.weights import NETWORK_FILE, WEIGHTS_FILE, Features, Weights, fitted
from scripts.training.threshold_search import tuned
from scripts.training.touch_examples import examples
from scripts.training.weight_examples import Example, Replay

PULL = 3.0
"""Towards the weights that it starts from, for each unit squared."""
MISLABELLED = 0.002
"""The share of answers that may be wrong, since touches are paired with the truth by nearness."""


def fitted_choices(asked: Sequence[Example], start: Features) -> dict[str, float]:
    """The weights under which the right options are likeliest."""
    names, rows = sorted(start), np.arange(len(asked))
    most, right = max(len(one.options) for one in asked), [int(one.right) for one in asked]
    values, offered = np.zeros((len(asked), most, len(names))), np.full((len(asked), most), -np.inf)
    for row, one in enumerate(asked):
        values[row, : len(one.options)] = [[o.get(n, 0) for n in names] for o in one.options]
        offered[row, : len(one.options)] = 0
    first = np.array([start[name] for name in names], float)

    def loss(weights: np.ndarray) -> float:
        scores = values @ weights + offered
        chances = np.exp(scores[rows, right] - logsumexp(scores, 1))
        return float(PULL * ((weights - first) ** 2).sum() - np.log(chances + MISLABELLED).sum())

    return dict(zip(names, minimize(loss, first).x.round(2).tolist(), strict=True))


def _with_network(
    weights: Weights, fitting: list[Path], choosing: list[Path], passes: int, is_afresh: bool
) -> Weights:
    from scripts.training.touches import trained  # Only this part needs PyTorch.

    clips, checks = ([e for p in paths for e in examples(p)] for paths in (fitting, choosing))
    for network in trained(clips, checks, passes, None if is_afresh else weights.network):
        weights = _saved(replace(weights, network=network))
    return weights


def _with_choices(weights: Weights, fitting: Sequence[Path]) -> Weights:
    asked = defaultdict(list)
    for one in (one for path in fitting for one in Replay.of(path, weights).examples()):
        asked[one.question].append(one)
    return replace(weights, of={q: fitted_choices(asked[q], old) for q, old in weights.of.items()})


def _saved(weights: Weights) -> Weights:
    numbers = {"of": weights.of, "sure": weights.sure, "priors": weights.priors}
    WEIGHTS_FILE.write_text(json.dumps(numbers, indent=2) + "\n", "utf-8")
    np.savez(NETWORK_FILE, allow_pickle=False, **weights.network)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=GENERATED)
    parser.add_argument("--passes", type=int, default=16, help="with 0, the network is kept")
    parser.add_argument(
        "--afresh", action="store_true", help="do not start from the present network"
    )
    args = parser.parse_args()
    fitting, choosing = (streams.made(name, args.folder) for name in ("fitting", "choosing"))
    if not (fitting and choosing):
        parser.error(
            f"{args.folder} lacks streams. Run python -m datasets.streams fitting choosing"
        )
    weights = fitted()
    if args.passes:
        weights = _with_network(weights, fitting, choosing, args.passes, args.afresh)
    weights = _saved(_with_choices(weights, fitting))
    _saved(tuned([Replay.of(path, weights) for path in choosing], weights))


if __name__ == "__main__":
    main()
