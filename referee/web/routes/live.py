"""The table as it is now, and starting and stopping play."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import lru_cache

from fastapi import APIRouter, Request, Response, WebSocket
from pydantic import BaseModel

from referee.capture.photos import as_jpeg
from referee.game import actions
from referee.game.centre import centre_around
from referee.game.outcome import Outcome
from referee.service.commands import NewMatch
from referee.service.deck_teaching import DeckTeacher
from referee.service.game_night import GameNight
from referee.service.match import Action
from referee.store.setup import Corners
from referee.vision.deck_photos import how_to_lay_out
from referee.web.base_app import Json
from referee.web.page_states import DashboardState, DecksView
from referee.web.phone_servers import PhoneServers
from referee.web.pile_views import foundations, pile_roles
from referee.web.progress import progress
from referee.web.push import push
from referee.web.revisions import with_revision
from referee.web.views import countdown, freeze, round_view, setup_view

UNWATCHED = "No camera is watching this round. When it ends, type what each player played."
DEAF = "No sound is reaching the referee, so it cannot hear the call. Press its button instead."
PICTURE_PX = 1100
PUSH_EVERY_S, STILL_WAITS, PRESSED_WAIT_S = 0.07, 12, 0.12


class Call(BaseModel):
    player: str | None


def _decks(teacher: DeckTeacher) -> DecksView:
    size, how = len(teacher.deck.cards), how_to_lay_out(teacher.deck)
    return {"names": teacher.names, "shown": teacher.shown, "size": size, "how": how}


@lru_cache(maxsize=1)
def _centre_offer(outcome: Outcome, size: tuple[int, int]) -> Corners | None:
    return centre_around(outcome, size) if outcome.record.call else None


def _troubles(night: GameNight, rounds: Sequence[Outcome]) -> list[str]:
    capture, worker = night.capture, night.watch_worker
    troubles = [capture.trouble, worker.trouble, night.recorder.trouble if night.recorder else None]
    if rounds and (record := rounds[-1].record).call is None:
        is_deaf = night.setup.automatic.listens != "off" and not night.feed.is_hearing
        if record.start.watched and not capture.source:
            troubles.append(UNWATCHED)
        if record.start.watched and is_deaf and not capture.has_ended:
            troubles.append(DEAF)
        troubles += [night.feed.frames.faults.trouble, *worker.warnings]
    return [*filter(None, troubles), *night.runner.refusals]


class _State:
    def __init__(self, night: GameNight, phones: PhoneServers) -> None:
        self._night, self._phones = night, phones
        self._setup = night.setup, setup_view(night.setup)

    def __call__(self) -> DashboardState:
        night = self._night
        match, capture, teacher, setup = night.match, night.capture, night.teacher, night.setup
        now, frame, source = match.state, capture.frame, capture.source
        rounds, names = now.rounds, {seat.key: seat.name for seat in setup.seats}
        if self._setup[0] is not setup:
            self._setup = setup, setup_view(setup)
        return {
            **progress(night, match, now),
            "countdown": countdown(rounds, capture.now_ns),
            "round": round_view(match.id, len(rounds), now.slot, rounds[-1]) if rounds else None,
            "cancelled": {"match": match.id, "number": len(rounds) + 1}
            if now.restorable_slot
            else None,
            "freeze": freeze(rounds[-1], capture.now_ns) if rounds else None,
            "setup": self._setup[1],
            "camera": {
                "name": source.name if source else None,
                "size": frame.size if frame else None,
                "flowing": capture.is_flowing and frame is not None,
                "is_film": capture.film is not None,
                "film_ended": capture.has_ended,
            },
            "hearing": night.feed.is_hearing,
            "ready": [seat.name for seat in setup.seats if seat.key in night.ready],
            "centre_offer": _centre_offer(rounds[-1], frame.size)
            if rounds and frame and not setup.centre
            else None,
            "troubles": _troubles(night, rounds),
            "phones": {
                **self._phones.codes,
                "joined": sorted(names[key] for key in setup.keys.pads.values() if key in names),
            },
            "room_code": self._phones.room_code.digits if "room" in self._phones.codes else None,
            "is_first_visit": night.is_first_visit and not (rounds or setup.seats or source),
            "decks": _decks(teacher) if night.data else None,
            "piles": foundations(night.watch_worker, now),
            "pile_roles": pile_roles(night.watch_worker, now),
        }


def live_routes(night: GameNight, phones: PhoneServers) -> APIRouter:
    router, state = APIRouter(), _State(night, phones)

    def say(action: Action) -> None:
        match = night.match
        night.say(match.id, len(match.rounds), action)

    @router.get("/state")
    def current_state(request: Request) -> Json:
        return with_revision(request, state)

    @router.websocket("/live")
    async def live(socket: WebSocket) -> None:
        listeners = night.watch_worker.listeners
        await push(socket, lambda: with_revision(socket, state), PUSH_EVERY_S, listeners)

    @router.get("/frames")
    def frames() -> Json:
        """How many the rounds have had since the program began, how many were lost, and how many
        are waiting to be looked at."""
        return {
            "offered": night.watch_worker.offered,
            "unwatched": night.watch_worker.dropped,
            "waiting": night.watch_worker.waiting,
            "unrecorded": night.recorder.dropped if night.recorder else 0,
        }

    @router.get("/picture")
    def picture() -> Response:
        """A page asks again as soon as it has one, so a still table's is slow to come. So is
        that of a computer that is hard pressed."""
        time.sleep(PRESSED_WAIT_S * night.watch_worker.is_pressed)
        for _ in range(STILL_WAITS):
            time.sleep(
                PUSH_EVERY_S * (night.feed.frames.filter.is_still or night.runner.behind_s > 0)
            )
        if (frame := night.capture.frame) is None:
            return Response(status_code=204)
        pixels = frame.resized(min(PICTURE_PX, max(frame.preview.shape)))
        return Response(as_jpeg(pixels), media_type="image/jpeg")

    @router.post("/start", status_code=204)
    def start() -> None:
        night.start_round()

    @router.post("/call", status_code=204)
    def call(body: Call) -> None:
        night.call(body.player)

    @router.post("/false-call", status_code=204)
    def false_call() -> None:
        say(lambda o: actions.false_call(o.record))

    @router.post("/play-on", status_code=204)
    def play_on() -> None:
        say(lambda o: actions.play_on(o.record))

    @router.post("/new-match", status_code=204)
    def new_match() -> None:
        night.submit(NewMatch())

    return router
