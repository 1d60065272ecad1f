"""Everything that bears on what happened at one pile, in order of time."""

from __future__ import annotations

import cmath
import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from referee.game.events import Window
from referee.inference.card_votes import CardVotes
from referee.inference.observations import MS, SLOW, Reading, TrackPoint
from referee.inference.owners import ArmEvidence
from referee.inference.pile_clips import RecentPoints, Surroundings, between
from referee.inference.piles import MOST_BURIED, Pile, Rest, is_posed_alike
from referee.inference.spotting import FINAL_AFTER_NS, Spotted, Spotter
from referee.inference.touch_network import LIFT, TOUCH, Parameters
from referee.inference.trails import Reach

APPROACH_NS, STAY_NS = 330 * MS, 300 * MS
"""How long before a touch, and after it, its arm and its card are looked for."""
ARM_STRAYS, BESIDE_THE_LINE = math.radians(27), 0.7
"""How far a point of one arm can stray from its way, and in card lengths from its line."""
NARROWEST_NS, WIDEST_NS = 66 * MS, 300 * MS
USUAL_SPREAD_NS, SPREADS = 25 * MS, 3.3
"""On the choosing seeds, the narrowest window holds nine touches in ten up to this standard error.
Beyond it, a window must be so many of them wide."""
TIMING_ERROR_NS = 60 * MS
"""A view of a free card is moved this far into its rest, clear of the touches on either side."""
RAISED = 1.03
"""How much longer than a pile's cards one looks that is held above them."""
CARRIED_OFF = 0.2
"""The chance that a card was taken away, if one is then seen going back along its arm."""
OPENING_NS = 1000 * MS
"""A card that is first read this soon after the watching began may have lain there before."""


@dataclass(frozen=True, eq=False)
class Touch:
    """A card may have touched the pile. `names` are from what was read of it in the hand. It
    `is_early` if the pile may not have been in view yet, and `hidden_ns` is how long the pile had
    been out of sight. It `is_raised` if it then looked too large to be lying there.
    `taken_away` is the chance that its arm lifted a card straight afterwards."""

    spotted: Spotted
    window: Window
    names: CardVotes
    arm: ArmEvidence
    at: complex
    is_early: bool
    hidden_ns: int
    is_raised: bool
    taken_away: float = 0

    @property
    def time_ns(self) -> int:
        return self.spotted.time_ns


@dataclass(frozen=True)
class View:
    """A card seemed to lie on top. `names` and `is_released` are as its rest now has them, and
    `after_ns` is when the pile was last in view before it."""

    time_ns: int
    rest: Rest
    names: CardVotes
    is_released: bool
    is_early: bool
    after_ns: int


@dataclass(frozen=True)
class Bare:
    time_ns: int


Lift = Spotted
Evidence = Touch | Lift | View | Bare


