"""What the camera saw in each frame, with no pixels left. These can be saved: a new field needs a
default, and none may go.

A place is x + yj in table pixels: those of the first frame, however the camera has moved since.
An angle is that of a card's long side, in radians, and means the same after half a turn.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass

from referee.game.cards import ORDINARY, Deck
from referee.inference.plane import stretch_of
from referee.inference.table_map import NO_MAP, TableMap

MS = 1_000_000
GAP_NS = 500 * MS
"""A play can come and go unseen in this long."""
BACK = "back"
CARD_WIDTH = 0.7
"""In card lengths."""
ON_TOP = 0.2
"""A card with more than this under others is not the top of its pile."""
SLOW = 3.0
"""In card lengths a second: a card that moves less than this may be lying on a pile."""
Odds = tuple[tuple[str, float], ...]
"""The likeliest names, such as "10D" or BACK, each with its chance, in falling order."""
Outline = tuple[complex, ...]
"""Four corners, clockwise."""
Colour = tuple[float, float, float]
"""The logarithms of blue, green and red."""
Ruler = Callable[[complex], float]
"""Gives a step's length."""
TILTED, FORESHORTENED = 1.15, 1.25
"""The stretch at 30 and 37 degrees off vertical: the least that is trusted of a table, and of one
card."""
_CORNERS = (-1, 1), (-1, -1), (1, -1), (1, 1)


def turn_between(a: float, b: float) -> float:
    """The smaller angle between two cards."""
    return abs((a - b + math.pi / 2) % math.pi - math.pi / 2)


def is_foreshortened(across: complex, along: complex) -> bool:
    return stretch_of(across / CARD_WIDTH, along) > FORESHORTENED


def outline_of(at: complex, angle: float, length: float) -> Outline:
    along = cmath.rect(length / 2, angle)
    return tuple(at + along * complex(down, left * CARD_WIDTH) for down, left in _CORNERS)


@dataclass(frozen=True, slots=True)
class Reading:
    """One look at one card. With no `odds`, it looked like a card and would not read.

    `buried` is the share of it under other cards, and `masked` under anything else. It is `alone`
    if no hand was on it or beside it, and it `was_there` if the first frame showed it just so.

    A numbered 6 and 9 have one shape, so `odds` call both a 6. `nine` is the chance of the 9.
    `sides` are its short side and its long one as the camera sees them, where that is known. Unless
    it `is_foreshortened`, a rectangle fits it better than they do, since its corners wander.
    """

    time_ns: int
    at: complex
    angle: float
    length: float
    odds: Odds
    buried: float = 0
    masked: float = 0
    alone: bool = False
    was_there: bool = False
    nine: float = 0
    sides: tuple[complex, complex] | None = None
    is_foreshortened: bool = False

    def __hash__(self) -> int:
        """Few share a frame, and to hash all of the odds is slow."""
        return self.time_ns

    @property
    def name(self) -> str | None:
        return self.odds[0][0] if self.odds else None

    @property
    def outline(self) -> Outline:
        if self.is_foreshortened:
            return self.corners
        return outline_of(self.at, self.angle, self.length)

    @property
    def corners(self) -> Outline:
        """Just as they were seen."""
        if self.sides is None:
            return outline_of(self.at, self.angle, self.length)
        across, along = (side / 2 for side in self.sides)
        return tuple(self.at + along * down - across * left for down, left in _CORNERS)

    def lengths_to(self, place: complex) -> float:
        """How many card lengths away a place is on the table, however the camera is tilted."""
        if self.sides is None or not self.is_foreshortened:
            return abs(place - self.at) / self.length
        (across, along), step = self.sides, (place - self.at).conjugate()
        area = abs((across.conjugate() * along).imag)
        return math.hypot((step * along).imag * CARD_WIDTH, (step * across).imag) / area

    @property
    def confidence(self) -> float:
        return self.odds[0][1] if self.odds else 0


@dataclass(frozen=True, slots=True)
class TrackPoint:
    """A hand's fingertips, or a card that is in flight or newly down, at one moment.

    `velocity` is in pixels a second. `arm` is a step of up to 1 towards the shoulder, and `sleeve`
    the colours of the hand, the wrist and the forearm, where they show. A hand has no `angle`.
    `held` is the chance that a hand is on the card, and `shown` the share of it in view.
    """

    time_ns: int
    track: int
    at: complex
    score: float
    arm: complex = 0
    sleeve: tuple[Colour | None, ...] = ()
    velocity: complex = 0
    angle: float | None = None
    held: float = 1
    shown: float = 0
    reading: Reading | None = None


@dataclass(frozen=True, slots=True)
class CameraPose:
    """The picture shows a place on the table at `turn * place + shift`."""

    turn: complex = 1
    shift: complex = 0

    def in_picture(self, at: complex) -> complex:
        return self.turn * at + self.shift

    def pixels(self, outline: Outline) -> list[list[int]]:
        """Where the picture shows its corners."""
        return [[round(at.real), round(at.imag)] for at in map(self.in_picture, outline)]

    def on_table(self, in_picture: complex) -> complex:
        return (in_picture - self.shift) / self.turn


@dataclass(frozen=True, slots=True)
class Snapshot:
    """All that one frame added. `time_ns` may be out by `doubt_ns` either way.

    `card_px` is 0 until a card has been seen; that snapshot also has the points of the frames just
    before it. `readings` are of cards that lie on top of a pile, and `bare` are places where a card
    lay and none does now. A reading that is given again says only that its card was in view and
    unchanged, as a pile's is for the frame before it stirs. A snapshot that `begins` follows on
    from no other: places and tracks start afresh. One that `stutters` comes after missed frames in
    which something moved. If it `is_zoned`, only cards in the centre were read. If it `is_lost`,
    nothing told whether the camera had moved. `frozen_ns` is since when the picture had stood, if
    it has just jumped, and it `was_repeated` if the source shows each picture more than once.
    `shouts_ns` are when the calls began that have just been heard. The cards were read as those of
    `deck`.

    `table` is worked out from the snapshots so far, and is never saved.
    """

    time_ns: int
    size: tuple[int, int]
    card_px: float = 0
    cards: tuple[TrackPoint, ...] = ()
    hands: tuple[TrackPoint, ...] = ()
    readings: tuple[Reading, ...] = ()
    bare: tuple[complex, ...] = ()
    camera: CameraPose = CameraPose()
    doubt_ns: int = 0
    begins: bool = False
    stutters: bool = False
    is_stirring: bool = False
    has_colour: bool = True
    is_zoned: bool = False
    is_lost: bool = False
    frozen_ns: int | None = None
    was_repeated: bool = False
    shouts_ns: tuple[int, ...] = ()
    deck: Deck = ORDINARY
    table: TableMap = NO_MAP

    @property
    def is_tilted(self) -> bool:
        return bool(self.table.layouts) and self.table.plane.stretch > TILTED

    def ruler_at(self, at: complex) -> Ruler:
        """It measures steps from there as if from straight above, with cards `card_px` long."""
        if not self.is_tilted:
            return abs
        right, down = (self.table.plane.way(at, step) * self.card_px for step in (1, 1j))
        return lambda step: abs(step.real * right + step.imag * down)
