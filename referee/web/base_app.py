"""What the dashboard, the phones and the camera page have in common."""

from __future__ import annotations

import json
import mimetypes
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from referee.errors import RefereeError

PAGES = Path(__file__).parent / "pages"
Json = dict[str, Any]


def _refusal(detail: str, status: int) -> Response:
    return Response(json.dumps({"detail": detail}), status, media_type="application/json")


def base_app(page: str, *routers: APIRouter) -> FastAPI:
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
