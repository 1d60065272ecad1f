"""Recording rounds on a thread of its own, and compacting their film between rounds."""

from __future__ import annotations

import logging
import queue
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import av

from referee.capture.frame import Frame
from referee.errors import RefereeError
from referee.recording.file import Recording, RecordingWriter, Row
from referee.recording.folder import RecordingFolder

logger = logging.getLogger(__name__)
MOST_FRAMES_WAITING = 30
"""With the writer's own delay, this bounds what a crash can lose."""
TRIM_EVERY_S, IDLE_S, PATIENCE_S = 2.0, 0.3, 1.0
_FAULTS = (OSError, sqlite3.Error, av.FFmpegError)
RoundId = tuple[str, int]
"""A match and one of its rounds."""


class Recorder:
    """Nothing that goes wrong here stops the scoring; `trouble` says what did."""

    def __init__(
        self, recordings: RecordingFolder, cap_bytes: float, is_in_play: Callable[[], bool]
    ) -> None:
        self.trouble: str | None = None
        self.dropped = 0
        self._folder, self._cap_bytes, self._is_in_play = recordings, cap_bytes, is_in_play
        self._waiting: queue.Queue[tuple[RoundId, Frame | list[Row], bool]] = queue.Queue(
            MOST_FRAMES_WAITING
        )
        self._writer: RecordingWriter | None = None
        self._round, self._failed_round, self._trimmed_s = ("", 0), ("", 0), 0.0
        self._is_released = False
        self._left_alone: set[Path] = set()
        self._writing = threading.Lock()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)

    def __enter__(self) -> Recorder:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(5)

    def take(
        self, which: RoundId, frame: Frame | list[Row], hurry: bool = False, can_wait: bool = False
    ) -> None:
        """A frame that cannot be kept, at once or after a short wait, shows as dropped in the
        replay. In a `hurry`, the processor is wanted for other work. Rows are frames from before
        the first."""
        try:
            self._waiting.put((which, frame, hurry), can_wait, PATIENCE_S)
        except queue.Full:
            self.dropped += 1

    @contextmanager
    def released(self, match: str) -> Iterator[None]:
        """Meanwhile it has none of this match's film open, since Windows could not delete that."""
        with self._writing:
            if self._round[0] == match:
                self._close()
            self._is_released = True
            try:
                yield
            finally:
                self._is_released = False

    def _work(self) -> None:
        while not (self._stopping.is_set() and self._waiting.empty()):
            try:
                which, frame, hurry = self._waiting.get(timeout=IDLE_S)
            except queue.Empty:
                with self._writing:
                    self._close()
                self._compact_one()
                continue
            with self._writing:
                try:
                    if which != self._failed_round:
                        self._write(which, frame, hurry or self._waiting.qsize() > 1)
                except (*_FAULTS, RefereeError) as error:
                    cause = getattr(error, "strerror", None) or error
                    self.trouble = f"This round is not being recorded: {cause}. Scoring goes on."
                    self._failed_round = which
                    self._close()
        self._close()

    def _write(self, which: RoundId, frame: Frame | list[Row], hurry: bool) -> None:
        recording = self._folder.recording(*which)
        if which == self._round and not recording.path.exists():  # Its film has just been deleted.
            return self._close()
        if self._folder.free_bytes() < 0:
            raise RefereeError("the disk is nearly full")
        if self._writer is None or which != self._round:
            self._close()
            self._writer, self._round, self.trouble = RecordingWriter(recording.path), which, None
        if isinstance(frame, Frame):
            self._writer.write(frame, hurry)
        else:
            self._writer.add(frame)
        if time.monotonic() - self._trimmed_s > TRIM_EVERY_S:
            self._trimmed_s = time.monotonic()
            if not self._folder.trim(self._cap_bytes, recording):
                raise RefereeError("its film alone has reached --film-cap")
        return None

    def _close(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            try:
                writer.close()
            except _FAULTS as error:
                self.trouble = self.trouble or f"The end of this round's film was lost: {error}."

    def _is_idle(self, recording: Recording) -> bool:
        busy = self._is_in_play() or self._stopping.is_set() or not self._waiting.empty()
        return not (busy or self._is_released) and recording.path.exists()

    def _compact_one(self) -> None:
        for recording in self._folder.recordings():
            if recording.path in self._left_alone or not self._is_idle(recording):
                continue
            try:
                if (
                    not recording.is_compact
                    and self._folder.free_bytes() > recording.path.stat().st_size
                ):
                    return recording.compact(partial(self._is_idle, recording))
            except (*_FAULTS, RefereeError) as error:
                logger.warning("%s was not compacted: %s", recording.path, error)
            self._left_alone.add(recording.path)
        return None
