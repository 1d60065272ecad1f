"""What several readings of one card say together."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from referee.game.cards import Card, Deck
from referee.inference.observations import Reading
from referee.inference.weights import Weights

FLOOR = 0.002
"""The chance left, in any one reading, for a name that it does not list."""
NAMES, MOST_READINGS = 53, 20
"""The first is about how many names a card can have. The weights were fitted with it."""
OTHER_WAY_UP = 0.03


def _shown(reading: Reading) -> float:
    return max(0.05, 1 - 1.3 * (reading.masked + reading.buried))


def clarity(reading: Reading) -> float:
    """From 0 to 1."""
    return _shown(reading) * reading.confidence


def name_question(deck: Deck, is_in_hand: bool) -> str:
    """Which weights tell how often a name is right."""
    return f"{'number' if deck.is_numbered else 'name'}{' in hand' * is_in_hand}"


@dataclass(frozen=True)
class CardVotes:
    """`odds` sum to about 1. `clearest` is the best reading that agrees with them, `weight` about
    how many clear readings do, and `disputed` the share that do not. `nine` is as in a Reading."""

    odds: dict[str, float]
    clearest: float = 0
    weight: float = 0
    disputed: float = 0
    nine: float = 0

    @classmethod
    def of(cls, readings: Iterable[Reading]) -> CardVotes:
        return cls._of(tuple(readings))

    @classmethod
    @lru_cache(maxsize=256)
    def _of(cls, readings: tuple[Reading, ...]) -> CardVotes:
        """Frames of one card are much alike, so they are averaged and not multiplied."""
        counts = [(_shown(r) ** 4 * r.confidence**2, r) for r in readings if r.odds]
        if not (best := sorted(counts, key=lambda pair: pair[0])[-MOST_READINGS:]):
            return cls({})
        logs: dict[str, float] = defaultdict(float)
        total = sum(count for count, _ in best) + 1e-9
        for count, reading in best:
            for name, chance in reading.odds:
                logs[name] += count / total * math.log(1 + chance / FLOOR)
        whole = sum(map(math.exp, logs.values())) + NAMES - len(logs)
        odds = {name: math.exp(logs[name]) / whole for name in sorted(logs, key=lambda n: -logs[n])}
        likeliest = next(iter(odds))
        agreeing = [clarity(reading) for _, reading in best if reading.name == likeliest]
        disputed = sum(count for count, reading in best if reading.name != likeliest) / total
        nine = sum(count * reading.nine for count, reading in best) / total
        return cls(odds, max(agreeing, default=0), sum(agreeing), disputed, nine)

    @property
    def name(self) -> str | None:
        return next(iter(self.odds), None)

    def either_way_up(self, card: Card, deck: Deck) -> dict[Card, float]:
        """The cards that a name stands for, with their shares. A deck's marks may be unlike any
        that the reader knows, so neither a 6 nor a 9 is ever ruled out."""
        if (other := deck.upside_down(card)) is None:
            return {card: 1}
        nine = min(max(self.nine, OTHER_WAY_UP), 1 - OTHER_WAY_UP)
        return dict(zip(sorted((card, other)), (1 - nine, nine), strict=True))

    @property
    def features(self) -> dict[str, float]:
        """Whether the likeliest name is right."""
        first = next(iter(self.odds.values()), FLOOR)
        return {
            "always": 1,
            "odds": math.log(first / (1.001 - first)),
            "disputed": self.disputed,
            "clearest": self.clearest,
            "plain": max(0, self.clearest - 0.75) * 4,
            "weight": math.log(1 + min(self.weight, 8)),
        }

    def chance(self, weights: Weights, deck: Deck, is_in_hand: bool = False) -> float:
        """The chance that the likeliest name is right. Fingers that hide a pip make another card of
        it, in every frame alike. Nor does any number of frames settle a near tie between two
        names."""
        most = 1 - weights.priors["misread, though never clear"] * (1 - self.clearest) ** 3
        first, second, *_ = *self.odds.values(), FLOOR, FLOOR
        fitted = weights.chance(name_question(deck, is_in_hand), self.features)
        return min(most, first**2 / (first**2 + second**2), fitted) if self.name else 0
