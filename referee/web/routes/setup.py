"""Choosing the camera, the centre, the players, the rules and the phones."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from referee.capture.camera import PREFIX, Camera
from referee.capture.devices import list_devices
from referee.capture.open_source import open_source
from referee.capture.photos import as_jpeg
from referee.errors import RefereeError
from referee.game.rules import PRESETS, TITLES
from referee.game.seats import Seat
from referee.game.settings import SettingError, check_possible, rules_from, settings_of
from referee.game.teams import team_to_join
from referee.service.commands import ChooseRules
from referee.service.game_night import GameNight
from referee.store.house_rules import RuleStore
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


class SeatChoice(BaseModel):
    """A newcomer whose `team` is left out joins the one that they left, or else the smallest."""

    name: str
    hours: tuple[float, ...]
    team: str | None = None
    demon_pile: int | None = None
    id: Annotated[str | None, Field(max_length=64, pattern=r"^[^\x00-\x1f]*$")] = None


class Seats(BaseModel):
    seats: list[SeatChoice]


class HouseRules(BaseModel):
    """Unless they may `replace`, they neither overwrite saved rules nor end the match."""

    settings: dict[str, Any]
    save_as: str | None = None
    replace: bool = True


class RulesName(BaseModel):
    name: str


class Switch(BaseModel):
    on: bool


class Switches(BaseModel):
    """Switches that are left out stay as they are."""

    seats: bool | None = None
    rounds: bool | None = None
    counts: bool | None = None
    listens: Literal["off", "camera", "computer"] | None = None


class Player(BaseModel):
    player: str


class Admission(Player):
    let_in: bool


def _seats(chosen: Sequence[SeatChoice], played: Sequence[Seat]) -> list[Seat]:
    seats = [
        Seat(c.name.strip(), c.hours, c.team and c.team.strip(), c.demon_pile, c.id) for c in chosen
    ]
    open_ones = [index for index, c in enumerate(chosen) if "team" not in c.model_fields_set]
    while open_ones:
        placed = [seat for index, seat in enumerate(seats) if index not in open_ones]
        index = open_ones.pop(0)
        seats[index] = replace(seats[index], team=team_to_join(seats[index].name, placed, played))
    return seats


def _thumbnail(night: GameNight, name: str) -> bytes:
    if (source := night.capture.source) and source.name == name:
        return as_jpeg(night.feed.frame().resized(THUMBNAIL_PX))
    with closing(Camera(name).frames()) as frames:
        return as_jpeg(next(islice(frames, WARMING_FRAMES, None)).resized(THUMBNAIL_PX))


def setup_routes(night: GameNight, phones: PhoneServers) -> APIRouter:
    router = APIRouter()

    def rule_store() -> RuleStore:
        if night.rule_store is None:
            raise RefereeError("The demo saves nothing. Save rules in `referee play`.")
        return night.rule_store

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
        state = night.match.state
        night.seat(_seats(body.seats, () if state.is_won else state.seats))

    @router.get("/rules")
    def known_rules() -> Json:
        saved = night.rule_store.load() if night.rule_store else {}
        return {name: settings_of(rules) for name, rules in (PRESETS | saved).items()}

    @router.get("/rules/titles")
    def titles_of_presets() -> dict[str, str]:
        return TITLES

    @router.post("/rules", status_code=204)
    def choose_rules(body: HouseRules) -> None:
        try:
            check_possible(rules := rules_from(body.settings))
        except SettingError as error:
            raise RefereeError(error.for_the_page) from None
        if body.save_as is not None:
            rule_store().save(body.save_as.strip(), rules, body.replace)
        night.submit(ChooseRules(rules, may_end=body.replace))

    @router.post("/rules/delete", status_code=204)
    def delete_rules(body: RulesName) -> None:
        rule_store().delete(body.name)

    @router.get("/rules/saved")
    def saved_rules() -> list[str]:
        return list(night.rule_store.load()) if night.rule_store else []

    @router.post("/phones", status_code=204)
    def let_phones_in(body: Switch) -> None:
        phones.set_players_enabled(body.on)

    @router.post("/room", status_code=204)
    def show_in_the_room(body: Switch) -> None:
        phones.set_room_enabled(body.on)

    @router.post("/room/new-code", status_code=204)
    def new_room_code() -> None:
        phones.room_code.renew()

    @router.post("/phones/replays", status_code=204)
    def show_replays_on_phones(body: Switch) -> None:
        night.change(replays_on_phones=body.on)

    @router.post("/automatic", status_code=204)
    def automate(body: Switches) -> None:
        night.automate(**body.model_dump(exclude_none=True))

    @router.post("/phones/waiting", status_code=204)
    def answer_waiting_phone(body: Admission) -> None:
        night.update(lambda s: s.with_waiting_answered(s.key_of(body.player), body.let_in))

    @router.post("/phones/free", status_code=204)
    def free_name(body: Player) -> None:
        night.update(lambda setup: setup.without_phones_of(setup.key_of(body.player)))

    return router
