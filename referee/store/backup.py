"""One file that holds every match, saved rules and taught decks, and adding it to a data folder.

It is a zip of a matches.sqlite, without the secrets, and of the files in rules/ and decks/.
"""

from __future__ import annotations

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from referee.errors import RefereeError
from referee.store.event_log import FILE_NAME, EventLog
from referee.store.files import write_whole
from referee.store.match_rows import MatchRows

FOLDERS = {"rules": ".toml", "decks": ".png"}
MOST_BYTES = 2_000_000_000
_SQLITE = b"SQLite format 3\0"


@dataclass(frozen=True)
class Restored:
    """The matches that were `added`, and those that were `extended` with later events. Of the
    added, `forked` were here already and have been changed on both sides."""

    added: list[int]
    extended: list[int]
    forked: int
    already_here: int
    files: int

    def __str__(self) -> str:
        def matches(count: int) -> str:
            return f"{count} match{'es' * (count != 1)}"

        parts = [f"Added {matches(len(self.added))}."]
        if self.forked:
            parts.append(f"For {matches(self.forked)} that differ, both versions are now listed.")
        if self.extended:
            parts.append(f"Brought {matches(len(self.extended))} up to date.")
        if self.already_here:
            parts.append(f"Already here: {matches(self.already_here)}.")
        if self.files:
            parts.append(f"Added {self.files} of its saved rules and decks.")
        return " ".join(parts)


@dataclass(frozen=True)
class Backup:
    """`files` are by their path in the data folder."""

    matches: list[MatchRows]
    files: dict[str, bytes]

    def add_to(self, log: EventLog, data: Path) -> Restored:
        """Nothing that is there already is changed or lost. A match keeps its number if that is
        free, and so finds its film again."""
        here = log.match_rows()
        added, extended, forked = list[MatchRows](), list[MatchRows](), 0
        for match in self.matches:
            kin = [own for own in here if own.started_at == match.started_at]
            if any(own.continues(match) for own in kin):
                continue
            if own := next((own for own in kin if match.continues(own)), None):
                extended.append(MatchRows(own.id, own.started_at, match.events[len(own.events) :]))
            else:
                added.append(match)
                forked += bool(kin)
        numbers = log.add_match_rows(added, extended)
        new_files = [name for name in self.files if not (data / name).exists()]
        for name in new_files:
            write_whole(data / name, self.files[name])
        already_here = len(self.matches) - len(added) - len(extended)
        return Restored(numbers, [one.id for one in extended], forked, already_here, len(new_files))


def write_backup(log: EventLog, data: Path, out: Path) -> int:
    """Returns how many matches it holds."""
    matches = log.match_rows()
    with tempfile.TemporaryDirectory() as spare:
        with closing(EventLog(path := Path(spare, FILE_NAME))) as copy:
            copy.add_match_rows(matches, [])
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(path, FILE_NAME)
            for folder, suffix in FOLDERS.items():
                for file in sorted((data / folder).glob(f"*{suffix}")):
                    archive.write(file, f"{folder}/{file.name}")
    return len(matches)


def _is_known(name: str) -> bool:
    path = PurePosixPath(name)
    is_plain = name == f"{path.parent}/{path.name}" and not set(name) & set("\\:\0")
    return is_plain and FOLDERS.get(str(path.parent)) == path.suffix


@contextmanager
def _explained(name: str, copy: Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError) as error:
        raise RefereeError(
            f"{name} is not a referee's backup, or is cut off. Nothing was changed."
        ) from error
    except OSError as error:
        raise RefereeError(f"Cannot read {name}: {error.strerror}. Nothing was changed.") from error
    except RefereeError as error:
        cause = str(error).replace(str(copy), name).partition(". ")[0]
        raise RefereeError(f"{cause}. Nothing was changed.") from error


def read_backup(path: Path, name: str) -> Backup:
    """Reads a backup, or a plain matches.sqlite, of any format so far. Errors call it `name`."""
    files: dict[str, bytes] = {}
    with tempfile.TemporaryDirectory() as spare, _explained(name, copy := Path(spare, FILE_NAME)):
        with path.open("rb") as file:
            is_database = file.read(len(_SQLITE)) == _SQLITE
        if is_database:
            shutil.copyfile(path, copy)
            if (wal := path.with_name(f"{path.name}-wal")).exists():
                shutil.copyfile(wal, copy.with_name(f"{copy.name}-wal"))
        else:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                    raise RefereeError(f"{name} is too large to be a referee's backup")
                archive.extract(FILE_NAME, spare)
                files = {one: archive.read(one) for one in archive.namelist() if _is_known(one)}
        with closing(EventLog(copy)) as log:
            for match, entry in log.matches().items():  # Each event must be one that can be read.
                for slot in range(entry.rounds + 1):
                    log.events(match, slot)
            return Backup(log.match_rows(), files)
