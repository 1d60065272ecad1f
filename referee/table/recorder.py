"""Recording rounds on a thread of its own, and compacting their film between rounds."""

from __future__ import annotations

import logging
import queue
import sqlite3
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import av

from referee.capture.frame import Frame
from referee.capture.tape import Tape, TapeWriter
from referee.errors import RefereeError
from referee.game.rules import SECOND_NS
from referee.table.films import Films
from referee.table.match import FOLLOW_ON_NS, Match

logger = logging.getLogger(__name__)
MOST_FRAMES_WAITING = 30
"""With the tape's own delay, this bounds what a crash can lose."""
AFTER_CALL_NS = 30 * SECOND_NS
"""A call may turn out to be false, so filming goes on this long unless the round is scored."""
TRIM_EVERY_S, IDLE_S = 2.0, 0.3
_FAULTS = (OSError, sqlite3.Error, av.FFmpegError)


class Recorder:
    """Nothing that goes wrong here stops the scoring; `trouble` says what did."""

    def __init__(self, films: Films, match: Match, cap_bytes: float) -> None:
        self.trouble: str | None = None
        self._films, self._match, self._cap_bytes = films, match, cap_bytes
        self._waiting: queue.Queue[tuple[int, Frame]] = queue.Queue(MOST_FRAMES_WAITING)
        self._writer: TapeWriter | None = None
        self._round, self._failed_round, self._trimmed_s = 0, 0, 0.0
        self._left_alone: set[Path] = set()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)

    def __enter__(self) -> Recorder:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(5)

    def _is_wanted(self, time_ns: int) -> bool:
        rounds = self._match.rounds
        if not rounds or (end_ns := rounds[-1].record.end_ns) is None:
            return bool(rounds)
        return time_ns <= end_ns + (FOLLOW_ON_NS if rounds[-1].scored else AFTER_CALL_NS)

    def take(self, frame: Frame) -> None:
        """Never waits: a frame that cannot be kept shows as dropped in the replay."""
        if self._is_wanted(frame.time_ns):
            with suppress(queue.Full):
                self._waiting.put_nowait((len(self._match.rounds), frame))

    def _work(self) -> None:
        while not (self._stopping.is_set() and self._waiting.empty()):
            try:
                number, frame = self._waiting.get(timeout=IDLE_S)
            except queue.Empty:
                self._close()
                self._compact_one()
                continue
            try:
                if number != self._failed_round:
                    self._write(number, frame)
            except (*_FAULTS, RefereeError) as error:
                cause = getattr(error, "strerror", None) or error
                self.trouble = f"This round is not being recorded: {cause}. Scoring goes on."
                self._failed_round = number
                self._close()
        self._close()

    def _write(self, number: int, frame: Frame) -> None:
        tape = self._films.tape(self._match.id, number)
        if number == self._round and not tape.path.exists():  # Its film has just been deleted.
            return self._close()
        if self._writer is None or number != self._round:
            self._close()
            self._writer, self._round, self.trouble = TapeWriter(tape.path), number, None
        self._writer.write(frame)
        if time.monotonic() - self._trimmed_s > TRIM_EVERY_S:
            self._trimmed_s = time.monotonic()
            if not self._films.trim(self._cap_bytes, tape):
                raise RefereeError("its film alone has reached --film-cap")
        return None

    def _close(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            with suppress(*_FAULTS):
                writer.close()

    def _is_idle(self, tape: Tape) -> bool:
        playing = bool(self._match.rounds) and self._match.rounds[-1].record.call is None
        busy = playing or self._stopping.is_set() or not self._waiting.empty()
        return not busy and tape.path.exists()

    def _compact_one(self) -> None:
        for tape in self._films.tapes():
            if tape.path in self._left_alone or not self._is_idle(tape):
                continue
            try:
                if not tape.is_compact:
                    return tape.compact(partial(self._is_idle, tape))
            except (*_FAULTS, RefereeError) as error:
                logger.warning("%s was not compacted: %s", tape.path, error)
            self._left_alone.add(tape.path)
        return None
