"""Measures speed and memory in one run. See docs/speed.md.

    python -m scripts.benchmarks.speed FILM ... [--evening FILM] [--only PART ...]

Each film has a truth beside it, ending .json, which gives its seats.
Needs the `test` extra, and for the baseline `train` too. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from statistics import median

import av

from referee.capture.video_file import VideoFile
from scripts.benchmarks.live import first_card, live
from scripts.benchmarks.slow import slow
from scripts.benchmarks.stages import stages
from scripts.harness import COMMAND, ROOT

BASELINE_FRAMES, REPEATS = 10, 10
FOR_EACH_FILM = ("score", "stages", "live")


def _run(*arguments: object) -> tuple[float, float]:
    """The command's seconds, and its peak MB."""
    began_s = time.perf_counter()
    process = subprocess.Popen(
        [*COMMAND, *map(str, arguments)], cwd=ROOT, stdout=subprocess.DEVNULL
    )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0
    return time.perf_counter() - began_s, usage.ru_maxrss / 1000


def _decode_s(film: Path) -> float:
    """With all the decoder's threads, and nothing done with the frames."""
    began_s = time.perf_counter()
    with av.open(film) as container:
        container.streams.video[0].thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass
    return time.perf_counter() - began_s


def score(film: Path, seats: Sequence[str]) -> None:
    before_s, (score_s, peak) = _decode_s(film), _run("score", film, *seats)
    floor_s = (before_s + _decode_s(film)) / 2
    print(f"decoding alone: {floor_s:.1f} s")
    print(f"referee score: {score_s:.1f} s, {score_s / floor_s:.2f} times that, {peak:.0f} MB")


def baseline(film: Path, _: Sequence[str]) -> None:
    """Untrained, which takes as long."""
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    try:
        from ultralytics import YOLO
    except ImportError:
        return print("baseline: not measured, for want of the `train` extra")
    model, times_s = YOLO("yolo11n.yaml"), []
    for frame in islice(VideoFile(film).frames(), BASELINE_FRAMES):
        began_s = time.perf_counter()
        model.predict(frame.picture, imgsz=max(frame.size), device="cpu", verbose=False)
        times_s.append(time.perf_counter() - began_s)
    return print(f"baseline, YOLO11n on every full frame: {median(times_s):.2f} s a frame")


def _looped(film: Path, out: Path) -> Path:
    """With a second between repeats, so that the table is cleared out of the camera's sight."""
    with av.open(out, "w") as long:
        stream, start = None, 0
        for _ in range(REPEATS):
            with av.open(film) as once:
                source = once.streams.video[0]
                stream = stream or long.add_stream_from_template(source)
                for packet in once.demux(source):
                    if packet.dts is not None and packet.pts is not None:
                        packet.stream, packet.pts, packet.dts = (
                            stream,
                            packet.pts + start,
                            packet.dts + start,
                        )
                        long.mux(packet)
                start += (source.duration or 0) + round(1 / (source.time_base or 1))
    return out


def long(film: Path, seats: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        once_s, once_mb = _run("score", film, *seats)
        long_s, long_mb = _run("score", _looped(film, Path(folder, "long.mp4")), *seats)
    print(
        f"{REPEATS} times as long: {long_s / once_s:.1f} times the time, "
        f"{long_mb:.0f} MB against {once_mb:.0f}"
    )


def start(*_: object) -> None:
    print(f"referee --help: {median(_run('--help')[0] for _ in range(7)):.2f} s")
    print(f"the demo's first card: {first_card():.1f} s")


PARTS: dict[str, Callable[[Path, Sequence[str]], None]] = {
    part.__name__: part for part in (score, stages, live, slow, long, baseline, start)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", nargs="+", type=Path, help="rounds; the first has every part")
    parser.add_argument("--evening", type=Path, help="a film of several rounds")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    for name in args.only:
        for film in args.films if name in FOR_EACH_FILM else args.films[:1]:
            seats = json.loads(film.with_suffix(".json").read_text("utf-8"))["seats"]
            print(f"# {name}: {film.name}", flush=True)
            PARTS[name](film.resolve(), [f"--seat={who}={hour}" for who, hour in seats.items()])
        if name == "score" and args.evening:
            print(f"# {name}: {args.evening.name}", flush=True)
            score(args.evening.resolve(), ["--rounds"])


if __name__ == "__main__":
    main()
