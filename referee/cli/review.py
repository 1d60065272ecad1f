"""`referee score --review`."""

from __future__ import annotations

import socket
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from referee.capture.chapters import open_film
from referee.capture.video_file import VideoFile
from referee.cli.play import host
from referee.cli.score import report, warn, watched
from referee.service.capture_worker import FileCaptureWorker
from referee.service.deck_teaching import DeckTeacher
from referee.service.file_scoring import RoundOptions
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.service.saved_reviews import SavedReview
from referee.web.server import listen


def _show(
    film: VideoFile, match: Match, teacher: DeckTeacher, listener: socket.socket, browser: bool
) -> None:
    """Of a match that has been watched already."""
    outcome = match.state.outcomes[1]
    last_ns = max((ruling.landing.window.by_ns for ruling in outcome.rulings), default=0)
    with GameNight(match, teacher) as night:
        night.change(seats=outcome.record.start.seats, rules=outcome.record.start.rules)
        night.use(film)
        assert isinstance(night.capture, FileCaptureWorker)
        night.capture.show_end(last_ns)
        host(night, listener, browser, page="#review")


def review_film(
    videos: Sequence[Path],
    options: RoundOptions,
    teacher: DeckTeacher,
    data: Path,
    as_json: bool,
    port: int,
    browser: bool,
) -> None:
    film, saved = open_film(videos), SavedReview(data, videos, options)
    with listen(port) as listener:
        if saved.has_answers:
            match, warnings = saved.reopen()
            warn([f"The answers from last time are kept. To start afresh, delete {saved.folder}"])
            warn(warnings)
        else:
            watcher = watched(videos, options, teacher.models)
            warnings = sorted(map(str, watcher.warnings))
            match = saved.start(watcher.match, warnings)
        with closing(match.log):
            report(before := match.state.outcomes[1], warnings, as_json)
            _show(film, match, teacher, listener, browser)
    if (after := match.state.outcomes[1]) is not before:
        report(after, warnings, as_json)
