"""A player's phone. It can call, challenge and give its own count, and cannot see the camera."""

from __future__ import annotations

import secrets
import threading
from dataclasses import replace
from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Cookie, FastAPI, Response, WebSocket
from pydantic import BaseModel

from referee.errors import RefereeError
from referee.game.events import Tally
from referee.game.outcome import Outcome
from referee.game.scores import is_tallied
from referee.game.seats import check_seated
from referee.table.table import Table
from referee.web.guard import COOKIE_S, Guard, Lock
from referee.web.site import Json, push, site
from referee.web.views import countdown, match_view, phase, round_view

PUSH_EVERY_S = 0.2
PLAYS_SHOWN = 8
_KEY, _PAD = "referee-players", "referee-pad"
Pad = Annotated[str | None, Cookie(alias=_PAD)]


class Joining(BaseModel):
    player: str


class Challenge(BaseModel):
    round: int
    play: int


class OwnCount(BaseModel):
    """`played` is for a round that is scored by hand."""

    round: int
    left: int | None = None
    played: int | None = None


@lru_cache(maxsize=1)
def _brief(match_id: int, number: int, outcome: Outcome) -> Json:
    whole = round_view(match_id, number, outcome)
    kept = {key: whole[key] for key in ("number", "players", "lines", "caller", "watched")}
    return kept | {"plays": whole["plays"][: -PLAYS_SHOWN - 1 : -1]}


def _free_names(table: Table) -> list[str]:
    """A pair that shares a deck may have a phone each."""
    taken = list(table.setup.keys.pads.values())
    return [seat.name for seat in table.setup.seats if taken.count(seat.name) < len(seat.hours)]


def _player(table: Table, pad: str | None) -> str | None:
    name = table.setup.keys.pads.get(pad or "")
    in_round = table.match.rounds[-1].record.players if not table.match.is_between_rounds else []
    return name if name in in_round or name in [seat.name for seat in table.setup.seats] else None


def _state(table: Table, pad: str | None) -> Json:
    match, rounds = table.match, table.match.rounds
    return {
        "player": _player(table, pad),
        "free": _free_names(table),
        "phase": phase(rounds),
        "countdown": countdown(rounds, table.feed.now_ns),
        "round": _brief(match.id, len(rounds), rounds[-1]) if rounds else None,
        "match": match_view(match.id, rounds),
    }


def _give_count(table: Table, player: str, body: OwnCount) -> None:
    """Once only: to change a count is to correct it, which is for the host."""
    match = table.match
    record = match.round(body.round).record
    if body.round != len(match.rounds):
        raise RefereeError("That round is over. Ask the host to change it.")
    is_given = body.played is not None and (record.start.watched or is_tallied(record, player))
    if is_given or (body.left is not None and player in record.left):
        raise RefereeError("That has been counted already. Ask the host to change it.")
    if body.played is not None:
        match.tally(body.round, Tally.PLAYED, {player: body.played})
    if body.left is not None:
        match.count(body.round, {player: body.left})


def pad_app(table: Table) -> FastAPI:
    router, joining = APIRouter(), threading.Lock()
    lock = Lock(_KEY, lambda: table.setup.keys.players)

    def player(pad: str | None) -> str:
        if (name := _player(table, pad)) is None:
            raise RefereeError("This phone is nobody's yet. Choose your name.")
        return name

    @router.get("/state")
    def state(pad: Pad = None) -> Json:
        return _state(table, pad)

    @router.websocket("/live")
    async def live(socket: WebSocket, pad: Pad = None) -> None:
        key = socket.cookies.get(_KEY)
        await push(socket, lambda: _state(table, pad) if lock.opens_to(key) else None, PUSH_EVERY_S)

    @router.post("/join", status_code=204)
    def join(body: Joining, response: Response, pad: Pad = None) -> None:
        with joining:
            check_seated(body.player, table.setup.seats)
            if _player(table, pad) or body.player not in _free_names(table):
                raise RefereeError("That name or this phone is taken. The host can free it.")
            keys, pad = table.setup.keys, secrets.token_urlsafe(16)
            table.change(keys=replace(keys, pads=keys.pads | {pad: body.player}))
        response.set_cookie(_PAD, pad, COOKIE_S, httponly=True)

    @router.post("/call", status_code=204)
    def call(pad: Pad = None) -> None:
        table.call(player(pad))

    @router.post("/challenge", status_code=204)
    def challenge(body: Challenge, pad: Pad = None) -> None:
        table.match.challenge(body.round, body.play, player(pad))

    @router.post("/count", status_code=204)
    def count(body: OwnCount, pad: Pad = None) -> None:
        _give_count(table, player(pad), body)

    app = site("pad", router)
    app.add_middleware(Guard, lock)
    return app
