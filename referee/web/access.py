"""Who may come in. It is a camera in a home."""

from __future__ import annotations

import ipaddress
import math
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from referee.web.locked_page import locked_page
from referee.web.short_code import ShortCode

LOCAL_NAMES = ("127.0.0.1", "localhost")
COOKIE_S = 24 * 3600
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; connect-src 'self' ws://{host}; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'"
)


@dataclass(frozen=True)
class LinkSecret:
    """For a page that other devices can reach. A link brings the `key`, and a cookie keeps it.
    A typed `code` may stand in for the link. `button` is where the dashboard shows them."""

    cookie: str
    key: Callable[[], str | None]
    button: str = "Phones"
    code: ShortCode | None = None

    def accepts(self, offered: str | None) -> bool:
        key = self.key()
        return bool(key and offered and secrets.compare_digest(offered.encode(), key.encode()))

    def locked(self, was_wrong: bool, device: str) -> Response:
        where = f"On the referee's computer, press <strong>{self.button}</strong>"
        if self.code is None:
            old = "A code works until phones are turned off, or the evening is over."
            scan = f"{where}, and point this phone's camera at the code there. {old}"
            return locked_page("Scan the code to join", scan)
        if not self.code.is_open_to(device):
            again = f"{where} and then <strong>New code</strong>. Then load this page again."
            return locked_page("Too many wrong codes", again)
        title = "That was not the code" if was_wrong else "Type the code"
        return locked_page(title, f"{where} to see its six digits.", asks_code=True)


def _is_address(name: str) -> bool:
    try:
        return bool(ipaddress.IPv4Address(name))
    except ValueError:
        return False


class AccessMiddleware:
    """With no `lock` the app must be served on loopback alone, and whoever is there is the host.
    The `unlimited` paths see to the size of their own requests."""

    def __init__(
        self,
        app: ASGIApp,
        lock: LinkSecret | None = None,
        most_bytes: int = 100_000,
        unlimited: Collection[str] = (),
    ) -> None:
        self._app, self._lock, self._most_bytes, self._unlimited = app, lock, most_bytes, unlimited

    def _is_our_own(self, headers: Headers, scheme: str) -> bool:
        """Host stops a stranger's name that resolves here; the others stop a stranger's page."""
        name, _, port = (host := headers.get("host", "")).partition(":")
        is_ours = _is_address(name) if self._lock else name in LOCAL_NAMES
        origin = f"{'https' if scheme in ('https', 'wss') else 'http'}://{host}"
        opened_by_a_link = headers.get("sec-fetch-dest") == "document"
        return (
            is_ours
            and (port or "0").isdecimal()
            and headers.get("origin", origin) == origin
            and (
                opened_by_a_link or headers.get("sec-fetch-site", "none") in ("none", "same-origin")
            )
        )

    def _refusal_or_redirect(self, scope: Scope) -> Response | None:
        headers, lock = Headers(scope=scope), self._lock
        if not self._is_our_own(headers, scope["scheme"]):
            return PlainTextResponse("Only the referee's own page may use it.", 403)
        request = HTTPConnection(scope)
        device = request.client.host if request.client else ""
        key, typed = (request.query_params.get(name) for name in ("key", "code"))
        if lock and lock.code and typed is not None:
            if not lock.code.accepts(typed, device):  # Else a reload would guess again.
                return RedirectResponse("/?wrong", 303)
            key = lock.key()
        if lock and lock.accepts(key):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(
                lock.cookie, key or "", COOKIE_S, httponly=True, secure=scope["scheme"] == "https"
            )
            return welcome
        if lock and not lock.accepts(request.cookies.get(lock.cookie)):
            if "text/html" in headers.get("accept", ""):
                return lock.locked("wrong" in request.query_params, device)
            return PlainTextResponse("Scan the code on the table's screen to join.", 403)
        size = headers.get("content-length", "0")
        most_bytes = math.inf if scope["path"] in self._unlimited else self._most_bytes
        if "transfer-encoding" in headers or not size.isdecimal() or int(size) > most_bytes:
            return PlainTextResponse("That is more than the referee takes at once.", 413)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if answer := self._refusal_or_redirect(scope):
            refusal = answer if scope["type"] == "http" else WebSocketClose(1008)
            return await refusal(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = _POLICY.format(
                    host=Headers(scope=scope)["host"]
                )
                headers["Cross-Origin-Resource-Policy"] = "same-origin"
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Cache-Control"] = "no-store"
            await send(message)

        return await self._app(scope, receive, send_with_policy)
