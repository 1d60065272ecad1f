"""`referee play` and `referee demo`, and the dashboard that `referee score --review` opens."""

from __future__ import annotations

import socket
import sys
import threading
import webbrowser
from contextlib import suppress

from referee.bundled import DEMO_CLIP, DEMO_SEATS
from referee.capture.film import Film
from referee.game.rules import SECOND_NS
from referee.game.seats import Seat
from referee.store.log import Log
from referee.table.match import Match
from referee.table.table import Table
from referee.table.teacher import Teacher
from referee.web.app import host_app
from referee.web.phones import Phones
from referee.web.server import address, serve


def host(
    table: Table, listener: socket.socket, browser: bool, with_phones: bool = False, page: str = ""
) -> None:
    """Serves it until Ctrl+C. A `page` follows a command's own output, so it goes to stderr."""
    where = address(listener) + page
    with Phones(table, listener.getsockname()[1]) as phones, suppress(KeyboardInterrupt):
        if with_phones:
            phones.let_players_in(True)
        print(
            f"The dashboard is at {where} (Ctrl+C stops it)",
            file=sys.stderr if page else sys.stdout,
            flush=True,
        )
        if browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(where,), daemon=True).start()
        serve(host_app(table, phones), listener)


def demonstrate(listener: socket.socket, browser: bool) -> None:
    with Table(Match(Log()), Teacher(None)) as table:
        table.seat([Seat(name, (hour,)) for name, hour in DEMO_SEATS.items()])
        table.use(Film(DEMO_CLIP))
        table.start_round()
        host(table, listener, browser)


def review(
    film: Film, match: Match, teacher: Teacher, listener: socket.socket, browser: bool
) -> None:
    """Of a match that has been watched already."""
    outcome = match.round(1)
    last_ns = max((ruling.landing.window.by_ns for ruling in outcome.rulings), default=0)
    with Table(match, teacher) as table:
        table.change(seats=outcome.record.start.seats, rules=outcome.record.start.rules)
        table.use(film)
        for frame in film.between(last_ns, last_ns + SECOND_NS):
            table.feed.frame, table.feed.has_ended = frame, True
        host(table, listener, browser, page="#review")
