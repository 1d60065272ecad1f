"""Any frames to snapshots, through gaps and changes of size. The same frames always give the same
snapshots, on one thread or on two."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

from referee.capture.frame import Frame
from referee.inference.observations import GAP_NS, Snapshot
from referee.tracking.attention import EVERYWHERE, Attention, AttentionFinder
from referee.tracking.movement import Movement, MovementFinder
from referee.tracking.tracker import Centre, Tracker
from referee.vision.models import Models

FRAMES_AHEAD = 6
"""Movement can be found this far ahead of the reading, so it is steered by what was read then."""
Steering = tuple[float, Attention]
"""A card's length, which is 0 until one has been seen, and where to look."""


def _follows(frame: Frame, last: Frame) -> bool:
    is_soon = frame.time_ns - last.time_ns <= GAP_NS and frame.frozen_ns is None
    return is_soon and frame.size == last.size


class Observer:
    """`centre` gives the zone's corners for a picture of a width and height, if there is a zone.
    Unless it `knows_the_game`, no card is a player's own, and all of the picture is watched."""

    def __init__(
        self,
        models: Models,
        centre: Callable[[tuple[int, int]], Centre | None] = lambda _: None,
        knows_the_game: bool = True,
    ) -> None:
        self._models, self._centre, self._knows_the_game = models, centre, knows_the_game
        self._last: Frame | None = None
        self._steering = deque[Steering]([(0, EVERYWHERE)] * FRAMES_AHEAD)
        self._count = 0
        self._helper, self._coming = ThreadPoolExecutor(1, "movement"), deque[Future[Movement]]()

    def see(self, frame: Frame, following: Sequence[Frame] = ()) -> Snapshot:
        """`following` are the frames that it will be given next, if they are known: fewer than
        FRAMES_AHEAD. Their movement is found meanwhile, on another thread."""
        if self._coming:
            moved = self._coming.popleft().result()
        else:
            moved = self._find(frame, self._steering.popleft())
        assert moved.frame is frame, "a frame that was promised did not come"
        for later in following[len(self._coming) :]:
            self._coming.append(self._helper.submit(self._find, later, self._steering.popleft()))
        return self._read(moved)

    def see_all(self, frames: Iterable[Frame]) -> Iterator[Snapshot]:
        rest = iter(frames)
        waiting = list(islice(rest, FRAMES_AHEAD))
        while waiting:
            frame, *waiting = waiting
            yield self.see(frame, waiting)
            waiting += islice(rest, 1)

    def _find(self, frame: Frame, steering: Steering) -> Movement:
        if self._last is None or not _follows(frame, self._last):
            self._finder, self._count = MovementFinder(frame, self._models.motion), 0
        self._last, self._count = frame, self._count + 1
        return self._finder.see(
            frame, *(steering if self._count > FRAMES_AHEAD else (0, EVERYWHERE))
        )

    def _read(self, moved: Movement) -> Snapshot:
        if moved.begins:
            self._tracker = Tracker(moved, self._models, self._centre(moved.frame.size))
            self._attention = AttentionFinder()
        seen = self._tracker.see(moved)
        attention = self._attention.after(seen) if self._knows_the_game else EVERYWHERE
        self._steering.append((seen.card_px, attention))
        return seen
