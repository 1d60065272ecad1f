"""What several readings of one card say together."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from referee.inference.observations import Reading

FLOOR = 0.002
"""The chance left, in any one reading, for a name that it does not list."""
NAMES = 53


def clarity(reading: Reading) -> float:
    """From 0 to 1."""
    return max(0.05, 1 - 1.3 * (reading.masked + reading.buried)) * reading.confidence


@dataclass(frozen=True)
class Names:
    """`odds` sum to about 1. `clearest` is the best reading that agrees with them, and `weight`
    about how many clear readings there were."""

    odds: dict[str, float]
    clearest: float = 0
    weight: float = 0

    @classmethod
    def of(cls, readings: Iterable[Reading]) -> Names:
        """Frames of one card are much alike, so they are averaged and not multiplied."""
        best = sorted((r for r in readings if r.odds), key=clarity)[-10:]
        if not best:
            return cls({})
        logs: dict[str, float] = defaultdict(float)
        total = sum(clarity(reading) ** 4 for reading in best)
        for reading in best:
            for name, chance in reading.odds:
                logs[name] += clarity(reading) ** 4 / total * math.log(1 + chance / FLOOR)
        whole = sum(map(math.exp, logs.values())) + NAMES - len(logs)
        odds = {name: math.exp(logs[name]) / whole for name in sorted(logs, key=lambda n: -logs[n])}
        agreeing = [clarity(reading) for reading in best if reading.name == next(iter(odds))]
        return cls(odds, max(agreeing, default=0), sum(agreeing))

    @property
    def name(self) -> str | None:
        return next(iter(self.odds), None)

    @property
    def features(self) -> dict[str, float]:
        """Whether the likeliest name is right."""
        first, second, *_ = *self.odds.values(), FLOOR, FLOOR
        return {
            "always": 1,
            "odds": math.log(first / (1.001 - first)),
            "rival": math.log(second + FLOOR),
            "clearest": self.clearest,
            "plain": max(0, self.clearest - 0.75) * 4,
            "weight": math.log(1 + self.weight),
        }

    def agreement(self, other: Names) -> float:
        """From -1, if they are plainly two cards, to 1 if they plainly have one name."""
        both = sum(chance * other.odds.get(name, 0) for name, chance in self.odds.items())
        return max(-1, min(1, math.log(both + 1e-4) / 2.5 + 1)) * min(self.clearest, other.clearest)
