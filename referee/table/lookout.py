"""Watching a source live: one thread takes its frames, and another looks at them."""

from __future__ import annotations

import logging
import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from referee.capture.frame import Frame
from referee.capture.sources import Source
from referee.errors import RefereeError
from referee.game.events import CameraGap, Window
from referee.game.rules import SECOND_NS
from referee.game.seats import Seat
from referee.table.match import Match
from referee.table.recorder import Recorder
from referee.watch.watcher import PileView, Watcher

logger = logging.getLogger(__name__)
MOST_FRAMES_WAITING = 90
GAP_NS = SECOND_NS // 2
"""A play can come and go unseen in this long."""
RETRY_S = 1.0


class Lookout:
    """A file waits for a round to start, plays at its own pace, and starts again if it has ended.

    `frame` is the newest frame and `piles` the piles as last seen. `trouble` says what is wrong
    with the camera, if anything is.
    """

    def __init__(
        self,
        source: Source,
        match: Match,
        new_watcher: Callable[[Sequence[Seat]], Watcher],
        recorder: Recorder | None = None,
    ) -> None:
        self.source, self.match, self.recorder = source, match, recorder
        self.frame: Frame | None = None
        self.piles: list[PileView] = []
        self.trouble: str | None = None
        self.film_ended = False
        self._new_watcher = new_watcher
        self._waiting: queue.Queue[Frame | None] = queue.Queue(MOST_FRAMES_WAITING)
        self._rolling, self._stopping = threading.Event(), threading.Event()
        self._threads = [
            threading.Thread(target=self._guarded, args=(work,), daemon=True)
            for work in (self._capture if source.live else self._play, self._watch)
        ]

    def __enter__(self) -> Lookout:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._rolling.set()
        for thread in self._threads:
            thread.join(2)

    @property
    def now_ns(self) -> int:
        return self.frame.time_ns if self.frame else 0

    def start_round(self, seats: Sequence[Seat] | None = None) -> None:
        from_the_top = not self.source.live and not self._rolling.is_set()
        self.match.start_round(0 if from_the_top else self.now_ns, seats)
        self.film_ended = False
        self._rolling.set()

    def call(self, player: str | None) -> None:
        self.match.call(player, self.now_ns, by_button=not self.film_ended)

    def _guarded(self, work: Callable[[], None]) -> None:
        """A thread that died in silence would leave the scores silently wrong."""
        try:
            work()
        except RefereeError as error:
            self.trouble = str(error)
        except Exception:
            logger.exception("The referee stopped watching.")
            self.trouble = (
                "The referee has stopped watching, through a fault of its own. Restart it."
            )

    def _record(self, frame: Frame) -> None:
        if self.recorder:
            self.recorder.take(frame)

    def _capture(self) -> None:
        while not self._stopping.is_set():
            lost = self.trouble
            try:
                with closing(self.source.frames()) as frames:
                    for self.frame in frames:
                        if self._stopping.is_set():
                            return
                        if self.trouble is lost:
                            self.trouble = lost = None
                        self._record(self.frame)
                        with suppress(queue.Full):  # The watcher logs the gap that this leaves.
                            self._waiting.put_nowait(self.frame)
            except RefereeError as error:
                self.trouble = str(error)
                self._stopping.wait(RETRY_S)

    def _play(self) -> None:
        with closing(self.source.frames()) as frames:
            self.frame = self.frame or next(frames)
        while self._rolling.wait() and not self._stopping.is_set():
            began = time.monotonic()
            with closing(self.source.frames()) as frames:
                for frame in frames:
                    if self._stopping.wait(max(0, began + frame.time_ns / 1e9 - time.monotonic())):
                        return
                    self.frame = frame
                    self._record(frame)
                    self._waiting.put(frame)
            self._waiting.put(None)
            self._waiting.join()
            self._rolling.clear()
            self.film_ended = True

    def _watch(self) -> None:
        number, watcher, last_ns = 0, self._new_watcher(()), None
        while not self._stopping.is_set():
            try:
                frame = self._waiting.get(timeout=0.1)
            except queue.Empty:
                continue
            rounds = self.match.rounds
            if frame is None:
                self.match.saw(number, watcher.finish(), last_ns or 0)
            else:
                if len(rounds) != number and frame.time_ns >= rounds[-1].record.start.at_ns:
                    number, last_ns = len(rounds), None
                    watcher = self._new_watcher(rounds[-1].record.start.seats)
                if last_ns is not None and frame.time_ns - last_ns > GAP_NS:
                    self.match.saw(number, [CameraGap(Window(last_ns, frame.time_ns))], last_ns)
                last_ns = frame.time_ns
                self.match.saw(number, watcher.see(frame), last_ns)
            self.piles = watcher.piles
            self._waiting.task_done()
