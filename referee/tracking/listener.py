"""Hearing when a call begins. It keeps two seconds of sound, and never stores any."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from referee.bundled import MODELS
from referee.capture.sound import RATE, SAMPLE_NS, Samples, Sound
from referee.inference.observations import MS
from referee.probability import sigmoid
from referee.vision.runtime import load

LEVELS = {"demon": 0.4, "nerts": 0.018, "pounce": 0.025, "blitz": 0.04, "ligretto": 0.15}
"""The chance at which each word counts as heard. The model gives a short word less, since talk
is full of words like it."""
CALLS = tuple(LEVELS)
WINDOW, STEP = 2 * RATE, RATE // 50
"""In samples: what the model hears at once, and what each of its answers is for."""
FIRST, HOP = 10, 20
"""In steps. Each window is asked about two hops from FIRST on, so each moment is heard twice."""
ONE_SHOUT_NS = 150 * MS
SILENT, MOST_JUMP_NS = 2e-5, 300 * MS
BLOCKS, STEADY = 40, 2
"""A window whose loudest block is under this many times its quiet ones holds only hum or hiss."""
Step = tuple[int, Samples]
"""A time, and the chance that each of the CALLS began then."""


@cache
def _session() -> Any:
    return load(MODELS / "listener.onnx")


class Ear:
    """Give it sound in order. It answers for each step about two seconds later."""

    def __init__(self) -> None:
        self._end_ns = 0
        self._kept: Samples = np.zeros(0, np.float32)
        self._earlier: Samples = np.zeros((HOP, len(CALLS)))

    def hear(self, sound: Sound) -> list[Step]:
        steps = []
        if not len(self._kept) or abs(sound.time_ns - self._end_ns) > MOST_JUMP_NS:
            steps, self._kept = self.finish(), np.zeros((FIRST + HOP) * STEP, np.float32)
        self._kept, self._end_ns = np.concatenate([self._kept, sound.samples]), sound.end_ns
        while len(self._kept) >= WINDOW:
            steps += self._listen(self._end_ns - len(self._kept) * SAMPLE_NS)
            self._kept = self._kept[HOP * STEP :]
        return steps

    def finish(self) -> list[Step]:
        """The steps of the last of the sound."""
        silence = Sound(self._end_ns, np.zeros(WINDOW, np.float32))
        steps = self.hear(silence) if len(self._kept) else []
        self._kept = self._kept[:0]
        return steps

    def _listen(self, start_ns: int) -> list[Step]:
        window, chances = self._kept[:WINDOW], np.zeros((2 * HOP, len(CALLS)))
        loudness = window.reshape(BLOCKS, -1).std(1)
        if loudness.max() > max(SILENT, STEADY * np.percentile(loudness, 10)):
            logits = _session().run(None, {"sound": window[None]})[0][0]
            chances = sigmoid(logits.T[FIRST : FIRST + 2 * HOP])
        twice, self._earlier = (self._earlier + chances[:HOP]) / 2, chances[HOP:]
        return [(start_ns + n * STEP * SAMPLE_NS, row) for n, row in enumerate(twice, FIRST)]


class Listener:
    """Give it sound in order. A shout of the word `call` is given about two seconds after it
    began. The other games' calls are only talk."""

    def __init__(self, call: str) -> None:
        self._ear, self._word, self._level = Ear(), CALLS.index(call), LEVELS[call]
        self._heard: list[tuple[int, float]] = []

    def hear(self, sound: Sound) -> list[int]:
        """The times at which calls began."""
        return self.calls_in(self._ear.hear(sound))

    def finish(self) -> list[int]:
        """The times of the calls in the last of the sound."""
        return self.calls_in(self._ear.finish())

    def calls_in(self, steps: Iterable[Step]) -> list[int]:
        shouts_ns = []
        for time_ns, chances in steps:
            if self._heard and time_ns - self._heard[-1][0] > ONE_SHOUT_NS:
                times_ns, weights = np.array(self._heard).T
                shouts_ns.append(round(np.average(times_ns, weights=weights)))
                self._heard = []
            if (chance := float(chances[self._word])) > self._level:
                self._heard.append((time_ns, chance))
        return shouts_ns
