"""What is known of one place on the table where cards lie."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.cards import DECK, Card
from referee.vision.geometry import Quad, length
from referee.vision.sighting import Sighting
from referee.watch.backdrop import Glance
from referee.watch.ledger import Play

STEADY = 0.045
"""In card lengths: how far the models' corners wander on a card that lies still."""
CHANCE_OF_SKIP, CHANCE_OF_ANY = 0.1, 0.003
"""Beside 1 for the pile's next card, and for those already on it."""
_TURNS = (np.arange(4) + np.arange(4)[:, None]) % 4


def apart(a: Quad, b: Quad) -> float:
    """The mean distance between two outlines' corners, in card lengths."""
    gaps = a - b[_TURNS]
    return float(np.hypot(gaps[..., 0], gaps[..., 1]).sum(1).min()) / 4 / length(a)


@dataclass(frozen=True, eq=False)
class Look:
    sighting: Sighting
    glance: Glance

    @property
    def time_ns(self) -> int:
        return self.glance.time_ns

    @property
    def corners(self) -> Quad:
        return self.sighting.corners


@dataclass(eq=False)
class Lying:
    """A card on the pile; `card` is None for a back. `shown` is a clear view of it, if there
    was one, and `before` a view of the pile without it."""

    card: Card | None
    corners: Quad
    shown: Glance | None = None
    play: Play | None = None
    before: Glance | None = None
    fair: bool = True


@dataclass(eq=False)
class Pile:
    """`number` is 0 until it is known to be a foundation. `settled` is the last glance that showed
    it with no hand on it, and `looks` are the sightings since. `stirred_ns` is when it last moved,
    or None while nothing about it needs a look."""

    at: NDArray[Any]
    card_px: float
    stirred_ns: int | None
    number: int = 0
    cards: list[Lying] = field(default_factory=list)
    settled: Glance | None = None
    looks: list[Look] = field(default_factory=list)
    looked_ns: float = -math.inf
    seen_ns: int = 0

    @property
    def top(self) -> Lying | None:
        return self.cards[-1] if self.cards else None

    @property
    def stands_at(self) -> Card | None:
        return next((lying.card for lying in reversed(self.cards) if lying.fair), None)

    def distance(self, at: NDArray[Any]) -> float:
        return math.dist(self.at, at) / self.card_px

    def steady_looks(self) -> list[Look]:
        """The latest run of looks in which the card lay still with nothing on it."""
        run: list[Look] = []
        for look in reversed(self.looks):
            clear = look.sighting.masked < 0.12 and look.sighting.buried < 0.2
            if not clear or apart(look.corners, self.looks[-1].corners) > STEADY:
                break
            run.insert(0, look)
        return run

    def name(self, looks: Sequence[Look]) -> tuple[Card, float]:
        """The card that the looks show, and the chance of it. The rules inform the reading."""
        odds = np.exp(np.mean([np.log(look.sighting.odds + 1e-9) for look in looks], axis=0))
        prior = np.array([self._chance(card) for card in DECK])
        chances = odds * prior / (odds * prior).sum()
        return DECK[int(chances.argmax())], float(chances.max())

    def expects(self, card: Card) -> bool:
        on_top = self.top.card if self.top else None
        known = any(lying.card == card for lying in self.cards[-3:])
        return known or card.follows(self.stands_at) or card.follows(on_top)

    def _chance(self, card: Card) -> float:
        base = self.stands_at
        if self.expects(card):
            return 1
        skips = base is not None and card.suit is base.suit and 1 < card.rank - base.rank <= 4
        return CHANCE_OF_SKIP if skips else CHANCE_OF_ANY
