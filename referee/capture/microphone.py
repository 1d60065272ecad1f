"""A page's microphone. The page sends what it hears, with the time by its own sound clock."""

from __future__ import annotations

import threading
import time
from collections import deque

import av
import numpy as np

from referee.capture.sound import Resampler, Sound
from referee.errors import RefereeError

DOUBT_NS = 150_000_000
"""Sound and pictures reach the referee by different ways, with delays that it cannot know."""
DELAYS_KEPT, SILENT_S = 60, 2.0


class PageMicrophone:
    """One page at a time, though several may be open."""

    def __init__(self) -> None:
        self._page, self._heard_s, self._lock = "", -SILENT_S, threading.Lock()
        self._delays_ns: deque[int] = deque(maxlen=DELAYS_KEPT)
        self._resample = Resampler()

    def take(self, page: str, rate: int, at_s: float, body: bytes, now_ns: int) -> Sound | None:
        """`body` is 16-bit samples, and `now_ns` the time by the frames. The sound is put on
        that clock by the part that came soonest."""
        if not body or len(body) % 2:
            raise RefereeError("That is not sound from the referee's page. Load it again.")
        with self._lock:
            if page != self._page:
                if time.monotonic() - self._heard_s < SILENT_S:
                    return None
                self._delays_ns.clear()
            self._page, self._heard_s = page, time.monotonic()
            frame = av.AudioFrame.from_ndarray(np.frombuffer(body, "<i2")[None], "s16", "mono")
            frame.sample_rate = rate
            own = Sound(round(at_s * 1e9), self._resample(frame))
            self._delays_ns.append(now_ns - own.end_ns)
            return Sound(own.time_ns + min(self._delays_ns), own.samples)
