"""A player's phone. It can call, challenge and give its own count, and cannot see the camera."""

from __future__ import annotations

import secrets
from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Cookie, FastAPI, Response, WebSocket
from pydantic import BaseModel

from referee.errors import RefereeError
from referee.game.events import Tally
from referee.game.outcome import Outcome
from referee.game.scores import is_tallied
from referee.game.seats import check_seated
from referee.service.game_night import GameNight
from referee.store.setup import Setup
from referee.web.access import COOKIE_S, AccessMiddleware, LinkSecret
from referee.web.base_app import Json, base_app
from referee.web.push import push
from referee.web.views import countdown, match_view, phase, round_view

PUSH_EVERY_S = 0.2
PLAYS_SHOWN = 8
_KEY, _PAD = "referee-players", "referee-pad"
PhoneKey = Annotated[str | None, Cookie(alias=_PAD)]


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


def _free_names(setup: Setup) -> list[str]:
    """A pair that shares a deck may have a phone each."""
    taken = list(setup.keys.pads.values())
    return [seat.name for seat in setup.seats if taken.count(seat.name) < len(seat.hours)]


def _player(night: GameNight, phone_key: str | None) -> str | None:
    name = night.setup.keys.pads.get(phone_key or "")
    in_round = night.match.rounds[-1].record.players if not night.match.is_between_rounds else []
    return name if name in in_round or name in [seat.name for seat in night.setup.seats] else None


def _state(night: GameNight, phone_key: str | None) -> Json:
    match, rounds = night.match, night.match.rounds
    return {
        "player": _player(night, phone_key),
        "free": _free_names(night.setup),
        "phase": phase(rounds),
        "countdown": countdown(rounds, night.capture.now_ns),
        "round": _brief(match.id, len(rounds), rounds[-1]) if rounds else None,
        "match": match_view(match.id, rounds),
    }


def _give_count(night: GameNight, player: str, body: OwnCount) -> None:
    """Once only: to change a count is to correct it, which is for the host."""
    match = night.match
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


def player_app(night: GameNight) -> FastAPI:
    router = APIRouter()
    lock = LinkSecret(_KEY, lambda: night.setup.keys.players)

    def player(phone_key: str | None) -> str:
        if (name := _player(night, phone_key)) is None:
            raise RefereeError("This phone is nobody's yet. Choose your name.")
        return name

    @router.get("/state")
    def state(phone_key: PhoneKey = None) -> Json:
        return _state(night, phone_key)

    @router.websocket("/live")
    async def live(socket: WebSocket, phone_key: PhoneKey = None) -> None:
        key = socket.cookies.get(_KEY)
        await push(
            socket, lambda: _state(night, phone_key) if lock.accepts(key) else None, PUSH_EVERY_S
        )

    @router.post("/join", status_code=204)
    def join(body: Joining, response: Response, phone_key: PhoneKey = None) -> None:
        new_key = secrets.token_urlsafe(16)

        def joined(setup: Setup) -> Setup:
            check_seated(body.player, setup.seats)
            if _player(night, phone_key) or body.player not in _free_names(setup):
                raise RefereeError("That name or this phone is taken. The host can free it.")
            return setup.with_keys(pads=setup.keys.pads | {new_key: body.player})

        night.update(joined)
        response.set_cookie(_PAD, new_key, COOKIE_S, httponly=True)

    @router.post("/call", status_code=204)
    def call(phone_key: PhoneKey = None) -> None:
        night.call(player(phone_key))

    @router.post("/challenge", status_code=204)
    def challenge(body: Challenge, phone_key: PhoneKey = None) -> None:
        night.match.challenge(body.round, body.play, player(phone_key))

    @router.post("/count", status_code=204)
    def count(body: OwnCount, phone_key: PhoneKey = None) -> None:
        _give_count(night, player(phone_key), body)

    app = base_app("player", router)
    app.add_middleware(AccessMiddleware, lock)
    return app
