"""A round's film: the frames of a play, of the call, or of any place and time."""

from __future__ import annotations

import base64
from dataclasses import dataclass

from fastapi import APIRouter

from referee.capture.photos import as_jpeg
from referee.recording.closeup import CloseupFrame, rewound, table_at
from referee.service.game_night import GameNight
from referee.web.base_app import Json
from referee.web.routes.rounds import CardLength, Pixel, Seconds


@dataclass(frozen=True)
class _Pile:
    at: tuple[int, int]
    card_px: int


def still_json(still: CloseupFrame) -> Json:
    return {
        "time": still.time_ns / 1e9,
        "dropped": still.dropped,
        "box": still.box,
        "size": still.size,
        "jpeg": base64.b64encode(as_jpeg(still.picture, 85)).decode(),
    }


def replay_routes(night: GameNight) -> APIRouter:
    router, archive = APIRouter(prefix="/matches/{match}/rounds/{number}"), night.archive

    @router.get("/plays/{play}/frames")
    def of_play(match: int, number: int, play: int) -> list[Json]:
        return [still_json(still) for still in archive.stills(match, number, play)]

    @router.get("/call/frames")
    def callers_pile(match: int, number: int) -> list[Json]:
        return [still_json(still) for still in archive.callers_pile(match, number)]

    @router.get("/frames")
    def between(
        match: int,
        number: int,
        since: Seconds,
        until: Seconds,
        x: Pixel = 0,
        y: Pixel = 0,
        card_px: CardLength | None = None,
    ) -> list[Json]:
        """Up to 3.5 s of them. With a `card_px` they are cut to the pile at `x` and `y`."""
        film, pile = archive.film(match, number), _Pile((x, y), card_px) if card_px else None
        return list(map(still_json, rewound(film, round(since * 1e9), round(until * 1e9), pile)))

    @router.get("/frame")
    def whole_table(match: int, number: int, time: Seconds) -> Json:
        return still_json(table_at(archive.film(match, number), round(time * 1e9)))

    return router
