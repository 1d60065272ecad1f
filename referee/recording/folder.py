"""The folder of recorded rounds, kept under a cap."""

from __future__ import annotations

import re
import shutil
from contextlib import suppress
from pathlib import Path

from referee.errors import RefereeError
from referee.recording.file import Recording


class RecordingFolder:
    def __init__(self, data: Path) -> None:
        self._folder = data / "film"

    def recording(self, match: int, round_number: int) -> Recording:
        return Recording(self._folder / f"match-{match}" / f"round-{round_number}.film")

    def existing(self, match: int, round_number: int) -> Recording | None:
        recording = self.recording(match, round_number)
        return recording if recording.path.exists() else None

    def recordings(self) -> list[Recording]:
        """The oldest first."""

        def age(path: Path) -> list[int]:
            return [int(number) for number in re.findall(r"[0-9]+", path.parent.name + path.name)]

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
                path.unlink(missing_ok=True)
                del sizes[path]
        return sum(sizes.values()) <= cap_bytes

    def delete(self, match: int) -> None:
        try:
            shutil.rmtree(self.recording(match, 0).path.parent)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise RefereeError(f"Cannot delete that film: {error.strerror}. Try again.") from error
