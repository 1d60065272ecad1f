"""A player claims a seat by reaching in."""

from __future__ import annotations

import queue
import threading
import time
from contextlib import suppress

from referee.capture.frame import Frame
from referee.errors import RefereeError
from referee.tracking.seating import SeatFinder

PATIENCE_S = 10.0


class SeatCalibration:
    """One claim at a time: a new one ends the last."""

    def __init__(self) -> None:
        self._frames: queue.Queue[Frame] | None = None
        self._lock = threading.Lock()

    def notice(self, frame: Frame) -> None:
        if (frames := self._frames) is not None:
            with suppress(queue.Full):
                frames.put_nowait(frame)

    def wait_for_arm(self, first: Frame) -> float:
        """The hour from which an arm next reaches in."""
        frames = self._frames = queue.Queue(4)
        finder, deadline = SeatFinder(first), time.monotonic() + PATIENCE_S
        try:
            while time.monotonic() < deadline and self._frames is frames:
                with suppress(queue.Empty):
                    frame = frames.get(timeout=0.2)
                    if frame.size == finder.size and (hour := finder.see(frame)):
                        return hour
        finally:
            with self._lock:
                self._frames = None if self._frames is frames else self._frames
        raise RefereeError("No one arm reached into the middle. Try again, or drag the marker.")
