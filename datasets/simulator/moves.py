"""The hand that a player moves cards with, and the clock that all the players share.

Whatever takes time is a generator that yields how many seconds to wait.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from datasets.drawing.random_choices import Rng, heading, pick
from datasets.simulator.layout import Seat, Vector
from datasets.simulator.piles import Carry, DealtCard, Pile, Place, Role

Waits = Iterator[float]


class Clock:
    def __init__(self, now_s: float = 0) -> None:
        self.now_s = now_s

    def run(self, activities: Iterable[Waits]) -> None:
        """Runs them side by side until all have ended."""
        agenda = [(self.now_s, order, waits) for order, waits in enumerate(activities)]
        while agenda:
            self.now_s, order, waits = heapq.heappop(agenda)
            if (wait_s := next(waits, None)) is not None:
                heapq.heappush(agenda, (self.now_s + wait_s, order, waits))


@dataclass(frozen=True)
class Reach:
    """The hand moves to `to`, which is the middle of the card that it holds or wants. It rises by
    `arc` on the way and swings aside by `swerve`.

    It ends with its fingertips at `grip` from there, and `pinch` is then 0 for flat fingers and 1
    for a pinch. The wrist is bent by `twist`. A reach that is `crisp`, from 0 to 1, hardly slows
    at either end.
    """

    start_s: float
    end_s: float
    to: Vector
    grip: Vector
    pinch: float
    arc: float = 0
    swerve: float = 0
    twist: float = 0
    crisp: float = 0


@dataclass(frozen=True)
class Habits:
    """How one player handles cards. `pinch` and `crisp` are as in a `Reach`, and `arc` scales its
    rise. The fingertips are about `grip` metres from a card's middle, so that it lies under the
    hand or beside it. The hand stays on a played card for about `press_s`."""

    pinch: float
    crisp: float
    arc: float
    grip: float
    press_s: float

    @classmethod
    def random(cls, rng: Rng) -> Habits:
        return cls(
            rng.uniform(0.35, 1),
            pick(rng, (0, 0, rng.random())),
            rng.uniform(0.4, 1.3),
            pick(rng, (0.008, 0.02, 0.028, 0.028, 0.038)),
            pick(rng, (0.02, 0.08, 0.12, 0.12, 0.25)),
        )


class Hand:
    """Moves cards between piles, and keeps a record in `reaches` and in each card's `carries`.
    `pace` scales the time that a reach takes, and `skid` is how far a card slides as it lands."""

    def __init__(
        self, rng: Rng, clock: Clock, player: int, seat: Seat, pace: float, skid: float
    ) -> None:
        self._rng, self._clock, self._player, self._seat = rng, clock, player, seat
        self._pace, self._skid, self._lift_s = pace, skid, 0.0
        self.habits = Habits.random(rng)
        self.home = np.append(seat.on_table((0.13 * seat.side, 0.08 - seat.edge)), 0.03)
        self.reaches = [Reach(clock.now_s - 1, clock.now_s, self.home, np.zeros(2), 0.4)]
        self.held: list[DealtCard] = []

    def point(self, place: Place) -> Vector:
        """Where a place is on or above the table."""
        return place.at + self._seat.stock_place if place.pile.role is Role.STOCK else place.at

    def go(self, to: Vector, arc: float = 0.03, seconds: float | None = None) -> Waits:
        rng, last, seat, habits = self._rng, self.reaches[-1], self._seat, self.habits
        distance = math.dist(to, last.to)
        seconds = seconds or (0.13 + 0.58 * math.sqrt(distance)) * self._pace * rng.uniform(
            0.9, 1.2
        )
        grip, pinch, twist = last.grip, last.pinch, last.twist
        if not self.held:
            way = seat.facing + math.pi + seat.side * rng.uniform(-0.5, 1)
            grip = heading(way) * (habits.grip + rng.uniform(-0.009, 0.009))
            pinch, twist = min(1, habits.pinch + rng.normal(0, 0.15)), rng.normal(0, 0.15)
        now_s, arc = self._clock.now_s, arc * habits.arc * (0.6 + 3 * distance)
        swerve = rng.normal(0, 0.05) * distance
        self.reaches.append(
            Reach(now_s, now_s + seconds, to, grip, pinch, arc, swerve, twist, habits.crisp)
        )
        yield seconds

    def stop_short(self, share: float, height: float) -> None:
        """Changes the reach that has just ended, so that it went this share of the way, and stopped
        this high up."""
        before, reach = self.reaches[-2:]
        at = before.to[:2] + (reach.to - before.to)[:2] * share
        self.reaches[-1] = replace(reach, to=np.append(at, height))

    def withdraw(self, seconds: float) -> Waits:
        """Back towards home, as far as there is time for."""
        at, home = self.reaches[-1].to, self.home + self._rng.normal(0, (0.015, 0.015, 0.005))
        share = min(1, 0.75 * seconds / (math.dist(at, home) + 1e-6))
        yield from self.go(at + (home - at) * share, 0.02, seconds)

    def take(self, pile: Pile, count: int = 1) -> Waits:
        """Reaches for the top cards and lifts them."""
        if math.dist(to := self.point(pile.cards[-count].place), self.reaches[-1].to) > 0.02:
            yield from self.go(to)
        yield self._rng.uniform(0.04, 0.1) * self._pace
        self.lift(pile, count)

    def lift(self, pile: Pile, count: int = 1) -> None:
        """The top cards, which the hand is already on."""
        self.held, self._lift_s = pile.cards[-count:], self._clock.now_s
        del pile.cards[-count:]

    def aim(self, pile: Pile, face_up: bool = True) -> list[Place]:
        """Where the held cards would lie on the pile."""
        return pile.next_places(self._rng, len(self.held), face_up)

    def release(self, places: list[Place], was_hidden: bool = False) -> None:
        """The held cards land now. A packet that has been turned over is in the reverse order."""
        pile, now_s = places[0].pile, self._clock.now_s
        is_turned = self.held[-1].place.face_up != places[-1].face_up
        skid = self._rng.normal(0, self._skid * (pile.role is Role.FOUNDATION), 2)
        for card, place in zip(self.held[:: -1 if is_turned else 1], places, strict=True):
            # Either end of a card may point up the pile, so it takes the shorter turn.
            turn = math.remainder(place.angle - card.place.angle, math.pi)
            to = replace(place, angle=card.place.angle + turn)
            card.carries.append(Carry(self._player, self._lift_s, now_s, to, skid, was_hidden))
            pile.cards.append(card)
        pile.path.append((now_s, pile.at))
        self.held = []

    def put(self, pile: Pile, face_up: bool = True) -> Waits:
        """Carries the held cards to the pile."""
        places = self.aim(pile, face_up)
        if self.held[-1].place.face_up != face_up:
            yield from self.go(self.point(places[0]), 0.045, 0.36 * self._pace)
        else:
            yield from self.go(self.point(places[0]))
        self.release(places)
        yield self._rng.uniform(0.03, 0.09) * self._pace

    def move(self, source: Pile, target: Pile, count: int = 1, face_up: bool = True) -> Waits:
        yield from self.take(source, count)
        yield from self.put(target, face_up)

    def push(self, pile: Pile, onto: Pile) -> Waits:
        """Slides all of a pile onto another, or onto its own place if that has changed."""
        yield from self.take(pile, len(pile.cards))
        places = [
            replace(place, face_up=card.place.face_up)
            for card, place in zip(self.held, self.aim(onto), strict=True)
        ]
        yield from self.go(self.point(places[0]), arc=0)
        self.release(places)

    def raise_up(self) -> Waits:
        """As someone does who calls."""
        yield from self.go(self.home + np.array([0, 0, 0.2]))
        yield 0.5
        yield from self.go(self.home)
