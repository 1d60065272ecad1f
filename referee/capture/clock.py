"""When a live frame was taken."""

from __future__ import annotations

from collections import deque
from statistics import median
from typing import Any

import av

CLOCK_JUMP_NS = 5_000_000_000
STEPS_KEPT = 60
LEAST_DOUBT_NS, MOST_DOUBT_NS = 10_000_000, 150_000_000


def stamp_ns(frame: av.VideoFrame | av.AudioFrame | av.Packet[Any]) -> int | None:
    if frame.pts is None or frame.time_base is None:
        return None
    return int(frame.pts * frame.time_base * 1_000_000_000)


class LiveClock:
    """One connection's own times while they rise, and otherwise the times at which frames arrive.

    Frames arrive unevenly, so a time that is taken from arrival may be out by `doubt_ns`.
    """

    def __init__(self) -> None:
        self.doubt_ns = 0
        self._last: tuple[int | None, int] | None = None
        self._steps_ns: deque[int] = deque(maxlen=STEPS_KEPT)
        self._time_ns = 0

    def time_ns(self, stamp_ns: int | None, arrival_ns: int) -> int:
        if self._last:
            last_stamp_ns, last_arrival_ns = self._last
            self._steps_ns.append(step_ns := max(1, arrival_ns - last_arrival_ns))
            own_ns = 0 if stamp_ns is None or last_stamp_ns is None else stamp_ns - last_stamp_ns
            is_sound = 0 < own_ns < step_ns + CLOCK_JUMP_NS
            self._time_ns += own_ns if is_sound else step_ns
            self.doubt_ns = 0 if is_sound else self._unevenness_ns()
        self._last = stamp_ns, arrival_ns
        return self._time_ns

    def _unevenness_ns(self) -> int:
        usual_ns = median(self._steps_ns)
        strays = sorted(abs(step_ns - usual_ns) for step_ns in self._steps_ns)
        return round(min(max(strays[len(strays) * 9 // 10], LEAST_DOUBT_NS), MOST_DOUBT_NS))
