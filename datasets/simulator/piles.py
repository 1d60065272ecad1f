"""The cards and piles of a simulated round, and the record of where each card has been."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from datasets.drawing.random_choices import Rng, heading
from datasets.simulator.layout import CARD_THICKNESS, CASCADE_DEPTH, Vector
from referee.game.cards import Card


class Role(StrEnum):
    FOUNDATION = "foundation"
    DEMON = "demon"
    WORK = "work"
    WASTE = "waste"
    STOCK = "stock"
    LEFTOVERS = "leftovers"
    """A Demon pile that is spread out after the round, to be counted."""
    LAP = "lap"
    """Off the table, and out of sight."""


@dataclass(frozen=True)
class Place:
    """`at` is the card's middle, with its height. In a stock it is measured from the hand that
    holds the stock. `angle` is the way that the card's top points."""

    pile: Pile
    at: Vector
    angle: float
    face_up: bool

    def on_top(self) -> Place:
        """The same, above any card that has landed on the pile since this place was aimed at."""
        return replace(self, at=np.append(self.at[:2], (len(self.pile.cards) + 1) * CARD_THICKNESS))


@dataclass(frozen=True)
class Carry:
    """A player's hand lifts a card and puts it down. It skids the last `skid` of the way. One
    that `is_hidden` is face down for the middle of it."""

    player: int
    lift_s: float
    land_s: float
    to: Place
    skid: Vector
    is_hidden: bool = False


@dataclass(eq=False)
class DealtCard:
    """One piece of card. Its face is chosen when a player first looks at it; see `OwnCards`."""

    owner: int
    first_place: Place
    chosen_face: Card | None = None
    carries: list[Carry] = field(default_factory=list)

    @property
    def face(self) -> Card:
        if self.chosen_face is None:
            raise ValueError("Nobody has looked at this card yet.")
        return self.chosen_face

    @property
    def place(self) -> Place:
        """Where it was last put."""
        return self.carries[-1].to if self.carries else self.first_place


@dataclass(eq=False)
class Pile:
    """The top card is last. `untidy` is how far cards land from `at`, and `step` how far apart
    they lie in a cascade or a spread. `path` is where the pile was, each time a card was put on it.
    """

    role: Role
    owner: int | None
    at: Vector
    angle: float
    untidy: float = 0.001
    step: float = 0
    cards: list[DealtCard] = field(default_factory=list)
    path: list[tuple[float, Vector]] = field(default_factory=list)

    def next_places(self, rng: Rng, count: int, face_up: bool) -> list[Place]:
        """For so many more cards, from the bottom up."""
        places = []
        off, turn = rng.normal(0, self.untidy, 2), rng.normal(0, self.untidy * 25)
        for index in range(len(self.cards), len(self.cards) + count):
            at = self.at + off + rng.normal(0, self.untidy / 3, 2)
            if self.role is Role.WORK:  # A long cascade is closed up, to stay on the table.
                depth = 1.3 * CASCADE_DEPTH * math.tanh(index * self.step / (1.3 * CASCADE_DEPTH))
                at = at - heading(self.angle) * depth
            elif self.role is Role.LEFTOVERS:
                at = at + heading(self.angle - math.pi / 2) * index * self.step
            height = (index + 1) * CARD_THICKNESS - 0.14 * (self.role is Role.LAP)
            angle = self.angle + turn + rng.normal(0, self.untidy * 8)
            places.append(Place(self, np.append(at, height), angle, face_up))
        return places
