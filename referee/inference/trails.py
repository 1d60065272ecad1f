"""Where the card and the hand of one touch came from, and where the hand went back to."""

from __future__ import annotations

import cmath
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from referee.inference.observations import MS, TrackPoint
from referee.inference.pile_clips import between

FOLLOWED_NS = 600 * MS
ANOTHER_ARM = math.radians(50)
"""A track whose arm turns this far has jumped to another hand."""


@dataclass(frozen=True)
class Reach:
    """A touch `at` a pile whose cards are `length` pixels long. `way` leads to its shoulder."""

    time_ns: int
    at: complex
    length: float
    way: complex

    def furthest(self, points: Sequence[TrackPoint]) -> complex:
        return max((point.at for point in points), key=lambda p: abs(p - self.at), default=self.at)

    def ends(self, own: Sequence[TrackPoint], every: Sequence[TrackPoint]) -> list[complex]:
        """How far back, and how far on, the track goes that has most of its `own` points."""
        votes: dict[int, float] = defaultdict(float)
        for point in own:
            votes[point.track] += point.score * math.exp(-2 * abs(point.at - self.at) / self.length)
        track = max(votes, key=votes.__getitem__, default=None)
        spans = (
            (self.time_ns - FOLLOWED_NS, self.time_ns),
            (self.time_ns, self.time_ns + FOLLOWED_NS),
        )
        return [
            self.furthest([p for p in between(every, *span) if p.track == track and self._suits(p)])
            for span in spans
        ]

    def _suits(self, point: TrackPoint) -> bool:
        return point.held < 0.5 or abs(cmath.phase(point.arm / self.way)) < ANOTHER_ARM
