"""The table's source of frames and sound, on their way to the thread that watches."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Sequence

from referee.capture.frame import Frame
from referee.capture.microphone import PageMicrophone
from referee.capture.picture_faults import BLACK
from referee.capture.sound import Sound
from referee.capture.source import Source
from referee.capture.stream import Stream
from referee.capture.usable_frames import UsableFrames
from referee.errors import RefereeError
from referee.service.capture_worker import CaptureWorker
from referee.service.game_runner import GameRunner
from referee.service.reference_pictures import ReferencePictures
from referee.service.seat_calibration import SeatCalibration
from referee.service.watch_worker import WatchWorker

SILENT_S = 2.0


class CameraFeed:
    """The feed's clock starts at `from_ns`. `references` follow the live picture, however far
    behind the watching is. `save_centre` is given corners in shares of the picture."""

    def __init__(
        self,
        runner: GameRunner,
        worker: WatchWorker,
        from_ns: int,
        save_centre: Callable[[tuple[tuple[float, float], ...]], None],
    ) -> None:
        self._runner, self._worker, self._save_centre = runner, worker, save_centre
        self.capture = CaptureWorker(None, self._take, from_ns)
        self.frames = UsableFrames()
        self.references, self.seat_calibration = ReferencePictures(), SeatCalibration()
        self._heard_s, self._microphone = -math.inf, PageMicrophone()
        self._centre_px: Sequence[tuple[float, float]] | None = None
        self._film_is_wanted, self._switching = False, threading.RLock()

    @property
    def _listens(self) -> bool:
        return self._runner.shown.setup.automatic.listens == "camera"

    @property
    def is_picture_lost(self) -> bool:
        return not self.capture.is_flowing or self.frames.faults.trouble is BLACK

    @property
    def is_hearing(self) -> bool:
        if (film := self.capture.film) and self._listens:
            return film.has_sound
        return time.monotonic() - self._heard_s < SILENT_S

    def frame(self) -> Frame:
        """What the camera shows now."""
        if (frame := self.capture.frame) is None or not self.capture.is_flowing:
            raise RefereeError("The camera has no picture. Check it, or type the numbers.")
        return frame

    def mark_centre_px(self, corners: Sequence[tuple[float, float]] | None) -> None:
        """It is saved once the picture's size is known."""
        self._centre_px = corners

    def use(self, source: Source | None, from_ns: int | None = None) -> None:
        """Unless it is set to `from_ns`, the clock runs on."""
        with self._switching:
            from_ns = self.capture.now_ns if from_ns is None else from_ns
            self.capture.close()
            if self.capture.film:  # Its times may be about to start again.
                self._worker.finish()
            self._film_is_wanted = False
            capture = CaptureWorker.of(source, self._take, from_ns, self._film_wanted_ns)
            if source:
                source.listens = bool(capture.film) or self._listens
            self.capture, self.frames = capture, UsableFrames(is_film=bool(capture.film))
            capture.start()

    def follow_listening(self) -> None:
        """A stream brings its sound only if that is asked for when it connects."""
        with self._switching:
            if (
                isinstance(source := self.capture.source, Stream)
                and source.listens != self._listens
            ):
                self.use(source)

    def rewind_film(self) -> None:
        with self._switching:
            if film := self.capture.film:
                self.use(film, 0)

    def play_film(self) -> None:
        """From its start, for its rounds to be found."""
        self._film_is_wanted = True

    def _film_wanted_ns(self) -> int | None:
        """From when a film must play, if a round is in play however it came to be."""
        if self._worker.is_busy:
            return None
        if (rounds := self._runner.shown.match.rounds) and rounds[-1].record.call is None:
            return rounds[-1].record.latest_ns
        is_wanted, self._film_is_wanted = self._film_is_wanted, False
        return 0 if is_wanted else None

    def hear_page(self, page: str, rate: int, at_s: float, body: bytes) -> None:
        if sound := self._microphone.take(page, rate, at_s, body, self.capture.now_ns):
            self._hear(sound, is_timed=False)

    def _hear(self, sound: Sound, is_timed: bool) -> None:
        self._heard_s = time.monotonic()
        self._worker.note_sound_is_timed(is_timed)
        self._worker.hear(sound)

    def _take(self, frame: Frame | None) -> None:
        """On the capture thread, so only a film waits for anything."""
        if frame is None:
            return self._worker.finish()
        capture, rounds = self.capture, self._runner.shown.match.rounds
        if corners := self._centre_px:
            self._centre_px, (width, height) = None, frame.size
            self._save_centre(tuple((x / width, y / height) for x, y in corners))
        if capture.source:
            capture.source.hold_focus(bool(rounds) and rounds[-1].record.call is None)
        for sound in frame.heard if self._listens else ():
            self._hear(sound, is_timed=True)
        for usable in self.frames.of(frame):
            self._worker.take(usable, can_wait=bool(capture.film))
        self.references.notice(frame, rounds[-1].record.end_ns if rounds else None)
        return self.seat_calibration.notice(frame)
