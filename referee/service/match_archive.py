"""Every match in the log, with whatever film there is of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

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

    def has_film(self, match_id: int) -> bool:
        slots, folder = self.match(match_id).state.outcomes, self.recordings
        return any(folder and folder.existing(match_id, slot) for slot in slots)

    def video(self, match_id: int, number: int) -> Seekable | None:
        slot = self.match(match_id).state.slot_of(number)
        recording = self.recordings.existing(match_id, slot) if self.recordings else None
        return recording or (self.source() if self.match(match_id) is self.current() else None)

    def stills(self, match_id: int, number: int, play: int) -> list[CloseupFrame]:
        contest = self.match(match_id).round(number).contest(play)
        if (video := self.video(match_id, number)) is None:
            raise RefereeError("This round's film was not kept. The ruling stands as it is.")
        return closeup(video, contest)

    def delete_film(self, match_id: int) -> None:
        match = self.match(match_id)
        if match is self.current() and match.is_in_play:
            raise RefereeError("This match is being played. End the round first.")
        if self.recordings:
            self.recordings.delete(match_id)
