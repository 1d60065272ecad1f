"""Sound from a page's microphone."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Body, Query

from referee.errors import RefereeError
from referee.service.game_night import GameNight


def sound_routes(night: GameNight, device: str) -> APIRouter:
    """`device` is what the table must have chosen to listen with."""
    router = APIRouter()

    @router.post("/sound", status_code=204)
    def sound(
        page: Annotated[str, Query(max_length=64)],
        rate: Annotated[int, Query(ge=8000, le=192_000)],
        at: Annotated[float, Query(ge=0, lt=1e9)],
        body: Annotated[bytes, Body(media_type="application/octet-stream")] = b"",
    ) -> None:
        if night.setup.automatic.listens != device:
            raise RefereeError("The table has not chosen to listen with this microphone.")
        night.feed.hear_page(page, rate, at, body)

    return router
