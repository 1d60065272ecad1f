"""A match exactly as the log stores it, for copying from one log to another."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

EventRow = tuple[int, str, str, str]
"""An event's round, when it was logged, its kind and its body."""
_ALL = """
SELECT match, started_at, round, logged_at, kind, body
FROM events JOIN matches ON match = matches.id ORDER BY match, events.id
"""


@dataclass(frozen=True)
class MatchRows:
    id: int
    started_at: str
    events: Sequence[EventRow]

    def continues(self, other: MatchRows) -> bool:
        """Whether it has all of the other's events, in order, before any others."""
        mine, its = ([(n, kind, body) for n, _, kind, body in m.events] for m in (self, other))
        return mine[: len(its)] == its


def read_all(db: sqlite3.Connection) -> list[MatchRows]:
    by_match = groupby(db.execute(_ALL), lambda row: row[:2])
    return [MatchRows(n, began, [row[2:] for row in rows]) for (n, began), rows in by_match]


def add_all(
    db: sqlite3.Connection, added: Sequence[MatchRows], extended: Sequence[MatchRows]
) -> list[int]:
    """Returns the numbers that the `added` were given: their own, where those are free."""
    taken = {number for (number,) in db.execute("SELECT id FROM matches")}
    numbers, events = [], [(one.id, *row) for one in extended for row in one.events]
    for one in sorted(added, key=lambda one: one.id in taken):
        values = None if one.id in taken else one.id, one.started_at
        numbers.append(db.execute("INSERT INTO matches VALUES (?, ?)", values).lastrowid or 0)
        events += [(numbers[-1], *row) for row in one.events]
    query = "INSERT INTO events (match, round, logged_at, kind, body) VALUES (?, ?, ?, ?, ?)"
    db.executemany(query, events)
    return numbers
