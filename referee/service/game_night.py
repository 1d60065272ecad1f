"""A game night: the set-up, the current match, and the threads that watch it."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from referee.capture.frame import Frame
from referee.capture.frame_filter import FrameFilter
from referee.capture.open_source import NO_CAMERA
from referee.capture.picture_faults import BLACK, PictureFaults
from referee.capture.source import Source
from referee.capture.video_file import VideoFile
from referee.errors import RefereeError
from referee.game.events import RoundStarted
from referee.game.players import identified
from referee.game.rules import SECOND_NS
from referee.game.seats import Seat, check_seats
from referee.recording.folder import RecordingFolder
from referee.recording.recorder import Recorder
from referee.service.capture_worker import CaptureWorker, FileCaptureWorker
from referee.service.deck_teaching import DeckTeacher
from referee.service.match import Match
from referee.service.match_archive import MatchArchive
from referee.service.reference_pictures import ReferencePictures
from referee.service.seat_calibration import SeatCalibration
from referee.service.watch_worker import WatchWorker
from referee.store.event_log import EventLog
from referee.store.house_rules import RuleStore
from referee.store.setup import Setup
from referee.tracking.observer import Observer
from referee.tracking.tracker import Centre

COUNTDOWN_NS = 3 * SECOND_NS


class GameNight:
    """Any thread may use it. With no `data` folder nothing is saved, and with no `film_cap_bytes`
    nothing is recorded. `setup` is replaced, never changed."""

    def __init__(
        self,
        match: Match,
        teacher: DeckTeacher,
        data: Path | None = None,
        film_cap_bytes: float | None = None,
    ) -> None:
        self.match, self.teacher, self.data = match, teacher, data
        self.log: EventLog = match.log
        self.setup: Setup = self.log.setup()
        self.archive = MatchArchive(
            self.log, RecordingFolder(data) if data else None, lambda: self.match, self._source_file
        )
        self.rule_store = RuleStore(data) if data else None
        self.picture_faults = PictureFaults()
        self.references = ReferencePictures()
        self.seat_calibration, self.frame_filter = SeatCalibration(), FrameFilter()
        self.watch_worker = WatchWorker(self._new_observer, self._match_if_no_frames)
        self.recorder = None
        if self.archive.recordings:
            self.log.make_room = self.archive.recordings.drop_oldest
        if self.archive.recordings and film_cap_bytes is not None:
            self.recorder = Recorder(
                self.archive.recordings, film_cap_bytes, lambda: self.match.is_in_play
            )
        self.capture = CaptureWorker(None, self._take, self._resumed_ns())
        self._centre_px: Sequence[tuple[float, float]] | None = None
        self._was_watching = False
        self._lock, self._threads = threading.RLock(), ExitStack()
        self._setup_lock = threading.Lock()

    def __enter__(self) -> GameNight:
        if self.recorder:
            self._threads.enter_context(self.recorder)
        self._threads.enter_context(self.watch_worker)
        self.capture = CaptureWorker.of(None, self._take, self.capture.now_ns)
        return self

    def __exit__(self, *_: object) -> None:
        self.capture.close()
        self._threads.close()

    def update(self, changed: Callable[[Setup], Setup]) -> Setup:
        """Reads, changes and saves the set-up under one lock, so that no change loses another."""
        with self._setup_lock:
            self.log.save_setup(setup := changed(self.setup))
            self.setup = setup
            return setup

    def change(self, **fields: Any) -> None:
        """For values that do not depend on what the set-up holds now."""
        self.update(lambda setup: replace(setup, **fields))

    def mark_centre_px(self, corners: Sequence[tuple[float, float]] | None) -> None:
        """It is saved once the picture's size is known."""
        self._centre_px = corners

    def seat(self, seats: Sequence[Seat]) -> None:
        """For the next round. New names hold at once, unless the match has been won: those may be
        other people, sitting down for the next."""
        if seats:
            check_seats(seats)
        with self._lock:
            state = self.match.state
            rounds = [outcome.record.start.seats for outcome in state.outcomes.values()]
            seats = identified(seats, self.setup.seats, rounds, lambda: secrets.token_hex(6))
            self.change(seats=seats)
            if not state.standings.winners:
                self.match.rename(seats)

    def use(self, source: Source | None) -> None:
        """Watches this source from now on. A new one has a new centre, and is yet to be trusted."""
        with self._lock:
            if source and source.name != self.setup.source_name:
                self.change(source_name=source.name, centre=None, audited=False)
            self.change(source=(source and source.address) or NO_CAMERA)
            self._capture_from(source, self.capture.now_ns)

    def _capture_from(self, source: Source | None, now_ns: int) -> None:
        self.capture.close()
        self.picture_faults = PictureFaults(fills_waits=isinstance(source, VideoFile))
        self.capture = CaptureWorker.of(source, self._take, now_ns, self._film_wanted_ns)

    def _film_wanted_ns(self) -> int | None:
        """From when a file must play, if a round is in play however it came to be."""
        rounds = self.match.rounds
        return rounds[-1].record.latest_ns if rounds and rounds[-1].record.call is None else None

    def frame(self) -> Frame:
        """What the camera shows now."""
        if (frame := self.capture.frame) is None or not self.capture.is_flowing:
            raise RefereeError("The camera has no picture. Check it, or type the numbers.")
        return frame

    def start_round(self) -> None:
        """With no picture, it is scored by hand."""
        with self._lock:
            capture, setup = self.capture, self.setup
            at_ns, countdown_ns = capture.now_ns, COUNTDOWN_NS
            if isinstance(capture, FileCaptureWorker):
                at_ns, countdown_ns = at_ns if capture.is_rolling else 0, 0
            watched = capture.is_flowing and not setup.rules.by_hand
            self.match.start_round(
                RoundStarted(setup.seats, setup.rules, at_ns, countdown_ns, watched)
            )
            self.references.forget()
            if isinstance(capture, FileCaptureWorker) and at_ns == 0:
                capture.rewind()

    def cancel_round(self, match: Match, number: int) -> None:
        with self._lock:
            match.cancel_round(number)
            if match is self.match and isinstance(self.capture, FileCaptureWorker):
                self._capture_from(self.capture.source, 0)

    def call(self, player: str | None) -> None:
        self.match.call(player, self.capture.now_ns, by_button=not self.capture.has_ended)

    def note_leftovers_counted(self, match: Match, number: int) -> None:
        if match is self.match and number == len(match.rounds):
            self.references.note_count(self.capture.frame)

    def delete_film(self, match_id: int) -> None:
        """A round that is in play goes on unrecorded."""
        match, folder = self.archive.match(match_id), self.archive.recordings
        for name in {match.film_of(slot)[0] for slot in match.state.outcomes}:
            with self.recorder.released(name) if self.recorder else nullcontext():
                if folder:
                    folder.delete(name)

    def new_match(self) -> None:
        """The old one stays in the log as it stands."""
        with self._lock:
            self.change(shelved=max(self.log.matches(), default=0), resumed=0)
            self.match = Match(self.log)

    def resume(self, match_id: int) -> None:
        """Goes on with an earlier match, under its own seats and rules."""
        with self._lock:
            if (match := self.archive.match(match_id)) is self.match:
                return
            if self.match.is_in_play:
                raise RefereeError("A round is being played. Stop or cancel it first.")
            if not match.state.is_listed:
                raise RefereeError("That match has been deleted. Bring it back first.")
            start = match.rounds[-1].record.start
            self.change(resumed=match_id, seats=start.seats, rules=start.rules)
            self.match = match
            self.references.forget()
            self._capture_from(self.capture.source, max(self.capture.now_ns, self._resumed_ns()))

    def set_deleted(self, match_id: int, deleted: bool) -> None:
        """Its events and its film stay, so that it can be brought back."""
        with self._lock:
            match = self.archive.match(match_id)
            if deleted and match is self.match:
                if match.is_in_play:
                    raise RefereeError(
                        "This match is being played. Stop or cancel the round first."
                    )
                self.new_match()
            self.archive.match(match_id).set_deleted(deleted)

    def _resumed_ns(self) -> int:
        """The table's clock ran on while the referee was stopped."""
        if not (
            self.match.rounds and (entry := self.log.matches(self.match.id).get(self.match.id))
        ):
            return 0
        away_s = max(0, (datetime.now(UTC) - entry.last_heard).total_seconds())
        return self.match.rounds[-1].record.latest_ns + round(away_s * SECOND_NS)

    def _source_file(self) -> VideoFile | None:
        return source if isinstance(source := self.capture.source, VideoFile) else None

    def _match_if_no_frames(self) -> Match | None:
        return (
            None
            if self.capture.is_flowing and self.picture_faults.trouble is not BLACK
            else self.match
        )

    def _new_observer(self) -> Observer:
        return Observer(self.teacher.models, self._centre_in_pixels)

    def _centre_in_pixels(self, size: tuple[int, int]) -> Centre | None:
        return [(x * size[0], y * size[1]) for x, y in self.setup.centre or ()] or None

    def _take(self, frame: Frame | None) -> None:
        """On the capture thread, so it waits for nothing but a file's watcher."""
        match, capture = self.match, self.capture
        if frame is None:
            return self.watch_worker.finish(match) if match.rounds else None
        if corners := self._centre_px:
            self._centre_px, (width, height) = None, frame.size
            self.change(centre=tuple((x / width, y / height) for x, y in corners))
        if capture.source:
            capture.source.hold_focus(match.is_in_play)
        sound = self.picture_faults.sound(frame)
        for kept in (kept for one in sound for kept in self.frame_filter.kept(one)):
            was_watching, self._was_watching = self._was_watching, match.is_watching(kept.time_ns)
            if self._was_watching:
                if self.recorder and (slot := match.state.slot):
                    self.recorder.take(match.film_of(slot), kept, hurry=self.watch_worker.is_busy)
                self.watch_worker.take(match, kept, can_wait=isinstance(capture, FileCaptureWorker))
            elif was_watching:
                self.watch_worker.take(match, None, can_wait=True)
        self.references.notice(frame, match.rounds[-1].record.end_ns if match.rounds else None)
        return self.seat_calibration.notice(frame)
