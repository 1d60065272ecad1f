"""Noticing slow motion from how fast the hands move."""

from __future__ import annotations

from collections import deque
from statistics import median

from referee.inference.observations import MS, Snapshot, TrackPoint

STRETCH, STRETCH_WITHIN_NS = 1.5, 1500 * MS
"""A hand is timed over this many card lengths, which is far more than its place is ever out by."""
SLOWEST, LEAST_HANDS = 10, 4
"""In card lengths a second. The median hand's top speed is 11 to 30, in calm play as in quick."""


class HandSpeeds:
    def __init__(self) -> None:
        self._recent: deque[TrackPoint] = deque()
        self._top_speeds: dict[int, float] = {}

    @property
    def is_slow_motion(self) -> bool:
        speeds = self._top_speeds.values()
        return len(speeds) >= LEAST_HANDS and median(speeds) < SLOWEST

    def see(self, seen: Snapshot) -> None:
        while self._recent and seen.time_ns - self._recent[0].time_ns > STRETCH_WITHIN_NS:
            self._recent.popleft()
        for hand in seen.hands if seen.card_px else ():
            for before in reversed(self._recent):
                if before.track != hand.track or before.time_ns >= hand.time_ns:
                    continue
                if (lengths := abs(hand.at - before.at) / seen.card_px) >= STRETCH:
                    speed = lengths * 1e9 / (hand.time_ns - before.time_ns)
                    self._top_speeds[hand.track] = max(speed, self._top_speeds.get(hand.track, 0))
                    break
            self._recent.append(hand)
