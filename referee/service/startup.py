"""Opening the data folder for a game night, and picking up where the last one stopped."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import filelock

from referee.capture.camera import PREFIX
from referee.capture.devices import list_devices
from referee.capture.open_source import open_source
from referee.capture.source import Source
from referee.errors import RefereeError
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.game.standings import standings
from referee.service.deck_teaching import DeckTeacher
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.store.event_log import FILE_NAME, EventLog
from referee.store.setup import Keys, Setup

logger = logging.getLogger(__name__)
REOPEN_WON_FOR = timedelta(hours=1)
"""A match that has been won is opened again for this long."""


@dataclass(frozen=True)
class StartOptions:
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
def _folder_lock(data: Path) -> Iterator[None]:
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


def _current_match(log: EventLog, options: StartOptions) -> Match:
    matches = log.matches()
    if (last := max(matches, default=0)) > log.setup().shelved:
        match = Match.stored(log, last)
        is_stale = datetime.now(UTC) - matches[last].last_heard > REOPEN_WON_FOR
        if options.allow_resuming(log.setup()) and not (
            is_stale and standings(match.rounds).winners
        ):
            return match
    return Match(log)


def _source(options: StartOptions, night: GameNight) -> Source | None:
    """One that is named must work, unless a match is waiting: that can go on by hand."""
    if options.source is None:
        last = night.setup.source or next((PREFIX + d.name for d in list_devices()), None)
        try:
            return open_source(last) if last else None
        except RefereeError as error:
            logger.warning("The last source cannot be used, so choose another. %s", error)
            return None
    source = open_source(options.source)
    try:
        if source:
            source.check()
    except RefereeError as error:
        if not night.match.rounds:
            raise
        logger.warning("%s The match goes on meanwhile.", error)
    return source


@contextmanager
def open_game_night(
    data: Path, options: StartOptions, indices: str, film_cap_bytes: float | None
) -> Iterator[GameNight]:
    with _folder_lock(data), closing(EventLog(data / FILE_NAME)) as log:
        match = _current_match(log, options)
        with GameNight(match, DeckTeacher(data, indices), data, film_cap_bytes) as night:
            source = _source(options, night)
            if not match.rounds:
                night.change(
                    seats=tuple(options.seats) or night.setup.seats,
                    rules=options.rules or night.setup.rules,
                    keys=Keys(),
                    wished=options.digest,
                )
            if source or options.source:
                night.use(source)
            if not (match.rounds and night.setup.centre and options.digest == night.setup.wished):
                night.mark_centre_px(options.centre)
            yield night
