"""The part of `speed` that holds a live referee to half a core, and then scores its recording."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import psutil

from referee.recording.file import Recording
from referee.service.file_scoring import referee_round
from referee.store.round_json import round_json
from referee.vision.models import Models
from scripts.benchmarks.film import Film

TURN_S, PATIENCE_S = 0.01, 1200


@contextmanager
def _half_a_core(process: psutil.Process) -> Iterator[None]:
    """One core, and stopped for every other turn."""
    is_over = threading.Event()

    def throttle() -> None:
        while not is_over.wait(TURN_S):
            process.suspend()
            time.sleep(TURN_S)
            process.resume()

    core = process.cpu_affinity()[:1]
    for thread in process.threads():
        psutil.Process(thread.id).cpu_affinity(core)
    (throttler := threading.Thread(target=throttle)).start()
    try:
        yield
    finally:
        is_over.set()
        throttler.join()


def _standing(plays: Iterable[dict[str, Any]]) -> Counter[tuple[str, str]]:
    return Counter((play["card"], play["player"]) for play in plays if play["ruling"] == "stands")


def slow(film: Film) -> None:
    with film.played_live() as (jpegs, camera, host, referee, data):
        with _half_a_core(referee):
            camera.show(jpegs[:1] * camera.fps + jpegs + jpegs[-1:] * 3 * camera.fps)
            behind_s, began_s = host.state["behind_s"], time.monotonic()
            while host.get("api/frames").json()["waiting"] > 1:
                assert time.monotonic() - began_s < PATIENCE_S
                time.sleep(1)
            time.sleep(3)
        live, frames = host.state["round"], host.get("api/frames").json()
        print(f"at half a core: {behind_s} s behind at the end, {frames}")
        print(f"  caught up {time.monotonic() - began_s:.0f} s later, gaps: {live['gaps']}")
        recording = Recording(next(data.rglob("*.film"))).between(0, 2**62)
        later = round_json(referee_round(recording, film.options, Models()).match.round(1))
    own, recorded = _standing(live["plays"]), _standing(later["plays"])
    print(f"  {own.total()} plays stand live, {recorded.total()} in its recording")
    print(f"  {(own & recorded).total()} are the same card by the same player")
