"""The steps that bring matches.sqlite from any earlier format to today's."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

from referee.store.old_rounds import convert_old_rounds

_MIGRATIONS: tuple[str | Callable[[sqlite3.Connection], None], ...] = (
    """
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
    """,
    "CREATE TABLE setup (id INTEGER PRIMARY KEY CHECK (id = 1), body TEXT NOT NULL);",
    # Each stored name becomes its player's id. The rounds are marked for `convert_old_rounds`.
    """
    INSERT INTO events (match, round, logged_at, kind, body)
        SELECT match, round, max(logged_at), 'migrated', '{}' FROM events
        GROUP BY match, round ORDER BY 3;
    CREATE TABLE summaries (
        match INTEGER PRIMARY KEY, last_event INTEGER NOT NULL, body TEXT NOT NULL
    );
    UPDATE setup SET body = json_set(body, '$.rules.deck_cards', 40, '$.rules.call',
            CASE json_extract(body, '$.rules.target') WHEN 75 THEN 'blitz' ELSE 'ligretto' END)
        WHERE json_valid(body) AND json_extract(body, '$.rules.by_hand')
        AND json_extract(body, '$.rules.demon_pile') = 10
        AND json_extract(body, '$.rules.target') IN (75, 99);
    """,
    # Cards may be numbered. A table that has scored such a game by hand goes on doing so.
    """
    UPDATE setup SET body = json_set(
            body, '$.rules.colours', json('["B","R","Y","G"]'), '$.rules.last_rank', 10)
        WHERE json_valid(body) AND json_extract(body, '$.rules.by_hand')
        AND json_extract(body, '$.rules.deck_cards') = 40
        AND json_extract(body, '$.rules.call') IN ('blitz', 'ligretto');
    """,
    convert_old_rounds,
)
"""Each makes the next version. A new kind of event needs one too, so that older code refuses it."""
FORMAT_VERSION = len(_MIGRATIONS)


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Brings a database of this version up to date. Each step is taken whole, or not at all."""
    for made, step in enumerate(_MIGRATIONS[version:], version + 1):
        with db:
            db.executescript(f"BEGIN; {step if isinstance(step, str) else ''}")
            if not isinstance(step, str):
                step(db)
            db.execute(f"PRAGMA user_version = {made}")
