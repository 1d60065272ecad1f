"""Measures speed and memory in one run. See docs/speed.md.

    python -m scripts.benchmarks.speed FILM ... [--evening FILM ...] [--only PART ...]

Each round has a truth beside it, ending .json, which gives its seats.
Needs the `test` extra, and for the baseline `train` too. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import median

import av
import psutil

from referee.capture.video_file import VideoFile
from scripts.benchmarks.film import Film
from scripts.benchmarks.live import first_card, live
from scripts.benchmarks.slow import slow
from scripts.benchmarks.stages import stages
from scripts.harness import COMMAND, ROOT, memory_mb

BASELINE_FRAMES, REPEATS, STILL_S = 10, 10, 300


def _run(*arguments: object, cores: int | None = None) -> tuple[float, float, bytes]:
    """The command's seconds, the peak MB of all its processes together, and its output."""
    began_s, peak = time.perf_counter(), 0.0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen([*COMMAND, *map(str, arguments)], cwd=ROOT, stdout=output)
        process.cpu_affinity(process.cpu_affinity()[:cores])
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                peak = max(peak, memory_mb(process))
                process.wait(0.25)
        seconds = time.perf_counter() - began_s
        assert process.returncode == 0
        output.seek(0)
        return seconds, peak, output.read()


def _decode_s(film: Path) -> float:
    """With all the decoder's threads, and nothing done with the frames."""
    began_s = time.perf_counter()
    with av.open(film) as container:
        container.streams.video[0].codec_context.thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass
    return time.perf_counter() - began_s


def _beside_decoding(path: Path, *flags: str) -> tuple[float, bytes]:
    before_s, (score_s, peak, output) = _decode_s(path), _run("score", path, *flags)
    floor_s = (before_s + _decode_s(path)) / 2
    print(f"decoding alone: {floor_s:.1f} s")
    print(f"referee score: {score_s:.1f} s, {score_s / floor_s:.2f} times that, {peak:.0f} MB")
    return score_s, output


def score(film: Film) -> None:
    score_s, output = _beside_decoding(film.path, *film.flags)
    if len(film.truth.get("rounds", ())) > 1:
        alone_s, _, alone = _run("score", film.path, *film.flags, cores=1)
        result = "the same result" if alone == output else "ANOTHER RESULT"
        print(f"on one core: {alone_s:.1f} s, {alone_s / score_s:.2f} times as long, and {result}")


def still(film: Film) -> None:
    """Its last frame with a sensor's noise, and a key frame every two seconds."""
    filmed = "reverse,trim=end_frame=1,loop=-1:1,setpts=N/30/TB,noise=alls=4:allf=t"
    with tempfile.TemporaryDirectory() as folder:
        part, path = Path(folder, "part.mp4"), Path(folder, "still.mp4")
        ffmpeg = ["ffmpeg", "-v", "error"]
        encode = ["-vf", filmed, "-t", "10", "-r", "30", "-g", "60", "-preset", "veryfast", "-an"]
        subprocess.run([*ffmpeg, "-sseof", "-0.3", "-i", film.path, *encode, part], check=True)
        loop = ["-stream_loop", str(STILL_S // 10 - 1), "-i", str(part), "-c", "copy"]
        subprocess.run([*ffmpeg, *loop, path], check=True)
        print(f"{STILL_S} s of a still table")
        _beside_decoding(path, *film.flags)


def baseline(film: Film) -> None:
    """Untrained, which takes as long."""
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    try:
        from ultralytics import YOLO
    except ImportError:
        return print("baseline: not measured, for want of the `train` extra")
    model, times_s = YOLO("yolo11n.yaml"), []
    for frame in islice(VideoFile(film.path).frames(), BASELINE_FRAMES):
        began_s = time.perf_counter()
        model.predict(frame.picture, imgsz=max(frame.size), device="cpu", verbose=False)
        times_s.append(time.perf_counter() - began_s)
    with av.open(film.path) as container:
        whole_s = median(times_s) * container.streams.video[0].frames
    return print(
        f"YOLO11n on every full frame: {median(times_s):.2f} s each, {whole_s:.0f} s in all"
    )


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


def long(film: Film) -> None:
    with tempfile.TemporaryDirectory() as folder:
        once_s, once_mb, _ = _run("score", film.path, *film.flags)
        long_s, long_mb, _ = _run(
            "score", _looped(film.path, Path(folder, "long.mp4")), *film.flags
        )
    print(
        f"{REPEATS} times as long: {long_s / once_s:.1f} times the time, "
        f"{long_mb:.0f} MB against {once_mb:.0f}"
    )


def start(_: Film) -> None:
    print(f"referee --help: {median(_run('--help')[0] for _ in range(7)):.2f} s")
    print(f"the demo's first card: {first_card():.1f} s")


PARTS = {part.__name__: part for part in (score, stages, still, live, slow, long, start, baseline)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", nargs="+", type=Path, help="rounds; the last has every part")
    parser.add_argument("--evening", nargs="+", default=[], type=Path, help="scored with no set-up")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    rounds = [Film(path.resolve()) for path in args.films]
    every = [*rounds, *(Film(path.resolve(), is_evening=True) for path in args.evening)]
    films = {"score": every, "stages": every, "baseline": every, "live": rounds}
    for name in args.only:
        for film in films.get(name, rounds[-1:]):
            print(f"# {name}: {film.path.name}", flush=True)
            PARTS[name](film)


if __name__ == "__main__":
    main()
