"""Scoring a whole evening's film, and moving the rounds that were found in it."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from referee.capture.photos import as_jpeg
from referee.errors import RefereeError
from referee.game.events import Landing
from referee.game.outcome import Outcome
from referee.game.rules import SECOND_NS
from referee.service.carry_over import Times
from referee.service.film_cuts import FilmCuts
from referee.service.film_import import FilmImport
from referee.service.game_night import GameNight
from referee.service.match_archive import open_whole
from referee.web.base_app import Json
from referee.web.uploads import save_upload

STILL_PX = 960
Seconds = Annotated[float, Field(ge=0, lt=1e6)]


class Rounds(BaseModel):
    """Each one's start, and when its play stops. Unless it may `replace`, it loses no answer.
    To `undo` is to go back to the `earlier` rounds, and forget these."""

    rounds: Annotated[list[tuple[Seconds, Seconds | None]], Field(max_length=999)]
    replace: bool = True
    undo: bool = False


def _seconds(rounds: Sequence[Times]) -> list[list[float | None]]:
    return [[ns and ns / 1e9 for ns in times] for times in rounds]


def _sighting(rounds: Sequence[Outcome], player: str) -> Json:
    """A moment at which this player's arm is laying a card, as far from other plays as can be."""

    def clear_ns(one: tuple[int, Landing]) -> int:
        others = (r.landing for r in rounds[one[0] - 1].rulings if r.landing.player != player)
        return min((abs(a.window.by_ns - one[1].window.by_ns) for a in others), default=0)

    own = [
        (number, ruling.landing)
        for number, outcome in enumerate(rounds, 1)
        for ruling in outcome.rulings
        if ruling.landing.player == player and ruling.sure and ruling.stands
    ]
    number, landing = max(own, key=clear_ns, default=(1, None))
    return {"player": player, "round": number, "play": landing.play if landing else None}


def film_routes(night: GameNight, films: FilmImport) -> APIRouter:
    router, archive = APIRouter(), night.archive

    @router.get("/film")
    def job() -> Json | None:
        return asdict(films.job) if films.job else None

    @router.get("/film/check", status_code=204)
    def check(size: Annotated[int, Query(ge=0, lt=2**53)]) -> None:
        """A browser sends a whole upload before it reads a refusal, so the page asks first."""
        films.check(size)

    @router.post("/film", status_code=204)
    async def upload(
        request: Request,
        name: Annotated[str, Query(min_length=1, max_length=300)],
        listen: bool = True,
        content_length: Annotated[int, Header(include_in_schema=False)] = 0,
    ) -> None:
        path = await asyncio.to_thread(films.begin, name, content_length)
        is_whole = False
        try:
            is_whole = await save_upload(request, path, name, films.is_cancelled)
        finally:
            if not is_whole:
                films.abandon()
        if is_whole:
            films.score(path, listen)

    @router.post("/film/cancel", status_code=204)
    def cancel() -> None:
        films.cancel()

    @router.get("/matches/{match}/film")
    def rounds(match: int) -> Json:
        path, chosen = archive.whole_film(match), archive.match(match)
        film, cuts = open_whole(path), FilmCuts(chosen, path)
        hours = {s.name: s.hours[0] for one in chosen.rounds for s in one.record.start.seats}
        return {
            "match": match,
            "seconds": film.seconds,
            "rounds": _seconds(cuts.present),
            "earlier": (earlier := cuts.earlier) and _seconds(earlier),
            "seats": list(hours.items()),
            "sightings": [_sighting(chosen.rounds, player) for player in hours],
        }

    @router.post("/matches/{match}/film", status_code=204)
    def move_rounds(match: int, body: Rounds) -> None:
        wanted = [
            (round(began * 1e9), None if stop is None else round(stop * 1e9))
            for began, stop in body.rounds
        ]
        films.move_rounds(match, wanted, body.replace, body.undo)

    @router.get("/matches/{match}/film/video")
    def video(match: int) -> Response:
        return FileResponse(archive.whole_film(match), media_type="video/mp4")

    @router.get("/matches/{match}/film/still")
    def still(match: int, at: Annotated[float, Query(ge=0, lt=1e6)]) -> Response:
        """For a film that the browser cannot play."""
        film, at_ns = open_whole(archive.whole_film(match)), round(at * 1e9)
        with closing(film.between(at_ns, at_ns + SECOND_NS)) as frames:
            if (frame := next(frames, None)) is None:
                raise RefereeError("The film has no picture there.")
        return Response(as_jpeg(frame.resized(STILL_PX)), media_type="image/jpeg")

    return router
