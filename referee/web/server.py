"""Listening for pages."""

from __future__ import annotations

import asyncio
import errno
import logging
import socket
import sys
import threading
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from referee.capture.macos import run_loop_turner
from referee.errors import RefereeError

LOOPBACK, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"


def listen(port: int, host: str = LOOPBACK) -> socket.socket:
    """Takes the port at once, so that a page opened now waits for the server. 0: any free one."""
    try:
        listener = socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        in_use = getattr(error, "errno", None) == errno.EADDRINUSE
        fault = "is in use" if in_use else "may not be used"
        raise RefereeError(f"Port {port} {fault}. Choose another with --port.") from error
    # Otherwise each small answer waits 40 ms. asyncio sets this only on sockets that it made.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


class _QuietStop(logging.Filter):
    """Requests that are still at work when the server stops are cancelled. That is no fault."""

    def filter(self, record: logging.LogRecord) -> bool:
        is_cancelled = record.exc_info and record.exc_info[0] is asyncio.CancelledError
        return not is_cancelled and "timeout graceful shutdown exceeded" not in str(record.msg)


logging.getLogger("uvicorn.error").addFilter(_QuietStop())


def _server(app: FastAPI, certificate: Path | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="error",
        timeout_graceful_shutdown=1,
        proxy_headers=False,
        ws_per_message_deflate=False,
        ws_max_size=1000,
        ssl_certfile=certificate,
    )
    config.load()
    return uvicorn.Server(config)


async def _hear_of_cameras() -> None:
    turn = run_loop_turner()
    while True:
        turn()
        await asyncio.sleep(0.25)


def _run(server: uvicorn.Server, listener: socket.socket) -> None:
    """Windows' own event loop closes the listening socket if a phone drops a new connection."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        if sys.platform == "darwin" and threading.current_thread() is threading.main_thread():
            runner.get_loop().create_task(_hear_of_cameras())
        runner.run(server.serve([listener]))


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Returns on Ctrl+C."""
    _run(_server(app), listener)


class ServerThread:
    """An app served on a thread of its own, until it is shut."""

    def __init__(
        self, app: FastAPI, listener: socket.socket, certificate: Path | None = None
    ) -> None:
        self.port: int = listener.getsockname()[1]
        self._server = _server(app, certificate)
        self._thread = threading.Thread(target=_run, args=(self._server, listener), daemon=True)
        self._thread.start()

    def shut(self) -> None:
        self._server.should_exit = True
        self._thread.join(5)
