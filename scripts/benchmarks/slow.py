"""The part of `speed` that holds a live referee to half a core, and then scores its recording."""

from __future__ import annotations

import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from datasets.simulator.network_camera import NetworkCamera, jpegs_of
from referee.capture.video_file import VideoFile
from referee.cli.options import parse_seats
from referee.recording.file import Recording
from referee.service.file_scoring import RoundOptions, referee_round
from referee.store.round_json import round_json
from referee.vision.models import Models
from scripts.harness import dashboard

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


def slow(film: Path, seats: Sequence[str]) -> None:
    jpegs = jpegs_of(film)
    with (
        tempfile.TemporaryDirectory() as data,
        NetworkCamera(jpegs[0], round(len(jpegs) / (VideoFile(film).seconds or 1))) as camera,
        dashboard("play", "--source", camera.address, "--data", data, *seats) as host,
    ):
        assert host.process
        host.start_round()
        with _half_a_core(psutil.Process(host.process.pid)):
            camera.show(jpegs[:1] * camera.fps + jpegs + jpegs[-1:] * 3 * camera.fps)
            behind_s, began_s = host.state["behind_s"], time.monotonic()
            while host.get("api/frames").json()["waiting"] > 5:
                assert time.monotonic() - began_s < PATIENCE_S
                time.sleep(1)
            time.sleep(3)
        live, frames = host.state["round"], host.get("api/frames").json()
        print(f"at half a core: {behind_s} s behind at the end, {frames}")
        print(f"  caught up {time.monotonic() - began_s:.0f} s later, gaps: {live['gaps']}")
        recording = Recording(next(Path(data).rglob("*.film"))).between(0, 2**62)
        options = RoundOptions(parse_seats([seat.removeprefix("--seat=") for seat in seats]))
        later = round_json(referee_round(recording, options, Models()).match.round(1))
    own, recorded = _standing(live["plays"]), _standing(later["plays"])
    print(f"  {own.total()} plays stand live, {recorded.total()} in its recording")
    print(f"  {(own & recorded).total()} are the same card by the same player")
