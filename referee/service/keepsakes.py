"""What can be taken home from a match: a replay, its picture, and its highlights."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path

import cv2

from referee.capture.frame import Pixels
from referee.errors import RefereeError
from referee.game.highlights import Highlight, Kind, highlights
from referee.recording.clips import write_clip
from referee.recording.closeup import CloseupFrame
from referee.recording.highlights_film import highlights_film
from referee.recording.match_picture import match_picture
from referee.recording.photo_finish import photo_finish, slowed
from referee.service.match import Match
from referee.service.match_archive import MatchArchive


def _png(picture: Pixels) -> bytes:
    return cv2.imencode(".png", picture)[1].tobytes()


def _mp4(pictures: Iterable[tuple[int, Pixels]]) -> bytes:
    with tempfile.TemporaryDirectory() as spare:
        write_clip(path := Path(spare, "clip.mp4"), pictures)
        return path.read_bytes()


def _about(match: Match) -> str:
    began, count = match.log.matches(match.id)[match.id].began.astimezone(), len(match.rounds)
    facts = match.state.title, f"{began.day} {began:%B %Y}", f"{count} round{'s' * (count != 1)}"
    return ", ".join(filter(None, facts))


def _played(archive: MatchArchive, match_id: int) -> Match:
    if not (match := archive.settled(match_id)).rounds:
        raise RefereeError("This match has no round to show. Play one first.")
    return match


def replay(archive: MatchArchive, match_id: int, number: int, play: int, as_film: bool) -> bytes:
    outcome = archive.match(match_id).round(number)
    parts = outcome.contest(play), outcome.record, archive.stills(match_id, number, play)
    return _mp4(slowed(*parts)) if as_film else _png(photo_finish(*parts))


def _stills(archive: MatchArchive, match_id: int, one: Highlight) -> list[CloseupFrame]:
    if one.kind == "race":
        return archive.stills(match_id, one.rounds[0], one.landings[0].play)
    return archive.run(match_id, one.rounds[0], one.landings)


def highlight_stills(archive: MatchArchive, match_id: int, kind: Kind) -> list[CloseupFrame]:
    for one in highlights(archive.match(match_id).rounds):
        if one.kind == kind and one.landings:
            return _stills(archive, match_id, one)
    raise RefereeError("The match has no such moment on film.")


def picture_of_match(archive: MatchArchive, match_id: int) -> bytes:
    state = (match := _played(archive, match_id)).state
    best = highlights(state.rounds)
    return _png(match_picture(state.standings, state.rounds, best, _about(match)))


def film_of_match(archive: MatchArchive, match_id: int) -> bytes:
    """Moments whose film is gone are left out."""
    state = (match := _played(archive, match_id)).state
    best = [
        one
        for one in highlights(state.rounds)
        if not one.landings or archive.video(match_id, one.rounds[0])
    ]
    if not best:
        raise RefereeError(
            "This match has no race or run on film, and no comeback. Save its picture instead."
        )
    stills = {one.kind: _stills(archive, match_id, one) for one in best if one.landings}
    return _mp4(highlights_film(state.standings, state.rounds, best, stills, _about(match)))
