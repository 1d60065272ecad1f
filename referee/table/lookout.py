"""The thread that looks at live frames, so that capture and recording never wait for it."""

from __future__ import annotations

import logging
import queue
import threading
from collections.abc import Callable

from referee.capture.frame import Frame
from referee.errors import RefereeError
from referee.inference.plays import PileView
from referee.table.match import Match
from referee.table.memory import hand_back
from referee.table.vigil import Vigil
from referee.tracking.observer import Observer

logger = logging.getLogger(__name__)
MOST_FRAMES_WAITING = 60
IDLE_S, RETRY_S = 0.1, 1.0


class Lookout:
    """`piles` and `warnings` are as last seen. Of the frames `offered`, it was too busy for those
    `dropped`.

    `blind` gives the match while its camera is sending nothing. `listeners` are called, on its
    thread, when a frame has changed the match.
    """

    def __init__(
        self, new_observer: Callable[[], Observer], blind: Callable[[], Match | None]
    ) -> None:
        self.piles: list[PileView] = []
        self.warnings: list[str] = []
        self.trouble: str | None = None
        self.offered = self.dropped = 0
        self.listeners: set[Callable[[], None]] = set()
        self._new_observer, self._blind = new_observer, blind
        self._observer: Observer | None = None
        self._vigil: Vigil | None = None
        self._waiting: queue.Queue[tuple[Match, Frame | None]] = queue.Queue(MOST_FRAMES_WAITING)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="watch", daemon=True)

    def __enter__(self) -> Lookout:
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
            self._vigil = self._observer = None
            self._stopping.wait(RETRY_S)

    def _step(self) -> None:
        try:
            match, frame = self._waiting.get(timeout=IDLE_S)
        except queue.Empty:
            return self._note_any_blindness()
        try:
            vigil, before = self._vigil_of(match), match.rounds
            if frame is None:
                vigil.finish()
            elif match.is_watching(frame.time_ns):
                if self._observer is None or vigil.is_broken_off:
                    self._observer = self._new_observer()
                vigil.see(self._observer.see(frame))
            else:
                vigil.finish()
            self.piles, self.warnings, self.trouble = vigil.piles, list(vigil.troubles), None
            if match.rounds is not before:
                for listener in list(self.listeners):
                    listener()
        finally:
            self._waiting.task_done()
        return None

    def _vigil_of(self, match: Match) -> Vigil:
        vigil = self._vigil
        if vigil is None or vigil.match is not match or vigil.number != len(match.rounds):
            vigil = self._vigil = Vigil(match)
            self._observer = None
            hand_back()
        return vigil

    def _note_any_blindness(self) -> None:
        if (match := self._blind()) and match.rounds:
            self._vigil_of(match).is_blind()
