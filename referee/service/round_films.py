"""Putting each watched frame in the film of its round."""

from __future__ import annotations

from contextlib import suppress

from referee.capture.frame import Frame
from referee.errors import RefereeError
from referee.game.events import RoundStarted
from referee.recording.folder import RecordingFolder
from referee.recording.lead_in import LeadIn
from referee.recording.recorder import Recorder, RoundId
from referee.service.watched_round import WatchedRound


class RoundFilms:
    """Between rounds it keeps the last frames, since a round is found after it has begun."""

    def __init__(self, recorder: Recorder, folder: RecordingFolder) -> None:
        self._recorder, self._folder, self._lead_in = recorder, folder, LeadIn()
        self._film: RoundId | None = None
        self._recorded_ns = -1

    def keep(
        self, frame: Frame, watched: WatchedRound | None, finds_rounds: bool, hurry: bool
    ) -> None:
        """`watched` is the round that the frame belongs to, if any."""
        if watched:
            if (film := watched.match.film_of(watched.slot)) != self._film:
                self._begin(film, watched.record.start)
            if frame.time_ns > self._recorded_ns:
                self._recorder.take(film, frame, hurry, can_wait=True)
        if finds_rounds and not (watched and watched.is_in_play):
            self._lead_in.add(frame)

    def _begin(self, film: RoundId, start: RoundStarted) -> None:
        """After a restart, the first frames may have come from the film itself."""
        self._film, self._recorded_ns = film, -1
        if recording := self._folder.existing(*film):
            with suppress(RefereeError):  # The recorder will say so.
                self._recorded_ns = recording.last_ns
        elif start.found:
            self._recorder.take(film, self._lead_in.since(start.at_ns), can_wait=True)
        self._lead_in = LeadIn()
