"""Keeping the answers that are given in `referee score --review`, for the next time."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from referee.errors import RefereeError
from referee.game.rules import Rules
from referee.game.settings import settings_of
from referee.service.file_scoring import RoundOptions
from referee.service.match import Match
from referee.store.event_log import EventLog
from referee.store.files import write_whole

SAMPLE_BYTES = 1 << 20


@dataclass(frozen=True)
class _Notes:
    """Stored. `events` is how many the round had before any answer. `caller` and `left` are as the
    command line last gave them."""

    events: int
    warnings: list[str]
    caller: str | None
    left: dict[str, int]


_NOTES = TypeAdapter(_Notes)


def _digest(videos: Sequence[Path], options: RoundOptions) -> str:
    """Of the film's size and ends, so that it may be renamed, and of all that changes its plays."""
    size, ends = sum(video.stat().st_size for video in videos), b""
    for video in videos:
        with video.open("rb") as file:
            ends += file.read(SAMPLE_BYTES)
            file.seek(max(0, video.stat().st_size - SAMPLE_BYTES))
            ends += file.read()
    seats = sorted((seat.name, seat.hours) for seat in options.seats)
    usual = settings_of(Rules())
    rules = {key: str(v) for key, v in settings_of(options.rules).items() if v != usual[key]}
    facts = size, seats, sorted(rules.items()), options.centre, options.from_ns, options.call_ns
    return hashlib.sha256(ends + repr(facts).encode()).hexdigest()[:24]


class SavedReview:
    """One film with one set of options."""

    def __init__(self, data: Path, videos: Sequence[Path], options: RoundOptions) -> None:
        self.folder = data / "reviews" / _digest(videos, options)
        self._notes, self._log = self.folder / "notes.json", self.folder / "round.sqlite"
        self._options = options

    def _read(self) -> _Notes:
        try:
            return _NOTES.validate_json(self._notes.read_bytes())
        except (OSError, ValidationError) as error:
            raise RefereeError(f"{self._notes} is damaged. Move its folder aside.") from error

    def _write(self, events: int, warnings: Sequence[str]) -> None:
        notes = _Notes(events, list(warnings), self._options.caller, dict(self._options.left))
        write_whole(self._notes, _NOTES.dump_json(notes))

    @property
    def has_answers(self) -> bool:
        if not self._notes.exists():
            return False
        with closing(EventLog(self._log)) as log:
            return len(log.events(1, 1)) > self._read().events

    def start(self, watched: Match, warnings: Sequence[str]) -> Match:
        """A copy of the match that keeps what is said of it."""
        self._notes.unlink(missing_ok=True)
        self._log.unlink(missing_ok=True)
        log, events = EventLog(self._log), watched.log.events(watched.id, 1)
        log.append(log.new_match(), 1, *events)
        self._write(len(events), warnings)
        return Match.stored(log, 1)

    def reopen(self) -> tuple[Match, list[str]]:
        """With its warnings. Only what the command line has changed since is said again."""
        notes, options, match = self._read(), self._options, Match.stored(EventLog(self._log), 1)
        if options.caller not in (None, notes.caller):
            match.name_caller(1, options.caller)
        match.count(1, {p: n for p, n in options.left.items() if notes.left.get(p) != n})
        self._write(notes.events, notes.warnings)
        return match, notes.warnings
