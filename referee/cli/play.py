"""`referee play` and `referee demo`."""

from __future__ import annotations

import threading
import webbrowser
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from referee.capture.sources import open_source
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.store.log import Log
from referee.table.lookout import Lookout
from referee.table.match import Match
from referee.table.teacher import Teacher
from referee.watch.watcher import Watcher
from referee.web.app import create_app
from referee.web.server import address, listen, serve


@dataclass(frozen=True)
class Hosting:
    """With no `data` folder, nothing is saved."""

    port: int
    browser: bool
    data: Path | None
    indices: str = "english"
    start_at_once: bool = False


def host(
    source_name: str,
    seats: Sequence[Seat],
    rules: Rules,
    centre: Sequence[tuple[float, float]] | None,
    hosting: Hosting,
) -> None:
    """Watches the source and serves the dashboard until Ctrl+C."""
    with listen(hosting.port) as listener:
        teacher = Teacher(hosting.data, hosting.indices)
        new_watcher = partial(Watcher, models=teacher.models, centre=centre)
        source = open_source(source_name)
        with (
            closing(Log(hosting.data / "matches.sqlite" if hosting.data else None)) as log,
            Lookout(source, Match(log, rules, seats), new_watcher) as lookout,
            suppress(KeyboardInterrupt),
        ):
            if hosting.start_at_once:
                lookout.start_round()
            print(f"The dashboard is at {address(listener)} (Ctrl+C stops it)", flush=True)
            if hosting.browser:  # Some browsers do not return until they are closed.
                threading.Thread(
                    target=webbrowser.open, args=(address(listener),), daemon=True
                ).start()
            serve(create_app(lookout, teacher), listener)
