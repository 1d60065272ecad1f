"""A player's phone. It can do its own player's part of a round, and cannot see the live picture."""

from __future__ import annotations

import secrets
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Cookie, FastAPI, Request, Response, WebSocket
from pydantic import BaseModel
from starlette.requests import HTTPConnection

from referee.errors import RefereeError
from referee.game import play_actions, requests
from referee.game.events import Doubt, Event, Requested
from referee.game.outcome import Outcome
from referee.game.own_questions import check_own
from referee.game.seats import seat_of
from referee.service.commands import RenamePlayer
from referee.service.game_night import GameNight
from referee.service.match import Action
from referee.store.setup import Setup
from referee.web.access import COOKIE_S, LOCAL_NAMES, AccessMiddleware, LinkSecret
from referee.web.base_app import Json, base_app
from referee.web.phone_views import phone_state, player_of
from referee.web.push import push
from referee.web.revisions import with_revision
from referee.web.routes.plays import CardName, YesOrNo
from referee.web.routes.replays import still_json

PUSH_EVERY_S = 0.2
_KEY, _PAD = "referee-players", "referee-pad"
PhoneKey = Annotated[str | None, Cookie(alias=_PAD)]


class Joining(BaseModel):
    player: str


class Challenge(BaseModel):
    round: int
    play: int


class OwnCount(BaseModel):
    """`played` and `kings` are for a round that is scored by hand. A count that has been given
    is changed only if it is `correcting`."""

    round: int
    left: int | None = None
    played: int | None = None
    kings: int | None = None
    correcting: bool = False


class WentOut(BaseModel):
    round: int


class Readiness(BaseModel):
    ready: bool


class OwnName(BaseModel):
    name: str


def _device(request: Request) -> str | None:
    """The device's network address. This computer has none, since whoever is at it is the host."""
    address = request.client.host if request.client else None
    return None if address in LOCAL_NAMES else address


def player_app(night: GameNight) -> FastAPI:
    router = APIRouter()
    lock = LinkSecret(_KEY, lambda: night.setup.keys.players)

    def player(phone_key: str | None) -> str:
        if (name := player_of(night, phone_key)) is None:
            raise RefereeError("This phone is nobody's yet. Choose your name.")
        return name

    def check_not_won() -> None:
        if night.match.state.is_won:
            raise RefereeError("This match has been won. Only the table's screen can change it.")

    @router.get("/state")
    def state(request: HTTPConnection, phone_key: PhoneKey = None) -> Json:
        return with_revision(request, lambda: phone_state(night, phone_key))

    @router.websocket("/live")
    async def live(socket: WebSocket, phone_key: PhoneKey = None) -> None:
        key = socket.cookies.get(_KEY)
        await push(
            socket, lambda: state(socket, phone_key) if lock.accepts(key) else None, PUSH_EVERY_S
        )

    @router.post("/join", status_code=204)
    def join(
        body: Joining, request: Request, response: Response, phone_key: PhoneKey = None
    ) -> None:
        new_key = secrets.token_urlsafe(16)

        def joined(setup: Setup) -> Setup:
            seat = seat_of(body.player, setup.seats)
            if player_of(night, phone_key) or seat not in setup.free_seats():
                raise RefereeError("That name or this phone is taken. The host can free it.")
            return setup.with_phone(new_key, seat.key, _device(request))

        night.update(joined)
        response.set_cookie(_PAD, new_key, COOKIE_S, httponly=True)

    @router.post("/call", status_code=204)
    def call(phone_key: PhoneKey = None) -> None:
        if not night.match.is_in_play:
            check_not_won()
        night.call(player(phone_key))

    @router.post("/went-out", status_code=204)
    def went_out(body: WentOut, phone_key: PhoneKey = None) -> None:
        name, match = player(phone_key), night.match
        night.say(
            match.id,
            body.round,
            lambda o: requests.went_out(o, name, match.state.is_closed(body.round)),
        )

    @router.post("/challenge", status_code=204)
    def challenge(body: Challenge, phone_key: PhoneKey = None) -> None:
        name = player(phone_key)
        night.say(night.match.id, body.round, lambda o: play_actions.challenge(o, body.play, name))

    @router.post("/count", status_code=204)
    def count(body: OwnCount, phone_key: PhoneKey = None) -> None:
        said, match = Requested(player(phone_key), body.left, body.played, body.kings), night.match

        def own_counts(outcome: Outcome) -> Event | None:
            is_closed = match.state.is_closed(body.round)
            return requests.own_counts(outcome, said, body.correcting, is_closed)

        night.say(match.id, body.round, own_counts)
        night.note_leftovers_counted(match.id, body.round)

    @router.post("/name", status_code=204)
    def name(body: OwnName, phone_key: PhoneKey = None) -> None:
        check_not_won()
        night.submit(RenamePlayer(night.match.id, player(phone_key), body.name.strip()))

    @router.post("/ready", status_code=204)
    def ready(body: Readiness, phone_key: PhoneKey = None) -> None:
        night.set_ready(player(phone_key), body.ready)

    @router.post("/start", status_code=204)
    def start(phone_key: PhoneKey = None) -> None:
        player(phone_key)
        night.start_round(by_host=False)

    def answer_own(
        number: int, play: int, phone_key: str | None, doubt: Doubt | None, action: Action
    ) -> None:
        def checked(outcome: Outcome) -> Event | None:
            check_not_won()
            check_own(outcome, player(phone_key), play, doubt)
            return action(outcome)

        night.say(night.match.id, number, checked)

    @router.post("/rounds/{number}/plays/{play}/answer", status_code=204)
    def answer(number: int, play: int, body: YesOrNo, phone_key: PhoneKey = None) -> None:
        said = partial(play_actions.answer, play=play, doubt=body.about, yes=body.yes)
        answer_own(number, play, phone_key, body.about, said)

    @router.post("/rounds/{number}/plays/{play}/card", status_code=204)
    def name_card(number: int, play: int, body: CardName, phone_key: PhoneKey = None) -> None:
        said = partial(play_actions.name_card, play=play, card=body.card)
        answer_own(number, play, phone_key, Doubt.CARD, said)

    @router.post("/rounds/{number}/plays/{play}/own-card", status_code=204)
    def own_card(number: int, play: int, phone_key: PhoneKey = None) -> None:
        answer_own(number, play, phone_key, None, partial(play_actions.own_card, play=play))

    @router.get("/rounds/{number}/plays/{play}/frames")
    def frames(number: int, play: int, phone_key: PhoneKey = None) -> list[Json]:
        if not night.setup.replays_on_phones:
            raise RefereeError("The table has not chosen to show replays on phones.")
        check_own((match := night.match).round(number), player(phone_key), play)
        return [still_json(still) for still in night.archive.stills(match.id, number, play)]

    app = base_app("player", router)
    app.add_middleware(AccessMiddleware, lock)
    return app
