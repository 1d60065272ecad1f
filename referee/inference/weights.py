"""How much each piece of evidence counts. `scripts.training.fit_weights` fits them."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
NETWORK_FILE = WEIGHTS_FILE.with_name("touch_network.npz")
Features = Mapping[str, float]


@dataclass(frozen=True)
class Weights:
    """`of` has the weights of each question, by feature. `sure` is the chance from which an answer
    needs no asking, and `priors` are how often things happen in a round. `network` has the
    parameters of the one that spots touches."""

    of: Mapping[str, Features]
    sure: Mapping[str, float]
    priors: Mapping[str, float]
    network: Mapping[str, NDArray[Any]]

    def sum(self, question: str, features: Features) -> float:
        weights = self.of[question]
        return sum([weights[name] * value for name, value in features.items()])

    def chance(self, question: str, features: Features) -> float:
        return 1 / (1 + math.exp(-max(-12, min(12, self.sum(question, features)))))


@cache
def fitted() -> Weights:
    with np.load(NETWORK_FILE) as network:
        return Weights(**json.loads(WEIGHTS_FILE.read_text("utf-8")), network=dict(network))
