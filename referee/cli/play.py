"""`referee play` and `referee demo`, and the dashboard that `referee score --review` opens."""

from __future__ import annotations

import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fastapi import FastAPI

from referee.capture.sources import Film, open_source
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.store.log import FILE_NAME, Log
from referee.table.archive import Archive
from referee.table.films import Films
from referee.table.lookout import Lookout
from referee.table.match import Match
from referee.table.recorder import Recorder
from referee.table.teacher import Teacher
from referee.watch.watcher import Watcher
from referee.web.app import create_app
from referee.web.server import address, listen, serve


@dataclass(frozen=True)
class Hosting:
    """With no `data` folder nothing is saved, and with no `film_cap_bytes` nothing is recorded."""

    port: int
    browser: bool
    data: Path | None = None
    film_cap_bytes: float | None = None
    indices: str = "english"
    start_at_once: bool = False


def open_dashboard(app: FastAPI, listener: socket.socket, browser: bool, page: str = "") -> None:
    """Serves it until Ctrl+C. A `page` follows a command's own output, so it goes to stderr."""
    where = address(listener) + page
    print(
        f"The dashboard is at {where} (Ctrl+C stops it)",
        file=sys.stderr if page else sys.stdout,
        flush=True,
    )
    if browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(where,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        serve(app, listener)


def host(
    source_name: str,
    seats: Sequence[Seat],
    rules: Rules,
    centre: Sequence[tuple[float, float]] | None,
    hosting: Hosting,
) -> None:
    """Watches the source and serves the dashboard."""
    with ExitStack() as stack:
        listener, data = stack.enter_context(listen(hosting.port)), hosting.data
        teacher, source = Teacher(data, hosting.indices), open_source(source_name)
        log = stack.enter_context(closing(Log(data / FILE_NAME if data else None)))
        match, films, recorder = Match(log, rules, seats), Films(data) if data else None, None
        if films and hosting.film_cap_bytes is not None:
            recorder = stack.enter_context(Recorder(films, match, hosting.film_cap_bytes))
        new_watcher = partial(Watcher, models=teacher.models, centre=centre)
        lookout = stack.enter_context(Lookout(source, match, new_watcher, recorder))
        if hosting.start_at_once:
            lookout.start_round()
        archive = Archive(log, films, match, source if isinstance(source, Film) else None)
        open_dashboard(create_app(lookout, teacher, archive), listener, hosting.browser)
