"""Hearing when a call begins. It keeps two seconds of sound, and never stores any."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from referee.bundled import MODELS
from referee.capture.sound import RATE, SAMPLE_NS, Samples, Sound
from referee.inference.observations import MS
from referee.probability import sigmoid
from referee.vision.runtime import load

CALLS = ("demon", "nerts", "pounce", "blitz", "ligretto")
WINDOW, STEP = 2 * RATE, RATE // 50
"""In samples: what the model hears at once, and what each of its answers is for."""
FIRST, HOP = 10, 20
"""In steps. Each window is asked about two hops from FIRST on, so each moment is heard twice."""
HEARD, ONE_SHOUT_NS = 0.65, 150 * MS
SILENT, MOST_JUMP_NS = 2e-5, 300 * MS
BLOCKS, STEADY = 40, 2
"""A window whose loudest block is under this many times its quiet ones holds only hum or hiss."""


@cache
def _session() -> Any:
    return load(MODELS / "listener.onnx")


class Listener:
    """Give it sound in order. A call is given about two seconds after it began."""

    def __init__(self) -> None:
        self._end_ns = 0
        self._kept: Samples = np.zeros(0, np.float32)
        self._earlier: Samples = np.zeros(HOP)
        self._steps: list[tuple[int, float]] = []

    def hear(self, sound: Sound) -> list[int]:
        """The times at which calls began."""
        shouts_ns = []
        if not len(self._kept) or abs(sound.time_ns - self._end_ns) > MOST_JUMP_NS:
            shouts_ns, self._kept = self.finish(), np.zeros((FIRST + HOP) * STEP, np.float32)
        self._kept, self._end_ns = np.concatenate([self._kept, sound.samples]), sound.end_ns
        while len(self._kept) >= WINDOW:
            shouts_ns += self._listen(self._end_ns - len(self._kept) * SAMPLE_NS)
            self._kept = self._kept[HOP * STEP :]
        return shouts_ns

    def finish(self) -> list[int]:
        """Those in the last of the sound."""
        silence = Sound(self._end_ns, np.zeros(WINDOW, np.float32))
        shouts_ns = self.hear(silence) if len(self._kept) else []
        self._kept = self._kept[:0]
        return shouts_ns

    def _listen(self, start_ns: int) -> list[int]:
        window, chances = self._kept[:WINDOW], np.zeros(2 * HOP)
        loudness = window.reshape(BLOCKS, -1).std(1)
        if loudness.max() > max(SILENT, STEADY * np.percentile(loudness, 10)):
            logits = _session().run(None, {"sound": window[None]})[0][0]
            chances = sigmoid(logits.max(0))[FIRST : FIRST + 2 * HOP]
        twice, self._earlier = (self._earlier + chances[:HOP]) / 2, chances[HOP:]
        shouts_ns = []
        for step, chance in enumerate(twice.tolist(), FIRST):
            time_ns = start_ns + step * STEP * SAMPLE_NS
            if self._steps and time_ns - self._steps[-1][0] > ONE_SHOUT_NS:
                times_ns, weights = np.array(self._steps).T
                shouts_ns.append(round(np.average(times_ns, weights=weights)))
                self._steps = []
            if chance > HEARD:
                self._steps.append((time_ns, chance))
        return shouts_ns
