"""Routes for looking at any round again, and for the table's word on it."""

from __future__ import annotations

import base64
from typing import Annotated

import cv2
from fastapi import APIRouter
from pydantic import BaseModel, Field

from referee.replay.closeup import Still
from referee.table.archive import Archive
from referee.web.view import Json, history, round_view

ROUND = "/matches/{match}/rounds/{number}"


class Decision(BaseModel):
    player: str | None


class Settlement(BaseModel):
    winners: list[int]


class Moment(BaseModel):
    at: Annotated[float, Field(ge=0, lt=1e8)]


def _still(still: Still) -> Json:
    packed = cv2.imencode(".jpg", still.picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    jpeg = base64.b64encode(packed.tobytes()).decode()
    return {"time": still.time_ns / 1e9, "dropped": still.dropped, "jpeg": jpeg}


def review_routes(archive: Archive) -> APIRouter:
    router = APIRouter()

    @router.get("/matches")
    def matches() -> list[Json]:
        return history(archive)

    @router.post("/matches/{match}/delete-film", status_code=204)
    def delete_film(match: int) -> None:
        archive.delete_film(match)

    @router.get(ROUND)
    def one_round(match: int, number: int) -> Json:
        return round_view(archive.match(match), number)

    @router.post(ROUND + "/move-call", status_code=204)
    def move_call(match: int, number: int, body: Moment) -> None:
        archive.match(match).move_call(number, round(body.at * 1e9))

    @router.get(ROUND + "/plays/{play}/frames")
    def frames(match: int, number: int, play: int) -> list[Json]:
        return [_still(still) for still in archive.stills(match, number, play)]

    @router.post(ROUND + "/plays/{play}/decide", status_code=204)
    def decide(match: int, number: int, play: int, body: Decision) -> None:
        archive.match(match).decide(number, play, body.player)

    @router.post(ROUND + "/plays/{play}/settle", status_code=204)
    def settle(match: int, number: int, play: int, body: Settlement) -> None:
        archive.match(match).settle(number, play, body.winners)

    return router
