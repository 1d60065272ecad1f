"""The page that makes a phone the camera. It sends pictures and sound, and is told how to aim."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Body, FastAPI

from referee.capture.phone import PhoneCamera
from referee.errors import RefereeError
from referee.service.aiming import Aiming
from referee.service.game_night import GameNight
from referee.web.access import AccessMiddleware, LinkSecret
from referee.web.base_app import Json, base_app
from referee.web.routes.aiming import aim_json
from referee.web.routes.sound import sound_routes

MOST_BYTES = 16_000_000


def camera_app(night: GameNight, aiming: Aiming) -> FastAPI:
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

    @router.get("/aim")
    def aim() -> Json | None:
        """Once rounds are being played, only while the table's screen is on its set-up."""
        camera()
        now = aiming.latest if night.match.rounds else aiming.look()
        return aim_json(now) if now and not night.match.is_in_play else None

    app = base_app("camera", router, sound_routes(night, "camera"))
    app.add_middleware(
        AccessMiddleware, LinkSecret("referee-camera", lambda: night.setup.keys.camera), MOST_BYTES
    )
    return app
