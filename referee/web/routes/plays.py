"""One play of a round: answering questions about it, overruling it, and adding one."""

from __future__ import annotations

from fastapi import APIRouter
from pydantic import BaseModel

from referee.game import play_actions
from referee.game.events import Doubt
from referee.service.game_night import GameNight
from referee.web.routes.rounds import CardLength, Owner, Pixel, Seconds, Who


class Settlement(BaseModel):
    winners: list[int]


class CardName(BaseModel):
    card: str


class YesOrNo(BaseModel):
    about: Doubt
    yes: bool


class MissedPlay(BaseModel):
    """`time` is on the film's clock, as a play's `landed` is."""

    card: str
    player: str
    time: Seconds
    at: tuple[Pixel, Pixel]
    card_px: CardLength


def play_routes(night: GameNight) -> APIRouter:
    router = APIRouter(prefix="/matches/{match}/rounds/{number}/plays")

    @router.post("", status_code=204)
    def add_play(match: int, number: int, body: MissedPlay) -> None:
        said = body.card, body.player, round(body.time * 1e9), body.at, body.card_px
        night.say(match, number, lambda o: play_actions.add_play(o.record, *said))

    @router.post("/{play}/rival", status_code=204)
    def add_rival(match: int, number: int, play: int, body: Owner) -> None:
        night.say(match, number, lambda o: play_actions.add_rival(o, play, body.player))

    @router.post("/{play}/gap", status_code=204)
    def fill_gap(match: int, number: int, play: int, body: Owner) -> None:
        night.say(match, number, lambda o: play_actions.fill_gap(o, play, body.player))

    @router.post("/{play}/first", status_code=204)
    def name_first(match: int, number: int, play: int, body: Owner) -> None:
        night.say(match, number, lambda o: play_actions.name_first(o, play, body.player))

    @router.post("/{play}/owner", status_code=204)
    def name_owner(match: int, number: int, play: int, body: Owner) -> None:
        night.say(match, number, lambda o: play_actions.name_owner(o, play, body.player))

    @router.post("/{play}/card", status_code=204)
    def name_card(match: int, number: int, play: int, body: CardName) -> None:
        night.say(match, number, lambda o: play_actions.name_card(o, play, body.card))

    @router.post("/{play}/answer", status_code=204)
    def answer(match: int, number: int, play: int, body: YesOrNo) -> None:
        night.say(match, number, lambda o: play_actions.answer(o, play, body.about, body.yes))

    @router.post("/{play}/own-card", status_code=204)
    def own_card(match: int, number: int, play: int) -> None:
        night.say(match, number, lambda o: play_actions.own_card(o, play))

    @router.post("/{play}/leave-open", status_code=204)
    def leave_open(match: int, number: int, play: int) -> None:
        night.say(match, number, lambda o: play_actions.leave_open(o, play))

    @router.post("/{play}/decide", status_code=204)
    def decide(match: int, number: int, play: int, body: Who) -> None:
        night.say(match, number, lambda o: play_actions.decide(o, play, body.player))

    @router.post("/{play}/settle", status_code=204)
    def settle(match: int, number: int, play: int, body: Settlement) -> None:
        night.say(match, number, lambda o: play_actions.settle(o, play, body.winners))

    return router
