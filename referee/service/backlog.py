"""Frames that wait to be watched. A few stay in memory, and the rest go to a file, packed as a
recording packs them, so that a slow computer is late but misses nothing."""

from __future__ import annotations

import shutil
import tempfile
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Generic, TypeVar

from referee.capture.frame import Frame
from referee.recording.file import FrameDecoder, FrameEncoder, is_jpeg

MOST_IN_MEMORY = 16
MOST_BYTES, SPARE_BYTES = 4_000_000_000, 500_000_000
"""In the file, and to be left on its disk. The first is about ten minutes of a webcam."""
Label = TypeVar("Label")


@dataclass(frozen=True)
class _Packed:
    """Where a frame is in the file, and what its picture does not hold."""

    offset: int
    size: int
    time_ns: int
    doubt_ns: int
    frozen_ns: int | None
    was_repeated: bool


class Backlog(Generic[Label]):
    """One thread puts, and another takes. Each frame waits until it is `done`. None stands for the
    end of the frames. With no `folder`, the file is in the system's temporary one."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or Path(tempfile.gettempdir())
        self._waiting: deque[tuple[Label, Frame | _Packed | None]] = deque()
        self._changed, self._in_memory, self._packed = threading.Condition(), 0, 0
        self._file: IO[bytes] | None = None
        self._encoder, self._decoder = FrameEncoder(), FrameDecoder()

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def is_on_disk(self) -> bool:
        return self._packed > 0

    @property
    def span_ns(self) -> tuple[int, int] | None:
        """The times of the first and the last."""
        with self._changed:
            first, last = (
                next((frame for _, frame in way if frame), None)
                for way in (self._waiting, reversed(self._waiting))
            )
        return (first.time_ns, last.time_ns) if first and last else None

    def put(self, label: Label, frame: Frame | None, can_wait: bool) -> bool:
        """False if the disk has no room for it."""
        with self._changed:
            if can_wait and frame:
                self._changed.wait_for(lambda: self._in_memory < MOST_IN_MEMORY)
            if frame is None or self._in_memory < MOST_IN_MEMORY:
                self._in_memory += frame is not None
                return self._add(label, frame)
        data = frame.jpeg if frame.jpeg and is_jpeg(frame.jpeg) else self._encoder.row(frame)[2]
        with self._changed:
            if (offset := self._write(data)) is None:
                self._encoder = FrameEncoder()  # The next must not build on this one.
                return False
            self._packed += 1
            facts = frame.time_ns, frame.doubt_ns, frame.frozen_ns, frame.was_repeated
            return self._add(label, _Packed(offset, len(data), *facts))

    def _add(self, label: Label, frame: Frame | _Packed | None) -> bool:
        self._waiting.append((label, frame))
        self._changed.notify_all()
        return True

    def _write(self, data: bytes) -> int | None:
        with suppress(OSError):
            self._file = self._file or tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
            offset = self._file.seek(0, 2)
            if offset < MOST_BYTES and shutil.disk_usage(self._folder).free > SPARE_BYTES:
                self._file.write(data)
                self._file.flush()
                return offset
        return None

    def wait(self, seconds: float) -> bool:
        """Whether there is a first."""
        with self._changed:
            return bool(self._changed.wait_for(lambda: self._waiting, seconds))

    def first(self) -> tuple[Label, Frame | None]:
        return self._unpacked(0)

    def second(self) -> Frame | None:
        """If there is one. Ask for the first before it."""
        return self._unpacked(1)[1] if len(self._waiting) > 1 else None

    def _unpacked(self, index: int) -> tuple[Label, Frame | None]:
        with self._changed:
            label, held = self._waiting[index]
            if not isinstance(held, _Packed):
                return label, held
            assert self._file
            self._file.seek(held.offset)
            data = self._file.read(held.size)
        frame = replace(
            self._decoder.frame(held.time_ns, data), doubt_ns=held.doubt_ns,
            frozen_ns=held.frozen_ns, was_repeated=held.was_repeated,
        )  # fmt: skip
        with self._changed:
            self._waiting[index] = label, frame
            self._in_memory, self._packed = self._in_memory + 1, self._packed - 1
        return label, frame

    def done(self) -> None:
        with self._changed:
            _, held = self._waiting.popleft()
            self._in_memory -= isinstance(held, Frame)
            self._packed -= isinstance(held, _Packed)
            if not self._packed:
                self.close()
            self._changed.notify_all()

    def join(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting)

    def close(self) -> None:
        """The file goes with it."""
        with self._changed, suppress(OSError):
            file, self._file = self._file, None
            if file:
                file.close()
