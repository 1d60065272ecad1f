"""Routes that inspect the present picture: counts, backs, seats and deck photos."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from referee.capture.frame import Frame
from referee.counting.by_player import PlayerCards
from referee.game.seats import seat_of
from referee.service.game_night import GameNight
from referee.web.base_app import Json


class Named(BaseModel):
    name: str


def _share(share: PlayerCards) -> Json:
    outlines = [card.corners.round().astype(int).tolist() for card in share.cards]
    return {"player": share.player, "sure": share.sure, "cards": outlines}


def inspection_routes(night: GameNight) -> APIRouter:
    router, turn = APIRouter(), threading.Lock()

    @contextmanager
    def current_frame() -> Iterator[Frame]:
        """One look at a time: each takes a core for about a second."""
        with turn:
            yield night.frame_between_rounds()

    @router.get("/dealt")
    def dealt(what: Literal["left", "played"], only_new: bool = True) -> list[Json]:
        with current_frame() as frame:
            counter = night.counter(night.match, night.feed.references)
            count = counter.leftovers if what == "left" else counter.centre
            return list(map(_share, count(frame, only_new)))

    @router.post("/backs/show", status_code=204)
    def show_back(body: Named) -> None:
        seats = night.setup.seats
        seat, backs = seat_of(body.name, seats), night.setup.backs_of(seats)
        with current_frame() as frame:
            back = night.teacher.leftover_counter.back_of(seat.name, frame.picture, backs)
        night.update(lambda setup: replace(setup, backs=setup.backs | {seat.key: back}))

    @router.post("/backs/forget", status_code=204)
    def forget_back(body: Named) -> None:
        night.update(lambda setup: setup.without_back(setup.key_of(body.name)))

    @router.post("/reach")
    def reach() -> Json:
        return {"hour": night.feed.seat_calibration.wait_for_arm(night.feed.frame())}

    @router.post("/deck/show", status_code=204)
    def show_deck() -> None:
        with current_frame() as frame:
            night.teacher.show(frame.picture)

    @router.post("/deck/start-again", status_code=204)
    def start_again() -> None:
        night.teacher.start_again()

    @router.post("/deck/teach", status_code=204)
    def teach(body: Named) -> None:
        night.teacher.teach(body.name.strip())

    return router
