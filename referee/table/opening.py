"""Opening the data folder for a game night, and picking up where the last one stopped."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import filelock

from referee.capture.camera import PREFIX
from referee.capture.devices import list_devices
from referee.capture.source import Source
from referee.capture.sources import open_source
from referee.errors import RefereeError
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.game.standings import standings
from referee.store.log import FILE_NAME, Log
from referee.store.setup import Keys, Setup
from referee.table.match import Match
from referee.table.table import Table
from referee.table.teacher import Teacher

STILL_CHEERING = timedelta(hours=1)
"""A match that has been won is opened again for this long."""


@dataclass(frozen=True)
class Wishes:
    """From the command line. What it leaves out stays as it was last time."""

    source: str | None = None
    seats: Sequence[Seat] = ()
    rules: Rules | None = None
    centre: Sequence[tuple[float, float]] | None = None

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.seats, self.rules, self.centre)).encode()).hexdigest()

    def allow_resuming(self, setup: Setup) -> bool:
        """The same command again does, whatever has been changed on the page since."""
        return not (self.seats or self.rules) or self.digest == setup.wished


@contextmanager
def _only_here(data: Path) -> Iterator[None]:
    """The system lets go of the lock however the program ends."""
    lock = filelock.FileLock(data / "play.lock", blocking=False)
    try:
        data.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout as error:
        raise RefereeError(
            f"Another referee is using {data}. Stop it, or choose another --data folder."
        ) from error
    except OSError as error:
        raise RefereeError(
            f"Cannot keep scores in {data}: {error.strerror}. Choose another --data folder."
        ) from error
    try:
        yield
    finally:
        lock.release()


def _match_in_hand(log: Log, wishes: Wishes) -> Match:
    matches = log.matches()
    if (last := max(matches, default=0)) > log.setup().shelved:
        match = Match.stored(log, last)
        is_stale = datetime.now(UTC) - matches[last].last_heard > STILL_CHEERING
        if wishes.allow_resuming(log.setup()) and not (
            is_stale and standings(match.rounds).winners
        ):
            return match
    return Match(log)


def _source(wishes: Wishes, table: Table) -> Source | None:
    """One that is named must work, unless a match is waiting: that can go on by hand."""
    if wishes.source is None:
        with suppress(RefereeError):
            last = table.setup.source or next((PREFIX + d.name for d in list_devices()), None)
            return open_source(last) if last else None
        return None
    source = open_source(wishes.source)
    try:
        if source:
            source.check()
    except RefereeError:
        if not table.match.rounds:
            raise
    return source


@contextmanager
def opened(
    data: Path, wishes: Wishes, indices: str, film_cap_bytes: float | None
) -> Iterator[Table]:
    with _only_here(data), closing(Log(data / FILE_NAME)) as log:
        match = _match_in_hand(log, wishes)
        with Table(match, Teacher(data, indices), data, film_cap_bytes) as table:
            source = _source(wishes, table)
            if not match.rounds:
                table.change(
                    seats=tuple(wishes.seats) or table.setup.seats,
                    rules=wishes.rules or table.setup.rules,
                    keys=Keys(),
                    wished=wishes.digest,
                )
            if source or wishes.source:
                table.use(source)
            if not (match.rounds and table.setup.centre and wishes.digest == table.setup.wished):
                table.centre_px = wishes.centre
            yield table
