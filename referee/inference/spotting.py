"""When a card may have touched a pile or been lifted off it, and which way its arm led."""

from __future__ import annotations

import cmath
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.inference.observations import MS
from referee.inference.pile_clips import STEP_NS, RecentPoints, Surroundings
from referee.inference.touch_network import (
    CONTEXT,
    LIFT,
    SECTORS,
    TOUCH,
    WAYS,
    Parameters,
    inputs,
    logits,
)

STEPS_EACH_WAY = 4
"""One event's rate is spread over this many steps either side of its peak, and over one sector."""
LEAST_RATE, SPARE_STEPS = 0.005, 10
FINAL_AFTER_NS = (CONTEXT + STEPS_EACH_WAY) * STEP_NS
"""What happens later than this after an event no longer changes it."""
SAME_EVENT_NS, SAME_ARM = 140 * MS, math.radians(40)


@dataclass(frozen=True)
class Spotted:
    """`kind` is TOUCH or LIFT. `spread_ns` is the standard error of `time_ns`, and `way` a step of
    1 towards the arm's shoulder, on the table. `key` stays the same as more is seen."""

    kind: int
    time_ns: int
    spread_ns: int
    way: complex
    chance: float
    key: int = 0

    def is_one_arm_with(self, other: Spotted) -> bool:
        return abs(cmath.phase(self.way / other.way)) < SAME_ARM

    def is_like(self, other: Spotted) -> bool:
        is_level = abs(self.time_ns - other.time_ns) < SAME_EVENT_NS
        return self.kind == other.kind and is_level and self.is_one_arm_with(other)


def peaks(rates: NDArray[Any], kind: int, from_ns: int) -> Iterator[Spotted]:
    """`rates` are shaped (steps, SECTORS). The likeliest comes first."""
    rates = rates.copy()
    while rates.max() > LEAST_RATE / 8:
        step, sector = divmod(int(rates.argmax()), SECTORS)
        steps = np.arange(max(0, step - STEPS_EACH_WAY), min(len(rates), step + STEPS_EACH_WAY + 1))
        sectors = (sector + np.arange(-1, 2)) % SECTORS
        part, rates[np.ix_(steps, sectors)] = rates[np.ix_(steps, sectors)], 0
        if (rate := float(part.sum())) > LEAST_RATE:
            middle = float(part.sum(1) @ steps) / rate
            spread = math.sqrt(float(part.sum(1) @ (steps - middle) ** 2) / rate)
            way = complex(part.sum(0) @ WAYS[sectors])
            time_ns = from_ns + round(middle * STEP_NS)
            yield Spotted(
                kind, time_ns, round(spread * STEP_NS), way / abs(way), -math.expm1(-rate)
            )


class Spotter:
    """The events at one pile, in order. Those before `final_ns` will not change."""

    _keys = itertools.count(1)

    def __init__(self, from_ns: int, parameters: Parameters) -> None:
        self.events: list[Spotted] = []
        self.final_ns, self._parameters = from_ns, parameters

    def look(self, around: Surroundings, points: RecentPoints, from_ns: int, now_ns: int) -> None:
        """Nothing has stirred at the pile between the last look and `from_ns`."""
        open_ns = max(self.final_ns, from_ns - FINAL_AFTER_NS)
        open_step, now_step = ((ns - points.origin_ns) // STEP_NS for ns in (open_ns, now_ns))
        first = (open_step - CONTEXT) // 2 * 2
        clip = around.clip(points, first, (now_step - first + SPARE_STEPS) // 2 * 2)
        rates = np.logaddexp(0, logits(self._parameters, *inputs(clip)))
        rates[: CONTEXT - 2 * STEPS_EACH_WAY] = rates[math.ceil(clip.now) + 1 :] = 0
        final = [event for event in self.events if event.time_ns < open_ns]
        found = [
            event
            for kind in (TOUCH, LIFT)
            for event in peaks(rates[..., kind], kind, points.origin_ns + first * STEP_NS)
            if event.time_ns >= open_ns - STEP_NS
            and not any(event.is_like(old) for old in final[-6:])
        ]
        self.events = final + list(self._with_keys(found, self.events[len(final) :]))
        self.events.sort(key=lambda event: event.time_ns)
        self.final_ns = max(open_ns, now_ns - FINAL_AFTER_NS)

    def _with_keys(self, found: Sequence[Spotted], before: list[Spotted]) -> Iterator[Spotted]:
        for event in found:
            if old := max(filter(event.is_like, before), key=lambda e: e.chance, default=None):
                before.remove(old)
            yield replace(event, key=old.key if old else next(self._keys))
