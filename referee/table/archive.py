"""Every match in the log, with whatever film there is of it."""

from __future__ import annotations

from dataclasses import dataclass, field

from referee.capture.sources import Film, Reel
from referee.errors import RefereeError
from referee.replay.closeup import Still, closeup
from referee.store.log import Log
from referee.table.films import Films
from referee.table.match import Match


@dataclass
class Archive:
    """`source` is the file that the `current` match is played from, if it is one."""

    log: Log
    films: Films | None
    current: Match | None = None
    source: Film | None = None
    _opened: dict[int, Match] = field(default_factory=dict)

    def match(self, match_id: int) -> Match:
        if self.current and match_id == self.current.id:
            return self.current
        if match_id not in self._opened:
            self._opened[match_id] = Match.stored(self.log, match_id)
        return self._opened[match_id]

    def reel(self, match_id: int, number: int) -> Reel | None:
        tape = self.films.reel(match_id, number) if self.films else None
        return tape or (self.source if self.current and match_id == self.current.id else None)

    def stills(self, match_id: int, number: int, play: int) -> list[Still]:
        contest = self.match(match_id).round(number).contest(play)
        if (reel := self.reel(match_id, number)) is None:
            raise RefereeError("This round's film was not kept. The ruling stands as it is.")
        return closeup(reel, contest)

    def delete_film(self, match_id: int) -> None:
        match = self.match(match_id)
        if match is self.current and not match.rounds[-1].record.call:
            raise RefereeError("This match is being played. End the round first.")
        if self.films:
            self.films.delete(match_id)
