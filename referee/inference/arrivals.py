"""Where and when a track comes to a stop, and how it came and went."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean, median

from referee.inference.observations import MS, Reading, TrackPoint

SLOW, LIFTING = 3.0, 16.0
"""In card lengths a second: a stop, and the most for a card that has just been picked up."""
SAME_STOP, AWAY = 0.4, 0.65
"""In card lengths: how far a card may skid, and how far it must go to have left."""
BRAKING_S = 0.045
"""A card that is lost as it slows goes on about as far as it would in this long."""
FAINT = 0.45
LEAST_GLIMPSE = 0.45
ARMS_APART = math.radians(32)
APPROACH_NS, PAUSE_NS, LOST_NS = 600 * MS, 170 * MS, 120 * MS


def middle(places: Iterable[complex]) -> complex:
    across, down = zip(*((at.real, at.imag) for at in places), strict=True)
    return complex(median(across), median(down))


def _arm(points: Iterable[TrackPoint]) -> complex:
    """Towards the shoulder. Its length is about how many frames showed that plainly."""
    return sum((point.arm * point.held * abs(point.arm) for point in points), 0j)


def _carried(points: Iterable[TrackPoint], at: complex, card_px: float) -> float:
    """About how many frames plainly showed a card away from a place. An empty hand shows a few."""
    return sum(p.score**2 * 2 for p in points if abs(p.at - at) > AWAY * card_px)


def arm_likeness(a: complex, b: complex) -> float:
    """From 1, for what is plainly one arm, through 0 if it cannot be told, to -1."""
    parted = abs(cmath.phase(a * b.conjugate()))
    return max(-1, min(1, 2.5 - parted / ARMS_APART * 2.5)) * min(1, abs(a) / 2, abs(b) / 2)


@dataclass(frozen=True)
class Departure:
    """A card that was carried away from a place. One that `is_vague` was first seen further on, and
    may have come from any pile on its arm's line."""

    at: complex
    time_ns: int
    arm: complex
    score: float
    is_vague: bool = False


