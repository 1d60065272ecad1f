"""Times the review opening in Chromium, late in a ten-minute round, while play is being watched.

    python -m scripts.benchmarks.review FILM --seat NAME=HOUR ...

The film is scored and recorded once, and its plays and packets are repeated to fill ten minutes.
Needs the `test` extra.
"""

from __future__ import annotations

import argparse
import math
import sqlite3
import tempfile
import threading
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from referee.capture.video_file import VideoFile
from referee.game.events import Landing, RoundStarted, Window
from referee.game.rules import SECOND_NS, Rules
from referee.game.seats import Seat
from referee.recording.file import Recording, RecordingWriter
from referee.recording.folder import RecordingFolder
from referee.service.deck_teaching import DeckTeacher
from referee.service.file_scoring import RoundOptions, read_round, referee_round
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.store.event_log import EventLog
from referee.web.dashboard_app import dashboard_app
from referee.web.phone_servers import PhoneServers
from referee.web.server import address, listen, serve
from scripts.harness import chromium

ROUND_NS, OPENINGS = 600 * SECOND_NS, 40
_TIME_ONE = """async (fromLast) => {
  const still = document.querySelector("#still img");
  const shown = new Promise((done) => still.addEventListener("load", done, { once: true }));
  still.removeAttribute("src");
  const began = performance.now();
  document.querySelectorAll("#feed button")[fromLast].click();
  await shown;
  await new Promise(requestAnimationFrame);
  const ms = performance.now() - began;
  document.getElementById("review").close();
  return ms;
}"""


def long_recording(film: VideoFile, recording: Recording) -> list[int]:
    """Returns the times at which the film's repeats begin."""
    with closing(RecordingWriter(recording.path)) as writer:
        for frame in film.frames():
            writer.write(frame)
    length_ns = math.ceil(frame.time_ns / SECOND_NS) * SECOND_NS
    with closing(sqlite3.connect(recording.path)) as db, db:
        copy = "INSERT INTO frames SELECT time_ns + ?, is_key, packet FROM frames WHERE time_ns < ?"
        db.executemany(copy, [(t, length_ns) for t in range(length_ns, ROUND_NS, length_ns)])
    return list(range(0, ROUND_NS, length_ns))


def repeated(landings: list[Landing], starts_ns: list[int]) -> list[Landing]:
    return [
        replace(
            a, play=a.play + 1000 * n, pile=a.pile + 1000 * n, over=None,
            window=Window(a.window.after_ns + start_ns, a.window.by_ns + start_ns),
        )
        for n, start_ns in enumerate(starts_ns, 1)
        for a in landings
    ]  # fmt: skip


def time_openings(where: str) -> list[float]:
    with chromium() as browser:
        (page := browser.new_page()).goto(where)
        page.get_by_label("Every play").check()
        times_ms = []
        for from_last in range(OPENINGS):
            times_ms.append(page.evaluate(_TIME_ONE, from_last))
            time.sleep(0.5)
        return times_ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("film", type=Path)
    parser.add_argument("--seat", action="append", type=Seat.parse, required=True)
    args, teacher = parser.parse_args(), DeckTeacher(None)
    film, filmed = VideoFile(args.film), RoundOptions(args.seat)
    once = referee_round(read_round([args.film], filmed), filmed, teacher.models).match.round(1)
    with tempfile.TemporaryDirectory() as data, listen(0) as listener:
        (match := Match(EventLog())).start_round(RoundStarted(tuple(args.seat), Rules()))
        starts_ns = long_recording(film, RecordingFolder(Path(data)).recording(*match.film_of(1)))
        with GameNight(match, teacher, Path(data), math.inf) as table:
            table.use(film)
            while table.watch_worker.offered < 10:
                time.sleep(0.1)
            match.saw(1, repeated([ruling.landing for ruling in once.rulings], starts_ns[1:]), 0)
            app = dashboard_app(table, PhoneServers(table, 0))
            threading.Thread(target=serve, args=(app, listener), daemon=True).start()
            median, high = np.percentile(time_openings(address(listener)), (50, 95))
        plays = len(match.round(1).rulings)
    print(f"{plays} plays; opened in {median:.0f} ms at the median, {high:.0f} ms at the 95th")


if __name__ == "__main__":
    main()
