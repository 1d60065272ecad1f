"""Mending a file's timestamps: a wild one, or a clock that starts again."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import median_low
from typing import TypeVar

AHEAD = 7
"""The frames that are looked at to tell a wild stamp from a new clock."""
USUAL_STEP_NS, WILD_END_NS = 33_333_333, 60_000_000_000
Item = TypeVar("Item")


class TimestampMender:
    """`has_mended` once any time differs from its stamp by more than where the file starts."""

    def __init__(self) -> None:
        self.has_mended = False
        self._steps_ns: deque[int] = deque(maxlen=31)

    @property
    def step_ns(self) -> int:
        """The usual time between two frames."""
        return median_low(self._steps_ns or [USUAL_STEP_NS])

    def times(self, stamped: Iterable[tuple[int, Item]]) -> Iterator[tuple[int, Item]]:
        """They start at 0 and rise. A jump forward that later stamps bear out is kept."""
        rest = iter(stamped)
        waiting = deque(islice(rest, AHEAD))
        if not waiting:
            return
        last_ns, first = waiting.popleft()
        yield (time_ns := 0), first
        while True:
            waiting.extend(islice(rest, AHEAD + 1 - len(waiting)))
            if not waiting:
                return
            stamp_ns, item = waiting.popleft()
            step_ns, last_ns = self._step(
                last_ns, stamp_ns, [ns for ns, _ in waiting], time_ns == 0
            )
            if step_ns > 0:
                yield (time_ns := time_ns + step_ns), item

    def _step(self, last_ns: int, ns: int, later: list[int], is_second: bool) -> tuple[int, int]:
        """The time since the last frame, or 0 to leave it out, and the stamp to go on from."""
        usual_ns, step_ns = self.step_ns, ns - last_ns
        if -3 * usual_ns < step_ns <= 0:
            return 0, last_ns
        reach_ns = last_ns + 3 * AHEAD * usual_ns
        on_old_clock = [
            (n, other)
            for n, other in enumerate(later, 2)
            if other > last_ns and (other < ns - 3 * usual_ns if step_ns > 0 else other < reach_ns)
        ]
        is_wild = bool(on_old_clock) and (
            step_ns > 0 or on_old_clock[-1][1] - ns > reach_ns - last_ns
        )
        if is_wild:
            count, next_ns = on_old_clock[0]
            self.has_mended, step_ns = True, min(usual_ns * 2, (next_ns - last_ns) // count)
            return step_ns, last_ns + step_ns
        beside_ns = later[0] - ns if later else usual_ns
        is_wild_end = (is_second or not later) and step_ns > max(WILD_END_NS, 100 * beside_ns)
        if step_ns < 0 or is_wild_end:
            self.has_mended = True
            return usual_ns, ns
        self._steps_ns.append(step_ns)
        return step_ns, ns