@dataclass(frozen=True, eq=False)
class Arrival:
    """One stop of one track: the points of its `approach`, its `stay` and its `leaving`. It
    `is_cut` if the track was lost before it stopped. If it was joined from the stops of several
    tracks, they are its `parts`, and the first is the one that came from afar."""

    approach: Sequence[TrackPoint]
    stay: Sequence[TrackPoint]
    leaving: Sequence[TrackPoint]
    card_px: float
    is_cut: bool = False
    parts: tuple[Arrival, ...] = ()

    @cached_property
    def is_hand(self) -> bool:
        return self.stay[0].angle is None

    @cached_property
    def key(self) -> tuple[bool, int, int]:
        """It lasts as the track grows."""
        if self.parts:
            return self.parts[0].key
        return self.is_hand, self.stay[0].track, self.approach[0].time_ns if self.approach else 0

    @cached_property
    def points(self) -> list[TrackPoint]:
        """Those that speak of who brought it."""
        until_ns = self.stay[0].time_ns + 150 * MS
        return [*self.approach, *(point for point in self.stay if point.time_ns <= until_ns)]

    @cached_property
    def at(self) -> complex:
        first = self.stay[0]
        if self.is_cut:
            return first.at + self.last_velocity * BRAKING_S
        return middle(p.at for p in self.stay if p.time_ns - first.time_ns < 250 * MS)

    @cached_property
    def last_velocity(self) -> complex:
        """As it came to its stay. Steps give the way better than one frame does."""
        last = self.stay[0]
        if not self.approach:
            return last.velocity
        before = next(
            (p for p in reversed(self.approach) if last.time_ns - p.time_ns > 50 * MS),
            self.approach[0],
        )
        stepped = (last.at - before.at) / (last.time_ns - before.time_ns) * 1e9
        return cmath.rect(math.sqrt(abs(stepped * last.velocity)), cmath.phase(stepped))

    @cached_property
    def doubt(self) -> float:
        """In card lengths: how much further off it may have stopped, if it was lost."""
        return min(0.6, abs(self.last_velocity) * BRAKING_S / self.card_px / 2) * self.is_cut

    @cached_property
    def arm(self) -> complex:
        """Over the pile, another player's hand may be taken for its own."""
        is_far = self.travel > AWAY
        return _arm(self.approach[-12:]) + _arm(self.points[len(self.approach) :]) / (
            1 + 2 * is_far
        )

    @cached_property
    def angle(self) -> float:
        return cmath.phase(sum(cmath.rect(p.score, 2 * (p.angle or 0)) for p in self.stay[:8])) / 2

    @cached_property
    def travel(self) -> float:
        """In card lengths: how far it, or the hand that hid it, was seen to come."""
        return max([self.own_travel, *(part.travel for part in self.parts)])

    @cached_property
    def own_travel(self) -> float:
        return max((abs(point.at - self.at) for point in self.approach), default=0) / self.card_px

    @cached_property
    def left_ns(self) -> int | None:
        """When it was carried off. One that was let go leaves only towards its player."""
        is_away = any(abs(p.at - self.stay[-1].at) > AWAY * self.card_px for p in self.leaving)
        was_let_go = min(point.held for point in self.stay) < 0.5
        is_away = is_away and (not was_let_go or _goes_home([self.stay[-1], *self.leaving]))
        return self.stay[-1].time_ns if is_away else None

    @cached_property
    def departure(self) -> Departure | None:
        if self.left_ns is None:
            return None
        return Departure(
            self.stay[-1].at,
            self.left_ns,
            _arm(self.leaving),
            _carried(self.leaving, self.at, self.card_px),
        )

    @cached_property
    def readings(self) -> list[Reading]:
        """Not those of a long stay, in which another card may have been laid on it."""
        leaving = self.leaving[:4] if self.stay[-1] in self.points else ()
        return [point.reading for point in (*self.points, *leaving) if point.reading]

    @cached_property
    def time_ns(self) -> int:
        """Roughly when it stopped."""
        return self.within_ns(self.at, 0.12)

    def within_ns(self, at: complex, distance: float) -> int:
        """When it first came this near to a place, in card lengths."""
        points = [*self.approach, *self.stay[:10]]
        gaps = [abs(point.at - at) / self.card_px for point in points]
        for (a, far), (b, near) in pairwise(zip(points, gaps, strict=True)):
            if near <= distance < far:
                step_ns = b.time_ns - a.time_ns
                if step_ns > 50 * MS and (speed := abs(a.velocity) / self.card_px) > SLOW:
                    return a.time_ns + min(step_ns, round((far - distance) / speed * 1.5e9))
                return a.time_ns + round(step_ns * (far - distance) / (far - near))
        if gaps[0] <= distance or not self.is_cut:
            return (points[0] if gaps[0] <= distance else self.stay[0]).time_ns
        speed = max(SLOW, abs(points[-1].velocity) / self.card_px)
        return points[-1].time_ns + round(min(0.15, (gaps[-1] - distance) / speed * 1.5) * 1e9)

    def blind_ns(self, time_ns: int) -> int:
        """How far a moment lies from the nearest frame that showed the track."""
        return min(abs(point.time_ns - time_ns) for point in (*self.approach, *self.stay))

    @cached_property
    def features(self) -> dict[str, float]:
        """How much it looks like a card being played."""
        points = self.points
        return {
            "travel": min(self.travel, 2) / 2,
            "travelled": self.travel > AWAY,
            "points": math.log(1 + sum(point.score for point in points[-12:])),
            "score": fmean(point.score for point in points),
            "reached in": max(part._reached_in() for part in (self, *self.parts)),
            "cut": self.is_cut,
            "last speed": self.doubt,
        } | self._flaws()

    def _reached_in(self) -> float:
        """From 0 to 1: how far a card was seen to come, away from the shoulder of its arm."""
        way = self.arm / max(1, abs(self.arm))
        seen = (p for p in self.approach if p.angle is not None or p.shown)
        gone = [((point.at - self.at) * way.conjugate()).real / self.card_px for point in seen]
        return max(0, min(1, (max(gone) - min(gone) * self.is_hand) / 1.5)) if gone else 0

    def _flaws(self) -> dict[str, float]:
        """Signs that the track has jumped from one card to another."""
        path = [*self.approach[-8:], self.stay[0]]
        steps = [(b.at - a.at) / self.card_px for a, b in pairwise(path)]
        gaps = [(b.time_ns - a.time_ns) / 1e9 for a, b in pairwise(path)]
        unseen = [step for step, gap in zip(steps, gaps, strict=True) if gap > 0.055]
        astray = [step for step in unseen if not is_parallel(step, -self.arm, 0.75)]
        arms = [point.arm * point.held * point.score for point in self.points]
        return {
            "detour": min(1, sum(map(abs, steps)) - abs(sum(steps))),
            "lost": min(1, max(map(abs, unseen), default=0)),
            "lost, and off its line": min(1, max(map(abs, astray), default=0)),
            "arms differ": 1 - (abs(sum(arms)) + 0.1) / (sum(map(abs, arms)) + 0.1),
        }


def _speeds(points: Sequence[TrackPoint], card_px: float) -> list[float]:
    """A card's own speed is measured, but at a sharp turn only its steps show the stop. One that
    is lost as it slows may have stopped."""
    speeds = []
    for index, point in enumerate(points):
        near = [
            p
            for p in points[max(0, index - 2) : index + 3]
            if abs(p.time_ns - point.time_ns) < 45 * MS
        ]
        near = near if len(near) > 1 else list(points[max(0, index - 1) : index + 2])
        seconds = (near[-1].time_ns - near[0].time_ns) / 1e9
        stepped = abs(near[-1].at - near[0].at) / seconds if seconds else math.inf
        speed = stepped if point.angle is None else min(stepped * 1.2, abs(point.velocity))
        is_lost = index + 1 < len(points) and points[index + 1].time_ns - point.time_ns > LOST_NS
        speeds.append(speed / card_px / (1 + (is_lost and point.angle is not None)))
    return speeds


