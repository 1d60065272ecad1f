"""What the dashboard, the phones and the camera page have in common."""

from __future__ import annotations

import json
import mimetypes
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from referee.errors import NeedsConfirmationError, RefereeError
from referee.web.revisions import RevisionMiddleware

PAGES = Path(__file__).parent / "pages"
Json = dict[str, Any]


_FIELDS = {
    "counts": "A count", "left": "The number of cards left", "played": "The number of cards played",
    "kings": "The number of Kings", "cards": "The number of cards", "hours": "A seat's hour",
    "demon_pile": "A pile's size", "name": "A name", "player": "A player's name",
    "team": "A team's name", "corners": "A corner of the centre", "at": "The time of the call",
    "source": "The camera's address",
}  # fmt: skip
_FAULTS = {
    "int_": "must be a whole number",
    "float_": "must be a number",
    "missing": "is missing",
    "string_too_short": "is empty",
    "string_too_long": "is too long",
}


def _in_players_words(fault: Mapping[str, Any]) -> str:
    """Says why pydantic refused a request."""
    what = next((_FIELDS[part] for part in reversed(fault["loc"]) if part in _FIELDS), None)
    if what is None:
        return "The referee did not understand that. Load the page again."
    why = (words for start, words in _FAULTS.items() if fault["type"].startswith(start))
    return f"{what} {next(why, 'will not do')}. Try again."


def _refusal(detail: str, status: int, **more: object) -> Response:
    return Response(json.dumps({"detail": detail, **more}), status, media_type="application/json")


def base_app(page: str, *routers: APIRouter, **inner: FastAPI) -> FastAPI:
    """One folder of pages, with its routes under /api, and each `inner` app under its name. It
    still needs an `AccessMiddleware`."""
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(title="referee", docs_url=None, redoc_url=None)
    app.add_middleware(RevisionMiddleware)
    for router in routers:
        app.include_router(router, prefix="/api")
    # The Windows registry may call scripts plain text, and browsers then refuse them as modules.
    mimetypes.add_type("text/javascript", ".js")
    for name, other in inner.items():
        app.mount(f"/{name}", other)
    app.mount("/common", StaticFiles(directory=PAGES / "common"))
    app.mount("/", StaticFiles(directory=PAGES / page, html=True))

    @app.exception_handler(RefereeError)
    def refuse(_: Request, error: RefereeError) -> Response:
        more = {"confirm": True} if isinstance(error, NeedsConfirmationError) else {}
        return _refusal(str(error), 409, **more)

    @app.exception_handler(RequestValidationError)
    def explain(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        return _refusal(_in_players_words(fault), 422, field=fault["loc"], why=fault["msg"])

    return app
