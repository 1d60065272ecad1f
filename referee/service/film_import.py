"""A film from the page, made into a stored match whose rounds can then be moved."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from referee.capture.video_file import VideoFile
from referee.errors import RefereeError
from referee.game.names import LONGEST_NAME
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.recording.folder import RecordingFolder
from referee.service.carry_over import Times
from referee.service.evening_scoring import SHARES, Evening, no_round
from referee.service.film_cuts import FilmCuts, check_order
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.tracking import stream

logger = logging.getLogger(__name__)

LEAST_TIMED = 0.02
"""The share of the work after which the time left is told."""
OVER_THE_CAP = "This film is over --film-cap, so it goes once other film is kept. Its scores stay."


@dataclass(frozen=True)
class Job:
    """`done` is a share. Once it has ended it has a `match`, a `fault`, or neither if cancelled."""

    name: str
    is_running: bool = True
    done: float = 0
    seconds_left: int | None = None
    match: int | None = None
    fault: str | None = None
    warnings: tuple[str, ...] = ()


class CancelledError(Exception):
    pass


class FilmImport:
    """One job at a time, on a thread of its own. `job` is replaced, never changed."""

    def __init__(self, night: GameNight) -> None:
        self.job: Job | None = None
        self._night, self._lock, self._cancelled = night, threading.Lock(), threading.Event()

    @property
    def _folder(self) -> RecordingFolder:
        if (folder := self._night.archive.recordings) is None:
            raise RefereeError("The demo saves nothing. Score a film in `referee play`.")
        return folder

    def _check_idle(self) -> None:
        if self.job and self.job.is_running:
            raise RefereeError(f"{self.job.name} is being scored. Wait for it, or cancel it.")

    def _claim(self, name: str) -> None:
        with self._lock:
            self._check_idle()
            self.job = Job(name)
            self._cancelled.clear()

    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self, size: int) -> None:
        """Raises the refusal that a film of this many bytes would get now."""
        folder = self._folder
        if self._night.setup.rules.by_hand:
            raise RefereeError("These rules are scored by hand. Turn off “Score by hand” first.")
        if size > folder.free_bytes():
            raise RefereeError(f"There is no room on the disk for {size / 1e9:.1f} GB. Make room.")
        self._check_idle()

    def begin(self, name: str, size: int) -> Path:
        """Where the film is to be written. Then call `score`, or `abandon`."""
        self.check(size)
        self._claim(name)
        folder = self._folder
        folder.drop_upload()
        return folder.upload / folder.whole("").name

    def abandon(self, fault: str | None = None) -> None:
        self._folder.drop_upload()
        self.job = replace(self.job or Job(""), is_running=False, fault=fault)

    def score(self, path: Path, listens: bool) -> None:
        self._run(lambda: self._import(path, listens))

    def _run(self, work: Callable[[], tuple[Match, set[str]]]) -> None:
        def guarded() -> None:
            assert self.job
            try:
                match, warnings = work()
                self.job = Job(
                    self.job.name, False, 1, match=match.id, warnings=(*sorted(warnings),)
                )
            except CancelledError:
                self.abandon()
            except (RefereeError, OSError) as error:
                copy = self._folder.upload / self._folder.whole("").name
                self.abandon(
                    str(error).replace(str(copy), self.job.name).replace(copy.name, self.job.name)
                )
            except Exception:
                logger.exception("The film could not be scored.")
                self.abandon("The film could not be scored, through a fault of the referee's.")

        threading.Thread(target=guarded, name="film", daemon=True).start()

    def _evening(
        self, path: Path, seats: Sequence[Seat], rules: Rules, from_share: float = 0
    ) -> Evening:
        began_s = time.monotonic()

        def progress(done: float) -> None:
            if self._cancelled.is_set():
                raise CancelledError
            done, spent_s = (done - from_share) / (1 - from_share), time.monotonic() - began_s
            if self.job and done - self.job.done > 0.002:
                left_s = round(spent_s * (1 - done) / done) if done > LEAST_TIMED else None
                self.job = replace(self.job, done=done, seconds_left=left_s)

        models, seen = self._night.teacher_of(rules.deck).models, path.with_suffix(stream.SUFFIX)
        return Evening(VideoFile(path), seen, models, rules, progress, seated=seats)

    def _import(self, path: Path, listens: bool) -> tuple[Match, set[str]]:
        night, setup = self._night, self._night.setup
        evening = self._evening(path, setup.seats, setup.rules)
        if not (spans := evening.watch(listens=listens)):
            raise RefereeError(no_round(evening.rules))
        rounds = evening.events(spans, evening.seats(spans))
        assert self.job
        title = "".join(c for c in Path(self.job.name).stem if c.isprintable()).strip()
        with night.runner.turn_when_caught_up(patience_s=None) as state:
            match = state.store_aside(rounds)
            with suppress(RefereeError):  # It then goes by its players, as other matches do.
                match.set_title(title[:LONGEST_NAME])
            path.parent.rename((kept := self._folder.whole(match.film_of(1)[0])).parent)
            FilmCuts(match, kept).note_first_cut()
        if (cap_bytes := night.film_cap_bytes) is not None:
            if kept.stat().st_size > cap_bytes:
                evening.warnings.add(OVER_THE_CAP)
            else:
                self._folder.trim(cap_bytes, kept)
        return match, evening.warnings

    def move_rounds(
        self, match_id: int, wanted: Sequence[Times], may_leave_out: bool, is_undo: bool
    ) -> None:
        """What people have said goes with the plays and the endings that it is about. Unless it
        `may_leave_out` what has no place, the table is asked first."""
        path = self._night.archive.whole_film(match_id)
        check_order(wanted, round((VideoFile(path).seconds or 1e9) * 1e9))
        with self._night.runner.turn_when_caught_up() as state:
            cuts = FilmCuts(match := state.match_of(match_id), path)
            spans, start = cuts.spans(wanted, may_leave_out), cuts.start

        def move() -> tuple[Match, set[str]]:
            evening = self._evening(path, start.seats, start.rules, SHARES["score"][0])
            rounds = evening.events(list(spans.values()), start.seats) if spans else []
            with self._night.runner.turn_when_caught_up(patience_s=None) as state:
                cuts = FilmCuts(state.match_of(match_id), path)
                left_out = cuts.cut(wanted, dict(zip(spans, rounds, strict=True)), is_undo)
            return match, evening.warnings | left_out

        self._claim(match.state.title or "The film")
        self._run(move)
