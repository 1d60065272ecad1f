"""Every match in the log, with whatever film there is of it."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from referee.capture.source import Seekable
from referee.capture.video_file import VideoFile
from referee.errors import RefereeError
from referee.recording.closeup import CloseupFrame, closeup
from referee.recording.folder import RecordingFolder
from referee.service.match import Match
from referee.store.event_log import EventLog


@dataclass
class MatchArchive:
    """`current` gives the current match, and `source` any file that it is played from."""

    log: EventLog
    recordings: RecordingFolder | None
    current: Callable[[], Match | None] = lambda: None
    source: Callable[[], VideoFile | None] = lambda: None
    _opened: dict[int, Match] = field(default_factory=dict)

    def match(self, match_id: int) -> Match:
        if (current := self.current()) and match_id == current.id:
            return current
        if match_id not in self._opened:
            self._opened.setdefault(match_id, Match.stored(self.log, match_id))
        return self._opened[match_id]

    def summary(self, match_id: int) -> dict[str, Any]:
        """Its line in the list of matches. Working one out takes every ruling of the match."""

        def make() -> str:
            state = (match := Match.stored(self.log, match_id)).state
            return json.dumps(
                {
                    "title": state.title,
                    "players": match.players,
                    "winners": state.standings.winners,
                    "rounds": len(state.rounds),
                    "is_deleted": state.is_deleted,
                    "films": [match.film_of(slot) for slot in state.outcomes],
                }
            )

        summary, folder = json.loads(self.log.summary(match_id, make)), self.recordings
        films = summary.pop("films")
        return {**summary, "has_film": any(folder and folder.existing(*film) for film in films)}

    def video(self, match_id: int, number: int) -> Seekable | None:
        match = self.match(match_id)
        film = match.film_of(match.state.slot_of(number))
        recording = self.recordings.existing(*film) if self.recordings else None
        return recording or (self.source() if match is self.current() else None)

    def stills(self, match_id: int, number: int, play: int) -> list[CloseupFrame]:
        contest = self.match(match_id).round(number).contest(play)
        if (video := self.video(match_id, number)) is None:
            raise RefereeError("This round's film was not kept. The ruling stands as it is.")
        return closeup(video, contest)
