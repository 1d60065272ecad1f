"""Choosing the camera, the centre, the players, the rules and the phones."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from referee.capture.camera import PREFIX, Camera
from referee.capture.devices import list_devices
from referee.capture.photos import as_jpeg
from referee.capture.sources import open_source
from referee.errors import RefereeError
from referee.game.rules import PRESETS
from referee.game.seats import Seat
from referee.game.settings import rules_from, settings_of
from referee.table.table import Table
from referee.vision.geometry import area
from referee.web.phones import Phones
from referee.web.site import Json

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


def _thumbnail(table: Table, name: str) -> bytes:
    if (source := table.feed.source) and source.name == name:
        return as_jpeg(table.frame().resized(THUMBNAIL_PX))
    with closing(Camera(name).frames()) as frames:
        return as_jpeg(next(islice(frames, WARMING_FRAMES, None)).resized(THUMBNAIL_PX))


def setup_routes(table: Table, phones: Phones) -> APIRouter:
    router = APIRouter()

    @router.get("/cameras")
    def cameras() -> list[Json]:
        return [{"name": device.name, "source": PREFIX + device.name} for device in list_devices()]

    @router.get("/cameras/thumbnail")
    def thumbnail(name: str) -> Response:
        return Response(_thumbnail(table, name), media_type="image/jpeg")

    @router.post("/source", status_code=204)
    def choose_source(body: Choice) -> None:
        table.use(open_source(body.source.strip()))
        phones.follow_source()

    @router.post("/centre", status_code=204)
    def draw_centre(body: Centre) -> None:
        if body.corners and area(np.array(body.corners)) < LEAST_CENTRE:
            raise RefereeError("That centre has no room for the piles. Drag its corners apart.")
        table.change(centre=tuple(body.corners) if body.corners else None)

    @router.post("/seats", status_code=204)
    def seat(body: Seats) -> None:
        table.seat(body.seats)

    @router.get("/rules")
    def known_rules() -> Json:
        saved = table.rule_shelf.load() if table.rule_shelf else {}
        return {name: settings_of(rules) for name, rules in (PRESETS | saved).items()}

    @router.post("/rules", status_code=204)
    def choose_rules(body: HouseRules) -> None:
        rules = rules_from(body.settings)
        if body.save_as is not None:
            if table.rule_shelf is None:
                raise RefereeError("The demo saves nothing. Save rules in `referee play`.")
            table.rule_shelf.save(body.save_as.strip(), rules)
        table.change(rules=rules)

    @router.post("/phones", status_code=204)
    def let_phones_in(body: Switch) -> None:
        phones.let_players_in(body.on)

    @router.post("/phones/free", status_code=204)
    def free_name(body: Player) -> None:
        keys = table.setup.keys
        pads = {pad: name for pad, name in keys.pads.items() if name != body.player}
        table.change(keys=replace(keys, pads=pads))

    return router
