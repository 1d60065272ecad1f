"""The append-only log of every match."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from referee.errors import RefereeError
from referee.game import events as ev

FORMAT_VERSION = 1
FILE_NAME = "matches.sqlite"
_KINDS: dict[type, str] = {
    ev.RoundStarted: "round_started",
    ev.PileFound: "pile_found",
    ev.Landing: "landing",
    ev.TakenBack: "taken_back",
    ev.Retracted: "retracted",
    ev.Called: "called",
    ev.FalseCall: "false_call",
    ev.Counted: "counted",
    ev.Decided: "decided",
    ev.CameraGap: "camera_gap",
}
_CODECS: dict[str, TypeAdapter[Any]] = {name: TypeAdapter(kind) for kind, name in _KINDS.items()}
_SCHEMA = f"""
BEGIN;
CREATE TABLE matches (id INTEGER PRIMARY KEY, started_at TEXT NOT NULL);
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    match INTEGER NOT NULL REFERENCES matches,
    round INTEGER NOT NULL,
    logged_at TEXT NOT NULL,
    kind TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX events_by_round ON events (match, round);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Log:
    """Any thread may use it. With no path, it lives in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._lock = path, threading.RLock()
        with self._explained():
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                path or ":memory:", isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def _prepare(self) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise RefereeError(
                f"{self._path} was written by a newer referee. "
                "Upgrade, or choose another --data folder."
            )
        self._db.execute("PRAGMA journal_mode = WAL")
        if version == 0:
            self._db.executescript(_SCHEMA)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError) as error:
            raise RefereeError(
                f"Cannot keep scores in {self._path}: {error}. Choose another --data folder."
            ) from error

    def new_match(self) -> int:
        with self._explained():
            added = self._db.execute("INSERT INTO matches (started_at) VALUES (?)", (_now(),))
        return added.lastrowid or 0

    def matches(self) -> dict[int, tuple[datetime, int]]:
        """When each began, and how many rounds it has."""
        query = (
            "SELECT match, started_at, max(round) FROM events JOIN matches ON match = matches.id "
            "GROUP BY match ORDER BY match"
        )
        with self._explained():
            rows = self._db.execute(query).fetchall()
        return {match: (datetime.fromisoformat(began), rounds) for match, began, rounds in rows}

    def append(self, match: int, round_number: int, event: ev.Event) -> None:
        """The event is on disk when this returns."""
        kind = _KINDS[type(event)]
        with self._explained():
            self._db.execute(
                "INSERT INTO events (match, round, logged_at, kind, body) VALUES (?, ?, ?, ?, ?)",
                (match, round_number, _now(), kind, _CODECS[kind].dump_json(event).decode()),
            )

    def events(self, match: int, round_number: int) -> list[ev.Event]:
        query = "SELECT kind, body FROM events WHERE match = ? AND round = ? ORDER BY id"
        with self._explained():
            rows = self._db.execute(query, (match, round_number)).fetchall()
        return [_CODECS[kind].validate_json(body) for kind, body in rows]

    def close(self) -> None:
        self._db.close()
