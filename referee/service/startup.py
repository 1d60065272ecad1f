"""Opening the data folder for a game night, and picking up where the last one stopped."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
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
from referee.service.commands import NewMatch
from referee.service.deck_teaching import DeckTeacher
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.store.event_log import FILE_NAME, EventLog
from referee.store.setup import Keys, Setup

logger = logging.getLogger(__name__)
ADDRESS_FILE = "play.address"
"""Where the running referee's page is."""
REOPEN_WON_FOR = timedelta(hours=1)
"""A match that has been won is opened again for this long. So is one with no round left."""
EVENING_OVER_AFTER = timedelta(hours=12)
"""Links to phones and the TV last until they are turned off, or until the referee starts with
nothing saved for this long. A new match or a restart does not end them."""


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
def folder_lock(data: Path) -> Iterator[None]:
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


def last_match(log: EventLog) -> Match:
    """The one that was current when the referee stopped."""
    matches, setup = log.matches(), log.setup()
    last = setup.resumed or max((n for n in matches if n > setup.shelved), default=0)
    if last in matches and not (match := Match.stored(log, last)).state.is_deleted:
        return match
    return Match(log)


def _goes_on(night: GameNight, options: StartOptions) -> bool:
    """The same command again goes on with the last match, whatever has been changed on the page.
    So does any other, unless it seats other people or the match has been won."""
    match, setup = night.match, night.setup
    is_changed = bool(options.seats or options.rules) and options.digest != setup.wished
    if not match.rounds or (match.state.is_won and not match.is_in_play):
        away = datetime.now(UTC) - match.log.matches(match.id)[match.id].last_heard
        return not (away > REOPEN_WON_FOR or is_changed or options.new_match)
    seated, wanted = ({folded(seat.name) for seat in s} for s in (setup.seats, options.seats))
    if options.new_match or (is_changed and wanted and wanted != seated):
        logger.warning("Match %d is not finished. To go on with it, open Matches.", match.id)
        return False
    if is_changed:
        logger.warning(
            "Match %d goes on, with these options from its next round. --new-match starts another.",
            match.id,
        )
    return True


def _is_new_evening(data: Path) -> bool:
    saved_s = path.stat().st_mtime if (path := data / FILE_NAME).exists() else 0
    return datetime.now(UTC) - datetime.fromtimestamp(saved_s, UTC) > EVENING_OVER_AFTER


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


def _source(options: StartOptions, setup: Setup, is_match_waiting: bool) -> Source | None:
    """A source that is named must work, unless a match is waiting: that can go on by hand."""
    if options.source is None:
        last = setup.source or next((PREFIX + d.name for d in list_devices()), None)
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
        if not is_match_waiting:
            raise
        logger.warning("%s The match goes on meanwhile.", error)
    return source


@contextmanager
def open_game_night(
    data: Path,
    options: StartOptions,
    indices: str,
    film_cap_bytes: float | None,
    records: bool = True,
) -> Iterator[GameNight]:
    with ExitStack() as stack:
        stack.enter_context(folder_lock(data))
        is_new_evening = _is_new_evening(data)
        log = stack.enter_context(closing(EventLog(data / FILE_NAME)))
        teacher = DeckTeacher(data, indices, deck=(options.rules or log.setup().rules).deck)
        night = GameNight(last_match(log), teacher, data, film_cap_bytes, records)
        stack.enter_context(night)
        goes_on = not night.match.id or _goes_on(night, options)
        has_rounds = goes_on and bool(night.match.rounds)
        source = _source(options, night.setup, has_rounds)
        night.is_first_visit = options.source is None and not log.matches()
        is_same_command = options.digest == night.setup.wished
        if not goes_on:
            night.submit(NewMatch())
        if is_new_evening:
            night.change(keys=Keys())
        if not has_rounds or (not is_same_command and (options.seats or options.rules)):
            _apply(options, night)
        if source or options.source:
            night.use(source)
        if not (has_rounds and night.setup.centre and is_same_command):
            night.feed.mark_centre_px(options.centre)
        yield night
