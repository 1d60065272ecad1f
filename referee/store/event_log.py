"""The append-only log of every match, and beside it the set-up and the commands that wait."""

from __future__ import annotations

import os
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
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
from referee.store.files import make_private
from referee.store.match_rows import MatchRows, add_all, read_all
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
_COMMANDS = """
CREATE TABLE IF NOT EXISTS commands (
    id INTEGER PRIMARY KEY, at_ns INTEGER NOT NULL, given_at TEXT NOT NULL, body TEXT NOT NULL
)
"""
_FORGET_COMMAND = "DELETE FROM commands WHERE id = ?"


@dataclass(frozen=True)
class MatchSummary:
    """A match, as the log lists it. `rounds` includes any that were cancelled."""

    began: datetime
    last_heard: datetime
    rounds: int


@dataclass(frozen=True)
class StoredCommand:
    """A command that waits its turn. It was given at `at_ns` on the table's clock."""

    id: int
    at_ns: int
    given_at: datetime
    body: str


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
    """The stored matches. Any thread may use it. What it has taken is on disk; with no path, it
    lives in memory.

    If the disk is full, `make_room` is called for as long as it says that it has made some.
    `writes` counts the changes that have been made. Only its owner may read the file.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._lock = path, threading.RLock()
        self.make_room: Callable[[], bool] = lambda: False
        self.writes, self._command_in_hand = 0, 0
        with self._explained():
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                make_private(path)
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
        self._db.execute(_COMMANDS)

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
                    self._db.execute(_FORGET_COMMAND, (self._command_in_hand,))
                self.writes, self._command_in_hand = self.writes + 1, 0
                return
            except sqlite3.OperationalError as error:
                if not (_is_full(error) and self.make_room()):
                    raise

    def _checkpoint(self) -> None:
        """Moves what is in the -wal file into the main one, so that a copy of that is whole."""
        with suppress(sqlite3.OperationalError):
            self._db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def new_match(self) -> int:
        with self._explained():
            in_hand, self._command_in_hand = self._command_in_hand, 0  # Its first round does it.
            self._write("INSERT INTO matches (started_at) VALUES (?)", [(_now(),)])
            self._command_in_hand = in_hand
            return int(self._rows("SELECT last_insert_rowid()")[0][0])

    def next_match(self) -> int:
        """The number that `new_match` would give."""
        with self._explained():
            return int(self._rows("SELECT coalesce(max(id), 0) + 1 FROM matches")[0][0])

    def matches(self, only: int | None = None) -> dict[int, MatchSummary]:
        """The matches that have a round, the oldest first."""
        which = "" if only is None else f"WHERE id = {only if 0 < only < 2**63 else 0}"
        with self._explained():
            return {
                match: MatchSummary(datetime.fromisoformat(began), datetime.fromisoformat(last), n)
                for match, began, n, last in self._rows(f"{_MATCHES} {which} ORDER BY 2, 1")
                if n
            }

    def summary(self, match: int, make: Callable[[], str]) -> str:
        """What `make` gives. If the disk has room, it is kept until the match has another event."""
        with self._explained():
            ((last,),) = self._rows("SELECT max(id) FROM events WHERE match = ?", match)
            kept = self._rows(
                "SELECT body FROM summaries WHERE match = ? AND last_event = ?", match, last
            )
        if kept:
            return str(kept[0][0])
        body = make()
        with self._explained(), suppress(sqlite3.OperationalError), self._db:
            self._db.execute("REPLACE INTO summaries VALUES (?, ?, ?)", (match, last, body))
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
            if not all(isinstance(event, ev.CameraEvent) for _, event in events):
                self._checkpoint()

    def events(self, match: int, round_number: int) -> list[ev.Event]:
        return self._events(match, round_number)

    def events_of_match(self, match: int) -> list[match_events.MatchEvent]:
        return self._events(match, WHOLE_MATCH)

    def _events(self, match: int, round_number: int) -> list[Any]:
        query = "SELECT kind, body FROM events WHERE match = ? AND round = ? ORDER BY id"
        with self._explained():
            rows = self._rows(query, match, round_number)
            return [decode(kind, body) for kind, body in rows]

    def match_rows(self) -> list[MatchRows]:
        with self._explained():
            return read_all(self._db)

    def add_match_rows(
        self, added: Sequence[MatchRows], extended: Sequence[MatchRows]
    ) -> list[int]:
        """As `add_all` does. All of them, or none."""
        with self._explained(), self._db:
            self.writes += 1
            return add_all(self._db, added, extended)

    def setup(self) -> Setup:
        with self._explained():
            rows = self._rows("SELECT body FROM setup")
            return _SETUP.validate_json(rows[0][0]) if rows else Setup()

    def save_setup(self, setup: Setup) -> None:
        with self._explained():
            body = _SETUP.dump_json(setup).decode()
            self._write("INSERT OR REPLACE INTO setup VALUES (1, ?)", [(body,)])
            self._checkpoint()

    def add_command(self, at_ns: int, body: str) -> int:
        query = "INSERT INTO commands (at_ns, given_at, body) VALUES (?, ?, ?)"
        with self._explained():
            self._write(query, [(at_ns, _now(), body)])
            return int(self._rows("SELECT last_insert_rowid()")[0][0])

    def commands(self) -> list[StoredCommand]:
        """The commands that wait, in the order in which they were given."""
        with self._explained():
            return [
                StoredCommand(number, at_ns, datetime.fromisoformat(given_at), body)
                for number, at_ns, given_at, body in self._rows("SELECT * FROM commands ORDER BY 1")
            ]

    @contextmanager
    def carrying_out(self, command_id: int) -> Iterator[None]:
        """The command is forgotten in the same transaction as the next change, so that a kill
        can neither lose it nor have it carried out twice."""
        with self._lock:
            self._command_in_hand = command_id
            try:
                yield
                if self._command_in_hand:
                    with self._explained():
                        self._write(_FORGET_COMMAND, [])
            finally:
                self._command_in_hand = 0

    def close(self) -> None:
        with self._lock:
            self._db.close()
