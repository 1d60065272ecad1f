"""The page that makes a phone the camera. It can send pictures and sound, and can see nothing."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Body, FastAPI

from referee.capture.phone import PhoneCamera
from referee.errors import RefereeError
from referee.service.game_night import GameNight
from referee.web.access import AccessMiddleware, LinkSecret
from referee.web.base_app import Json, base_app
from referee.web.routes.sound import sound_routes

MOST_BYTES = 16_000_000


def camera_app(night: GameNight) -> FastAPI:
    router = APIRouter()

    def camera() -> PhoneCamera:
        if not isinstance(source := night.capture.source, PhoneCamera):
            raise RefereeError("The table has chosen another camera.")
        return source

    @router.post("/connect")
    def connect() -> Json:
        return {"ticket": camera().connect()}

    # Not a WebSocket, which some browsers refuse under a certificate that a person let through.
    @router.post("/frames")
    def frames(
        ticket: str, body: Annotated[bytes, Body(media_type="application/octet-stream")] = b""
    ) -> Json:
        last_ms = (phone := camera()).take(ticket, body)
        listens = night.setup.automatic.listens == "camera"
        return {"hold_focus": phone.is_held, "last_ms": last_ms, "listens": listens}

    app = base_app("camera", router, sound_routes(night, "camera"))
    app.add_middleware(
        AccessMiddleware, LinkSecret("referee-camera", lambda: night.setup.keys.camera), MOST_BYTES
    )
    return app
