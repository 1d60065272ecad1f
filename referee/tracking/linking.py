"""Joining the points of one card, or of one hand, from frame to frame.

Tracks hint at whose a card is. What landed, and when, does not depend on them.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.inference.observations import MS, TrackPoint

LOST_NS = 220 * MS
USUAL_SPEED = 8.0
"""In card lengths a second, for a track whose speed is not yet known."""
MOST_COST = 5.0


@dataclass(frozen=True)
class _Track:
    """`velocity` is None until it can be known."""

    last: TrackPoint
    velocity: complex | None = None

    def cost(self, point: TrackPoint, card_px: float) -> float:
        """About how many usual errors the point lies from where this track was going."""
        last, seconds = self.last, (point.time_ns - self.last.time_ns) / 1e9
        step = (point.at - last.at) / card_px
        if self.velocity is None:
            cost = abs(step) / (0.25 + USUAL_SPEED * seconds)
        else:
            expected = self.velocity * seconds / card_px
            cost = abs(step - 0.75 * expected) / (0.1 + 3 * seconds + 0.35 * abs(expected))
        if point.arm and last.arm:
            parted = abs(point.arm / abs(point.arm) - last.arm / abs(last.arm))
            cost += 2 * parted * min(1, abs(point.arm * last.arm)) * point.held * last.held
        return cost + 5 * seconds

    def then(self, point: TrackPoint) -> _Track:
        return _Track(point, (point.at - self.last.at) / (point.time_ns - self.last.time_ns) * 1e9)


class Linker:
    def __init__(self) -> None:
        self._tracks: dict[int, _Track] = {}
        self._numbers = itertools.count(1)

    def link(self, points: Sequence[TrackPoint], card_px: float) -> list[TrackPoint]:
        """One frame's points, each with its track's number."""
        if not points:
            return []
        now_ns = points[0].time_ns
        self._tracks = {n: t for n, t in self._tracks.items() if now_ns - t.last.time_ns < LOST_NS}
        links = [
            (cost - point.score, index, number)
            for index, point in enumerate(points)
            for number, track in self._tracks.items()
            if (cost := track.cost(point, card_px)) < MOST_COST
        ]
        numbers: dict[int, int] = {}
        for _, index, number in sorted(links):
            if number not in numbers.values():
                numbers.setdefault(index, number)
        linked = [
            replace(point, track=numbers.get(index) or next(self._numbers))
            for index, point in enumerate(points)
        ]
        for point in linked:
            before = self._tracks.get(point.track)
            self._tracks[point.track] = before.then(point) if before else _Track(point)
        return linked
