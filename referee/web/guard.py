"""Keeping other web pages away from the camera."""

from __future__ import annotations

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOCAL_NAMES = ("127.0.0.1", "localhost")


def _is_our_own(headers: Headers) -> bool:
    """Host stops a stranger's name that resolves here; the others stop a stranger's page."""
    host = headers.get("host", "")
    opened_by_a_link = headers.get("sec-fetch-dest") == "document"
    return (
        host.partition(":")[0] in LOCAL_NAMES
        and headers.get("origin", f"http://{host}") == f"http://{host}"
        and (opened_by_a_link or headers.get("sec-fetch-site", "none") in ("none", "same-origin"))
    )


class OwnPagesOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] != "lifespan" and not _is_our_own(Headers(scope=scope)):
            refusal = PlainTextResponse("Only the referee's own page may use it.", 403)
            answer = refusal if scope["type"] == "http" else WebSocketClose(1008)
        await answer(scope, receive, send)
