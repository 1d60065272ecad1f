"""`referee doctor`. Each check loads what it needs itself, so that one fault hides no other."""

from __future__ import annotations

import os
import platform
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib import metadata
from itertools import pairwise, takewhile
from pathlib import Path

LIBRARIES = ("av", "numpy", "onnxruntime", "opencv-python-headless", "fastapi", "uvicorn")
CAMERA_NS, DEAL_NS, FILM_NS = 3_000_000_000, 6_000_000_000, 10_000_000_000


def _system() -> Iterator[str]:
    yield f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    installed = {found.name.lower(): found.version for found in metadata.distributions()}
    yield ", ".join(
        f"{name} {installed.get(name, 'from source')}" for name in ("referee", *LIBRARIES)
    )


def _models() -> Iterator[str]:
    from referee.bundled import MODELS
    from referee.vision.runtime import load

    for name in ("finder", "reader", "motion", "counter"):
        provider = load(MODELS / f"{name}.onnx", quick=name != "counter").get_providers()[0]
        yield f"{name}: loads, on {provider.removesuffix('ExecutionProvider')}"


def _delivered(name: str) -> str:
    from referee.capture.camera import Camera
    from referee.capture.picture_faults import BLACK, PictureFaults

    faults, times, new, last = PictureFaults(), [], 0, None
    with closing(Camera(name).frames()) as frames:
        for frame in takewhile(lambda frame: frame.time_ns < CAMERA_NS, frames):
            faults.sound(frame)
            times.append(frame.time_ns)
            new += last is None or bool((frame.cells != last.cells).any())
            last = frame
    if last is None or len(times) < 2:
        return "under two frames came"
    fps, longest_ns = (
        (len(times) - 1) * 1e9 / (times[-1] - times[0]),
        max(b - a for a, b in pairwise(times)),
    )
    return (
        f"{last.size[0]}x{last.size[1]} at {fps:.1f} frames a second, {new / len(times):.0%} of "
        f"them new, at most {longest_ns / 1e6:.0f} ms apart, timed by "
        f"{'arrival' if last.doubt_ns else 'the camera'}{', and black' * (faults.trouble is BLACK)}"
    )


def _cameras() -> Iterator[str]:
    from referee.capture.devices import list_devices
    from referee.errors import RefereeError

    if not (devices := list_devices()):
        yield "None was found. Plug one in and allow access, or use a phone."
    for device in devices:
        try:
            gives = _delivered(device.name)
            yield f"{device.name}: asked for {device.best or 'any mode'}, gives {gives}"
        except RefereeError as error:
            yield str(error)


def _speed() -> Iterator[str]:
    import cv2

    from referee.bundled import DEMO_CLIP, DEMO_SEATS
    from referee.game.seats import Seat
    from referee.service.file_scoring import RoundOptions, read_round, referee_round
    from referee.service.match import FOLLOW_ON_NS
    from referee.vision.models import Models

    seats = [Seat(name, (hour,)) for name, hour in DEMO_SEATS.items()]
    options = RoundOptions(seats, from_ns=DEAL_NS, call_ns=DEAL_NS + FILM_NS - FOLLOW_ON_NS)
    models, cores = Models(), cv2.getNumberOfCPUs()
    began_ns = time.perf_counter_ns()
    watcher = referee_round(read_round([DEMO_CLIP], options), options, models, cores)
    times = FILM_NS / (time.perf_counter_ns() - began_ns)
    yield f"The 720p demo is watched at {times:.1f} times its own speed."
    yield f"{len(watcher.match.round(1).rulings)} plays were seen in {FILM_NS // 10**9} s of it."
    if times < 2:
        yield "That may be too slow for 1080p. Use 720p, and close other programs."


def _network() -> Iterator[str]:
    from referee.web.networks import networks

    if not (found := networks()):
        yield "There is none, so phones cannot join."
    for number, one in enumerate(found):
        yield f"{one.address} ({one.name})" + ": phones will use this" * (number == 0)


def _room(data: Path) -> Iterator[str]:
    """Not its path, which has the user's name in it."""
    folder = next(path for path in (data.absolute(), *data.absolute().parents) if path.exists())
    may = "may" if os.access(folder, os.W_OK) else "may not"
    yield f"It {may} be written, and has {shutil.disk_usage(folder).free / 1e9:.1f} GB free."


def examine(data: Path) -> None:
    checks: dict[str, Callable[[], Iterator[str]]] = {
        "System": _system,
        "Models": _models,
        "Cameras": _cameras,
        "Speed": _speed,
        "Network": _network,
        "Data folder": lambda: _room(data),
    }
    has_failed = False
    for title, check in checks.items():
        print(title, flush=True)
        try:
            for line in check():
                print(f"  {line}", flush=True)
        except Exception as error:
            has_failed = True
            print(f"  FAILED: {type(error).__name__}: {error}")
    raise SystemExit(int(has_failed))
