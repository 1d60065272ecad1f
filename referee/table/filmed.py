"""Scoring a filmed round as fast as it can be decoded."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from referee.capture.film import Film
from referee.capture.frame import Frame
from referee.capture.source import Frames
from referee.capture.thinning import Thinner
from referee.errors import RefereeError
from referee.game.events import RoundStarted
from referee.game.record import Record
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.inference.observations import Snapshot
from referee.store.log import Log
from referee.table.match import FOLLOW_ON_NS, Match
from referee.table.vigil import Vigil
from referee.tracking import stream
from referee.tracking.observer import Observer
from referee.vision.models import Models

FRAMES_AHEAD = 12
Timed = TypeVar("Timed", Frame, Snapshot)


@dataclass(frozen=True)
class Filmed:
    """What is known of a round besides its film. `centre` is in pixels."""

    seats: Sequence[Seat]
    rules: Rules = field(default_factory=Rules)
    centre: Sequence[tuple[float, float]] | None = None
    from_ns: int = 0
    call_ns: int | None = None
    caller: str | None = None
    left: Mapping[str, int] = field(default_factory=dict)

    def match(self) -> Match:
        """Of this one round, in memory, with no plays yet."""
        if self.call_ns is not None and self.call_ns <= self.from_ns:
            raise RefereeError("The call is not after the start. Check the two times.")
        (match := Match(Log())).start_round(
            RoundStarted(tuple(self.seats), self.rules, self.from_ns)
        )
        match.call(self.caller, self.call_ns)
        match.count(1, self.left)
        return match


def _decoded_ahead(frames: Frames) -> Frames:
    """The same frames, decoded and shrunk on another thread."""

    def decode() -> Frame | None:
        frame = next(frames, None)
        _ = frame and frame.small
        return frame

    with closing(frames), ThreadPoolExecutor(1, "decode") as decoder:
        coming = deque(decoder.submit(decode) for _ in range(FRAMES_AHEAD))
        while (frame := coming.popleft().result()) is not None:
            coming.append(decoder.submit(decode))
            yield frame


def _thinned(frames: Frames) -> Frames:
    thinner = Thinner()
    with closing(frames):
        for frame in frames:
            yield from thinner.kept(frame)


def frames_of_round(
    frames: Generator[Timed, None, None], record: Record
) -> Generator[Timed, None, None]:
    """From the round's start until just after any call."""
    with closing(frames):
        for frame in frames:
            if record.stop_ns is not None and frame.time_ns > record.stop_ns + FOLLOW_ON_NS:
                return
            if frame.time_ns >= record.start.at_ns:
                yield frame


def observe(film: Film, filmed: Filmed, models: Models) -> Generator[Snapshot, None, None]:
    observer = Observer(models, lambda _: filmed.centre)
    wanted = frames_of_round(film.frames(), filmed.match().round(1).record)
    with closing(_decoded_ahead(_thinned(wanted))) as frames:
        yield from map(observer.see, frames)


def snapshots_in(path: Path, filmed: Filmed, models: Models) -> Generator[Snapshot, None, None]:
    """Of a film, or of the observations that were saved from one."""
    if filmed.rules.by_hand:
        raise RefereeError("The camera cannot read this game's cards. Score it in `referee play`.")
    if path.suffix != stream.SUFFIX:
        snapshots = observe(Film(path), filmed, models)
    elif filmed.centre:
        raise RefereeError(f"{path} keeps the centre that it was saved with. Leave out --centre.")
    else:
        snapshots = frames_of_round(stream.load(path), filmed.match().round(1).record)
    with closing(snapshots):
        if (first := next(snapshots, None)) is None:
            raise RefereeError(f"{path.name} ends before the round starts. Give an earlier start.")
        yield first
        yield from snapshots


def referee_round(snapshots: Iterable[Snapshot], filmed: Filmed) -> Vigil:
    """The finished vigil, with its match."""
    vigil = Vigil(filmed.match())
    for seen in snapshots:
        vigil.see(seen)
    vigil.finish()
    return vigil
