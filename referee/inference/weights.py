"""How much each piece of evidence counts. `scripts.training.fit_weights` fits them."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

Features = Mapping[str, float]


@dataclass(frozen=True)
class Weights:
    """`of` has the weights of each question, by feature. `sure` is the chance from which an answer
    needs no asking, and `priors` are how often things happen in a round."""

    of: Mapping[str, Features]
    sure: Mapping[str, float]
    priors: Mapping[str, float]

    def sum(self, question: str, features: Features) -> float:
        weights = self.of[question]
        return sum([weights.get(name, 0) * value for name, value in features.items()])

    def chance(self, question: str, features: Features) -> float:
        return 1 / (1 + math.exp(-max(-12, min(12, self.sum(question, features)))))


@cache
def fitted() -> Weights:
    return Weights(**json.loads(files(__package__).joinpath("weights.json").read_text("utf-8")))
