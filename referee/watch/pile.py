"""One place on the table where cards lie: how it has looked, and its story."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.cards import Card
from referee.vision.geometry import Quad, apart
from referee.vision.sighting import Sighting
from referee.watch.backdrop import Glance
from referee.watch.evidence import View, Visit
from referee.watch.story import Story
from referee.watch.trail import Likeness

STEADY = 0.045
"""In card lengths: how far the models' corners wander on a card that lies still."""
LOOKS_THE_SAME, IS_THE_SAME = 0.65, 0.85
"""Likeness to a known card's picture that settles it: when the reader agrees, and when not."""
MISREAD = 0.03
"""The chance that a sure reading is wrong. Most such misreadings keep the rank or the suit."""
_RANKS, _SUITS = np.divmod(np.arange(52), 4)
_NEAR_MISSES = (_RANKS[:, None] == _RANKS) + 0.6 * (_SUITS[:, None] == _SUITS) + 0.02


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

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.corners, self.glance)


def pooled(looks: Sequence[Look]) -> NDArray[Any]:
    """The chance of each card of DECK, then of a back, allowing for a misreading."""
    odds = np.mean([look.sighting.odds for look in looks], axis=0)
    back = np.mean([look.sighting.back for look in looks])
    return np.append(odds + MISREAD * odds @ _NEAR_MISSES / 10, back) + 1e-5


@dataclass(eq=False)
class Pile:
    """`number` is 0 until it is known to be a foundation, and `own` is set once it is known to be
    a player's. `shown` holds the last few cards seen on top, the latest last. `settled` is the last
    glance that showed it with no hand on it, and `looks` are the clear sightings since.
    `stirred_ns` is when it last moved, or None while nothing about it needs a look, and
    `moved` sums the shares of it that have moved since the last look. The card under the `glimpsed`
    hand has been told ahead of a clear view. If it `was_there` when the watching began, `found` is
    the card that it showed."""

    at: NDArray[Any]
    card_px: float
    stirred_ns: int | None
    seen_ns: int
    number: int = 0
    own: bool = False
    was_there: bool = False
    found: Card | None = None
    story: Story | None = None
    shown: list[tuple[View, Look]] = field(default_factory=list)
    settled: Glance | None = None
    looks: list[Look] = field(default_factory=list)
    misses: int = 0
    moved: float = 0
    glimpsed: Visit | None = None
    looked_ns: float = -math.inf
    retell_ns: float = math.inf

    @property
    def top(self) -> Card | None:
        top = self.story.best.top if self.story else None
        return top.card if top else None

    def distance(self, at: NDArray[Any]) -> float:
        return math.dist(self.at, at) / self.card_px

    def add_look(self, look: Look) -> None:
        """Keeps the latest run of looks in which the card lay still."""
        self.looks = [k for k in self.looks if apart(k.corners, look.corners) < STEADY] + [look]

    def expects(self, card: Card | None) -> bool:
        if self.story is None:
            return card is not None and card.follows(None)
        best = self.story.best
        return card in best.expected or card in [laid.card for laid in best.lying[-3:]]

    def is_just_ahead(self, card: Card | None) -> bool:
        """Whether it would follow one card that came and was covered between two looks."""
        base = self.story.best.stands_at if self.story else None
        return bool(card and base and base.next and card.follows(base.next))

    def twin_of(self, look: Look, visited: bool) -> View | None:
        """The view of this very card, if it lies just where it did. If no hand has come, the same
        outline is enough: a passing arm or a shadow can spoil the reading."""
        if self.shown and not visited and apart(look.corners, self.shown[-1][1].corners) < STEADY:
            return self.shown[-1][0]
        for view, known in reversed(self.shown):
            agreed = view.odds.argmax() == pooled([look]).argmax()
            alike = known.likeness(look.glance)
            if alike > (LOOKS_THE_SAME if agreed else IS_THE_SAME):
                return view
        return None

    def remember(self, view: View, look: Look) -> None:
        first = view.twin or view
        if view.twin and self.shown and self.shown[-1][0] is first and look.sighting.masked > 0.05:
            return
        self.shown = [(v, k) for v, k in self.shown[-3:] if v is not first] + [(first, look)]
        self.at = np.mean([k.sighting.centre for _, k in self.shown[-2:]], axis=0)
