"""Where the players sit and keep their piles.

Lengths are metres on the table, from its middle. Angles are radians, anticlockwise from above.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.drawing.random_choices import Rng, heading, pick

Vector = NDArray[Any]
CARD_LENGTH, CARD_WIDTH, CARD_THICKNESS = 0.088, 0.063, 0.0003
CASCADE_DEPTH = 0.09
"""How far a long cascade runs towards its player."""


class Shape(StrEnum):
    SQUARE = "square"
    ROUND = "round"
    LONG = "long"


@dataclass(frozen=True)
class Row:
    """One player's places, as (to their right, ahead of them) from the middle of their row."""

    demon: Vector
    work: tuple[Vector, ...]
    waste: Vector

    @classmethod
    def random(cls, rng: Rng, work_piles: int) -> Row:
        pitch, aside = rng.uniform(0.071, 0.086), rng.uniform(0, 0.035)
        work = [(n * pitch, 0.0) for n in range(work_piles)]
        left, right = -pitch - aside, work_piles * pitch + aside
        behind, far_behind = -rng.uniform(0.105, 0.13), -CASCADE_DEPTH - rng.uniform(0.1, 0.115)
        middle = rng.uniform(0.8, work_piles - 1.8) * pitch
        demon, waste = pick(rng, (
            ((left, 0), (right, rng.uniform(-0.07, 0))),
            ((left, 0), (left, behind)),
            ((left, 0), (middle, far_behind)),
            ((left, -0.03), (middle, far_behind)),
            ((left, behind), (right, behind)),
            ((left, behind), (left, 0)),
            ((2 * pitch, 0), (2 * pitch, behind)),
        ))  # fmt: skip
        if demon[0] > 0:
            work[2:] = [(x + pitch, y) for x, y in work[2:]]
        places = np.array([demon, waste, *work]) * (pick(rng, (1, 1, -1)), 1)
        places[:, 0] -= (places[:, 0].min() + places[:, 0].max()) / 2
        places += rng.normal(0, (0.0015, 0.004), places.shape)
        return cls(places[0], tuple(places[2:]), places[1])

    @property
    def footprint(self) -> Vector:
        """The middles of the first card of each pile, and of the last of each long cascade."""
        ends = [place - (0, CASCADE_DEPTH) for place in self.work]
        return np.array([self.demon, *self.work, self.waste, *ends])


@dataclass(frozen=True)
class Seat:
    """`origin` is the middle of the row, and the table's edge is `edge` behind it. `side` is 1 for
    someone who plays with the right hand and holds the stock in the left, or else -1."""

    origin: Vector
    facing: float
    row: Row
    edge: float
    side: int

    def on_table(self, place: Vector | tuple[float, float]) -> Vector:
        """For one place or many, given as (to the right, ahead)."""
        axes = np.array([heading(self.facing - math.pi / 2), heading(self.facing)])
        return np.asarray(self.origin + np.asarray(place) @ axes)

    @property
    def footprint(self) -> Vector:
        return self.on_table(self.row.footprint)

    @property
    def at_edge(self) -> Vector:
        return self.on_table((0, -self.edge))

    @property
    def shoulder(self) -> Vector:
        """Roughly the place under the shoulder of the arm that plays."""
        return self.on_table((0.165 * self.side, -self.edge - 0.14))

    @property
    def stock_place(self) -> Vector:
        """Where the other hand holds the stock, with its height."""
        across = 0.3 * self.row.waste[0] - 0.075 * self.side
        return np.append(self.on_table((across, 0.015 - self.edge)), 0.06)


@dataclass(frozen=True)
class Layout:
    """`half_size` is the table's, and `centre` the half size of the part for foundations."""

    shape: Shape
    half_size: Vector
    centre: Vector
    seats: tuple[Seat, ...]

    @classmethod
    def random(
        cls, rng: Rng, shape: Shape, players: int, work_piles: int = 4, clear: Vector | None = None
    ) -> Layout:
        """The rows are about as close as they can be. `clear` is the half size of a rectangle that
        they keep out of."""
        if not 2 <= players <= 6:
            raise ValueError(f"A table seats two to six players, not {players}.")
        rows = [Row.random(rng, work_piles) for _ in range(players)]
        chairs, sides = _chairs(rng, shape, players), rng.choice([1, -1], players, p=[0.8, 0.2])
        back, askew = rng.uniform(0, 0.03, players), rng.normal(0, 0.04, players)
        depth = 0.11 - min(row.footprint[:, 1].min() for row in rows) + rng.uniform(0, 0.04)
        inner = np.full(2, 0.19 + 0.01 * players + rng.uniform(0, 0.03))
        apart = rng.uniform(0.1, 0.17 if players < 5 else 0.13)
        growth = np.array([1.0, 1.0])
        if shape is Shape.LONG:
            inner[0], growth[1] = 0.4, 0
        if clear is not None:
            inner = np.maximum(inner, clear + 0.1)
            inner = inner if shape is Shape.LONG else np.full(2, inner.max())
        while True:
            seats = []
            for n, (angle, along) in enumerate(chairs):
                out = heading(angle)
                origin = out * (inner + back[n]) + heading(angle + math.pi / 2) * along
                facing = angle + math.pi + askew[n]
                seats.append(Seat(origin, facing, rows[n], depth - back[n], int(sides[n])))
            places = np.abs(np.vstack([seat.footprint for seat in seats]))
            is_clear = clear is None or (places - clear).max(1).min() > 0.06
            if is_clear and all(_gap(a, b) > apart for a, b in itertools.combinations(seats, 2)):
                return cls(shape, inner + depth, np.minimum(inner - 0.07, 0.36), tuple(seats))
            inner = inner + 0.005 * growth

    @property
    def outline(self) -> Vector:
        """The corners of the table top, in order."""
        if self.shape is Shape.ROUND:
            corners = np.array([heading(angle) for angle in np.arange(96) * math.tau / 96])
        else:
            corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
        return np.asarray(corners * self.half_size)


def _chairs(rng: Rng, shape: Shape, players: int) -> list[tuple[float, float]]:
    """For each player, the way from the middle to their side, and how far along it they sit."""
    near, right, far, left = (n * math.pi / 2 for n in (-1, 0, 1, 2))
    if shape is Shape.ROUND:
        step = math.tau / (players + (players < 5) * rng.uniform(0, 0.6))
        return [(far + (n - (players - 1) / 2) * step, 0) for n in range(players)]
    if shape is Shape.SQUARE:
        if players > 4:
            raise ValueError("A square table seats at most four. Choose a round or a long one.")
        sides = (
            pick(rng, ((left, right), (left, far))) if players == 2 else (left, far, right, near)
        )
        return [(angle, rng.normal(0, 0.015)) for angle in sides[:players]]
    ends, apart = [(left, 0.0), (right, 0.0)], 0.3
    pairs = [(far, apart), (far, -apart), (near, apart), (near, -apart)]
    options = {
        2: [[(far, 0.0), (near, 0.0)], pairs[:2]],
        3: [[*pairs[:2], (near, 0.0)], [(far, 0.0), *ends]],
        4: [pairs, [(far, 0.0), (near, 0.0), *ends]],
        5: [[*pairs[:2], (near, 0.0), *ends], [*pairs, ends[0]]],
        6: [pairs + ends],
    }
    return pick(rng, options[players])


def _gap(one: Seat, other: Seat) -> float:
    return float(np.linalg.norm(one.footprint[:, None] - other.footprint, axis=2).min())
