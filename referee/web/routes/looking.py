"""Having the camera take a close look: checks, counts, backs, seats and lessons."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from referee.capture.frame import Frame
from referee.counting.shares import Share
from referee.errors import RefereeError
from referee.game.seats import check_seated
from referee.table.table import Table
from referee.vision.checks import check_picture, check_rate
from referee.web.site import Json


class Named(BaseModel):
    name: str


def _share(share: Share) -> Json:
    outlines = [card.corners.round().astype(int).tolist() for card in share.cards]
    return {"player": share.player, "sure": share.sure, "cards": outlines}


def looking_routes(table: Table) -> APIRouter:
    router, teacher, turn = APIRouter(), table.teacher, threading.Lock()

    @contextmanager
    def looking() -> Iterator[Frame]:
        """One look at a time, and none during play: each takes a core for about a second."""
        with turn:
            if table.match.is_in_play:
                raise RefereeError("The camera is watching the round. Wait until it ends.")
            yield table.frame()

    @router.get("/checks")
    def checks() -> list[Json]:
        with looking() as frame:
            size, *others = check_picture(frame.picture, teacher.models)
        return [asdict(c) for c in (size, check_rate(table.feed.fps, not frame.doubt_ns), *others)]

    @router.get("/dealt")
    def dealt(what: Literal["left", "played"], only_new: bool = True) -> list[Json]:
        record, backs = table.match.round(len(table.match.rounds)).record, table.setup.backs
        with looking() as frame:
            if what == "left":
                return list(map(_share, table.census.leftovers(frame, record, backs, only_new)))
            return list(map(_share, table.census.centre(frame, record.start.seats, backs)))

    @router.post("/backs/show", status_code=204)
    def show_back(body: Named) -> None:
        check_seated(body.name, seats := table.setup.seats)
        backs = {s.name: back for s in seats if (back := table.setup.backs.get(s.name))}
        with looking() as frame:
            back = table.census.back_of(body.name, frame, backs)
        table.change(backs=table.setup.backs | {body.name: back})

    @router.post("/backs/forget", status_code=204)
    def forget_back(body: Named) -> None:
        table.change(backs={n: back for n, back in table.setup.backs.items() if n != body.name})

    @router.post("/reach")
    def reach() -> Json:
        return {"hour": table.usher.wait_for_arm(table.frame())}

    @router.post("/deck/show", status_code=204)
    def show_deck() -> None:
        with looking() as frame:
            teacher.show(frame.picture)

    @router.post("/deck/start-again", status_code=204)
    def start_again() -> None:
        teacher.start_again()

    @router.post("/deck/teach", status_code=204)
    def teach(body: Named) -> None:
        teacher.teach(body.name.strip())

    return router
