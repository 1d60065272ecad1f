"""Joining the points of one card, or of one hand, from frame to frame."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.inference.observations import MS, TrackPoint, turn_between

LOST_NS = 220 * MS
USUAL_SPEED, STILL = 8.0, 2.0
"""In card lengths a second: for a track whose speed is not yet known, and one that lies still."""
MOST_COST, OTHER_NAME = 5.0, 6.0
"""Costs: the most that a link may have, and for a card that reads as another."""
UNDERNEATH, OTHER_ARM, COVERED = 3.0, 3.0, 2.0
"""Handicaps: for a card at rest that claims a moving point, or one that another arm holds, and for
a card that has been covered."""
OVER = 0.45
"""In card lengths: a card this near to another covers it."""
HOLDER_RATE = 0.15
PLAIN = 0.85
"""A reading this confident names its track."""


def _name(point: TrackPoint) -> str | None:
    seen = point.reading
    return seen.name if seen and seen.confidence > PLAIN and seen.buried < 0.2 else None


@dataclass(frozen=True)
class _Track:
    """`velocity` is None until it can be known. `holder` is towards the shoulder of whoever has
    held it lately. It `is_covered` if another card has come over it since it was last seen."""

    last: TrackPoint
    velocity: complex | None = None
    name: str | None = None
    points: int = 1
    holder: complex = 0
    is_covered: bool = False

    def cost(self, point: TrackPoint, card_px: float) -> float:
        """About how many usual errors the point lies from where this track was going."""
        last, seconds = self.last, (point.time_ns - self.last.time_ns) / 1e9
        step = (point.at - last.at) / card_px
        if self.velocity is None:
            cost = abs(step) / (0.25 + USUAL_SPEED * seconds)
        else:
            expected = self.velocity * seconds / card_px
            cost = abs(step - 0.75 * expected) / (0.1 + 3 * seconds + 0.35 * abs(expected))
        if point.angle is not None and last.angle is not None:
            measured, usual = point.velocity * seconds / card_px, 0.07 + 0.8 * seconds
            if seconds > 0.045:
                measured = (measured + last.velocity * seconds / card_px) / 2
            cost += 1.3 * abs(math.log((abs(step) + usual) / (abs(measured) + usual)))
            cost += 0.5 * abs(step - measured) / (2 * usual + abs(step) + abs(measured))
            cost += min(1.2, turn_between(point.angle, last.angle) * 2)
        if point.arm and last.arm:
            parted = abs(point.arm / abs(point.arm) - last.arm / abs(last.arm))
            cost += 2 * parted * min(1, abs(point.arm * last.arm)) * point.held * last.held
        if self.name and _name(point) not in (None, self.name) and self.is_still(card_px):
            cost += OTHER_NAME
        if self.is_still(card_px) and self.points > 2:  # It takes a hand to move it.
            cost += 12 * max(0, abs(step) - 0.1) * (1 - last.held)
        return cost + 5 * seconds

    def is_still(self, card_px: float) -> bool:
        return self.last.angle is not None and abs(self.last.velocity) < STILL * card_px

    def then(self, point: TrackPoint) -> _Track:
        velocity = (point.at - self.last.at) / (point.time_ns - self.last.time_ns) * 1e9
        holder = self.holder + HOLDER_RATE * point.held * (point.arm - self.holder)
        return _Track(point, velocity, _name(point) or self.name, self.points + 1, holder)

    def handicap(self, point: TrackPoint, card_px: float) -> float:
        """Counts only against another track that claims the point. Two cards of a race have one
        name and one place: the one that came last is on top, and is known by its arm."""
        if point.angle is None:
            return 0
        way, arm = (v / max(abs(v), 0.4) for v in (self.holder, point.arm))
        other_arm = point.held * math.sqrt(max(0, abs(way * arm) - (way * arm.conjugate()).real))
        is_moving = abs(point.velocity) > STILL * card_px
        is_confirmed = self.name is not None and _name(point) == self.name
        under = (self.is_still(card_px) and is_moving) / (1 + is_confirmed)
        return OTHER_ARM * other_arm + COVERED * self.is_covered + UNDERNEATH * under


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
        numbers: dict[int, int] = {}
        for _, index, number in sorted(self._links(points, card_px)):
            if number not in numbers.values():
                numbers.setdefault(index, number)
        linked = [
            replace(point, track=numbers.get(index) or next(self._numbers))
            for index, point in enumerate(points)
        ]
        for point in linked:
            before = self._tracks.get(point.track)
            self._tracks[point.track] = (
                before.then(point)
                if before
                else _Track(point, None, _name(point), 1, point.arm * point.held)
            )
        for number, track in self._tracks.items():
            is_over = any(abs(p.at - track.last.at) < OVER * card_px for p in linked)
            if is_over and track.last.time_ns < now_ns and track.is_still(card_px):
                self._tracks[number] = replace(track, is_covered=True)
        return linked

    def _links(self, points: Sequence[TrackPoint], card_px: float) -> list[tuple[float, int, int]]:
        """Each one that could be: its cost, the point's index and the track's number."""
        links = []
        for index, point in enumerate(points):
            for number, track in self._tracks.items():
                if (cost := track.cost(point, card_px)) < MOST_COST:
                    cost += track.handicap(point, card_px)
                    links.append((cost - point.score + 1 / track.points, index, number))
        return links
