"""Frames that wait to be watched. A few stay in memory, and the rest go to a file, packed with
no loss, so that a slow computer is late but sees just what a quick one would."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from referee.capture.frame import Frame
from referee.recording.file import LIVE, LOSSLESS, FrameDecoder, FrameEncoder, Row, is_jpeg
from referee.service.backlog_file import BacklogFile, Packed

MOST_IN_MEMORY = 16
MOST_LOSSLESS_BYTES = 2_000_000_000
"""After so many, frames are packed small, as a recording's are, so that the file has room."""


class Backlog:
    """One thread puts, and another takes. Each frame waits until it is `done`. None stands for the
    end of the frames. Once one frame is in the file, all go there until it has been emptied."""

    def __init__(self, file: BacklogFile) -> None:
        self._file = file
        self._waiting: deque[Frame | Packed | None] = deque()
        self._changed, self._in_memory = threading.Condition(), 0
        self._encoder: FrameEncoder | None = None
        self._decoder = FrameDecoder()
        self._packed, self._is_packing, self._bytes = 0, False, 0

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def is_on_disk(self) -> bool:
        return self._packed > 0

    @property
    def is_first_in_memory(self) -> bool:
        with self._changed:
            return bool(self._waiting) and not isinstance(self._waiting[0], Packed)

    @property
    def span_ns(self) -> tuple[int, int] | None:
        """The times of the first and the last."""
        with self._changed:
            first, last = (
                next(filter(None, way), None) for way in (self._waiting, reversed(self._waiting))
            )
        return (first.time_ns, last.time_ns) if first and last else None

    def resume(self, from_ns: int, recorded: Sequence[Row]) -> None:
        """After a restart, queues the frames from this time on: those that a round's film has
        `recorded`, and then those that were left in the file."""
        left = self._file.left
        earlier = (row for row in recorded if not left or row[0] < left[0].time_ns)
        every = [*(Packed(*row) for row in earlier), *left]
        keys = (n for n, one in enumerate(every) if one.is_key and one.time_ns <= from_ns)
        for one in every[max(keys, default=0) :]:
            if one.time_ns < from_ns:  # The frames that follow build on it.
                self._decoder.frame(one.time_ns, self._file.read(one))
            else:
                self._waiting.append(one)
        self._packed = len(self._waiting)
        if not self._waiting:
            self._file.empty()

    def put(self, frame: Frame | None, can_wait: bool) -> bool:
        """False if the disk has no room for it."""
        with self._changed:
            if can_wait and frame:
                self._changed.wait_for(self._has_room)
            if frame is None or self._has_room():
                self._in_memory += frame is not None
                return self._add(frame)
            if not self._packed:
                self._bytes, self._encoder = 0, None  # A new file begins with a key frame.
            is_exact = self._bytes < MOST_LOSSLESS_BYTES
            encoder = self._encoder = self._encoder or FrameEncoder(LOSSLESS if is_exact else LIVE)
            self._is_packing = True
        _, is_key, data = encoder.row(frame, hurry=True)
        with self._changed:
            self._is_packing = False
            if (packed := self._file.add(frame, is_key, data)) is None:
                self._encoder = None  # The next must not build on this one.
                return False
            self._packed, self._bytes = self._packed + 1, self._bytes + len(data)
            if is_exact and self._bytes >= MOST_LOSSLESS_BYTES:
                self._encoder = None
            return self._add(packed)

    def _has_room(self) -> bool:
        return self._in_memory < MOST_IN_MEMORY and not self._packed

    def _add(self, frame: Frame | Packed | None) -> bool:
        self._waiting.append(frame)
        self._changed.notify_all()
        return True

    def wait(self, seconds: float) -> bool:
        """Whether there is a first."""
        with self._changed:
            return bool(self._changed.wait_for(lambda: self._waiting, seconds))

    def first(self) -> Frame | None:
        return self._unpacked(0)

    def second(self) -> Frame | None:
        """If there is one. Ask for the first before it."""
        return self._unpacked(1) if len(self._waiting) > 1 else None

    def _unpacked(self, index: int) -> Frame | None:
        with self._changed:
            if not isinstance(held := self._waiting[index], Packed):
                return held
            data = self._file.read(held)
        frame = replace(
            self._decoder.frame(held.time_ns, data), jpeg=data if is_jpeg(data) else None,
            doubt_ns=held.doubt_ns, frozen_ns=held.frozen_ns, was_repeated=held.was_repeated,
        )  # fmt: skip
        with self._changed:
            self._waiting[index] = frame
            self._in_memory, self._packed = self._in_memory + 1, self._packed - 1
        return frame

    def done(self, rewatch_ns: int | None = None) -> None:
        """With the first. A restart would now watch from `rewatch_ns`."""
        with self._changed:
            held = self._waiting.popleft()
            self._in_memory -= isinstance(held, Frame)
            self._packed -= isinstance(held, Packed)
            if not (self._packed or self._is_packing):
                self._file.empty()
            elif rewatch_ns is not None:
                self._file.note_rewatch(rewatch_ns)
            self._changed.notify_all()

    def join(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting)

    def close(self) -> None:
        """Frames that are still in the file stay there, for the next start."""
        with self._changed:
            self._file.close()
