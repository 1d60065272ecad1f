"""The thread that looks at live frames, so that capture and recording never wait for it."""

from __future__ import annotations

import logging
import queue
import threading
from collections.abc import Callable

from referee.capture.frame import Frame
from referee.errors import RefereeError
from referee.inference.plays import PileView
from referee.service.match import Match
from referee.service.memory import release_free_memory
from referee.service.round_watcher import RoundWatcher
from referee.tracking.observer import Observer

logger = logging.getLogger(__name__)
MOST_FRAMES_WAITING = 60
IDLE_S, RETRY_S = 0.1, 1.0


class WatchWorker:
    """`piles` and `warnings` are as last seen. Of the frames `offered`, it was too busy for those
    `dropped`.

    `match_without_frames` gives the match while its camera is sending nothing. `listeners` are
    called, on its thread, when a frame has changed the match.
    """

    def __init__(
        self, new_observer: Callable[[], Observer], match_without_frames: Callable[[], Match | None]
    ) -> None:
        self.piles: list[PileView] = []
        self.warnings: list[str] = []
        self.trouble: str | None = None
        self.offered = self.dropped = 0
        self.listeners: set[Callable[[], None]] = set()
        self._new_observer, self._match_without_frames = new_observer, match_without_frames
        self._watcher: RoundWatcher | None = None
        self._waiting: queue.Queue[tuple[Match, Frame | None]] = queue.Queue(MOST_FRAMES_WAITING)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="watch", daemon=True)

    def __enter__(self) -> WatchWorker:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(2)

    @property
    def is_busy(self) -> bool:
        return self._waiting.unfinished_tasks > 0

    def take(self, match: Match, frame: Frame | None, can_wait: bool) -> None:
        """A frame that there is no room for leaves a gap, which is logged. None ends the round."""
        self.offered += frame is not None
        try:
            self._waiting.put((match, frame), can_wait)
        except queue.Full:
            self.dropped += 1

    def finish(self, match: Match) -> None:
        """Returns once every frame so far has been looked at."""
        self._waiting.put((match, None))
        self._waiting.join()

    def _work(self) -> None:
        """A thread that died in silence would leave the scores silently wrong."""
        while not self._stopping.is_set():
            try:
                self._step()
                continue
            except RefereeError as error:
                self.trouble = str(error)
            except Exception:
                logger.exception("The referee lost track of the table.")
                self.trouble = "The referee lost track of the table, through a fault of its own."
            self._watcher = None
            self._stopping.wait(RETRY_S)

    def _step(self) -> None:
        try:
            match, frame = self._waiting.get(timeout=IDLE_S)
        except queue.Empty:
            return self._note_missing_frames()
        try:
            if not match.rounds:  # Its only round has just been cancelled.
                self._watcher = None
                return None
            watcher, before = self._watcher_of(match), match.rounds
            if frame and match.is_watching(frame.time_ns):
                watcher.see(frame)
            else:
                watcher.finish()
            self.piles, self.warnings, self.trouble = watcher.piles, list(watcher.troubles), None
            if match.rounds is not before:
                for listener in list(self.listeners):
                    listener()
        finally:
            self._waiting.task_done()
        return None

    def _watcher_of(self, match: Match) -> RoundWatcher:
        watcher = self._watcher
        if watcher is None or watcher.match is not match or watcher.slot != match.state.slot:
            watcher = self._watcher = RoundWatcher(match, self._new_observer)
            release_free_memory()
        return watcher

    def _note_missing_frames(self) -> None:
        if (match := self._match_without_frames()) and match.rounds:
            self._watcher_of(match).note_no_frames()
