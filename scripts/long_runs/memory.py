"""Plays one clip round after round, with recording on, and follows the referee's memory.

    python -m scripts.long_runs.memory --minutes 60

Each round is watched live with a page's state followed, then reviewed, counted and scored.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import psutil

from scripts.harness import CENTRE_CLIP, CENTRE_SEATS, dashboard, memory_mb

SETTLED_MINUTE = 6


def rounds(data: Path, film: Path) -> Iterator[float]:
    """For ever: the median MB during each round."""
    seats = [f"--seat={name}={hour}" for name, hour in CENTRE_SEATS.items()]
    with dashboard("play", "--source", film, "--data", data, "--film-cap=0.5", *seats) as host:
        assert host.process
        process = psutil.Process(host.process.pid)
        while True:
            host.start_round()
            sizes = []
            while not (state := host.state)["camera"]["film_ended"]:
                host.get("api/picture")
                sizes.append(memory_mb(process))
                time.sleep(0.25)
            path = f"matches/1/rounds/{state['round']['number']}"
            host.tell("call", player=None)
            host.get(
                f"api/{path}/plays/{state['round']['plays'][0]['id']}/frames"
            ).raise_for_status()
            host.get("api/dealt?what=left").raise_for_status()
            host.tell(f"{path}/count", what="left", counts=dict.fromkeys(CENTRE_SEATS, 3))
            yield median(sizes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    args, began_s, settled = parser.parse_args(), time.monotonic(), None
    with tempfile.TemporaryDirectory() as data:
        for number, size in enumerate(rounds(Path(data), CENTRE_CLIP), 1):
            minutes = (time.monotonic() - began_s) / 60
            settled = settled or (size if minutes >= SETTLED_MINUTE else None)
            growth = f", {size / settled - 1:+.1%} on minute {SETTLED_MINUTE}" if settled else ""
            print(f"round {number}, minute {minutes:.1f}: {size:.0f} MB{growth}", flush=True)
            if minutes >= args.minutes:
                return


if __name__ == "__main__":
    main()
