"""One hand's way over the table, and the places where it stops."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.events import Window
from referee.vision.hands import Hand
from referee.watch.evidence import Visit

MS = 1_000_000
SLOW, TURNING = 1.9, 5.0
"""In card lengths a second: a hand that has arrived, and one that may be turning back."""
LEAVING = 0.5
"""A hand that has gone this many card lengths has left its stop."""
EVIDENCE_NS = 400 * MS
"""Whether a hand has a card is judged over this long, before a stop and after it."""
MOST_LOG_ODDS = 7.0
HOP_NS = 600 * MS
"""A hand cannot fetch another card in less."""
HIDDEN_NS = 300 * MS
"""A hand that goes out of sight on its way in has stopped within this long."""
MIXED_UP = 0.2
"""The weight of what a hand leaves with, if its stop was partly hidden: it may be another."""
LINGER_NS = 90 * MS
FAINT = 0.45
"""A hand with a lower score is mostly covered, and its place is a guess."""
BRAKING = 35.0
"""In card lengths a second, each second: the gentlest that a racing hand slows."""
JUST_SEEN_NS = 70 * MS
LOST_MOVING_NS, LOST_STOPPED_NS = 220 * MS, 900 * MS
TOUCH_EARLY_NS, TOUCH_LATE_NS = 70 * MS, 25 * MS
"""From above, a card may touch this long before its hand is seen to be slow, or after."""
ARM_TURN = math.radians(22)


@dataclass(frozen=True, eq=False)
class Sample:
    """A hand in one frame, in preview pixels. `velocity` is since the hand was last seen, in card
    lengths a second. A `still` hand's pixels have not changed."""

    time_ns: int
    hand: Hand
    colours: NDArray[Any]
    still: bool
    velocity: NDArray[Any] | None = None

    @cached_property
    def middle(self) -> NDArray[Any]:
        return np.asarray((self.hand.knuckles + self.hand.tips) / 2)

    @cached_property
    def speed(self) -> float:
        if self.still:
            return 0
        return TURNING if self.velocity is None else math.hypot(*self.velocity)


def _carrying(samples: Sequence[Sample]) -> float:
    """The log-odds of a card in hand. Frames err together, so many count for little more."""
    moving = [sample for sample in samples if sample.speed > SLOW]
    if not moving:
        return 0
    weights = [sample.hand.score**2 for sample in moving]
    mean = fmean([sample.hand.carrying for sample in moving], weights)
    return max(-MOST_LOG_ODDS, min(MOST_LOG_ODDS, mean * min(1.5, 2 * sum(weights))))


def _ends_way(before: Sample, now: Sample) -> bool:
    """A slowing hand may be on its way home, or under another, before any frame shows it still."""
    if before.velocity is None or now.velocity is None or before.velocity @ now.hand.arm >= 0:
        return False
    covered = before.speed < TURNING and now.hand.score <= FAINT < before.hand.score
    return bool(covered or (now.speed < TURNING and now.velocity @ now.hand.arm > 0))


