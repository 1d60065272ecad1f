"""Looking at any match or round again, and the table's word on it."""

from __future__ import annotations

import base64
import json
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from referee.capture.photos import as_jpeg
from referee.game.events import Tally
from referee.game.scores import is_tallied
from referee.game.standings import standings
from referee.recording.closeup import CloseupFrame
from referee.service.game_night import GameNight
from referee.service.match_archive import MatchArchive
from referee.store.export import match_json, matches_csv
from referee.web.base_app import Json
from referee.web.views import match_view, round_view


class Who(BaseModel):
    player: str | None


class Settlement(BaseModel):
    winners: list[int]


class Moment(BaseModel):
    at: Annotated[float, Field(ge=0, lt=1e9)]


class Counts(BaseModel):
    what: Tally | Literal["left"]
    counts: dict[str, int]


class Addition(BaseModel):
    player: str
    cards: int


def _still(still: CloseupFrame) -> Json:
    jpeg = base64.b64encode(as_jpeg(still.picture, 85)).decode()
    return {"time": still.time_ns / 1e9, "dropped": still.dropped, "jpeg": jpeg}


def match_routes(archive: MatchArchive) -> APIRouter:
    router = APIRouter(prefix="/matches")

    @router.get("")
    def history() -> list[Json]:
        """The latest first."""
        recordings = archive.recordings
        return [
            {
                "match": match,
                "began": entry.began.isoformat(),
                "players": archive.match(match).players,
                "winners": standings(archive.match(match).rounds).winners,
                "rounds": entry.rounds,
                "has_film": any(
                    recordings and recordings.existing(match, n + 1) for n in range(entry.rounds)
                ),
            }
            for match, entry in reversed(archive.log.matches().items())
        ]

    @router.get("/{match}")
    def one_match(match: int) -> Json | None:
        return match_view(match, archive.match(match).rounds)

    @router.get("/{match}/export")
    def export(match: int, kind: Literal["csv", "json"]) -> Response:
        chosen = archive.match(match)
        text = f"\ufeff{matches_csv([chosen])}" if kind == "csv" else json.dumps(match_json(chosen))
        headers = {"Content-Disposition": f"attachment; filename=match-{match}.{kind}"}
        return Response(text, 200, headers, "text/csv" if kind == "csv" else "application/json")

    @router.post("/{match}/delete-film", status_code=204)
    def delete_film(match: int) -> None:
        archive.delete_film(match)

    return router


def round_routes(night: GameNight) -> APIRouter:
    router, archive = APIRouter(prefix="/matches/{match}/rounds/{number}"), night.archive

    @router.get("")
    def one_round(match: int, number: int) -> Json:
        return round_view(match, number, archive.match(match).round(number))

    @router.post("/count", status_code=204)
    def count(match: int, number: int, body: Counts) -> None:
        chosen = archive.match(match)
        if not isinstance(body.what, Tally):
            return chosen.count(number, body.counts)
        chosen.tally(number, body.what, body.counts)
        record = chosen.round(number).record
        if record.start.watched and all(is_tallied(record, player) for player in record.players):
            night.change(audited=True)
        return None

    @router.post("/add", status_code=204)
    def add(match: int, number: int, body: Addition) -> None:
        archive.match(match).add(number, body.player, body.cards)

    @router.post("/caller", status_code=204)
    def name_caller(match: int, number: int, body: Who) -> None:
        archive.match(match).name_caller(number, body.player)

    @router.post("/move-call", status_code=204)
    def move_call(match: int, number: int, body: Moment) -> None:
        archive.match(match).move_call(number, round(body.at * 1e9))

    @router.post("/undo", status_code=204)
    def undo(match: int, number: int) -> None:
        archive.match(match).undo(number)

    @router.get("/plays/{play}/frames")
    def frames(match: int, number: int, play: int) -> list[Json]:
        return [_still(still) for still in archive.stills(match, number, play)]

    @router.post("/plays/{play}/decide", status_code=204)
    def decide(match: int, number: int, play: int, body: Who) -> None:
        archive.match(match).decide(number, play, body.player)

    @router.post("/plays/{play}/settle", status_code=204)
    def settle(match: int, number: int, play: int, body: Settlement) -> None:
        archive.match(match).settle(number, play, body.winners)

    return router
