"""A game night: the set-up, the current match, and the threads that watch it."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from referee.capture.frame import Frame
from referee.capture.frame_filter import FrameFilter
from referee.capture.microphone import PageMicrophone
from referee.capture.open_source import NO_CAMERA
from referee.capture.picture_faults import BLACK, PictureFaults
from referee.capture.sound import Sound
from referee.capture.source import Source
from referee.capture.stream import Stream
from referee.capture.video_file import VideoFile
from referee.errors import RefereeError
from referee.game.cards import Deck
from referee.game.events import Event, RoundStarted
from referee.game.rules import SECOND_NS, Rules
from referee.game.seats import Seat
from referee.recording.folder import RecordingFolder
from referee.recording.recorder import Recorder
from referee.service import seating
from referee.service.capture_worker import CaptureWorker, FileCaptureWorker
from referee.service.deck_teaching import DeckTeacher
from referee.service.match import Action, Match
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
SILENT_S = 2.0


class GameNight:
    """Any thread may use it. With no `data` folder nothing is saved, and with no `film_cap_bytes`
    nothing is recorded. `setup` is replaced, never changed. `ready` are the keys of those who are
    ready for the next round."""

    def __init__(
        self,
        match: Match,
        teacher: DeckTeacher,
        data: Path | None = None,
        film_cap_bytes: float | None = None,
    ) -> None:
        self.match, self.data, self._teachers = match, data, [teacher]
        self.log: EventLog = match.log
        self.setup: Setup = self.log.setup()
        self.archive = MatchArchive(
            self.log, RecordingFolder(data) if data else None, lambda: self.match, self._source_file
        )
        self.rule_store = RuleStore(data) if data else None
        self.picture_faults = PictureFaults()
        self.references = ReferencePictures()
        self.seat_calibration, self.frame_filter = SeatCalibration(), FrameFilter()
        self.watch_worker = WatchWorker(
            self, self._match_if_no_frames, lambda behind: self.change(is_behind=behind), data
        )
        self.ready: frozenset[str] = frozenset()
        self.sound_is_timed, self._heard_s, self._microphone = True, -math.inf, PageMicrophone()
        self._film_is_wanted = self.is_first_visit = False
        self.recorder: Recorder | None = None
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
        self._setup_lock, self._teachers_lock = threading.Lock(), threading.Lock()

    def __enter__(self) -> GameNight:
        if self.setup.is_behind:
            self.match.note_unwatched_end()
            self.change(is_behind=False)
        if self.recorder:
            self._threads.enter_context(self.recorder)
        self._threads.enter_context(self.watch_worker)
        self.capture = CaptureWorker.of(None, self._take, self.capture.now_ns)
        return self

    def __exit__(self, *_: object) -> None:
        self.capture.close()
        self._threads.close()

    def teacher_of(self, deck: Deck) -> DeckTeacher:
        """Two are kept: the next round's cards need not be the last one's."""
        with self._teachers_lock:
            if not (teacher := next((t for t in self._teachers if t.deck == deck), None)):
                teacher = self._teachers[-1].of(deck)
            self._teachers = [*(t for t in self._teachers if t is not teacher), teacher][-2:]
            return teacher

    @property
    def teacher(self) -> DeckTeacher:
        """For the next round's cards."""
        return self.teacher_of(self.setup.rules.deck)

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
        with self._lock:
            seating.seat(self, seats)

    def use(self, source: Source | None) -> None:
        """Watches this source from now on. A new one has a new centre, and is yet to be trusted."""
        with self._lock:
            if source and source.name != self.setup.source_name:
                self.change(source_name=source.name, centre=None, audited=False)
            self.change(source=(source and source.address) or NO_CAMERA)
            self._capture_from(source, self.capture.now_ns)

    def _capture_from(self, source: Source | None, now_ns: int) -> None:
        self.capture.close()
        self._film_is_wanted = False
        if source:
            source.listens = (
                isinstance(source, VideoFile) or self.setup.automatic.listens == "camera"
            )
        self.picture_faults = PictureFaults(fills_waits=isinstance(source, VideoFile))
        self.capture = CaptureWorker.of(source, self._take, now_ns, self._film_wanted_ns)

    def _film_wanted_ns(self) -> int | None:
        """From when a file must play, if a round is in play however it came to be."""
        if self.match.is_in_play:
            return self.match.rounds[-1].record.latest_ns
        is_wanted, self._film_is_wanted = self._film_is_wanted, False
        return 0 if is_wanted else None

    def play_film(self) -> None:
        """From its start, for its rounds to be found."""
        self._film_is_wanted = True

    def automate(self, **switches: Any) -> None:
        with self._lock:
            before, source = self.setup.automatic.listens, self.capture.source
            self.update(lambda s: replace(s, automatic=replace(s.automatic, **switches)))
            now = self.setup.automatic.listens
            if isinstance(source, Stream) and before != now and "camera" in (before, now):
                self._capture_from(source, self.capture.now_ns)

    @property
    def is_hearing(self) -> bool:
        if (film := self._source_file()) and self.setup.automatic.listens == "camera":
            return film.has_sound
        return time.monotonic() - self._heard_s < SILENT_S

    def hear_page(self, page: str, rate: int, at_s: float, body: bytes) -> None:
        if sound := self._microphone.take(page, rate, at_s, body, self.capture.now_ns):
            self._hear(sound, is_timed=False)

    def _hear(self, sound: Sound, is_timed: bool) -> None:
        self._heard_s, self.sound_is_timed = time.monotonic(), is_timed
        self.watch_worker.hear(sound)

    def frame(self) -> Frame:
        """What the camera shows now."""
        if (frame := self.capture.frame) is None or not self.capture.is_flowing:
            raise RefereeError("The camera has no picture. Check it, or type the numbers.")
        return frame

    def start_round(self, by_host: bool = True) -> None:
        """With no picture, it is scored by hand. One that has started by itself goes on."""
        with self._lock:
            capture, setup, match = self.capture, self.setup, self.match
            if self.watch_worker.is_catching_up(match):
                raise RefereeError("The referee is still watching the last round. Wait a moment.")
            if not setup.seats and capture.source and setup.automatic.seats and self._finds_rounds:
                if not isinstance(capture, FileCaptureWorker):
                    raise RefereeError(
                        f"Nobody is seated yet. Lay {setup.rules.deck.a_first} in the middle, and "
                        "the round and its seats find themselves. Or name each player first."
                    )
                return self.play_film()
            if match.is_in_play and match.rounds[-1].record.start.found:
                return None
            at_ns, countdown_ns = capture.now_ns, COUNTDOWN_NS
            if isinstance(capture, FileCaptureWorker):
                at_ns, countdown_ns = at_ns if capture.is_rolling else 0, 0
            watched = capture.is_flowing and not setup.rules.by_hand
            seating.choose_match(self, by_host)
            self.match.start_round(
                RoundStarted(self.setup.seats, setup.rules, at_ns, countdown_ns, watched)
            )
            self.references.forget()
            self.ready = frozenset()
            if isinstance(capture, FileCaptureWorker) and at_ns == 0:
                capture.rewind()
            return None

    @property
    def _finds_rounds(self) -> bool:
        return self.setup.automatic.rounds and not self.setup.rules.by_hand

    def start_found_round(self, match: Match, at_ns: int, seats: Sequence[Seat]) -> Match | None:
        """The match that it is in, which is a new one after a win. None if people were quicker."""
        with self._lock:
            if match is not self.match or match.is_in_play:
                return None
            seating.choose_match(self, by_host=False, is_found=True)
            if not self.setup.seats:
                self.change(seats=tuple(seats))
            self.match.start_round(
                RoundStarted(self.setup.seats, self.setup.rules, at_ns, found=True)
            )
            self.ready = frozenset()
            return self.match

    def set_ready(self, player: str, is_ready: bool) -> None:
        with self._lock:
            if seating.set_ready(self, player, is_ready):
                self.start_round(by_host=False)

    def reseat(self, match: Match, slot: int, seats: Sequence[Seat]) -> None:
        with self._lock:
            seating.reseat(self, match, slot, seats)

    def say(self, match: Match, number: int, action: Action) -> None:
        with self._lock:
            seating.say(self, match, number, action)

    def choose_rules(self, rules: Rules, may_end: bool = True) -> None:
        with self._lock:
            seating.choose_rules(self, rules, may_end)

    def rename_player(self, match: Match, player: str, name: str) -> None:
        with self._lock:
            seating.rename_player(self, match, player, name)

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

    def store_aside(self, match: Match, rounds: Sequence[Sequence[Event]]) -> None:
        """Stores another match, which a restart must not take for the current one."""
        with self._lock:
            match.replace_rounds(rounds)
            self.change(shelved=match.id, resumed=self.match.id)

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

    def new_observer(self, deck: Deck) -> Observer:
        return Observer(self.teacher_of(deck).models, self._centre_in_pixels)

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
        for sound in frame.heard if self.setup.automatic.listens == "camera" else ():
            self._hear(sound, is_timed=True)
        whole, is_file = self.picture_faults.sound(frame), isinstance(capture, FileCaptureWorker)
        for kept in (kept for one in whole for kept in self.frame_filter.kept(one)):
            slot = match.state.slot if match.is_watching(kept.time_ns) else None
            was_watching, self._was_watching = self._was_watching, bool(slot or self._finds_rounds)
            if self.recorder and slot:
                self.recorder.take(match.film_of(slot), kept, hurry=self.watch_worker.is_pressed)
            if self._was_watching:
                self.watch_worker.take(match, kept, is_file, slot)
            elif was_watching:
                self.watch_worker.take(match, None, True, None)
        self.references.notice(frame, match.rounds[-1].record.end_ns if match.rounds else None)
        return self.seat_calibration.notice(frame)
