"""One source on a thread of its own, with its frames put on the table's clock."""

from __future__ import annotations

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from referee.capture.frame import Frame
from referee.capture.source import Source
from referee.capture.video_file import VideoFile
from referee.errors import RefereeError

logger = logging.getLogger(__name__)
STALL_NS, COUNTDOWN_NS = 700_000_000, 3_000_000_000
RETRY_S, CUE_EVERY_S = 0.5, 0.02
RATE_FRAMES = 45
Cue = Callable[[], int | None]
Sink = Callable[[Frame | None], None]
"""It is given each frame, and None once a file has been played to its end."""


class CaptureWorker:
    """With no source it is only a clock, which starts at `from_ns`. `frame` is the newest frame,
    and `film` is the source if that is a file."""

    def __init__(self, source: Source | None, sink: Sink, from_ns: int = 0) -> None:
        self.source, self._sink = source, sink
        self.frame: Frame | None = None
        self.film: VideoFile | None = None
        self.has_ended = False
        self._fault: str | None = None
        self._last = from_ns, time.monotonic_ns()
        self._times_ns: deque[tuple[int, int]] = deque(maxlen=RATE_FRAMES)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._guarded, name="capture", daemon=True)

    @staticmethod
    def of(
        source: Source | None, sink: Sink, from_ns: int = 0, wanted_ns: Cue = lambda: None
    ) -> CaptureWorker:
        """The right kind for the source. It has yet to be started."""
        if isinstance(source, VideoFile):
            return FileCaptureWorker(source, sink, from_ns, wanted_ns)
        return CaptureWorker(source, sink, from_ns)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stopping.set()
        if self.source:
            self.source.close()
        if self._thread.is_alive():
            self._thread.join(1)

    @property
    def next_start(self) -> tuple[int, int]:
        """When a round that is started now begins, and the length of its countdown."""
        return self.now_ns, COUNTDOWN_NS

    def rewind(self) -> None:
        """Lets a film that has ended play again."""
        self.has_ended = False

    @property
    def is_flowing(self) -> bool:
        is_fresh = time.monotonic_ns() - self._last[1] < STALL_NS
        return self.frame is not None and is_fresh and self._fault is None

    @property
    def now_ns(self) -> int:
        """The newest frame's time. When frames stop, it runs on."""
        time_ns, heard_ns = self._last
        return time_ns if self.is_flowing else time_ns + time.monotonic_ns() - heard_ns

    @property
    def fps(self) -> float | None:
        """As measured: a camera may ignore what it is asked for, and slows in dim light."""
        times = tuple(self._times_ns)
        if len(times) <= 5:
            return None
        return sum(1 + skipped for _, skipped in times[1:]) * 1e9 / (times[-1][0] - times[0][0])

    @property
    def trouble(self) -> str | None:
        if self.source and self.frame and not self.is_flowing:
            return self._fault or f"No picture from {self.source.name}. Waiting for it."
        return self._fault

    def _pass_on(self, frame: Frame) -> None:
        self._last, self.frame, self._fault = (frame.time_ns, time.monotonic_ns()), frame, None
        self._times_ns.append((frame.time_ns, frame.skipped))
        self._sink(frame)

    def _guarded(self) -> None:
        """A thread that died in silence would leave the scores silently wrong."""
        while self.source and not self._stopping.is_set():
            try:
                self._run(self.source)
                continue
            except RefereeError as error:
                self._fault = str(error)
            except Exception:
                logger.exception("The camera could not be read.")
                self._fault = "The camera could not be read, through a fault of the referee's."
            self._stopping.wait(RETRY_S)

    def _run(self, source: Source) -> None:
        """Reads frames until the source's connection ends."""
        offset_ns = None
        self._times_ns.clear()
        with closing(source.frames()) as frames:
            for frame in frames:
                if self._stopping.is_set():
                    return
                if offset_ns is None:
                    offset_ns = self._last[0] + time.monotonic_ns() - self._last[1] - frame.time_ns
                self._pass_on(replace(frame, time_ns=frame.time_ns + offset_ns))


class FileCaptureWorker(CaptureWorker):
    """A file shows one frame until `wanted_ns` gives a time to play from, and then keeps its own
    times and pace. Once it has ended, it stays so until it is rewound."""

    def __init__(self, film: VideoFile, sink: Sink, from_ns: int, wanted_ns: Cue) -> None:
        super().__init__(film, sink, from_ns)
        self.film, self._is_rolling, self._wanted_ns = film, False, wanted_ns

    @property
    def next_start(self) -> tuple[int, int]:
        return self.now_ns if self._is_rolling else 0, 0

    def show_end(self, time_ns: int) -> None:
        """For a file that has been watched already: shows it as it was just after this time."""
        assert self.film
        for frame in self.film.between(time_ns, time_ns + 1_000_000_000):
            self.frame = frame
        self.has_ended = True

    @property
    def is_flowing(self) -> bool:
        return self._fault is None

    def _run(self, source: Source) -> None:
        if self.frame is None:
            with closing(source.frames()) as frames:
                first = next(frames)
            self.frame = self.frame or first
        while self.has_ended or (from_ns := self._wanted_ns()) is None:
            if self._stopping.wait(CUE_EVERY_S):
                return
        self._is_rolling = True
        self._times_ns.clear()
        began_ns = None
        with closing(source.frames()) as frames:
            for frame in (frame for frame in frames if frame.time_ns >= from_ns):
                began_ns = began_ns or time.monotonic_ns() - frame.time_ns
                if self._stopping.wait((began_ns + frame.time_ns - time.monotonic_ns()) / 1e9):
                    return
                self._pass_on(frame)
        self._sink(None)
        self.has_ended, self._is_rolling = True, False
