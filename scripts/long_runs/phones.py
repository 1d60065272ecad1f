"""Twelve phones follow a live round, and one of them stops reading.

    python -m scripts.long_runs.phones FILM --seconds 300

The film is looped through a network camera, with recording on.
"""

from __future__ import annotations

import argparse
import json
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import httpx
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

from datasets.simulator.network_camera import NetworkCamera, jpegs_of
from scripts.harness import PATIENCE_S, State, dashboard, phone

PHONES = 12
SEATS = {f"P{n}": f"{2 * n - 1},{2 * n}" for n in range(1, 7)}
"""Six pairs, with a phone each."""


@dataclass(frozen=True)
class Result:
    """`up_to_date` is how many phones heard of the round's end."""

    frames: dict[str, int]
    up_to_date: int


def _cookie(client: httpx.Client) -> str:
    return "; ".join(f"{name}={value}" for name, value in client.cookies.items())


def _stalled(client: httpx.Client) -> socket.socket:
    """It opens the WebSocket with the least room that it may have, and never reads."""
    deaf, port = socket.socket(), client.base_url.port
    deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    deaf.connect(("127.0.0.1", port))
    deaf.sendall(
        f"GET /api/live HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nCookie: {_cookie(client)}\r\n"
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
    )
    assert deaf.recv(12) == b"HTTP/1.1 101"
    return deaf


def _follow(line: ClientConnection, state: State) -> None:
    with suppress(ConnectionClosed):
        for news in line:
            state.update(json.loads(news))


def _has_heard(state: State) -> bool:
    return state.get("phase") == "counting"


def _wait(is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not is_done() and time.monotonic() < deadline:
        time.sleep(0.1)


def crowd(data: Path, film: Path, seconds: float) -> Result:
    jpegs, seats = jpegs_of(film, seconds), [f"--seat={n}={hours}" for n, hours in SEATS.items()]
    with ExitStack() as stack:
        camera = stack.enter_context(NetworkCamera(jpegs[0]))
        host = stack.enter_context(
            dashboard("play", "--source", camera.address, "--data", data, "--phones", *seats)
        )
        names = islice(cycle(SEATS), PHONES)
        first, *others = (stack.enter_context(phone(host.link("players"), n)) for n in names)
        stack.enter_context(_stalled(first))
        states: list[State] = [{} for _ in others]
        for client, state in zip(others, states, strict=True):
            address, headers = (
                f"ws://127.0.0.1:{client.base_url.port}/api/live",
                {"Cookie": _cookie(client)},
            )
            line = stack.enter_context(connect(address, proxy=None, additional_headers=headers))
            threading.Thread(target=_follow, args=(line, state), daemon=True).start()
        host.start_round()
        camera.show(islice(cycle(jpegs), round(seconds * camera.fps)))
        # The last frames may be on their way still. Those of a still table never come.
        _wait(lambda: host.get("api/frames").json()["offered"] >= len(camera.sent_s))
        others[0].post("api/call").raise_for_status()
        _wait(lambda: all(map(_has_heard, states)))
        return Result(host.get("api/frames").json(), sum(map(_has_heard, states)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("film", type=Path)
    parser.add_argument("--seconds", type=float, default=300)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as data:
        print(crowd(Path(data), args.film, args.seconds))


if __name__ == "__main__":
    main()
