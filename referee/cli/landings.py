"""`referee landings`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import cv2

from referee.capture.chapters import open_film
from referee.capture.frame import Pixels
from referee.capture.video_file import VideoFile
from referee.cli.score import read_with_progress, warn
from referee.errors import RefereeError
from referee.game.text import clock
from referee.inference.landings import SeenLanding, landings_in
from referee.inference.observations import MS, Snapshot
from referee.recording.clips import write_clip
from referee.service.file_scoring import RoundOptions, observations
from referee.tracking import stream
from referee.tracking.overlay import Overlay, by_time
from referee.vision.models import Models

DRAWN_PX, CAPTION_NS = 1280, 1500 * MS


def _as_json(landing: SeenLanding) -> dict[str, Any]:
    return {
        "card": landing.card,
        "player": landing.player,
        "pile": landing.pile,
        "at": [round(landing.at.real), round(landing.at.imag)],
        "landed": [round(ns / 1e9, 3) for ns in (landing.window.after_ns, landing.window.by_ns)],
        "sure": landing.sure,
    }


def _line(landing: SeenLanding) -> str:
    what = f"{landing.player}, {landing.card or 'a card that would not read'}"
    doubt = "" if landing.sure else " (not sure)"
    return f"{clock(landing.window.middle_ns)}  {what}, on pile {landing.pile}{doubt}"


def _drawn(
    film: VideoFile, snapshots: Sequence[Snapshot], landings: Sequence[SeenLanding]
) -> Iterator[tuple[int, Pixels]]:
    overlay, seen_at = Overlay(), by_time(snapshots)
    for frame in film.frames():
        if seen := seen_at.get(frame.time_ns):
            lately = (a for a in landings if 0 <= frame.time_ns - a.window.middle_ns < CAPTION_NS)
            picture = frame.resized(min(DRAWN_PX, max(frame.size)))
            yield frame.time_ns, overlay.draw(picture, seen, [_line(a) for a in lately])


def list_landings(
    videos: Sequence[Path],
    options: RoundOptions,
    models: Models,
    as_json: bool,
    draw: Path | None,
    save: Path | None,
) -> None:
    video = videos[0]
    if video.suffix == stream.SUFFIX and draw:
        raise RefereeError(f"{video} has no pictures to draw on. Give the video.")
    if save and save.suffix != stream.SUFFIX:
        save = save.with_name(save.name + stream.SUFFIX)
    if any(out and out.resolve() == v.resolve() for out in (draw, save) for v in videos):
        raise RefereeError(f"That would write over {video}. Choose another name.")
    kept, faults = list[Snapshot](), set[str]()

    def snapshots() -> Iterator[Snapshot]:
        with ExitStack() as files:
            add = files.enter_context(stream.saving(save)) if save else None
            items = read_with_progress(videos, options, faults)
            for seen in observations(
                items, options, models, knows_the_game=False, cores=cv2.getNumberOfCPUs()
            ):
                if add:
                    add(seen)
                if draw:
                    kept.append(seen)
                yield seen

    landings, warnings = landings_in(snapshots(), options.seats)
    warn(warnings)
    if as_json:
        print(
            json.dumps(
                {"landings": list(map(_as_json, landings)), "warnings": sorted(faults | warnings)}
            )
        )
    else:
        print("\n".join(map(_line, landings)) or "No card was seen to land.")
    if draw:
        write_clip(draw, _drawn(open_film(videos), kept, landings))
