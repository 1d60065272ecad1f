"""A card that may have landed on a pile."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

from referee.game.events import Window
from referee.inference.arrivals import AWAY, Arrival, Departure, arm_likeness
from referee.inference.card_votes import CardVotes
from referee.inference.observations import MS, Reading
from referee.inference.piles import Rest
from referee.inference.weights import Features

LEVEL_NS = 130 * MS
"""Two arrivals this close may be in either order."""
HELD_DOWN_NS = 90 * MS
TOO_LATE_TO_STOP_NS = 500 * MS


@dataclass(eq=False)
class Candidate:
    """A card that may have landed: an `arrival`, the `rests` in which it lay on top, or both.

    `flying` are its readings on the way in, and `chance` is that it touched. `bringers` are the
    arrivals that may have brought it, each with its chance. It is `found` if it lay there before
    the watching began, and `on_bare` if the place had just been cleared. `hidden_ns` is how long
    the pile was out of sight before it came. If it `is_muddled`, the pile and the clock disagree on
    its order. `lift` is when it seemed to be carried off. `question`, `features`, `timing` and
    `leaving` are what was weighed, and `pile_at` is where its pile then lay.
    """

    arrival: Arrival | None
    window: Window
    rests: list[Rest] = field(default_factory=list)
    flying: list[Reading] = field(default_factory=list)
    bringers: list[tuple[Arrival | None, float]] = field(default_factory=list)
    chance: float = 0
    question: str = ""
    features: Features = field(default_factory=dict)
    timing: Features = field(default_factory=dict)
    lift: Departure | None = None
    gone_ns: int | None = None
    leaving: Features = field(default_factory=dict)
    found: bool = False
    on_bare: bool = False
    hidden_ns: int = 0
    is_muddled: bool = False
    pile_at: complex | None = None

    @property
    def key(self) -> Hashable:
        return self.arrival.key if self.arrival else self.rests[0]

    @property
    def time_ns(self) -> int:
        return self.window.middle_ns

    @property
    def left_ns(self) -> int | None:
        return self.lift.time_ns if self.lift else None

    @property
    def known_ns(self) -> int:
        """When it was last known to be there."""
        return max(self.window.by_ns, self.rests[-1].last_ns if self.rests else 0)

    @property
    def at(self) -> complex:
        if self.rests:
            return next((r for r in self.rests if r.is_released), self.rests[0]).clearest.at
        assert self.arrival
        return self.arrival.at

    @property
    def landed_at(self) -> complex:
        """A card that was lost from sight on its way in landed, if it did, on its pile."""
        return self.at if self.rests or self.pile_at is None else self.pile_at

    @cached_property
    def names(self) -> CardVotes:
        lying = (reading for rest in self.rests for reading in rest.readings)
        return CardVotes.of(dict.fromkeys([*self.flying, *lying]))

    @property
    def is_released(self) -> bool:
        return any(rest.is_released for rest in self.rests)

    @property
    def is_held_down(self) -> bool:
        return any(rest.last_ns - rest.first_ns >= HELD_DOWN_NS for rest in self.rests)

    @property
    def is_tracked(self) -> bool:
        return self.arrival is not None and not self.arrival.is_hand and self.arrival.travel > AWAY

    def races(self, other: Candidate) -> float:
        """From 0 to 1: how plainly another arm brought the other at about the same moment."""
        if not self.arrival or not other.arrival or other is self:
            return 0
        soon = min(1, 3 - 3 * abs(self.time_ns - other.time_ns) / TOO_LATE_TO_STOP_NS + 0.5)
        apart = -arm_likeness(self.arrival.arm, other.arrival.arm)
        return max(0, soon) * max(0, min(1, 2 * apart + 1)) * other.arrival.features["reached in"]

    def may_be_twin_of(self, other: Candidate) -> bool:
        is_soon = abs(self.time_ns - other.time_ns) < 2 * TOO_LATE_TO_STOP_NS
        return self.is_tracked and is_soon and self.names.agreement(other.names) > -0.4

    def lay(self, rest: Rest) -> None:
        self.rests.append(rest)
        self.__dict__.pop("names", None)
