"""The table as it is now, and starting and stopping play."""

from __future__ import annotations

import time
from dataclasses import asdict

from fastapi import APIRouter, Response, WebSocket
from pydantic import BaseModel

from referee.capture.film import Film
from referee.capture.photos import as_jpeg
from referee.game.outcome import Outcome
from referee.game.settings import settings_of
from referee.game.standings import aim
from referee.store.setup import Setup
from referee.table.table import Table
from referee.web.phones import Phones
from referee.web.site import Json, push
from referee.web.views import countdown, match_view, phase, round_view

PICTURE_PX = 1100
PUSH_EVERY_S, STILL_WAITS = 0.07, 12


class Call(BaseModel):
    player: str | None


def _freeze(outcome: Outcome, now_ns: int) -> int | None:
    """A play of the race for which play must stop."""
    asked = () if outcome.record.call else outcome.questions
    return next((c.landings[0].play for c in asked if c.freezes(outcome.record, now_ns)), None)


def _setup(setup: Setup) -> Json:
    return {
        "seats": [asdict(seat) for seat in setup.seats],
        "rules": settings_of(setup.rules),
        "aim": aim(setup.rules),
        "centre": setup.centre,
        "backs": setup.backs,
        "audited": setup.audited,
    }


class _State:
    def __init__(self, table: Table, phones: Phones) -> None:
        self._table, self._phones = table, phones
        self._setup = table.setup, _setup(table.setup)

    def __call__(self) -> Json:
        table = self._table
        match, feed, teacher, setup = table.match, table.feed, table.teacher, table.setup
        rounds, frame, source = match.rounds, feed.frame, feed.source
        if self._setup[0] is not setup:
            self._setup = setup, _setup(setup)
        troubles = feed.trouble, table.lookout.trouble, table.recorder and table.recorder.trouble
        warnings = table.lookout.warnings if match.is_in_play else ()
        return {
            "phase": phase(rounds),
            "countdown": countdown(rounds, feed.now_ns),
            "round": round_view(match.id, len(rounds), rounds[-1]) if rounds else None,
            "match": match_view(match.id, rounds),
            "freeze": _freeze(rounds[-1], feed.now_ns) if rounds else None,
            "setup": self._setup[1],
            "camera": {
                "name": source.name if source else None,
                "size": frame.size if frame else None,
                "flowing": feed.is_flowing and frame is not None,
                "is_film": isinstance(source, Film),
                "film_ended": feed.has_ended,
            },
            "troubles": [trouble for trouble in (*troubles, *warnings) if trouble],
            "phones": {**self._phones.codes, "joined": sorted(setup.keys.pads.values())},
            "decks": {"names": teacher.names, "shown": teacher.shown} if table.data else None,
            "piles": [
                {"pile": p.number, "corners": p.corners, "top": str(p.top) if p.top else None}
                for p in (table.lookout.piles if match.is_in_play else ())
            ],
        }


def live_routes(table: Table, phones: Phones) -> APIRouter:
    router, state = APIRouter(), _State(table, phones)

    @router.get("/state")
    def current_state() -> Json:
        return state()

    @router.websocket("/live")
    async def live(socket: WebSocket) -> None:
        await push(socket, state, PUSH_EVERY_S, table.lookout.listeners)

    @router.get("/frames")
    def frames() -> Json:
        """How many the rounds have had since the program began, and how many were lost."""
        return {
            "offered": table.lookout.offered,
            "unwatched": table.lookout.dropped,
            "unrecorded": table.recorder.dropped if table.recorder else 0,
        }

    @router.get("/picture")
    def picture() -> Response:
        """A page asks again as soon as it has one, so a still table's is slow to come."""
        for _ in range(STILL_WAITS):
            time.sleep(PUSH_EVERY_S * table.thinner.is_still)
        if (frame := table.feed.frame) is None:
            return Response(status_code=204)
        pixels = frame.resized(min(PICTURE_PX, max(frame.preview.shape)))
        return Response(as_jpeg(pixels), media_type="image/jpeg")

    @router.post("/start", status_code=204)
    def start() -> None:
        table.start_round()

    @router.post("/call", status_code=204)
    def call(body: Call) -> None:
        table.call(body.player)

    @router.post("/false-call", status_code=204)
    def false_call() -> None:
        table.match.false_call()

    @router.post("/new-match", status_code=204)
    def new_match() -> None:
        table.new_match()

    return router
