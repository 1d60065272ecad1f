"""Choosing the camera, the centre, the players, the rules and the phones."""

from __future__ import annotations

from contextlib import closing
from itertools import islice
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from referee.capture.camera import PREFIX, Camera
from referee.capture.devices import list_devices
from referee.capture.open_source import open_source
from referee.capture.photos import as_jpeg
from referee.errors import RefereeError
from referee.game.rules import PRESETS
from referee.game.seats import Seat
from referee.game.settings import rules_from, settings_of
from referee.service.game_night import GameNight
from referee.vision.geometry import area
from referee.web.base_app import Json
from referee.web.phone_servers import PhoneServers

THUMBNAIL_PX, WARMING_FRAMES = 320, 8
LEAST_CENTRE = 0.02
"""As a share of the picture."""
Share = Annotated[float, Field(ge=0, le=1)]


class Choice(BaseModel):
    source: Annotated[str, Field(min_length=1, max_length=2000)]


class Centre(BaseModel):
    corners: Annotated[list[tuple[Share, Share]], Field(min_length=3, max_length=16)] | None


class Seats(BaseModel):
    seats: list[Seat]


class HouseRules(BaseModel):
    settings: dict[str, Any]
    save_as: str | None = None


class Switch(BaseModel):
    on: bool


class Player(BaseModel):
    player: str


def _thumbnail(night: GameNight, name: str) -> bytes:
    if (source := night.capture.source) and source.name == name:
        return as_jpeg(night.frame().resized(THUMBNAIL_PX))
    with closing(Camera(name).frames()) as frames:
        return as_jpeg(next(islice(frames, WARMING_FRAMES, None)).resized(THUMBNAIL_PX))


def setup_routes(night: GameNight, phones: PhoneServers) -> APIRouter:
    router = APIRouter()

    @router.get("/cameras")
    def cameras() -> list[Json]:
        return [{"name": device.name, "source": PREFIX + device.name} for device in list_devices()]

    @router.get("/cameras/thumbnail")
    def thumbnail(name: str) -> Response:
        return Response(_thumbnail(night, name), media_type="image/jpeg")

    @router.post("/source", status_code=204)
    def choose_source(body: Choice) -> None:
        night.use(open_source(body.source.strip()))
        phones.follow_source()

    @router.post("/centre", status_code=204)
    def draw_centre(body: Centre) -> None:
        if body.corners and area(np.array(body.corners)) < LEAST_CENTRE:
            raise RefereeError("That centre has no room for the piles. Drag its corners apart.")
        night.change(centre=tuple(body.corners) if body.corners else None)

    @router.post("/seats", status_code=204)
    def seat(body: Seats) -> None:
        night.seat(body.seats)

    @router.get("/rules")
    def known_rules() -> Json:
        saved = night.rule_store.load() if night.rule_store else {}
        return {name: settings_of(rules) for name, rules in (PRESETS | saved).items()}

    @router.post("/rules", status_code=204)
    def choose_rules(body: HouseRules) -> None:
        rules = rules_from(body.settings)
        if body.save_as is not None:
            if night.rule_store is None:
                raise RefereeError("The demo saves nothing. Save rules in `referee play`.")
            night.rule_store.save(body.save_as.strip(), rules)
        night.change(rules=rules)

    @router.post("/phones", status_code=204)
    def let_phones_in(body: Switch) -> None:
        phones.set_players_enabled(body.on)

    @router.post("/phones/free", status_code=204)
    def free_name(body: Player) -> None:
        night.update(lambda setup: setup.without_phones_of(body.player))

    return router
