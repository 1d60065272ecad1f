"""`referee play` and `referee demo`."""

from __future__ import annotations

import logging
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import wakepy

from referee.bundled import DEMO_CLIP, DEMO_ENDING, DEMO_SEATS
from referee.capture.chapters import open_film
from referee.game.seats import Seat
from referee.service.count_worker import CountWorker
from referee.service.deck_teaching import DeckTeacher
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.store.event_log import EventLog
from referee.web.dashboard_app import dashboard_app
from referee.web.phone_servers import PhoneServers
from referee.web.server import address, serve

logger = logging.getLogger(__name__)


def host(
    night: GameNight,
    listener: socket.socket,
    browser: bool,
    with_phones: bool = False,
    page: str = "",
    network: str | None = None,
) -> None:
    """Serves it until Ctrl+C. A `page` follows a command's own output, so it goes to stderr."""
    where = address(listener) + page
    with (
        PhoneServers(night, listener.getsockname()[1], network) as phones,
        CountWorker(night),
        suppress(KeyboardInterrupt),
    ):
        if with_phones:
            phones.set_players_enabled(True)
        print(
            f"The dashboard is at {where} (Ctrl+C stops it)",
            file=sys.stderr if page else sys.stdout,
            flush=True,
        )
        if browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(where,), daemon=True).start()
        serve(dashboard_app(night, phones), listener)


@contextmanager
def kept_awake() -> Iterator[None]:
    """Nobody touches the computer during a round."""
    with wakepy.keep.presenting(on_fail="pass") as mode:
        if not mode.active:
            logger.warning(
                "This computer cannot be kept awake. Turn off its sleep for the evening."
            )
        yield


def demonstrate(listener: socket.socket, browser: bool) -> None:
    with GameNight(Match(EventLog()), DeckTeacher(None)) as night:
        night.seat([Seat(name, (hour,)) for name, hour in DEMO_SEATS.items()])
        night.automate(listens="camera")
        night.use(open_film([DEMO_CLIP, DEMO_ENDING]))
        night.play_film()
        host(night, listener, browser)
