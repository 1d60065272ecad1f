"""Any frames to snapshots, through gaps and changes of size. The same frames always give the same
snapshots, on one core or on two."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from referee.capture.frame import MOST_PREVIEW_PX, SMALL, Frame
from referee.inference.observations import GAP_NS, Snapshot
from referee.processes import Helper
from referee.tracking.attention import EVERYWHERE, Attention, AttentionFinder
from referee.tracking.background import SmallFrame
from referee.tracking.movement import Movement, MovementFinder
from referee.tracking.tracker import Centre, Tracker
from referee.vision.models import Models
from referee.vision.motion import MotionDetector

FRAMES_AHEAD = 6
"""Movement can be found this far ahead of the reading, so it is steered by what was read then."""
MOVEMENT_BYTES = 17 * (MOST_PREVIEW_PX // SMALL) ** 2
"""Its pictures and masks take 16 for each pixel."""


class _Job(NamedTuple):
    """`card_px` is 0 until a card has been seen."""

    frame: SmallFrame
    begins: bool
    card_px: float
    attention: Attention


class _Movements:
    """The half of the work that another process can do."""

    def __init__(self, model: MotionDetector) -> None:
        self._model = model

    def __call__(self, job: _Job) -> Movement:
        if job.begins:
            self._finder = MovementFinder(job.frame, self._model)
        return self._finder.see(job.frame, job.card_px, job.attention)


def _follows(frame: Frame, last: Frame) -> bool:
    is_soon = frame.time_ns - last.time_ns <= GAP_NS and frame.frozen_ns is None
    return is_soon and frame.size == last.size


class Observer:
    """`centre` gives the zone's corners for a picture of a width and height, if there is a zone.
    Unless it `knows_the_game`, no card is a player's own, and all of the picture is watched. With
    two `cores` or more, a helper process finds the movement, until the observer is closed."""

    def __init__(
        self,
        models: Models,
        centre: Callable[[tuple[int, int]], Centre | None] = lambda _: None,
        knows_the_game: bool = True,
        cores: int = 1,
    ) -> None:
        self._models, self._centre, self._knows_the_game = models, centre, knows_the_game
        self._last: Frame | None = None
        self._steering = deque[tuple[float, Attention]]([(0, EVERYWHERE)] * FRAMES_AHEAD)
        self._count, self._movements = 0, _Movements(models.motion)
        self._helper = Helper(self._movements, FRAMES_AHEAD, MOVEMENT_BYTES) if cores > 1 else None
        self._given = deque[tuple[Frame, bool]]()

    def see(self, frame: Frame, following: Sequence[Frame] = ()) -> Snapshot:
        """`following` are the frames that it will be given next, if they are known: fewer than
        FRAMES_AHEAD. The helper finds their movement meanwhile."""
        if self._helper is None:
            job = self._job(frame)
            return self._read(frame, job.begins, self._movements(job))
        for later in (frame, *following)[len(self._given) :]:
            self._helper.give(job := self._job(later))
            self._given.append((later, job.begins))
        promised, begins = self._given.popleft()
        assert promised is frame, "a frame that was promised did not come"
        return self._read(frame, begins, self._helper.take())

    def see_all(self, frames: Iterable[Frame]) -> Generator[Snapshot, None, None]:
        """It is closed after the last."""
        with closing(self):
            rest = iter(frames)
            waiting = list(islice(rest, FRAMES_AHEAD))
            while waiting:
                frame, *waiting = waiting
                yield self.see(frame, waiting)
                waiting += islice(rest, 1)

    def close(self) -> None:
        if self._helper:
            self._helper.close()

    def _job(self, frame: Frame) -> _Job:
        begins = self._last is None or not _follows(frame, self._last)
        self._last, self._count = frame, 1 if begins else self._count + 1
        steering = self._steering.popleft()
        steering = steering if self._count > FRAMES_AHEAD else (0, EVERYWHERE)
        return _Job(SmallFrame.of(frame), begins, *steering)

    def _read(self, frame: Frame, begins: bool, moved: Movement) -> Snapshot:
        if begins:
            self._tracker = Tracker(frame, moved.seen, self._models, self._centre(frame.size))
            self._attention = AttentionFinder()
        seen = self._tracker.see(frame, moved)
        attention = self._attention.after(seen) if self._knows_the_game else EVERYWHERE
        self._steering.append((seen.card_px, attention))
        return seen
