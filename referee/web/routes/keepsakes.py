"""Highlights, and pictures and films to save."""

from __future__ import annotations

from typing import Literal

from fastapi import APIRouter, Response

from referee.game.highlights import Kind
from referee.service import keepsakes
from referee.service.game_night import GameNight
from referee.web.base_app import Json
from referee.web.routes.replays import still_json

Format = Literal["mp4", "png"]


def _download(body: bytes, name: str, kind: Format) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}.{kind}"}
    return Response(body, 200, headers, "video/mp4" if kind == "mp4" else "image/png")


def keepsake_routes(night: GameNight) -> APIRouter:
    router, archive = APIRouter(prefix="/matches/{match}"), night.archive

    @router.get("/rounds/{number}/plays/{play}/replay")
    def replay(match: int, number: int, play: int, kind: Format) -> Response:
        body = keepsakes.replay(archive, match, number, play, kind == "mp4")
        return _download(body, f"match-{match}-round-{number}-play-{play}", kind)

    @router.get("/picture")
    def picture(match: int) -> Response:
        return _download(keepsakes.picture_of_match(archive, match), f"match-{match}", "png")

    @router.get("/highlights")
    def highlights_film(match: int) -> Response:
        body = keepsakes.film_of_match(archive, match)
        return _download(body, f"match-{match}-highlights", "mp4")

    @router.get("/highlights/{kind}/frames")
    def highlight_frames(match: int, kind: Kind) -> list[Json]:
        return list(map(still_json, keepsakes.highlight_stills(archive, match, kind)))

    return router
