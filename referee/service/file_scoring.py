"""Scoring a filmed round as fast as it can be decoded."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TypeVar, cast

from referee.capture.chapters import open_film
from referee.capture.frame import Frame
from referee.capture.picture_faults import BLACK
from referee.capture.source import Frames
from referee.capture.usable_frames import UsableFrames
from referee.errors import RefereeError
from referee.game.events import RoundStarted
from referee.game.record import Record
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.inference.observations import Snapshot
from referee.service.game import Game
from referee.service.match import FOLLOW_ON_NS, Match
from referee.service.round_watcher import RoundWatcher
from referee.store.event_log import EventLog
from referee.tracking import stream
from referee.tracking.observer import Observer
from referee.vision.models import Models

Timed = TypeVar("Timed", Frame, Snapshot)


@dataclass(frozen=True)
class RoundOptions:
    """What is known of a round besides its film. `centre` is in pixels."""

    seats: Sequence[Seat]
    rules: Rules = field(default_factory=Rules)
    centre: Sequence[tuple[float, float]] | None = None
    from_ns: int = 0
    call_ns: int | None = None
    caller: str | None = None
    left: Mapping[str, int] = field(default_factory=dict)

    def match(self) -> Match:
        """A match of this one round, in memory, with no plays yet."""
        if self.call_ns is not None and self.call_ns <= self.from_ns:
            raise RefereeError("The call is not after the start. Check the two times.")
        (match := Match(EventLog())).start_round(
            RoundStarted(tuple(self.seats), self.rules, self.from_ns)
        )
        match.call(self.caller, self.call_ns)
        match.count(1, self.left)
        return match


def filtered(frames: Frames) -> Frames:
    usable, has_picture = UsableFrames(is_film=True), False
    with closing(frames):
        for kept in (kept for frame in frames for kept in usable.of(frame)):
            has_picture = True
            yield kept
    if usable.faults.trouble is BLACK and not has_picture:
        raise RefereeError("The film is black throughout. Check that it is the right one.")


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


def check_readable(paths: Sequence[Path], options: RoundOptions) -> bool:
    """Returns whether they are saved observations, and not film."""
    if options.rules.by_hand:
        raise RefereeError(
            "These rules are scored by hand. Set by_hand = false, or score in `referee play`."
        )
    is_saved = paths[0].suffix == stream.SUFFIX and not paths[1:]
    if is_saved and options.centre:
        raise RefereeError(
            f"{paths[0]} keeps the centre that it was saved with. Leave out --centre."
        )
    return is_saved


def read_round(
    paths: Sequence[Path], options: RoundOptions, faults: set[str] | None = None
) -> Generator[Frame | Snapshot, None, None]:
    """A film's frames, from one file or several, or the observations that were saved from one.
    At the end, the warnings that the film has logged are added to `faults`."""
    path, is_saved = paths[0], check_readable(paths, options)
    record = options.match().round(1).record
    items: Generator[Frame | Snapshot, None, None]
    if is_saved:
        items = frames_of_round(stream.load(path), record)
    else:
        (film := open_film(paths)).skims = True
        items = filtered(frames_of_round(film.frames(), record))
    with closing(items):
        is_empty = True
        for item in items:
            is_empty = False
            yield item
    if faults is not None and not is_saved:
        faults |= film.warnings
    if is_empty:
        raise RefereeError(f"{path.name} ends before the round starts. Give an earlier start.")


def observations(
    items: Iterable[Frame | Snapshot],
    options: RoundOptions,
    models: Models,
    knows_the_game: bool = True,
    cores: int = 1,
) -> Iterator[Snapshot]:
    """`items` are all frames or all snapshots. `knows_the_game` and `cores` are as for an
    `Observer`."""
    rest = iter(items)
    if not isinstance(first := next(rest, None), Frame):
        return chain(filter(None, [first]), cast("Iterator[Snapshot]", rest))
    frames = chain([first], cast("Iterator[Frame]", rest))
    observer = Observer(models, lambda _: options.centre, knows_the_game, cores)
    return observer.see_all(frames)


def referee_round(
    items: Iterable[Frame | Snapshot],
    options: RoundOptions,
    models: Models | None = None,
    cores: int = 1,
) -> RoundWatcher:
    """The finished watcher, with its match. Frames need the `models`."""
    game = Game.of_one_round(options.match())
    for seen in observations(items, options, models, cores=cores) if models else items:
        assert isinstance(seen, Snapshot), "frames need the models"
        game.see(seen)
    return game.finish()
