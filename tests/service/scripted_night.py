"""A real game night, with its threads, files and routes, that watches a scripted evening. The test
says how far the camera has got and how far the watching has, so nothing depends on timing."""

import math
import queue
import shutil
import threading
import time
from contextlib import contextmanager

import numpy as np

from referee.capture.frame import Frame
from referee.capture.source import Source
from referee.inference.observations import MS
from referee.service.startup import StartOptions, open_game_night
from tests.helpers import served
from tests.scripted_evening import ScriptedObserver
from tests.scripted_observations import SEATS

STEP_MS = 50


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def moving_bar(count):
    """A picture that differs from the last, so that no frame is left out as still."""
    picture = np.full((96, 128, 3), 120, np.uint8)
    picture[:24, count % 4 * 32 :][:, :32] = 220
    return picture


class SteppedCamera(Source):
    name, address = "a stepped camera", None

    def __init__(self):
        self.steps = queue.Queue()

    def frames(self):
        count = 0
        while self.steps.get():
            yield Frame.of_picture(moving_bar(count), count * STEP_MS * MS)
            count += 1
            self.steps.task_done()

    def close(self):
        self.steps.put(False)


class HeldObserver(ScriptedObserver):
    def __init__(self, table):
        super().__init__(table.evening)
        self._table = table

    def see(self, frame, _following):
        with self._table.moved:
            self._table.held_ms = frame.time_ns // MS
            self._table.moved.wait_for(lambda: self._table.held_ms <= self._table.limit_ms)
        return self.at(frame.time_ns)

    def close(self):
        pass


class ScriptedNight:
    def __init__(self, evening, data):
        self.evening, self.data, self.camera = evening, data, SteppedCamera()
        self.limit_ms, self.held_ms, self.moved = math.inf, 0, threading.Condition()
        self.night = self.host = None

    @property
    def now_ms(self):
        return self.night.capture.now_ns // MS

    def _settle(self, most_waiting=0):
        worker = self.night.watch_worker
        wait_until(lambda: worker.waiting <= most_waiting or self.held_ms > self.limit_ms)

    def film_until(self, ms):
        """The referee keeps up, as far as it may."""
        while self.night.capture.frame is None or self.now_ms < ms:
            self.camera.steps.put(True)
            self.camera.steps.join()
            self._settle(most_waiting=10)
        self._settle()

    def watch_until(self, ms):
        with self.moved:
            self.limit_ms = ms
            self.moved.notify_all()
        self._settle()

    def catch_up(self):
        self.watch_until(math.inf)
        self.film_until(self.now_ms + STEP_MS)

    def as_if_killed(self):
        """A copy of the data folder as it is now, once the recorder has been idle."""
        films, sizes = list(self.data.rglob("*.film")), None
        while sizes != (sizes := [(f.stat().st_size, f.stat().st_mtime_ns) for f in films]):
            time.sleep(0.6)
        return shutil.copytree(self.data, self.data.with_name(f"{self.data.name}-killed"))

    def played(self, match=1, number=1):
        """Each player's cards."""
        found = self.host.get(f"api/matches/{match}/rounds/{number}").json()
        return [line["played"] for line in found["lines"]]

    def totals(self, match=1):
        sides = self.host.get(f"api/matches/{match}").json()["sides"]
        return {side["name"]: side["total"] for side in sides}


@contextmanager
def scripted_night(evening, data, monkeypatch, has_camera=True, records=True):
    """With a camera, it needs the `patient_capture` fixture."""
    table = ScriptedNight(evening, data)
    monkeypatch.setattr("referee.service.game_night.Observer", lambda *_, **__: HeldObserver(table))
    options = StartOptions("none", SEATS)
    with (
        open_game_night(data, options, "english", 1e9 if records else None) as table.night,
        served(table.night) as table.host,
    ):
        table.host.tell("automatic", counts=False, seats=False)
        if has_camera:
            table.night.use(table.camera)
            table.film_until(0)
        try:
            yield table
        finally:
            table.watch_until(math.inf)
