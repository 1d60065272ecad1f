"""The thread that looks at live frames, so that capture and recording never wait for it."""

from __future__ import annotations

import logging
import queue
import threading
from collections import deque
from collections.abc import Callable

from referee.capture.frame import Frame
from referee.capture.sound import Sound
from referee.errors import RefereeError
from referee.inference.plays import PileView
from referee.service.live_watcher import LiveWatcher, Table
from referee.service.match import Match

logger = logging.getLogger(__name__)
MOST_FRAMES_WAITING, MOST_SOUNDS_WAITING = 60, 500
SOUND_AHEAD_NS = 1_000_000_000
IDLE_S, RETRY_S = 0.1, 1.0


_Job = tuple[Match, Frame | None, int | None]


class WatchWorker:
    """`piles` and `warnings` are as last seen. Of the frames `offered`, it was too busy for those
    `dropped`.

    `match_without_frames` gives the match while its camera is sending nothing. `listeners` are
    called, on its thread, when a frame has changed the match.
    """

    def __init__(self, table: Table, match_without_frames: Callable[[], Match | None]) -> None:
        self.piles: list[PileView] = []
        self.warnings: list[str] = []
        self.trouble: str | None = None
        self.offered = self.dropped = 0
        self.is_clearing = False
        self.listeners: set[Callable[[], None]] = set()
        self._table, self._match_without_frames = table, match_without_frames
        self._live = LiveWatcher(table)
        self._waiting: queue.Queue[_Job] = queue.Queue(MOST_FRAMES_WAITING)
        self._sounds: deque[Sound] = deque(maxlen=MOST_SOUNDS_WAITING)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="watch", daemon=True)

    def __enter__(self) -> WatchWorker:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(2)

    @property
    def waiting(self) -> int:
        return self._waiting.unfinished_tasks

    @property
    def is_busy(self) -> bool:
        return self.waiting > 0

    def take(self, match: Match, frame: Frame | None, can_wait: bool, slot: int | None) -> None:
        """A frame that there is no room for leaves a gap, which is logged. None ends the round.
        `slot` is the round that it is of, or None between rounds."""
        self.offered += frame is not None and slot is not None
        try:
            self._waiting.put((match, frame, slot), can_wait)
        except queue.Full:
            self.dropped += slot is not None

    def hear(self, sound: Sound) -> None:
        self._sounds.append(sound)

    def finish(self, match: Match) -> None:
        """Returns once every frame so far has been looked at."""
        self._waiting.put((match, None, None))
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
            self._live = LiveWatcher(self._table)
            self._stopping.wait(RETRY_S)

    def _step(self) -> None:
        try:
            match, frame, slot = self._waiting.get(timeout=IDLE_S)
        except queue.Empty:
            return self._note_missing_frames()
        try:
            live, before = self._live, match.rounds
            if frame:
                while self._sounds and self._sounds[0].time_ns <= frame.time_ns + SOUND_AHEAD_NS:
                    live.hear(self._sounds.popleft())
                live.see(match, frame, slot)
            else:
                live.finish()
            self.trouble, self.is_clearing = None, live.is_clearing
            if watcher := live.watcher:
                self.piles, self.warnings = watcher.piles, list(watcher.troubles)
            if match.rounds is not before:
                for listener in list(self.listeners):
                    listener()
        finally:
            self._waiting.task_done()
        return None

    def _note_missing_frames(self) -> None:
        if (match := self._match_without_frames()) and match.rounds:
            self._live.note_no_frames(match)
