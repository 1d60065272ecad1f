"""Scoring a filmed round as fast as it can be decoded."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from referee.capture.sources import Film, Frames
from referee.errors import RefereeError
from referee.game.record import Record
from referee.table.match import FOLLOW_ON_NS, Match
from referee.watch.watcher import Watcher

FRAMES_AHEAD = 12


def _decoded_ahead(frames: Frames) -> Frames:
    """The same frames, decoded on another thread."""
    with closing(frames), ThreadPoolExecutor(1, "decode") as decoder:
        coming = deque(decoder.submit(next, frames, None) for _ in range(FRAMES_AHEAD))
        while (frame := coming.popleft().result()) is not None:
            coming.append(decoder.submit(next, frames, None))
            yield frame


def frames_of_round(film: Film, record: Record) -> Frames:
    """From the round's start until just after any call."""
    with closing(_decoded_ahead(film.frames())) as frames:
        for frame in frames:
            if record.stop_ns is not None and frame.time_ns > record.stop_ns + FOLLOW_ON_NS:
                return
            if frame.time_ns >= record.start.at_ns:
                yield frame


def watch_film(
    film: Film, watcher: Watcher, match: Match, progress: Callable[[float], None]
) -> None:
    """Watches the match's current round. `progress` is told how many seconds have gone by."""
    number, last_ns = len(match.rounds), None
    with closing(frames_of_round(film, match.rounds[-1].record)) as frames:
        for frame in frames:
            last_ns = frame.time_ns
            match.saw(number, watcher.see(frame), last_ns)
            progress(last_ns / 1e9)
    if last_ns is None:
        raise RefereeError(f"{film.name} ends before the round starts. Give an earlier --from.")
    match.saw(number, watcher.finish(), last_ns)
