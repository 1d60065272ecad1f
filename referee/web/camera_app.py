"""The page that makes a phone the camera. It can send pictures, and can see nothing."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Body, FastAPI

from referee.capture.phone import PhoneCamera
from referee.errors import RefereeError
from referee.table.table import Table
from referee.web.guard import Guard, Lock
from referee.web.site import Json, site

MOST_BYTES = 16_000_000


def camera_app(table: Table) -> FastAPI:
    router = APIRouter()

    def camera() -> PhoneCamera:
        if not isinstance(source := table.feed.source, PhoneCamera):
            raise RefereeError("The table has chosen another camera.")
        return source

    @router.post("/connect")
    def connect() -> Json:
        return {"ticket": camera().connect()}

    # Not a WebSocket, which some browsers refuse under a certificate that a person let through.
    @router.post("/frames")
    def frames(
        ticket: str, body: Annotated[bytes, Body(media_type="application/octet-stream")]
    ) -> Json:
        (phone := camera()).take(ticket, body)
        return {"hold_focus": phone.is_held}

    app = site("camera", router)
    app.add_middleware(Guard, Lock("referee-camera", lambda: table.setup.keys.camera), MOST_BYTES)
    return app
