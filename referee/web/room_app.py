"""The screen for the room. It has no route that changes anything, and no live picture."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from fastapi import APIRouter, FastAPI, WebSocket
from starlette.requests import HTTPConnection

from referee.errors import RefereeError
from referee.game.highlights import Kind
from referee.game.outcome import Outcome
from referee.game.standings import aim
from referee.service.game_night import GameNight
from referee.service.keepsakes import highlight_stills
from referee.service.match import Match
from referee.web.access import AccessMiddleware, LinkSecret
from referee.web.base_app import Json, base_app
from referee.web.page_states import RoomRound, RoomState
from referee.web.pile_views import foundations
from referee.web.progress import progress
from referee.web.push import push
from referee.web.revisions import with_revision
from referee.web.routes.replays import still_json
from referee.web.short_code import ShortCode
from referee.web.views import countdown, freeze, round_summary, round_view, words

PUSH_EVERY_S = 0.15


@lru_cache(maxsize=1)
def _brief(match_id: int, number: int, slot: int, outcome: Outcome) -> RoomRound:
    whole = round_view(match_id, number, slot, outcome)
    contests = [c for c in whole["contests"] if c["contested"] or c["challenger"]]
    wanted = {play for contest in contests for play in contest["plays"]}
    return {
        **round_summary(match_id, number, slot, outcome),
        "questions": whole["questions"],
        "contests": contests,
        "plays": [play for play in whole["plays"] if play["id"] in wanted],
        "doubted_call": whole["doubted_call"],
    }


def _state(night: GameNight) -> RoomState:
    state, now_ns, setup = (match := night.match).state, night.capture.now_ns, night.setup
    rounds = state.rounds
    return {
        **progress(night, match, state),
        "countdown": countdown(rounds, now_ns),
        "freeze": freeze(rounds[-1], now_ns) if rounds else None,
        "round": _brief(match.id, len(rounds), state.slot, rounds[-1]) if rounds else None,
        "piles": foundations(night.watch_worker, state),
        "seated": [seat.name for seat in setup.seats],
        "aim": aim(setup.rules),
        "words": words(setup.rules),
        "listening": setup.automatic.listens != "off",
    }


def room_pages(night: GameNight, may_follow: Callable[[WebSocket], bool]) -> FastAPI:
    """With no lock of its own."""
    router = APIRouter()

    def current(match: int) -> Match:
        if match != night.match.id:
            raise RefereeError("The room shows only the match that is being played.")
        return night.match

    @router.get("/state")
    def state(request: HTTPConnection) -> Json:
        return with_revision(request, lambda: _state(night))

    @router.websocket("/live")
    async def live(socket: WebSocket) -> None:
        await push(socket, lambda: state(socket) if may_follow(socket) else None, PUSH_EVERY_S)

    @router.get("/matches/{match}/rounds/{number}/plays/{play}/frames")
    def race_frames(match: int, number: int, play: int) -> list[Json]:
        if not current(match).round(number).contest(play).is_race:
            raise RefereeError("The room shows only races.")
        return list(map(still_json, night.archive.stills(match, number, play)))

    @router.get("/matches/{match}/highlights/{kind}/frames")
    def highlight_frames(match: int, kind: Kind) -> list[Json]:
        return list(map(still_json, highlight_stills(night.archive, current(match).id, kind)))

    return base_app("room", router)


def room_app(night: GameNight, code: ShortCode) -> FastAPI:
    lock = LinkSecret("referee-room", lambda: night.setup.keys.room, "TV", code)
    app = room_pages(night, lambda socket: lock.accepts(socket.cookies.get(lock.cookie)))
    app.add_middleware(AccessMiddleware, lock)
    return app
