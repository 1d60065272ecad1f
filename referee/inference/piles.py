"""Sorting readings by the pile that they are of, and by the card that they show."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from referee.game.events import PileRole
from referee.inference.card_votes import CardVotes, clarity
from referee.inference.observations import MS, Reading, Ruler, turn_between

MOST_PUSHED = 3.0
"""In card lengths."""
SAME_POSE, SAME_TURN = 0.07, 0.13
"""In card lengths and radians: how far the models' corners wander on a card that lies still."""
MOST_BURIED = 0.3
"""A reading of a card with more than this under others is of the card underneath."""
PAUSE_NS, HELD_DOWN_NS = 120 * MS, 90 * MS
HIDDEN_NS = 700 * MS
"""A pile that is back this soon was only hidden, as by a sleeve of the table's colour."""
MOST_KEPT = 24


def is_posed_alike(a: Reading, b: Reading) -> bool:
    slack = 1 + max(a.masked, b.masked)
    is_near = abs(a.at - b.at) < SAME_POSE * a.length * slack
    return is_near and turn_between(a.angle, b.angle) < SAME_TURN * slack


@dataclass(eq=False)
class Rest:
    """An unbroken run of readings that show one card in one pose. `readings` keeps only those that
    differ, so that a card counts no more for being looked at often. `lying_ns` are when it had no
    hand on it, or had been still for a moment. It `is_pushed` if the whole pile had just been moved
    there."""

    readings: list[Reading] = field(default_factory=list)
    last_ns: int = 0
    lying_ns: list[int] = field(default_factory=list)
    is_released: bool = False
    is_pushed: bool = False

    def add(self, reading: Reading) -> None:
        is_held_down = self.readings and reading.time_ns - self.first_ns >= HELD_DOWN_NS
        if reading.alone or (is_held_down and not self.is_released):
            self.lying_ns.append(reading.time_ns)
        last = self.readings[-1] if self.readings else None
        is_same = last and (last.at, last.odds, last.alone) == (
            reading.at,
            reading.odds,
            reading.alone,
        )
        if not is_same and (len(self.readings) < MOST_KEPT or reading.alone > self.is_released):
            self.readings.append(reading)
            for kept in ("names", "clearest"):
                self.__dict__.pop(kept, None)
        self.last_ns = reading.time_ns
        self.is_released = bool(last) and any(one.alone for one in self.readings)

    @property
    def first_ns(self) -> int:
        return self.readings[0].time_ns

    @cached_property
    def names(self) -> CardVotes:
        return CardVotes.of(self.readings)

    @cached_property
    def clearest(self) -> Reading:
        return max(self.readings, key=clarity)

    def goes_on_as(self, reading: Reading) -> bool:
        """A reader that wavers between two names is still looking at one card. So is one that has
        had only a glance, at a picture that has not changed since the first frame."""
        is_soon = reading.time_ns - self.last_ns < PAUSE_NS
        if is_soon and reading.was_there and len(self.readings) == 1 and self.clearest.was_there:
            return True
        is_wavering = dict(reading.odds).get(self.names.name or "", 0) > 0.05
        is_unclear = min(self.names.clearest, clarity(reading)) < 0.5
        is_alike = is_wavering or (is_soon and is_unclear)
        return is_alike and is_posed_alike(self.clearest, reading)


