"""A camera whose time runs only as fast as the referee looks, so no test depends on the machine."""

import queue
import time
from dataclasses import replace
from functools import cache

import numpy as np

from referee.capture.sound import RATE, Sound
from referee.capture.source import Source
from referee.capture.video_file import VideoFile
from scripts.harness import CENTRE_ENDING

FPS, HELD_EVERY_S = 30, 0.1


@cache
def shout():
    """A synthetic "Demon!", from its first sound."""
    (film := VideoFile(CENTRE_ENDING)).listens = True
    frames = film.frames()
    sound = np.concatenate([s.samples for _ in range(60) for s in next(frames).sounds])
    return sound[np.argmax(np.abs(sound) > 0.02) :]


class ScriptedCamera(Source):
    """Between shows it holds its last picture, in silence."""

    name, address = "a scripted camera", None

    def __init__(self, night, first):
        self._night, self._frame, self._coming = night, first, queue.Queue(8)
        self._is_on = True

    def show(self, frames, sound=None):
        """Returns once they have all been looked at."""
        for index, frame in enumerate(frames):
            part = None if sound is None else sound[index * RATE // FPS : (index + 1) * RATE // FPS]
            self._coming.put((frame, part))
        self._coming.join()
        while self._night.watch_worker.is_busy:
            time.sleep(0.01)

    def close(self):
        self._is_on = False

    def frames(self):
        count, is_showing = 0, False
        while self._is_on:
            try:
                self._frame, part = self._coming.get(timeout=0.5 if is_showing else HELD_EVERY_S)
                is_showing = True
            except queue.Empty:
                part, is_showing, count = None, False, count + 2
            count += 1
            part = (
                np.zeros((1 if is_showing else 3) * RATE // FPS, np.float32)
                if part is None
                else part
            )
            sounds = (Sound(0 if is_showing else -2 * 10**9 // FPS, part),) if self.listens else ()
            yield replace(self._frame, time_ns=count * 10**9 // FPS, sounds=sounds)
            while self._night.watch_worker.waiting > 2 * is_showing and self._is_on:
                time.sleep(0.01)
            if is_showing:
                self._coming.task_done()
