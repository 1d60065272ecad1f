"""Every match in the log, with whatever film there is of it."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from referee.capture.source import Seekable
from referee.capture.video_file import VideoFile
from referee.errors import RefereeError
from referee.game.careers import Result, result_of, results
from referee.game.events import Landing
from referee.recording.closeup import CloseupFrame, closeup, pile_at_call, wide_view
from referee.recording.folder import RecordingFolder
from referee.service.game_state import GameState
from referee.service.match import Match
from referee.store.event_log import EventLog


@lru_cache(maxsize=2)
def _opened(path: Path, changed_ns: int) -> VideoFile:
    return VideoFile(path)


def open_whole(path: Path) -> VideoFile:
    """The first search of a film reads all of it, so the last ones are kept."""
    return _opened(path, path.stat().st_mtime_ns)


def _summed_up(match: Match) -> dict[str, Any]:
    state = match.state
    return {
        "title": state.title,
        "players": match.players,
        "winners": state.standings.winners,
        "rounds": len(state.rounds),
        "is_deleted": state.is_deleted,
        "films": [match.film_of(slot) for slot in state.outcomes],
        "results": list(map(asdict, results(state))),
    }


@dataclass(eq=False)
class MatchArchive:
    """`game` gives the state that pages are shown, and `source` any file that its current match
    is played from. A match that `is_unfinished` has play that has yet to be watched."""

    log: EventLog
    recordings: RecordingFolder | None
    game: Callable[[], GameState]
    source: Callable[[], VideoFile | None] = lambda: None
    is_unfinished: Callable[[Match], bool] = lambda _: False

    @classmethod
    def of(cls, match: Match, recordings: RecordingFolder | None = None) -> MatchArchive:
        """For reading a log outside a game night."""
        state = GameState(match)
        return cls(match.log, recordings, lambda: state)

    def match(self, match_id: int) -> Match:
        return self.game().match_of(match_id)

    def settled(self, match_id: int) -> Match:
        """For what would show or keep a result, which must not be a passing one."""
        if self.is_unfinished(match := self.match(match_id)):
            raise RefereeError("The referee is still watching the last round. Wait a moment.")
        return match

    def _kept(self, match_id: int) -> dict[str, Any]:
        """Working it out takes every ruling of the match, so it is kept in the log."""
        game = self.game()
        if match := game.opened(match_id):
            if self.is_unfinished(match):
                return _summed_up(match) | {"winners": [], "results": []}
            if game.is_previewed(match_id):
                return _summed_up(match)
        return dict(
            json.loads(
                self.log.summary(
                    match_id, lambda: json.dumps(_summed_up(Match.stored(self.log, match_id)))
                )
            )
        )

    def results(self, match_id: int) -> list[Result]:
        """Each player's result. A deleted match has none."""
        kept = self._kept(match_id)
        return [] if kept["is_deleted"] else [Result(**result) for result in kept["results"]]

    def best_round(self, player: str, before_match: int) -> int | None:
        """That player's highest score in any round of the earlier matches."""
        earlier = (match for match in self.log.matches() if match < before_match)
        own = (result_of(player, self.results(match)) for match in earlier)
        return max((score for one in own if one for score in one.round_scores), default=None)

    def summary(self, match_id: int) -> dict[str, Any]:
        """The match's line in the list of matches."""
        summary, folder = self._kept(match_id), self.recordings
        films, _ = summary.pop("films"), summary.pop("results")
        is_whole = any(folder and folder.whole(name).exists() for name, _ in films[:1])
        has_film = is_whole or any(folder and folder.existing(*film) for film in films)
        return {**summary, "has_film": has_film, "has_whole_film": is_whole}

    def _whole_film(self, match: Match) -> Path | None:
        slots, folder = match.state.slots, self.recordings
        path = folder.whole(match.film_of(slots[0])[0]) if folder and slots else None
        return path if path and path.exists() else None

    def whole_film(self, match_id: int) -> Path:
        if (path := self._whole_film(self.match(match_id))) is None:
            raise RefereeError("This match was not scored from a film, or that film is deleted.")
        return path

    def video(self, match_id: int, number: int) -> Seekable | None:
        match = self.match(match_id)
        film = match.film_of(match.state.slot_of(number))
        recording = self.recordings.existing(*film) if self.recordings else None
        if not recording and (path := self._whole_film(match)):
            return open_whole(path)
        return recording or (self.source() if match is self.game().match else None)

    def stills(self, match_id: int, number: int, play: int) -> list[CloseupFrame]:
        outcome = self.match(match_id).round(number)
        return closeup(self.film(match_id, number), outcome.contest(play), outcome.record)

    def callers_pile(self, match_id: int, number: int) -> list[CloseupFrame]:
        record = self.match(match_id).round(number).record
        if (pile := record.demon_piles.get(record.caller or "")) is None:
            raise RefereeError("The camera followed no caller's pile in this round.")
        if (video := self.video(match_id, number)) is None:
            raise RefereeError("This round's film was not kept. Look at the pile itself.")
        call_ns = record.latest_ns if record.end_ns is None else record.end_ns
        return pile_at_call(video, pile, call_ns)

    def run(self, match_id: int, number: int, landings: Sequence[Landing]) -> list[CloseupFrame]:
        return wide_view(self.film(match_id, number), landings)

    def film(self, match_id: int, number: int) -> Seekable:
        if (video := self.video(match_id, number)) is None:
            raise RefereeError("This round's film was not kept. The ruling stands as it is.")
        return video
