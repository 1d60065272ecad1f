"""Numbers the changes that an app is sent, so that a page can tell old news from new.

The answer to a change gives its revision. A state whose revision is as high already shows it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADER, _SCOPE_KEY = "Referee-Revision", "referee.revisions"
State = Mapping[str, object]


class RevisionMiddleware:
    """A route returns only once its change is made, so the revision goes up as it answers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self.latest = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope[_SCOPE_KEY] = self

        async def send_with_revision(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] < 400:
                self.latest += 1
                MutableHeaders(scope=message)[HEADER] = str(self.latest)
            await send(message)

        is_change = scope.get("method") == "POST"
        await self._app(scope, receive, send_with_revision if is_change else send)


def with_revision(connection: HTTPConnection, state: Callable[[], State]) -> dict[str, object]:
    """The revision is read first, so the state is at least as new as it says."""
    revision = connection.scope[_SCOPE_KEY].latest
    return {"revision": revision, **state()}
