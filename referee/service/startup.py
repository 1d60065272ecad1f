"""Opening the data folder for a game night, and picking up where the last one stopped."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import filelock

from referee.capture.camera import PREFIX
from referee.capture.devices import list_devices
from referee.capture.open_source import open_source
from referee.capture.source import Source
from referee.errors import RefereeError
from referee.game.cards import ORDINARY
from referee.game.names import folded
from referee.game.rules import Rules
from referee.game.seats import Seat, seat_of
from referee.service.deck_teaching import DeckTeacher
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.store.event_log import FILE_NAME, EventLog
from referee.store.setup import Keys

logger = logging.getLogger(__name__)
ADDRESS_FILE = "play.address"
"""Where the running referee's page is."""
REOPEN_WON_FOR = timedelta(hours=1)
"""A match that has been won is opened again for this long."""


class AlreadyRunningError(RefereeError):
    pass


@dataclass(frozen=True)
class StartOptions:
    """From the command line. What it leaves out stays as it was last time."""

    source: str | None = None
    seats: Sequence[Seat] = ()
    rules: Rules | None = None
    centre: Sequence[tuple[float, float]] | None = None
    new_match: bool = False

    @property
    def digest(self) -> str:
        deck = self.rules.deck if self.rules else ORDINARY
        wish = repr((self.seats, self.rules, self.centre)) + str(deck) * (deck != ORDINARY)
        return hashlib.sha256(wish.encode()).hexdigest()


@contextmanager
def _folder_lock(data: Path) -> Iterator[None]:
    """The system lets go of the lock however the program ends."""
    lock = filelock.FileLock(data / "play.lock", blocking=False)
    try:
        data.mkdir(parents=True, exist_ok=True)
        lock.acquire()
        (data / ADDRESS_FILE).unlink(missing_ok=True)
    except filelock.Timeout as error:
        raise AlreadyRunningError(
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
    """The same command again goes on with the last match, whatever has been changed on the page.
    So does any other, unless it seats other people or the match has been won."""
    matches, setup = log.matches(), log.setup()
    last = setup.resumed or max((n for n in matches if n > setup.shelved), default=0)
    if last not in matches or not (match := Match.stored(log, last)).state.is_listed:
        return Match(log)
    is_changed = bool(options.seats or options.rules) and options.digest != setup.wished
    if match.state.standings.winners and not match.is_in_play:
        is_stale = datetime.now(UTC) - matches[last].last_heard > REOPEN_WON_FOR
        return Match(log) if is_stale or is_changed or options.new_match else match
    seated, wanted = ({folded(seat.name) for seat in s} for s in (setup.seats, options.seats))
    if options.new_match or (is_changed and wanted and wanted != seated):
        logger.warning("Match %d is not finished. To go on with it, open Matches.", last)
        return Match(log)
    if is_changed:
        logger.warning(
            "Match %d goes on, with these options from its next round. --new-match starts another.",
            last,
        )
    return match


def _apply(options: StartOptions, night: GameNight) -> None:
    """In a match that goes on, players keep their teams and handicaps."""
    seats = options.seats
    if night.match.rounds:
        seats = [replace(seat_of(s.name, night.setup.seats), hours=s.hours) for s in seats]
    else:  # Another name at the same hour is another person.
        kept = (s for s in night.setup.seats if folded(s.name) in {folded(n.name) for n in seats})
        night.change(seats=tuple(kept) if seats else night.setup.seats)
    if seats:
        night.seat(seats)
    rules = options.rules or night.setup.rules
    night.change(rules=rules, seats=night.setup.seats_under(rules), wished=options.digest)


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
        teacher = DeckTeacher(data, indices, deck=(options.rules or log.setup().rules).deck)
        with GameNight(match, teacher, data, film_cap_bytes) as night:
            source = _source(options, night)
            night.is_first_visit = options.source is None and not log.matches()
            is_same_command = options.digest == night.setup.wished
            if not match.rounds:
                night.new_match()
                night.change(keys=Keys())
            if not match.rounds or (not is_same_command and (options.seats or options.rules)):
                _apply(options, night)
            if source or options.source:
                night.use(source)
            if not (match.rounds and night.setup.centre and is_same_command):
                night.mark_centre_px(options.centre)
            yield night
