"""Sound, as one channel at one rate."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

RATE = 16_000
SAMPLE_NS = 1_000_000_000 // RATE

Samples = NDArray[Any]
"""Floats from -1 to 1, RATE to a second."""


@dataclass(frozen=True, eq=False)
class Sound:
    """`time_ns` is that of its first sample."""

    time_ns: int
    samples: Samples

    @property
    def end_ns(self) -> int:
        return self.time_ns + len(self.samples) * SAMPLE_NS


class Resampler:
    """For one stream, which may change its format on the way."""

    def __init__(self) -> None:
        self._format: tuple[object, ...] = ()

    def __call__(self, frame: av.AudioFrame) -> Samples:
        if (now := (frame.format.name, frame.layout.name, frame.sample_rate)) != self._format:
            self._format, self._resampler = now, av.AudioResampler("flt", "mono", RATE)
        parts = [part.to_ndarray()[0] for part in self._resampler.resample(frame)]
        return np.concatenate([np.zeros(0, np.float32), *parts])


class SoundTrack:
    """Shares a file's sound out among its frames."""

    def __init__(self, sounds: Iterator[Sound]) -> None:
        self._sounds, self._next = sounds, next(sounds, None)

    def until(self, stamp_ns: int) -> tuple[Sound, ...]:
        """What is left from before a frame with this stamp, timed from that frame."""
        heard = []
        while (sound := self._next) and sound.time_ns <= stamp_ns:
            heard.append(Sound(sound.time_ns - stamp_ns, sound.samples))
            self._next = next(self._sounds, None)
        return tuple(heard)
