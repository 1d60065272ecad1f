"""What was seen round one pile in a span of time, as if from straight above.

Places are in card lengths from the pile's middle, and times are in steps of `STEP_NS`.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from referee.inference.observations import MS, ON_TOP, Reading, Snapshot, TrackPoint
from referee.inference.piles import Pile, is_posed_alike

STEP_NS = 10**9 // 30
REACH = 3.0
"""In card lengths. What is further from a pile says nothing of it."""
NEW_FOR_NS = 250 * MS
"""A card counts as new until it has been seen lying free for this long."""
POINT = np.dtype([
    ("time", "f4"), ("at", "c8"), ("arm", "c8"), ("velocity", "c8"), ("score", "f4"),
    ("elsewhere", "f4"), ("held", "f4"), ("shown", "f4"), ("read", "f4", 4),
])  # fmt: skip
"""`elsewhere` is how far the nearest other pile is from the point."""
LOOK = np.dtype([("time", "f4"), ("says", "f4", 11)])
Timed = TypeVar("Timed", TrackPoint, Reading)


def between(seen: Sequence[Timed], from_ns: int, until_ns: int) -> Sequence[Timed]:
    """`seen` are in order of time."""
    key = attrgetter("time_ns")
    return seen[bisect_left(seen, from_ns, key=key) : bisect_left(seen, until_ns, key=key)]


class RecentPoints:
    """Every hand and moving card in order of time, and when each frame was. Step 0 is at
    `origin_ns`, the first frame, so that the clock's own zero changes no result."""

    def __init__(self, origin_ns: int = 0) -> None:
        self.origin_ns = origin_ns
        self.frames_ns: list[int] = []
        self.hands: list[TrackPoint] = []
        self.cards: list[TrackPoint] = []

    def see(self, seen: Snapshot) -> None:
        self.frames_ns.append(seen.time_ns)
        self.hands += seen.hands
        self.cards += seen.cards

    def forget_before(self, old_ns: int) -> None:
        del self.frames_ns[: bisect_left(self.frames_ns, old_ns)]
        for points in (self.hands, self.cards):
            del points[: bisect_left(points, old_ns, key=attrgetter("time_ns"))]


@dataclass(frozen=True)
class Clip:
    """It is `steps` long, and has been seen up to `now`. `frames` and `bare` are times. `hands` and
    `cards` are of the type POINT, and `looks` of the type LOOK."""

    steps: int
    now: float
    frames: NDArray[Any]
    bare: NDArray[Any]
    hands: NDArray[Any]
    cards: NDArray[Any]
    looks: NDArray[Any]


class Surroundings:
    """One pile among the others. `last` gives the perspective."""

    def __init__(self, pile: Pile, piles: Iterable[Pile], last: Snapshot) -> None:
        self._pile, self.last = pile, last
        self._others = np.array([p.at for p in piles if p is not pile and p.is_firm] + [1e9j])
        self._right, self._down = 1 / pile.place_at(last.time_ns)[1] * np.array([1, 1j])
        if last.is_tilted:
            self._right, self._down = (last.table.plane.way(pile.at, step) for step in (1, 1j))
        self._free = [r for r in pile.readings if r.alone and r.buried < ON_TOP]

    def straightened(self, step: Any) -> Any:
        """One step in pixels, or an array of them, in card lengths on the table."""
        return step.real * self._right + step.imag * self._down

    def turned(self, way: Any) -> Any:
        """A direction in the picture as one on the table, of the same length."""
        flat = self.straightened(way)
        return flat * abs(way) / (abs(flat) + 1e-9)

    def in_picture(self, way: complex) -> complex:
        """The reverse of `turned`, but for its length."""
        right, down = self._right, self._down
        return complex((way.conjugate() * down).imag, (right.conjugate() * way).imag)

    def near(self, points: Sequence[TrackPoint], from_ns: int, until_ns: int) -> list[TrackPoint]:
        at, length = self._pile.place_at(until_ns)
        return [p for p in between(points, from_ns, until_ns) if abs(p.at - at) < REACH * length]

    def clip(self, points: RecentPoints, first_step: int, steps: int) -> Clip:
        from_ns = points.origin_ns + first_step * STEP_NS
        span = from_ns - STEP_NS // 2, from_ns + steps * STEP_NS - STEP_NS // 2

        def as_steps(times_ns: Sequence[int]) -> NDArray[Any]:
            first, stop = (bisect_left(times_ns, ns) for ns in span)
            return np.array([(ns - from_ns) / STEP_NS for ns in times_ns[first:stop]])

        readings = between(self._pile.readings, *span)
        looks = [
            ((reading.time_ns - from_ns) / STEP_NS, self._look(reading, before))
            for reading, before in zip(readings, [None, *readings], strict=False)
        ]
        return Clip(
            steps,
            (self.last.time_ns - from_ns) / STEP_NS,
            as_steps(points.frames_ns),
            as_steps(self._pile.bare_ns),
            self._table(self.near(points.hands, *span), from_ns),
            self._table(self.near(points.cards, *span), from_ns),
            np.array(looks, LOOK),
        )

    def _table(self, points: Sequence[TrackPoint], from_ns: int) -> NDArray[Any]:
        rows = [
            ((p.time_ns - from_ns) / STEP_NS, p.at, p.arm, p.velocity, p.score, 0, p.held, p.shown,
             self._beside_the_top(p.reading) if p.reading else (0, 0, 0, 0))
            for p in points
        ]  # fmt: skip
        table = np.array(rows, POINT)
        table["elsewhere"] = np.abs(self.straightened(table["at"][:, None] - self._others)).min(1)
        middles = np.array([self._pile.place_at(point.time_ns)[0] for point in points], complex)
        table["at"] = self.straightened(table["at"] - middles)
        table["arm"] = self.turned(table["arm"])
        table["velocity"] = self.straightened(table["velocity"])
        return table

    def _lain_before(self, reading: Reading) -> Sequence[Reading]:
        """The last few readings of cards that had no hand on them."""
        stop = bisect_left(self._free, reading.time_ns - NEW_FOR_NS, key=attrgetter("time_ns"))
        return self._free[max(0, stop - 16) : stop]

    def _beside_the_top(self, reading: Reading) -> tuple[float, float, float, float]:
        """How plain it is, how much larger than a card on the pile, which is how high it is held,
        and whether it has the last top card's name and its pose."""
        larger = math.log(reading.length / self._pile.place_at(reading.time_ns)[1])
        top = next(reversed(self._lain_before(reading)), None)
        return (
            reading.confidence,
            max(-1, min(2, larger * 10)),
            dict(reading.odds).get(top.name or "", 0) if top else 0,
            top is not None and is_posed_alike(top, reading),
        )

    def _look(self, reading: Reading, before: Reading | None) -> tuple[float, ...]:
        lain, (at, _) = self._lain_before(reading), self._pile.place_at(reading.time_ns)
        return (
            *self._beside_the_top(reading),
            reading.alone,
            min(1, 2 * reading.masked),
            3 * reading.buried,
            2 * abs(self.straightened(reading.at - at)),
            before is not None and is_posed_alike(before, reading),
            any(old.name == reading.name and is_posed_alike(old, reading) for old in lain),
            not lain,
        )