def _is_a_pause(
    points: Sequence[TrackPoint], stay: Sequence[int], following: Sequence[int], card_px: float
) -> bool:
    """Whether a card only slowed, just short of where it was going."""
    first, last, then = points[stay[0]], points[stay[1] - 1], points[following[0]]
    is_brief = max(last.time_ns - first.time_ns, then.time_ns - last.time_ns) < PAUSE_NS
    is_brief = is_brief and then.score > 0.6 * last.score
    return last.angle is not None and is_brief and abs(then.at - last.at) < 2 * AWAY * card_px


def arrivals(points: Sequence[TrackPoint], card_px: float, has_ended: bool) -> list[Arrival]:
    """A track's stops, in order."""
    if points[0].angle is not None:  # Faint points lead a plain track astray.
        least = FAINT * max(point.score for point in points)
        points = [
            p for p in points if p.score >= least or (p.reading and p.reading.confidence > 0.9)
        ]
    speeds, stays = _speeds(points, card_px), list[list[int]]()
    for index in (index for index, speed in enumerate(speeds) if speed < SLOW):
        if stays and abs(points[index].at - points[stays[-1][0]].at) < SAME_STOP * card_px:
            stays[-1][1] = index + 1
        else:
            stays.append([index, index + 1])
    stays = [a for a, b in pairwise(stays) if not _is_a_pause(points, a, b, card_px)] + stays[-1:]
    last, is_cut = points[-1], False
    if has_ended and last.angle is not None and len(points) > 1 and speeds[-1] >= SLOW:
        is_cut = not stays or abs(last.at - points[stays[-1][1] - 1].at) > 2 * AWAY * card_px
        is_cut = is_cut and not _goes_home(points[-6:])
        stays += [[len(points) - 1, len(points)]] * is_cut
    elif has_ended and last.angle is not None and len(points) > 2:
        is_cut = stays[-1][0] == len(points) - 1 and speeds[-1] > SLOW / 2
    found, since = [], 0
    for number, (first, stop) in enumerate(stays, 1):
        from_ns = points[first].time_ns - APPROACH_NS
        approach = [point for point in points[since:first] if point.time_ns >= from_ns]
        leaving = points[stop : stop + 14]
        found.append(
            Arrival(approach, points[first:stop], leaving, card_px, is_cut and number == len(stays))
        )
        since = stop - 1
    return found


def _goes_home(points: Sequence[TrackPoint]) -> bool:
    arm = sum(point.arm * point.held for point in points)
    return ((points[-1].at - points[0].at) * arm.conjugate()).real > 0


def departure(points: Sequence[TrackPoint], card_px: float) -> Departure | None:
    """Of a card that was first seen as it left."""
    first = points[0]
    if len(points) < 3 or first.angle is None or abs(first.velocity) > LIFTING * card_px:
        return None
    if (
        not _goes_home(points[:8])
        or max(abs(point.at - first.at) for point in points) < 1.5 * AWAY * card_px
    ):
        return None
    still = [point for point in points if abs(point.at - first.at) < 0.15 * card_px]
    back = cmath.rect(abs(first.velocity) * BRAKING_S, cmath.phase(first.at - points[2].at))
    return Departure(
        first.at + back,
        still[-1].time_ns,
        _arm(points[:12]),
        _carried(points[:12], first.at, card_px),
    )


def glimpse_of_leaving(
    points: Sequence[TrackPoint], at: complex, card_px: float
) -> Departure | None:
    """A card that is snatched back is blurred, and may show in only a frame or two."""
    first, points = points[0], points[:6]
    way, arm = first.at - at, _arm(points)
    if first.angle is None or not arm or sum(p.score * p.held for p in points) < LEAST_GLIMPSE:
        return None
    is_leaving = _goes_home(points) if len(points) > 1 else abs(first.velocity) > SLOW * card_px
    is_fast = max(abs(point.velocity) for point in points) > 2 * SLOW * card_px
    if not (is_leaving and is_fast and abs(way) < 3 * card_px and is_parallel(way, arm, 0.85)):
        return None
    return Departure(
        at,
        first.time_ns - 100 * MS,
        arm / abs(arm) * 2,
        _carried(points, at, card_px),
        is_vague=True,
    )


def is_parallel(a: complex, b: complex, cosine: float) -> bool:
    return (a * b.conjugate()).real >= cosine * abs(a * b)


def is_carrying(hand: Arrival, card: Arrival) -> bool:
    is_together = -200 * MS < hand.time_ns - card.time_ns < 450 * MS
    return is_together and card.travel > AWAY and is_parallel(hand.arm, card.arm, 0.8)
