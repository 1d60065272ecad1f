"""`referee score --review`."""

from __future__ import annotations

import socket
from functools import partial

from referee.capture.sources import Film
from referee.cli.play import open_dashboard
from referee.game.rules import SECOND_NS
from referee.table.archive import Archive
from referee.table.lookout import Lookout
from referee.table.match import Match
from referee.table.teacher import Teacher
from referee.watch.watcher import Watcher
from referee.web.app import create_app


def review_film(
    film: Film, match: Match, teacher: Teacher, listener: socket.socket, browser: bool
) -> None:
    lookout = Lookout(film, match, partial(Watcher, models=teacher.models))
    last_ns = max((r.landing.window.by_ns for r in match.rounds[-1].rulings), default=0)
    lookout.film_ended = True
    for frame in film.between(last_ns, last_ns + SECOND_NS):
        lookout.frame = frame
    with lookout:
        app = create_app(lookout, teacher, Archive(match.log, None, match, film))
        open_dashboard(app, listener, browser, "#review")
