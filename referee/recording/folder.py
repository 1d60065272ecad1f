"""The folder of recorded rounds and uploaded films, kept under a cap."""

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
_ROUNDS, _WHOLE = "round-*.film", "whole.video"


def _parts(film: Path) -> list[Path]:
    """An uploaded film has beside it what was seen in it, and how it has been cut."""
    return list(film.parent.glob("whole.*")) if film.name == _WHOLE else [film]


def _drop(film: Path) -> None:
    film.unlink(missing_ok=True)
    for part in _parts(film):
        part.unlink(missing_ok=True)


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
        return self.recording(match, 0).path.with_name(_WHOLE)

    @property
    def upload(self) -> Path:
        """The folder for a film that is not yet a match's."""
        return self._folder / "upload"

    def make(self) -> None:
        """Only its owner may look into it."""
        with suppress(OSError):  # The disk is full, or has no permissions.
            self._folder.mkdir(0o700, exist_ok=True)
            self._folder.chmod(0o700)

    def drop_upload(self) -> None:
        shutil.rmtree(self.upload, ignore_errors=True)

    def _oldest_first(self, *patterns: str) -> list[Path]:
        def age(path: Path) -> list[int]:
            match, *began = map(int, re.findall(r"[0-9]+", f"0{path.parent.name[6:]}"))
            slot = max(map(int, re.findall(r"[0-9]+", path.name)), default=0)
            return [max(began, default=0), match, slot]

        return sorted((p for one in patterns for p in self._folder.glob(f"match-*/{one}")), key=age)

    def recordings(self) -> list[Recording]:
        """The oldest first."""
        return list(map(Recording, self._oldest_first(_ROUNDS)))

    def trim(self, cap_bytes: float, keep: Recording | Path) -> bool:
        """Drops the oldest film but `keep` until the rest fits, after any that alone is too large.
        Returns whether it does."""
        sizes, kept = {}, keep if isinstance(keep, Path) else keep.path
        for path in self._oldest_first(_ROUNDS, _WHOLE):
            with suppress(FileNotFoundError):
                sizes[path] = sum(part.stat().st_size for part in _parts(path))
        for path in sorted(sizes, key=lambda path: sizes[path] <= cap_bytes):
            if path != kept and sum(sizes.values()) > cap_bytes:
                with suppress(PermissionError):  # It is being read, on Windows. The next goes.
                    _drop(path)
                    del sizes[path]
        return sum(sizes.values()) <= cap_bytes

    def free_bytes(self) -> int:
        """For film."""
        return shutil.disk_usage(self._folder.parent).free - ROOM_FOR_SCORES

    def drop_oldest(self) -> bool:
        """Returns whether there was one to drop."""
        for path in self._oldest_first(_ROUNDS, _WHOLE):
            with suppress(OSError):
                _drop(path)
                logger.warning("The disk is full. %s was deleted, to keep the scores.", path)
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
