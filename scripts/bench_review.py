"""Times the review opening in Chromium, late in a ten-minute round, while play is being watched.

    python -m scripts.bench_review FILM --seat NAME=HOUR ...

The film is scored and recorded once, and its plays and packets are repeated to fill ten minutes.
Needs the `test` extra.
"""

from __future__ import annotations

import argparse
import math
import shutil
import sqlite3
import tempfile
import threading
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from referee.capture.sources import Film
from referee.capture.tape import Tape, TapeWriter
from referee.game.events import Landing, Window
from referee.game.rules import SECOND_NS, Rules
from referee.game.seats import Seat
from referee.store.log import Log
from referee.table.archive import Archive
from referee.table.filmed import watch_film
from referee.table.films import Films
from referee.table.lookout import Lookout
from referee.table.match import Match
from referee.table.recorder import Recorder
from referee.table.teacher import Teacher
from referee.watch.watcher import Watcher
from referee.web.app import create_app
from referee.web.server import address, listen, serve

ROUND_NS, OPENINGS = 600 * SECOND_NS, 40
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_TIME_ONE = """async (fromLast) => {
  const still = document.getElementById("still");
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


def long_tape(film: Film, tape: Tape) -> list[int]:
    """Returns the times at which the film's repeats begin."""
    with closing(TapeWriter(tape.path)) as writer:
        for frame in film.frames():
            writer.write(frame)
    length_ns = math.ceil(frame.time_ns / SECOND_NS) * SECOND_NS
    with closing(sqlite3.connect(tape.path)) as db, db:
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
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        (page := browser.new_page()).goto(where)
        page.wait_for_selector("#feed button")
        times_ms = []
        for from_last in range(OPENINGS):
            times_ms.append(page.evaluate(_TIME_ONE, from_last))
            time.sleep(0.5)
        return times_ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("film", type=Path)
    parser.add_argument("--seat", action="append", type=Seat.parse, required=True)
    args, teacher = parser.parse_args(), Teacher(None)
    film, new_watcher = Film(args.film), partial(Watcher, models=teacher.models)
    (once := Match(Log(), Rules(), args.seat)).start_round(0)
    watch_film(film, new_watcher(args.seat), once, lambda _: None)
    with tempfile.TemporaryDirectory() as data, listen(0) as listener:
        match, films = Match(Log(), Rules(), args.seat), Films(Path(data))
        starts_ns = long_tape(film, films.tape(1, 1))
        with (
            Recorder(films, match, math.inf) as recorder,
            Lookout(film, match, new_watcher, recorder) as lookout,
        ):
            lookout.start_round()
            match.saw(1, repeated([r.landing for r in once.rounds[0].rulings], starts_ns[1:]), 0)
            app = create_app(lookout, teacher, Archive(match.log, films, match))
            threading.Thread(target=serve, args=(app, listener), daemon=True).start()
            median, high = np.percentile(time_openings(address(listener)), (50, 95))
        plays = len(match.rounds[0].rulings)
    print(f"{plays} plays; opened in {median:.0f} ms at the median, {high:.0f} ms at the 95th")


if __name__ == "__main__":
    main()