@dataclass(eq=False)
class Pile:
    """A place where cards lie, and what was read there. `bare_ns` are when it was seen to be empty,
    and `stirred_ns` when a hand or a card was last near it. `from_ns` is since when the place has
    been in view. `role` is the last that the map of the table gave it, and it
    `was_foundation` if that ever was its role."""

    at: complex
    from_ns: int
    readings: list[Reading] = field(default_factory=list)
    rests: list[Rest] = field(default_factory=list)
    bare_ns: list[int] = field(default_factory=list)
    stirred_ns: int = 0
    role: PileRole | None = None
    was_foundation: bool = False
    _places: list[tuple[int, complex, float]] = field(default_factory=list)

    @property
    def is_own(self) -> bool:
        return self.role not in (None, PileRole.FOUNDATION)

    @property
    def is_firm(self) -> bool:
        """Whether a card has been left there. One that paused in a hand makes no pile."""
        return bool(self._places)

    @property
    def is_bare(self) -> bool:
        return bool(self.bare_ns) and self.bare_ns[-1] >= self.rests[-1].last_ns

    def place_at(self, time_ns: int) -> tuple[complex, float]:
        """Where the pile lay at that time, and how long its cards looked."""
        if not self._places:
            return self.at, self.rests[0].clearest.length
        index = bisect_right(self._places, time_ns, key=lambda place: place[0])
        return self._places[max(0, index - 1)][1:]

    def add(self, reading: Reading) -> bool:
        """Whether a second look has just agreed on a name that the pile did not show before."""
        if self.is_bare and reading.time_ns - self.bare_ns[-1] < HIDDEN_NS and self.is_firm:
            self.bare_ns.pop()
        if not self.rests or self.is_bare or not self.rests[-1].goes_on_as(reading):
            self.rests.append(Rest())
        *before, top = self.rests[-4:]
        was = top.is_released, len(top.readings) > 1
        top.add(reading)
        self.readings.append(reading)
        if top.is_released and not was[0]:
            self._move(top.first_ns)
        is_news = was != (top.is_released, len(top.readings) > 1) and top.names.clearest > 0.5
        return is_news and all(r.names.name != top.names.name for r in before if r.is_released)

    def _move(self, time_ns: int) -> None:
        from_ns = self.bare_ns[-1] if self.bare_ns else -1
        lying = [r.clearest for r in self.rests[-12:] if r.is_released and r.first_ns > from_ns]
        lying = lying[-5:] or [self.rests[-1].clearest]
        self.at = complex(median(r.at.real for r in lying), median(r.at.imag for r in lying))
        self._places.append((time_ns, self.at, median(r.length for r in lying)))

    def forget_before(self, old_ns: int) -> None:
        """For a player's own pile, which changes all the time."""
        self.rests = [*(r for r in self.rests[:-1] if r.last_ns >= old_ns), self.rests[-1]]
        self.readings = [reading for reading in self.readings if reading.time_ns >= old_ns]
        del self._places[:-MOST_KEPT]

    def was_pushed_to(self, new: Pile) -> bool:
        """Whether its top card has turned up nearby, since this place was last seen."""
        top = next((rest for rest in reversed(self.rests) if rest.is_released), None)
        first = next((rest for rest in new.rests if rest.is_released), None)
        if not top or not first or first.first_ns < top.last_ns or self.is_own or new.is_own:
            return False
        is_near = abs(new.at - self.at) < MOST_PUSHED * top.clearest.length
        return new is not self and is_near and first.names.name == top.names.name

    def take_in(self, new: Pile) -> None:
        """Goes on from the place that it was pushed to."""
        top = next(rest for rest in reversed(self.rests) if rest.is_released)
        first = next(rest for rest in new.rests if rest.is_released)
        self.rests = self.rests[: self.rests.index(top) + 1] + new.rests[new.rests.index(first) :]
        self.readings = [reading for reading in self.readings if reading.time_ns <= top.last_ns]
        self.readings += [reading for reading in new.readings if reading.time_ns >= first.first_ns]
        first.is_pushed, self.at, self._places = True, new.at, self._places + new._places
        self.bare_ns.pop()


def nearest(piles: Iterable[Pile], at: complex, reach_px: float, ruler: Ruler) -> Pile | None:
    """A firm pile comes before any other."""
    near = (pile for pile in piles if ruler(pile.at - at) < reach_px)
    return min(near, key=lambda pile: (not pile.is_firm, ruler(pile.at - at)), default=None)
