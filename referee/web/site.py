"""What the table's screen, the phones and the camera page have in common."""

from __future__ import annotations

import asyncio
import json
import mimetypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response, WebSocket, WebSocketDisconnect
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from referee.errors import RefereeError

PAGES = Path(__file__).parent / "pages"
Json = dict[str, Any]
Listeners = set[Callable[[], None]]


def _refusal(detail: str, status: int) -> Response:
    return Response(json.dumps({"detail": detail}), status, media_type="application/json")


def site(page: str, *routers: APIRouter) -> FastAPI:
    """One folder of pages, with its routes under /api. It still needs a `Guard`."""
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(title="referee", docs_url=None, redoc_url=None)
    for router in routers:
        app.include_router(router, prefix="/api")
    # The Windows registry may call scripts plain text, and browsers then refuse them as modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/common", StaticFiles(directory=PAGES / "common"))
    app.mount("/", StaticFiles(directory=PAGES / page, html=True))

    @app.exception_handler(RefereeError)
    def refuse(_: Request, error: RefereeError) -> Response:
        return _refusal(str(error), 409)

    @app.exception_handler(RequestValidationError)
    def explain(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        return _refusal(f"That will not do for {fault['loc'][-1]}. {fault['msg']}.", 422)

    return app


@contextmanager
def _bell(listeners: Listeners) -> Iterator[asyncio.Event]:
    """An event that any thread sets by calling the listeners."""
    loop, bell = asyncio.get_running_loop(), asyncio.Event()

    def ring() -> None:
        with suppress(RuntimeError):  # The server has just stopped.
            loop.call_soon_threadsafe(bell.set)

    listeners.add(ring)
    try:
        yield bell
    finally:
        listeners.discard(ring)


async def push(
    socket: WebSocket,
    state: Callable[[], Json | None],
    every_s: float,
    listeners: Listeners | None = None,
) -> None:
    """Sends each part of the state when it changes, until there is none or the page goes.

    It looks `every_s`, and at once when `listeners` are called. A page that has stalled holds up
    only its own turn, and then gets the state as it is by then.
    """
    await socket.accept()
    sent: Json = {}
    gone = asyncio.ensure_future(socket.receive())
    with suppress(WebSocketDisconnect), _bell(set() if listeners is None else listeners) as bell:
        while not gone.done() and (now := state()) is not None:
            news = {
                key: part
                for key, part in now.items()
                if key not in sent or (sent[key] is not part and sent[key] != part)
            }
            if news:
                await socket.send_json(news)
            sent = now
            with suppress(TimeoutError):
                async with asyncio.timeout(every_s):
                    await bell.wait()
            bell.clear()
    gone.cancel()
