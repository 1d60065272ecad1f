"""The file in which frames wait to be watched. It outlasts a kill.

It begins with the time from which a restart should watch. Each frame is a header and a packet.
"""

from __future__ import annotations

import os
import shutil
import struct
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from referee.capture.frame import Frame

FILE_NAME = "unwatched.frames"
MOST_BYTES, SPARE_BYTES = 4_000_000_000, 500_000_000
"""In the file, and to be left on its disk. The first is about ten minutes of a webcam."""
_REWATCH, _HEADER = struct.Struct("<q"), struct.Struct("<q?Iqq?")


@dataclass(frozen=True)
class Packed:
    """A frame in the backlog. `packet` is its bytes, or their offset and size in the file."""

    time_ns: int
    is_key: bool
    packet: bytes | tuple[int, int]
    doubt_ns: int = 0
    frozen_ns: int | None = None
    was_repeated: bool = False


class BacklogFile:
    """Unless it `is_kept`, the file has no name, and goes when the program does. `left` are the
    frames that the last run left in it, to be watched from `rewatch_ns` on. The last of
    them was written at `written_s`, by the computer's clock."""

    def __init__(self, folder: Path | None = None, is_kept: bool = False) -> None:
        self._folder, self._is_kept = folder or Path(tempfile.gettempdir()), is_kept
        self._path = folder / FILE_NAME if folder else None
        self._file: IO[bytes] | None = None
        self.left: list[Packed] = []
        self.rewatch_ns, self.written_s = 0, 0.0
        if self._path:
            with suppress(OSError, struct.error):
                self.written_s = self._path.stat().st_mtime
                self._file = self._path.open("r+b", buffering=0)
                self._index(self._file)

    def _index(self, file: IO[bytes]) -> None:
        """A frame that was only partly written is cut off."""
        (self.rewatch_ns,) = _REWATCH.unpack(file.read(_REWATCH.size))
        end, size = _REWATCH.size, os.fstat(file.fileno()).st_size
        while end + _HEADER.size <= size:
            file.seek(end)
            time_ns, is_key, length, doubt_ns, frozen_ns, was_repeated = _HEADER.unpack(
                file.read(_HEADER.size)
            )
            if not length or end + _HEADER.size + length > size:
                break
            where, frozen_ns = (end + _HEADER.size, length), None if frozen_ns < 0 else frozen_ns
            self.left.append(Packed(time_ns, is_key, where, doubt_ns, frozen_ns, was_repeated))
            end = sum(where)
        file.truncate(end)

    def _open(self) -> IO[bytes]:
        if not (self._path and self._is_kept):
            return tempfile.TemporaryFile(buffering=0, dir=self._folder)
        self._path.touch(0o600)
        return self._path.open("w+b", buffering=0)

    def add(self, frame: Frame, is_key: bool, packet: bytes) -> Packed | None:
        """Returns None if the disk has no room for the frame."""
        with suppress(OSError):
            if shutil.disk_usage(self._folder).free <= SPARE_BYTES:
                return None
            file = self._file = self._file or self._open()
            if (offset := file.seek(max(file.seek(0, os.SEEK_END), _REWATCH.size))) > MOST_BYTES:
                return None
            frozen_ns = -1 if frame.frozen_ns is None else frame.frozen_ns
            facts = len(packet), frame.doubt_ns, frozen_ns, frame.was_repeated
            whole = _HEADER.pack(frame.time_ns, is_key, *facts) + packet
            if file.write(whole) < len(whole):
                file.truncate(offset)
                return None
            where = offset + _HEADER.size, len(packet)
            return Packed(
                frame.time_ns, is_key, where, frame.doubt_ns, frame.frozen_ns, frame.was_repeated
            )
        return None

    def read(self, packed: Packed) -> bytes:
        if isinstance(packed.packet, bytes):
            return packed.packet
        assert self._file
        self._file.seek(packed.packet[0])
        return self._file.read(packed.packet[1])

    def note_rewatch(self, time_ns: int) -> None:
        if self._file:
            with suppress(OSError):
                self._file.seek(0)
                self._file.write(_REWATCH.pack(time_ns))

    def empty(self) -> None:
        if self._file:
            self.close()
            self.left = []
            if self._path:
                with suppress(OSError):
                    self._path.unlink(missing_ok=True)

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            with suppress(OSError):
                file.close()