class Reach:
    """`stop` is the visit that the hand is making now, if it is making one."""

    def __init__(self) -> None:
        self.stop: Visit | None = None
        self._way: list[Sample] = []
        self._stay: list[Sample] = []
        self._left: Visit | None = None
        self._hidden_at: Visit | None = None

    @property
    def last(self) -> Sample:
        return (self._stay or self._way)[-1]

    @property
    def is_bringing(self) -> bool:
        last = self.last
        inwards = last.velocity is not None and last.velocity @ last.hand.arm < 0
        return bool(inwards and not self.stop and _carrying(self._way) > 1)

    def is_lost(self, now_ns: int) -> bool:
        at_rest = self.stop is not None and self.last.speed < SLOW
        return now_ns - self.last.time_ns > (LOST_STOPPED_NS if at_rest else LOST_MOVING_NS)

    def is_at(self, at: NDArray[Any], radius: float, now_ns: int) -> bool:
        last = self.last
        return now_ns - last.time_ns < JUST_SEEN_NS and math.dist(last.hand.tips, at) < radius

    def passes_over(self, at: NDArray[Any], radius: float, now_ns: int) -> bool:
        """Whether the palm or the forearm is over a place, and has not come to rest there."""
        hand, resting = self.last.hand, self.stop and now_ns - self.stop.time_ns > LOST_STOPPED_NS
        along, across = (at - hand.knuckles) @ np.array([hand.arm, hand.arm[::-1] * (1, -1)]).T
        fresh = now_ns - self.last.time_ns < JUST_SEEN_NS and not resting
        return bool(fresh and 0 < along < 7 * radius and abs(across) < radius)

    def unlike(self, sample: Sample, card_px: float) -> float:
        """How far a sample is from being this hand's next; 1 is as far as it can be."""
        last, seconds = self.last, (sample.time_ns - self.last.time_ns) / 1e9
        way = np.zeros(2) if last.velocity is None else last.velocity * min(seconds, 0.1)
        miss, (x, y) = (sample.middle - last.middle) / card_px - way, last.hand.arm
        turn = math.acos(min(1, max(-1, float(sample.hand.arm @ last.hand.arm))))
        slack = (
            0.5 + 0.5 * math.hypot(*way) + 2 * min(seconds, 0.15) + 0.4 * (last.velocity is None)
        )
        along, across = miss @ (x, y) / (1.7 * slack), miss @ (y, -x) / slack
        return math.hypot(along, across, turn / (2 * ARM_TURN))

    def add(self, sample: Sample, card_px: float) -> Visit | None:
        """Returns the visit that this sample begins, if it begins one."""
        if self._way or self._stay:
            seconds = (sample.time_ns - self.last.time_ns) / 1e9
            sample = replace(
                sample, velocity=(sample.middle - self.last.middle) / card_px / seconds
            )
        if self.stop and sample.time_ns - self.last.time_ns > 2 * JUST_SEEN_NS:
            self._hidden_at = self.stop
        if self.stop and math.dist(sample.hand.tips, self.stop.at) < LEAVING * card_px:
            self._stay.append(sample)
            self._describe(self.stop)
            return None
        if self.stop:
            self._way += self._stay
            self._left, self.stop, self._stay = self.stop, None, []
        if sample.speed < SLOW or (self._way and _ends_way(self._way[-1], sample)):
            return self._begin_stop([sample], card_px)
        self._way = [s for s in self._way if sample.time_ns - s.time_ns < EVIDENCE_NS] + [sample]
        if stay := self._lingering(card_px):
            self._way = self._way[: -len(stay)]
            stop = self._begin_stop(stay, card_px)
            stop.window = Window(stay[0].time_ns - TOUCH_EARLY_NS, stay[-2].time_ns)
            return stop
        if (left := self._left) and sample.time_ns - left.left_ns < EVIDENCE_NS:
            leaving = [s for s in self._way if s.time_ns > left.left_ns]
            left.took = _carrying(leaving) * (MIXED_UP if left is self._hidden_at else 1)
        return None

    def _begin_stop(self, stay: list[Sample], card_px: float) -> Visit:
        self._stay, self.stop = stay, self._arrival(stay[0], card_px)
        self._describe(self.stop)
        return self.stop

    def _lingering(self, card_px: float) -> list[Sample]:
        """The last samples, if they go nowhere. Among other hands, a still one seems to shake."""
        last, since_ns = self._way[-1], self._left.left_ns if self._left else -1
        earlier = [s for s in self._way if since_ns < s.time_ns <= last.time_ns - LINGER_NS]
        if not earlier:
            return []
        stay = self._way[self._way.index(earlier[-1]) :]
        steps = [math.dist(s.middle, stay[0].middle) / card_px for s in stay]
        walked = sum(math.dist(a.middle, b.middle) for a, b in pairwise(stay)) / card_px
        slow = steps[-1] < max(SLOW * LINGER_NS / 1e9, walked / 2) and max(steps) < LEAVING * 0.6
        return stay if slow and len(stay) > 2 else []

    def hidden_stop(self, card_px: float) -> Visit | None:
        """For a hand that is lost: if it was bringing a card, it stopped under something."""
        way = [s for s in self._way if s.velocity is not None]
        clear = [s for s in way if s.hand.score > FAINT]
        way = (clear if len(clear) > 1 else way)[-3:]
        if self.stop or len(way) < 2 or (brought := _carrying(self._way)) < 1:
            return None
        velocity = np.mean([s.velocity for s in way[-2:] if s.velocity is not None], axis=0)
        last = way[-1]
        if velocity @ last.hand.arm > -SLOW:
            return None
        braking_ns = round(min(HIDDEN_NS, max(LINGER_NS, last.speed / BRAKING * 1e9)))
        early_ns = TOUCH_EARLY_NS if last.speed < TURNING else 0
        window = Window(last.time_ns - early_ns, last.time_ns + braking_ns)
        came_from = (self._way[0].hand.tips - last.hand.tips) / card_px
        visit = Visit(last.hand.tips, window, came_from, brought, left_ns=window.by_ns)
        visit.beyond = visit.at + velocity * card_px * HIDDEN_NS / 2e9
        visit.arm, visit.colours = last.hand.arm, way[0].colours
        visit.clarity = sum(s.hand.score for s in way)
        return visit

    def _arrival(self, sample: Sample, card_px: float) -> Visit:
        way = [s for s in self._way if sample.time_ns - s.time_ns < EVIDENCE_NS]
        window = Window(sample.time_ns - EVIDENCE_NS // 2, sample.time_ns + TOUCH_LATE_NS)
        came_from = np.zeros(2)
        if way and way[-1].velocity is not None:
            before, gap_ns = way[-1], sample.time_ns - way[-1].time_ns
            share = (before.speed - SLOW) / max(before.speed - sample.speed, 1e-6)
            slow_ns = before.time_ns + round(gap_ns * min(1, max(0, share)))
            unsure_ns = max(0, gap_ns - 50 * MS) // 2
            window = Window(
                slow_ns - TOUCH_EARLY_NS - unsure_ns, slow_ns + TOUCH_LATE_NS + unsure_ns
            )
            came_from = (way[0].hand.tips - sample.hand.tips) / card_px
        follows = (
            self._left if self._left and sample.time_ns - self._left.left_ns < HOP_NS else None
        )
        return Visit(sample.hand.tips, window, came_from, _carrying(way), follows=follows)

    def _describe(self, stop: Visit) -> None:
        """Brings a visit up to date with the frames in which its hand stayed."""
        first = self._stay[0]
        stayed = [s for s in self._stay if s is first or s.speed < SLOW]
        stop.left_ns = stayed[-1].time_ns
        if stop.left_ns - first.time_ns > EVIDENCE_NS:
            self._stay = self._stay[:1] + self._stay[1:][-20:]
            return
        still = [s.time_ns for s in stayed if s.still]
        stop.still_ns = still[-1] - still[0] if still else 0
        stop.at = np.median([s.hand.tips for s in stayed], axis=0)
        stop.colours = np.median([s.colours for s in stayed], axis=0)
        seen = self._way[-3:] + stayed
        arm = np.sum([s.hand.arm * s.hand.score**2 for s in seen], axis=0)
        stop.arm = arm / (math.hypot(*arm) + 1e-6)
        stop.clarity = sum(s.hand.score for s in seen)
