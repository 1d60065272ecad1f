"""The folder of recorded rounds, kept under a cap."""

from __future__ import annotations

import re
import shutil
from contextlib import suppress
from pathlib import Path

from referee.capture.tape import Tape
from referee.errors import RefereeError


class Films:
    def __init__(self, data: Path) -> None:
        self._folder = data / "film"

    def tape(self, match: int, round_number: int) -> Tape:
        return Tape(self._folder / f"match-{match}" / f"round-{round_number}.film")

    def reel(self, match: int, round_number: int) -> Tape | None:
        tape = self.tape(match, round_number)
        return tape if tape.path.exists() else None

    def tapes(self) -> list[Tape]:
        """The oldest first."""

        def age(path: Path) -> list[int]:
            return [int(number) for number in re.findall(r"[0-9]+", path.parent.name + path.name)]

        return [Tape(path) for path in sorted(self._folder.glob("match-*/round-*.film"), key=age)]

    def trim(self, cap_bytes: float, keep: Tape) -> bool:
        """Drops the oldest film but `keep` until the rest fits. Returns whether it does."""
        sizes = {}
        for tape in self.tapes():
            with suppress(FileNotFoundError):
                sizes[tape.path] = tape.path.stat().st_size
        for path in [path for path in sizes if path != keep.path]:
            if sum(sizes.values()) > cap_bytes:
                path.unlink(missing_ok=True)
                del sizes[path]
        return sum(sizes.values()) <= cap_bytes

    def delete(self, match: int) -> None:
        try:
            shutil.rmtree(self.tape(match, 0).path.parent)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise RefereeError(f"Cannot delete that film: {error.strerror}. Try again.") from error
