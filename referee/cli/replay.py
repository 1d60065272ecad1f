"""`referee replay`."""

from __future__ import annotations

from pathlib import Path

from referee.capture.photos import save_photo
from referee.errors import RefereeError
from referee.game.text import clock
from referee.recording.clips import write_clip
from referee.recording.folder import RecordingFolder
from referee.recording.photo_finish import photo_finish, slowed
from referee.service.match import Match
from referee.service.match_archive import MatchArchive


def list_contests(match: Match) -> None:
    began = match.log.matches(match.id)[match.id].began.astimezone()
    print(f"Match {match.id}, {began:%Y-%m-%d %H:%M}: {', '.join(match.players)}")
    for number, outcome in enumerate(match.rounds, 1):
        for contest in (contest for contest in outcome.contests if contest.is_contested):
            first = contest.landings[0]
            when = clock(first.window.middle_ns - outcome.record.start.go_ns)
            print(f"  {f'{number}.{first.play}':6} {when}  {first.card!s:>3}  {contest.verdict}")


def export_play(data: Path, match: Match, play: str, out: Path | None) -> None:
    number, _, play_id = play.partition(".")
    if not (number.isdecimal() and play_id.isdecimal()):
        raise RefereeError(f"{play!r} is not ROUND.PLAY. Give one from the list, such as 1.12.")
    outcome = match.round(int(number))
    contest, stills = (
        outcome.contest(int(play_id)),
        MatchArchive.of(match, RecordingFolder(data)).stills(match.id, int(number), int(play_id)),
    )
    stem = out or Path(f"match-{match.id}-round-{int(number)}-play-{int(play_id)}")
    stem = stem.with_suffix("") if stem.suffix.lower() in (".mp4", ".png") else stem
    clip, picture = Path(f"{stem}.mp4"), Path(f"{stem}.png")
    for path in (clip, picture):
        if path.exists():
            raise RefereeError(f"{path} exists already. Choose another name with --out.")
    write_clip(clip, slowed(contest, outcome.record, stills))
    save_photo(picture, photo_finish(contest, outcome.record, stills))
    print(f"Saved {clip} and {picture}")