def _window(event: Spotted, frames_ns: Sequence[int]) -> Window:
    """As wide as the network's doubt, or as the frames round it leave open."""
    index = bisect_left(frames_ns, event.time_ns)
    steps_ns = (b - a for a, b in pairwise(frames_ns[max(0, index - 1) : index + 1]))
    doubt_ns = round(SPREADS * event.spread_ns) if event.spread_ns > USUAL_SPREAD_NS else 0
    width_ns = max(NARROWEST_NS, doubt_ns, max(steps_ns, default=0) * 5 // 3)
    half_ns = min(WIDEST_NS, width_ns) // 2
    return Window(event.time_ns - half_ns, event.time_ns + half_ns)


class PileWatch:
    """Keeps one pile's `evidence` up to date. `looked_ns` is when it last did."""

    def __init__(self, pile: Pile, from_ns: int, parameters: Parameters) -> None:
        self.evidence: list[Evidence] = []
        self.looked_ns = from_ns
        self._pile, self._spotter = pile, Spotter(from_ns, parameters)
        self._touches: dict[Spotted, Touch] = {}
        self._stirring_since_ns: int | None = pile.rests[0].first_ns - OPENING_NS

    @property
    def touches(self) -> list[Touch]:
        return list(self._touches.values())

    def note_stir(self, now_ns: int) -> None:
        if self._stirring_since_ns is None:
            self._stirring_since_ns = now_ns

    def is_due(self, now_ns: int, wait_ns: int) -> bool:
        """A pile that stirs is looked at every `wait_ns`, and once more when nothing can change."""
        if self._stirring_since_ns is None or now_ns - self.looked_ns < wait_ns:
            return False
        stirred_ns = self._pile.stirred_ns
        return stirred_ns >= self.looked_ns or now_ns - stirred_ns > FINAL_AFTER_NS or not wait_ns

    def look(self, around: Surroundings, points: RecentPoints) -> None:
        open_ns, since_ns = self._spotter.final_ns, self._stirring_since_ns
        self.looked_ns = now_ns = around.last.time_ns
        self._spotter.look(around, points, now_ns if since_ns is None else since_ns, now_ns)
        if self._spotter.final_ns >= self._pile.stirred_ns:
            self._stirring_since_ns = None
        events, kept = self._spotter.events, self._touches
        self._touches = {
            event: (event.time_ns < open_ns and kept.get(event))
            or self._touch(event, around, points)
            for event in events
            if event.kind == TOUCH
        }
        every: list[Evidence] = [self._touches.get(event, event) for event in events]
        every += [*self._views([e.time_ns for e in events]), *map(Bare, self._pile.bare_ns)]
        self.evidence = sorted(every, key=lambda one: one.time_ns)

    def _views(self, events_ns: Sequence[int]) -> Iterator[View]:
        """The last moment of each rest, and the first too if something may have come between."""
        from_ns = after_ns = self._pile.from_ns
        for rest in (rest for rest in self._pile.rests if rest.lying_ns):
            first_ns = rest.lying_ns[0] + TIMING_ERROR_NS * rest.is_released
            last_ns = max(first_ns, rest.lying_ns[-1] - TIMING_ERROR_NS * rest.is_released)
            has_two = bisect_left(events_ns, first_ns) < bisect_left(events_ns, last_ns)
            times_ns = (first_ns, last_ns)[: 1 + has_two] if rest.is_released else (last_ns,)
            is_early = rest.first_ns - from_ns < OPENING_NS
            for time_ns in times_ns:
                yield View(time_ns, rest, rest.names, rest.is_released, is_early, after_ns)
                after_ns = time_ns
            after_ns = last_ns

    def _touch(self, event: Spotted, around: Surroundings, points: RecentPoints) -> Touch:
        pile, time_ns = self._pile, event.time_ns
        at, length = pile.place_at(time_ns + STAY_NS)
        span = time_ns - APPROACH_NS, time_ns + STAY_NS // 3

        def is_its(point: TrackPoint) -> bool:
            is_held = point.held * abs(point.arm) > 0.2
            way = point.arm if is_held else -point.velocity * (abs(point.velocity) > SLOW * length)
            place = around.straightened(point.at - at) / event.way
            is_on_line = place.real > -0.6 and abs(place.imag) < BESIDE_THE_LINE + place.real / 2
            turn = abs(cmath.phase(around.straightened(way) / event.way))
            return bool(way) and is_on_line and turn < ARM_STRAYS

        cards = [p for p in around.near(points.cards, *span) if is_its(p)]
        hands = [p for p in around.near(points.hands, *span) if is_its(p)]
        reach = Reach(time_ns, at, length, around.in_picture(event.way))
        arm = ArmEvidence.of(reach, cards, hands, points, complex(*around.last.size))
        seen_ns = [r.last_ns for r in pile.rests if r.lying_ns and r.first_ns < time_ns - STAY_NS]
        seen_ns += [ns for ns in pile.bare_ns if ns < time_ns]
        staying = filter(is_its, around.near(points.cards, time_ns, time_ns + STAY_NS))
        lengths = [
            p.reading.length for p in staying if p.reading and abs(p.velocity) < SLOW * length
        ]
        leaving = [
            p
            for p in around.near(points.cards, time_ns, time_ns + APPROACH_NS + STAY_NS // 2)
            if p.held > 0.5 and is_its(p)
            if (around.straightened(p.velocity) / event.way).real > SLOW
        ]
        return Touch(
            event,
            _window(event, points.frames_ns),
            CardVotes.of(self._in_hand(event, [p.reading for p in cards if p.reading])),
            arm,
            at,
            time_ns - pile.from_ns < OPENING_NS,
            max(0, time_ns - max([pile.from_ns, *seen_ns])),
            len(lengths) > 1 and median(lengths) > RAISED * length,
            self._taken_away(event) + CARRIED_OFF * (len(leaving) > 1),
        )

    def _taken_away(self, touch: Spotted) -> float:
        return sum(
            lift.chance
            for lift in self._spotter.events
            if lift.kind == LIFT and 0 < lift.time_ns - touch.time_ns < STAY_NS
            if lift.is_one_arm_with(touch)
        )

    def _in_hand(self, event: Spotted, carried: Sequence[Reading]) -> list[Reading]:
        """The readings of the touch's card on the way in and just after, but none that are views. A
        reader that is pointed at a half-hidden card may settle on one that lies there already."""
        time_ns, rests = event.time_ns, self._pile.rests
        later = (e.time_ns for e in self._spotter.events if e.time_ns > time_ns and e.chance > 0.3)
        until_ns = min(time_ns + STAY_NS, next(later, math.inf) - 50 * MS)
        readings = [*carried, *between(self._pile.readings, time_ns, int(until_ns))]
        lying = [r for r in rests if r.lying_ns and r.first_ns < time_ns + STAY_NS][-4:]
        return [
            reading
            for reading in dict.fromkeys(readings)
            if reading.buried <= MOST_BURIED
            and not any(
                rest.names.name == reading.name and is_posed_alike(rest.clearest, reading)
                for rest in lying
            )
        ]
