"""The append-only log of every match, and beside it the table's set-up."""

from __future__ import annotations

import os
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from errno import ENOSPC
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from referee.errors import RefereeError
from referee.game import events as ev
from referee.game import match_events
from referee.store.event_kinds import WHOLE_MATCH, decode, encode
from referee.store.migrations import FORMAT_VERSION, migrate
from referee.store.setup import Setup

FILE_NAME = "matches.sqlite"
_SETUP = TypeAdapter(Setup)
_MATCHES = """
SELECT id, started_at,
    (SELECT max(round) FROM events WHERE match = matches.id),
    (SELECT logged_at FROM events WHERE id = (SELECT max(id) FROM events WHERE match = matches.id))
FROM matches
"""


@dataclass(frozen=True)
class MatchSummary:
    """A match, as the log lists it. `rounds` includes any that were cancelled."""

    began: datetime
    last_heard: datetime
    rounds: int


def _is_full(error: Exception) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_FULL", "SQLITE_IOERR")) or getattr(error, "errno", 0) == ENOSPC


def _remedy(error: Exception) -> str:
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return "Close the other program that has it open"
    return "Make room" if _is_full(error) else "Check that the folder may be written"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class EventLog:
    """Any thread may use it. What it has taken is on disk; with no path, it lives in memory.

    If the disk is full, `make_room` is called for as long as it says that it has made some.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._lock = path, threading.RLock()
        self.make_room: Callable[[], bool] = lambda: False
        with self._explained():
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path or ":memory:", check_same_thread=False)
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    @classmethod
    def for_reading(cls, path: Path) -> EventLog:
        """SQLite must write beside a file to read it, so one that may not be written is copied."""
        if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
            return cls(path)
        log = cls()
        log._path = path
        with log._explained(), tempfile.TemporaryDirectory() as spare:
            for part in filter(Path.exists, (path, path.with_name(f"{path.name}-wal"))):
                shutil.copyfile(part, Path(spare, part.name))
            with closing(sqlite3.connect(Path(spare, path.name))) as copy:
                copy.backup(log._db)
            log._prepare()
        return log

    def _prepare(self) -> None:
        """Writes nothing until the file is known to be sound and ours."""
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise RefereeError(
                f"{self._path} was written by a newer referee. "
                "Upgrade, or choose another --data folder."
            )
        if self._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("its pages do not add up")
        if version < 1 and self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise sqlite3.DatabaseError("it holds another program's tables")
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA fullfsync = ON")  # Else macOS leaves it in the drive's cache.
        self._db.execute("PRAGMA wal_autocheckpoint = 64")  # So that little room is needed.
        migrate(self._db, version)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.OperationalError, OSError) as error:
            raise RefereeError(
                f"Cannot keep scores in {self._path}: {error}. "
                f"{_remedy(error)}, or choose another --data folder."
            ) from error
        except (sqlite3.Error, ValueError, KeyError) as error:
            cause = error if isinstance(error, sqlite3.Error) else "an entry cannot be read"
            raise RefereeError(
                f"{self._path} is damaged: {cause}. It is left as it was. "
                "Restore a copy, move it aside, or choose another --data folder."
            ) from error

    def _rows(self, query: str, *values: int) -> list[Any]:
        return self._db.execute(query, values).fetchall()

    def _write(self, query: str, rows: Sequence[Sequence[object]]) -> None:
        """All of them, or none."""
        while True:
            try:
                with self._db:
                    self._db.executemany(query, rows)
                return
            except sqlite3.OperationalError as error:
                if not (_is_full(error) and self.make_room()):
                    raise

    def new_match(self) -> int:
        with self._explained():
            self._write("INSERT INTO matches (started_at) VALUES (?)", [(_now(),)])
            return int(self._rows("SELECT last_insert_rowid()")[0][0])

    def matches(self, only: int | None = None) -> dict[int, MatchSummary]:
        """Those that have a round, the oldest first."""
        which = "" if only is None else f"WHERE id = {only if 0 < only < 2**63 else 0}"
        with self._explained():
            return {
                match: MatchSummary(datetime.fromisoformat(began), datetime.fromisoformat(last), n)
                for match, began, n, last in self._rows(f"{_MATCHES} {which} ORDER BY id")
                if n
            }

    def summary(self, match: int, make: Callable[[], str]) -> str:
        """What `make` gives, which is kept until the match has another event."""
        with self._explained():
            ((last,),) = self._rows("SELECT max(id) FROM events WHERE match = ?", match)
            kept = self._rows(
                "SELECT body FROM summaries WHERE match = ? AND last_event = ?", match, last
            )
        if kept:
            return str(kept[0][0])
        body = make()
        with self._explained():
            self._write("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?)", [(match, last, body)])
        return body

    def append(
        self, match: int, round_number: int, *events: ev.Event | match_events.MatchEvent
    ) -> None:
        """All of them, or none."""
        self.append_to_rounds(match, [(round_number, event) for event in events])

    def append_to_rounds(
        self, match: int, events: Sequence[tuple[int, ev.Event | match_events.MatchEvent]]
    ) -> None:
        """Each has its round. All of them, or none."""
        query = "INSERT INTO events (match, round, logged_at, kind, body) VALUES (?, ?, ?, ?, ?)"
        with self._explained():
            rows = [(match, slot, _now(), *encode(event)) for slot, event in events]
            self._write(query, rows)

    def events(self, match: int, round_number: int) -> list[ev.Event]:
        return self._events(match, round_number)

    def events_of_match(self, match: int) -> list[match_events.MatchEvent]:
        return self._events(match, WHOLE_MATCH)

    def _events(self, match: int, round_number: int) -> list[Any]:
        query = "SELECT kind, body FROM events WHERE match = ? AND round = ? ORDER BY id"
        with self._explained():
            rows = self._rows(query, match, round_number)
            return [decode(kind, body) for kind, body in rows]

    def setup(self) -> Setup:
        with self._explained():
            rows = self._rows("SELECT body FROM setup")
            return _SETUP.validate_json(rows[0][0]) if rows else Setup()

    def save_setup(self, setup: Setup) -> None:
        with self._explained():
            body = _SETUP.dump_json(setup).decode()
            self._write("INSERT OR REPLACE INTO setup VALUES (1, ?)", [(body,)])

    def close(self) -> None:
        with self._lock:
            self._db.close()
