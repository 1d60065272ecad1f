"""`referee label`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from referee.capture.frame import Pixels
from referee.capture.video_file import VideoFile
from referee.cli.score import watched
from referee.errors import RefereeError
from referee.recording.clips import write_clip
from referee.service.file_scoring import RoundOptions, frames_of_round
from referee.service.labelling import HELP, RoundLabels
from referee.vision.models import Models


def _show(truth: RoundLabels, numbers: Sequence[int]) -> None:
    for number in numbers:
        print(f"{number:3} {truth.plays.get(number, '  dropped')}")


def _take_corrections(truth: RoundLabels) -> None:
    _show(truth, list(truth.plays))
    print(f"\nCheck these against the film.\n{HELP}", flush=True)
    for line in filter(None, map(str.strip, sys.stdin)):
        try:
            if line == "save":
                return truth.check()
            _show(truth, list(truth.plays) if line == "list" else [truth.correct(line)])
        except RefereeError as error:
            print(error, file=sys.stderr)
    raise RefereeError("Nothing was saved. End the corrections with `save`.")


def label_film(
    video: Path, out: Path, options: RoundOptions, models: Models, rules: str | None
) -> None:
    """`rules` are as `--rules` gave them."""
    clip, sheet = out.with_suffix(".mp4"), out.with_suffix(".json")
    for path in (clip, sheet):
        if path.exists():
            raise RefereeError(f"{path} exists already. Choose another name for the round.")
    film = VideoFile(video)
    watcher, seats, centre = watched([video], options, models), options.seats, options.centre
    match = watcher.match
    truth, times_s = RoundLabels(match.rounds[-1].rulings, seats, options.rules.deck), []
    _take_corrections(truth)

    def pictures() -> Iterator[tuple[int, Pixels]]:
        for frame in frames_of_round(film.frames(), match.rounds[-1].record):
            times_s.append(frame.time_ns / 1e9)
            yield frame.time_ns, frame.picture

    write_clip(clip, pictures(), quality=18)
    seconds = times_s[-1] - times_s[0]
    facts = {
        "seconds": round(seconds, 3),
        "fps": round((len(times_s) - 1) / max(seconds, 1e-3), 2),
        "card_px": round(watcher.last.card_px if watcher.last else 0),
        "seats": {seat.name: ",".join(f"{hour:g}" for hour in seat.hours) for seat in seats},
        **({"centre": centre} if centre else {}),
        **({"rules": rules} if rules else {}),
        "plays": truth.as_json(times_s[0]),
    }
    sheet.write_text(json.dumps(facts, indent=1) + "\n", "utf-8")
    print(f"Saved {clip} and {sheet}")
