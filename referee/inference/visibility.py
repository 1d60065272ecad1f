"""Noticing when the camera cannot be trusted."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from statistics import median

from referee.game.events import Doubt, Landing
from referee.inference.observations import MS, Snapshot
from referee.inference.slow_motion import HandSpeeds

SHAKE_NS, MOST_SHAKE = 2000 * MS, 0.6
"""A camera is hand-held if it moves this many card lengths in this long, and not in one jolt."""
STEP_NS, LEAST_STEPS, LEAST_STEP = 200 * MS, 5, 0.05
UNREAD_NS, LEAST_UNREAD, LEGIBLE = 20_000 * MS, 6, 0.6
"""Cards will not read if, in this long, this many clear looks failed, and over a third of all."""
SAME_LOOK_NS = 700 * MS
"""Looks at one card count once in this long."""
CARDLESS_NS = 8000 * MS
LEAST_UNSURE, UNSURE_SHARE = 5, 0.3
"""Of the fitting and choosing rounds with so many unsure plays, most also have a silent error."""
STEPS_KEPT, LONGEST_STEP_NS = 7, 130 * MS


class Trouble(StrEnum):
    """Each is the warning, with its remedy."""

    MOVING = (
        "The camera is moving, so no play is sure. Fix it to a stand or a lamp above the table."
    )
    UNREADABLE = (
        "Some cards will not read, so no play is sure. Add light, move closer, or teach it "
        "this deck."
    )
    NO_COLOUR = "The picture has no colour, so no play is sure. Turn off the camera's night mode."
    REPEATED = (
        "Each picture comes more than once, so landings are timed loosely and quick plays can be "
        "missed. Add light, or set the recorder to the camera's own frame rate."
    )
    FEW_PICTURES = (
        "There are under 8 new pictures a second, so no play is sure. Add light, or use a smaller "
        "picture."
    )
    SLOW_MOTION = (
        "The hands move so slowly that the film seems to be slow motion, in which plays and races "
        "are misjudged. Use the phone's original file, or export it at its true speed."
    )
    MANY_UNCLEAR = (
        "Many plays were not seen clearly, so others may be wrong too. Count the centre for this "
        "round. Check that nobody blocks the view, and that the cards stand out from the table."
    )
    NO_CARDS = (
        "Hands are moving, but no card has been seen. Check that the camera looks down on the "
        "centre, and that cards are at least 90 px long."
    )


class Visibility:
    """`troubles` are those that hold now. `steady_ns` is since when the view has been the same."""

    def __init__(self, first: Snapshot) -> None:
        self.troubles: set[Trouble] = set()
        self.steady_ns = self._last_ns = self._lost_ns = first.time_ns
        self._spells: dict[Trouble, list[list[int]]] = {trouble: [] for trouble in Trouble}
        self._corners: deque[tuple[int, complex, complex]] = deque()
        self._looks: deque[tuple[int, bool, complex]] = deque()
        self._steps_ns: deque[int] = deque(maxlen=STEPS_KEPT)
        self._speeds = HandSpeeds()
        self._changed_ns, self._has_seen_a_card = 0, False
        self._are_many_unclear = False

    @property
    def warnings(self) -> set[Trouble]:
        """For the whole watch. It is no trouble that the first card was long in coming."""
        had = {trouble for trouble, spells in self._spells.items() if spells} - {Trouble.NO_CARDS}
        had |= {Trouble.SLOW_MOTION} if self._speeds.is_slow_motion else set()
        had |= {Trouble.MANY_UNCLEAR} if self._are_many_unclear else set()
        return had | (
            {Trouble.NO_CARDS} if self._changed_ns and not self._has_seen_a_card else set()
        )

    def at(self, time_ns: int) -> set[Trouble]:
        """Trouble is noticed late, so it reaches back."""
        return {
            trouble
            for trouble, spells in self._spells.items()
            if spells
            and any(start - SHAKE_NS <= time_ns <= end for start, end in spells)
            and trouble not in (Trouble.NO_CARDS, Trouble.REPEATED)
        }

    def note_plays(self, plays: Sequence[Landing]) -> None:
        """All of them so far. A close race is no fault of the camera's, and other troubles have
        their own warnings."""
        doubts = [set(one.doubts) for one in plays if not self.at(one.window.middle_ns)]
        unsure = sum(bool(one - {Doubt.ORDER}) for one in doubts)
        self._are_many_unclear = unsure >= max(LEAST_UNSURE, UNSURE_SHARE * len(doubts))

    def see(self, seen: Snapshot) -> None:
        now_ns = seen.time_ns
        self._changed_ns += (now_ns - self._last_ns) * seen.is_stirring
        self._has_seen_a_card = bool(seen.card_px)
        self._speeds.see(seen)
        holds = {
            Trouble.MOVING: self._is_moving(seen),
            Trouble.UNREADABLE: self._is_unreadable(seen),
            Trouble.NO_COLOUR: bool(seen.card_px) and not seen.has_colour,
            Trouble.REPEATED: seen.was_repeated,
            Trouble.FEW_PICTURES: self._are_few(seen),
            Trouble.NO_CARDS: not seen.card_px and self._changed_ns > CARDLESS_NS,
        }
        for trouble in (trouble for trouble in holds if holds[trouble]):
            if trouble not in self.troubles:
                self._spells[trouble].append([now_ns, now_ns])
            self._spells[trouble][-1][1] = now_ns
        self.troubles, self._last_ns = {t for t in holds if holds[t]}, now_ns
        self.troubles |= {Trouble.MANY_UNCLEAR} if self._are_many_unclear else set()
        if holds[Trouble.MOVING]:
            self.steady_ns = now_ns

    def _are_few(self, seen: Snapshot) -> bool:
        """A still table has few frames on purpose, so only those with movement count."""
        if seen.is_stirring:
            self._steps_ns.append(seen.time_ns - self._last_ns)
        return len(self._steps_ns) == STEPS_KEPT and median(self._steps_ns) > LONGEST_STEP_NS

    def _is_moving(self, seen: Snapshot) -> bool:
        """A camera that has been moving is not taken to be still until it is seen to be."""
        corners, now_ns = self._corners, seen.time_ns
        if seen.is_lost:
            self._lost_ns = now_ns
        if Trouble.MOVING in self.troubles and now_ns - self._lost_ns < SHAKE_NS / 2:
            return True
        if corners and now_ns - corners[-1][0] < STEP_NS:
            return Trouble.MOVING in self.troubles
        corners.append((now_ns, seen.camera.shift, seen.camera.in_picture(complex(*seen.size))))
        while now_ns - corners[0][0] > SHAKE_NS:
            corners.popleft()
        px, poses = seen.card_px or max(seen.size) / 10, list(corners)

        def apart(a: tuple[int, complex, complex], b: tuple[int, complex, complex]) -> float:
            return max(abs(a[1] - b[1]), abs(a[2] - b[2])) / px

        steps = sum(apart(a, b) > LEAST_STEP for a, b in pairwise(poses))
        return steps >= LEAST_STEPS and max(apart(poses[-1], pose) for pose in poses) > MOST_SHAKE

    def _is_unreadable(self, seen: Snapshot) -> bool:
        looks = self._looks
        for reading in (r for r in seen.readings if r.alone and r.buried < 0.1):
            lately = (at for ns, _, at in looks if reading.time_ns - ns < SAME_LOOK_NS)
            if all(abs(at - reading.at) > reading.length / 2 for at in lately):
                looks.append((reading.time_ns, reading.confidence < LEGIBLE, reading.at))
        while looks and seen.time_ns - looks[0][0] > UNREAD_NS:
            looks.popleft()
        if not seen.readings and looks:
            return Trouble.UNREADABLE in self.troubles
        return sum(failed for _, failed, _ in looks) >= max(LEAST_UNREAD, len(looks) / 3)
