"""Serving the dashboard on this machine alone."""

from __future__ import annotations

import errno
import socket
import sys

import uvicorn
from fastapi import FastAPI

from referee.errors import RefereeError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Takes the port at once, so that a page opened now waits for the server. 0: any free one."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        fault = "is in use" if error.errno == errno.EADDRINUSE else "may not be used"
        raise RefereeError(f"Port {port} {fault}. Choose another with --port.") from error


def address(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Returns on Ctrl+C."""
    # A replay gives up the interpreter many times a frame, and waits this long to get it back.
    sys.setswitchinterval(0.001)
    config = uvicorn.Config(
        app, log_level="warning", timeout_graceful_shutdown=2, ws_per_message_deflate=False
    )
    uvicorn.Server(config).run([listener])
