"""The folder of recorded rounds, kept under a cap."""

from __future__ import annotations

import logging
import re
import shutil
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from referee.errors import RefereeError
from referee.recording.file import Recording

logger = logging.getLogger(__name__)
ROOM_FOR_SCORES = 200_000_000
"""Bytes of the disk that film never takes."""
DELETE_TRIES, DELETE_PAUSE_S = 5, 0.2
"""Windows cannot delete a file while a replay is reading it."""


def film_name(match: int, began: datetime) -> str:
    return f"{match}-{began:%Y%m%d%H%M%S%f}"[:-3]


class RecordingFolder:
    def __init__(self, data: Path) -> None:
        self._folder = data / "film"

    def recording(self, match: str, round_number: int) -> Recording:
        return Recording(self._folder / f"match-{match}" / f"round-{round_number}.film")

    def existing(self, match: str, round_number: int) -> Recording | None:
        recording = self.recording(match, round_number)
        return recording if recording.path.exists() else None

    def whole(self, match: str) -> Path:
        """Where a match that was scored from one film keeps it."""
        return self.recording(match, 0).path.with_name("whole.video")

    @property
    def upload(self) -> Path:
        """The folder for a film that is not yet a match's."""
        return self._folder / "upload"

    def recordings(self) -> list[Recording]:
        """The oldest first."""

        def age(path: Path) -> list[int]:
            match, *began, slot = map(
                int, re.findall(r"[0-9]+", f"0{path.parent.name[6:]}{path.name}")
            )
            return [max(began, default=0), match, slot]

        return [
            Recording(path) for path in sorted(self._folder.glob("match-*/round-*.film"), key=age)
        ]

    def trim(self, cap_bytes: float, keep: Recording) -> bool:
        """Drops the oldest film but `keep` until the rest fits. Returns whether it does."""
        sizes = {}
        for recording in self.recordings():
            with suppress(FileNotFoundError):
                sizes[recording.path] = recording.path.stat().st_size
        for path in [path for path in sizes if path != keep.path]:
            if sum(sizes.values()) > cap_bytes:
                with suppress(PermissionError):  # It is being read, on Windows. The next goes.
                    path.unlink(missing_ok=True)
                    del sizes[path]
        return sum(sizes.values()) <= cap_bytes

    def free_bytes(self) -> int:
        """For film."""
        return shutil.disk_usage(self._folder.parent).free - ROOM_FOR_SCORES

    def drop_oldest(self) -> bool:
        """Returns whether there was one to drop."""
        for recording in self.recordings():
            with suppress(OSError):
                recording.path.unlink()
                logger.warning(
                    "The disk is full. %s was deleted, to keep the scores.", recording.path
                )
                return True
        return False

    def delete(self, match: str) -> None:
        for tries_left in reversed(range(DELETE_TRIES)):
            try:
                return shutil.rmtree(self.recording(match, 0).path.parent)
            except FileNotFoundError:
                break
            except OSError as error:
                if not tries_left:
                    raise RefereeError(
                        f"Cannot delete that film: {error.strerror}. Try again."
                    ) from error
                time.sleep(DELETE_PAUSE_S)
        return None
