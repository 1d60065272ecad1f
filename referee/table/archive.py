"""Every match in the log, with whatever film there is of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from referee.capture.film import Film
from referee.capture.source import Reel
from referee.errors import RefereeError
from referee.replay.closeup import Still, closeup
from referee.store.log import Log
from referee.table.films import Films
from referee.table.match import Match


@dataclass
class Archive:
    """`current` gives the match in hand, and `source` is any file that it is played from."""

    log: Log
    films: Films | None
    current: Callable[[], Match | None] = lambda: None
    source: Film | None = None
    _opened: dict[int, Match] = field(default_factory=dict)

    def match(self, match_id: int) -> Match:
        if (current := self.current()) and match_id == current.id:
            return current
        if match_id not in self._opened:
            self._opened.setdefault(match_id, Match.stored(self.log, match_id))
        return self._opened[match_id]

    def reel(self, match_id: int, number: int) -> Reel | None:
        tape = self.films.reel(match_id, number) if self.films else None
        return tape or (self.source if self.match(match_id) is self.current() else None)

    def stills(self, match_id: int, number: int, play: int) -> list[Still]:
        contest = self.match(match_id).round(number).contest(play)
        if (reel := self.reel(match_id, number)) is None:
            raise RefereeError("This round's film was not kept. The ruling stands as it is.")
        return closeup(reel, contest)

    def delete_film(self, match_id: int) -> None:
        match = self.match(match_id)
        if match is self.current() and match.is_in_play:
            raise RefereeError("This match is being played. End the round first.")
        if self.films:
            self.films.delete(match_id)
