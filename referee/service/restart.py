"""Picking up the table's clock, and its unwatched frames, where the last run left them."""

from __future__ import annotations

import logging
import time
from contextlib import suppress

import av

from referee.errors import RefereeError
from referee.game.rules import SECOND_NS
from referee.recording.file import Recording, Row
from referee.recording.folder import RecordingFolder
from referee.service.backlog import Backlog
from referee.service.backlog_file import BacklogFile
from referee.service.game import Game
from referee.service.match import Match

logger = logging.getLogger(__name__)


def _run_on(time_ns: int, since_s: float) -> int:
    return time_ns + round(max(0, time.time() - since_s) * SECOND_NS)


def _recording(match: Match, slot: int, folder: RecordingFolder | None) -> Recording | None:
    return folder.existing(*match.film_of(slot)) if folder and slot else None


def clock_of_match(match: Match, folder: RecordingFolder | None) -> int:
    """The table's clock ran on while this match was not being played. It is past every event and
    every recorded frame."""
    if not (entry := match.log.matches(match.id).get(match.id)):
        return 0
    latest_ns = max(outcome.record.latest_ns for outcome in match.state.outcomes.values())
    now_ns = _run_on(latest_ns, entry.last_heard.timestamp())
    if recording := _recording(match, len(match.state.outcomes), folder):
        with suppress(RefereeError, OSError):
            now_ns = max(now_ns, _run_on(recording.last_ns, recording.path.stat().st_mtime))
    return now_ns


def resumed_clock(game: Game, file: BacklogFile, folder: RecordingFolder | None) -> int:
    """As `clock_of_match`, and also past every frame and command that is waiting."""
    watched, commands = game.rounds.round, game.state.log.commands()
    return max(
        clock_of_match(game.state.match, folder),
        clock_of_match(watched.match, folder) if watched else 0,
        *(_run_on(frame.time_ns, file.written_s) for frame in file.left[-1:]),
        *(_run_on(one.at_ns, one.given_at.timestamp()) for one in commands),
    )


def resumed_backlog(game: Game, file: BacklogFile, folder: RecordingFolder | None) -> Backlog:
    """A round that was not watched to its end is watched again from the last thing in its log."""
    from_ns, recorded = file.rewatch_ns, list[Row]()
    try:
        if watched := game.rounds.round:
            from_ns = game.rounds.rewatch_ns
            recording = _recording(watched.match, watched.slot, folder)
            recorded = recording.rows_from(from_ns) if recording else []
    except RefereeError as error:
        logger.warning("%s", error)
    try:
        (backlog := Backlog(file)).resume(from_ns, recorded)
    except (av.FFmpegError, ValueError, OSError):
        logger.warning("The frames that were waiting to be watched are damaged. They leave a gap.")
        file.empty()
        return Backlog(file)
    return backlog
