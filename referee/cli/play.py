"""`referee play` and `referee demo`."""

from __future__ import annotations

import logging
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import wakepy

from referee.files import atomic_write
from referee.service.demo import demo_night
from referee.service.game_night import GameNight
from referee.service.startup import ADDRESS_FILE, AlreadyRunningError, StartOptions, open_game_night
from referee.web.dashboard_app import dashboard_app
from referee.web.demo_server import DemoServer
from referee.web.phone_servers import PhoneServers
from referee.web.server import address, listen, serve

logger = logging.getLogger(__name__)
STARTING_S = 20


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
        closing(DemoServer()) as demo,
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
        serve(dashboard_app(night, phones, demo.routes), listener)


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
    with demo_night() as night:
        host(night, listener, browser)


def _open_running(data: Path) -> bool:
    """Whether the referee that has this folder has said where it is. It may be starting still."""
    deadline = time.monotonic() + STARTING_S
    while not (path := data / ADDRESS_FILE).exists():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    print(f"The referee is running already, at {(where := path.read_text('utf-8'))}", flush=True)
    webbrowser.open(where)
    return True


def play(
    data: Path,
    options: StartOptions,
    indices: str,
    film_cap_bytes: float,
    records: bool,
    port: int,
    browser: bool,
    with_phones: bool,
    network: str | None,
) -> None:
    """If it is running already and nothing new is asked of it, its page is opened."""
    try:
        with (
            open_game_night(data, options, indices, film_cap_bytes, records) as night,
            listen(port) as listener,
            kept_awake(),
        ):
            with atomic_write(data / ADDRESS_FILE) as draft:
                draft.write_text(address(listener), "utf-8")
            host(night, listener, browser, with_phones, network=network)
    except AlreadyRunningError:
        is_plain = (
            options == StartOptions(seats=[]) and records and film_cap_bytes and not with_phones
        )
        if not (browser and is_plain and _open_running(data)):
            raise
