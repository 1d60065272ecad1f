"""Any round of any match: looking at it, and correcting it."""

from __future__ import annotations

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from referee.game import actions, requests
from referee.game.events import Tally
from referee.game.scores import is_tallied
from referee.service.game_night import GameNight
from referee.web.view_models import RoundView
from referee.web.views import round_view

MOST_PX = 16_384
Pixel = Annotated[int, Field(ge=-MOST_PX, le=MOST_PX)]
CardLength = Annotated[int, Field(gt=0, le=MOST_PX)]
Seconds = Annotated[float, Field(ge=0, lt=1e9)]


class Who(BaseModel):
    player: str | None


class Moment(BaseModel):
    at: Seconds


class Counts(BaseModel):
    """A count of None rubs one out. Unless it may `replace`, it changes none that was given."""

    what: Tally | Literal["left"]
    counts: dict[str, int | None]
    replace: bool = True


class Owner(BaseModel):
    player: str


class RequestAnswer(BaseModel):
    """`words` are those of one of the match's `requests`."""

    words: str
    granted: bool


class Addition(BaseModel):
    player: str
    cards: int


class Role(BaseModel):
    """Whether the pile at this place is a foundation, or else a player's own."""

    at: tuple[Pixel, Pixel]
    card_px: CardLength
    foundation: bool


def round_routes(night: GameNight) -> APIRouter:
    router, archive = APIRouter(prefix="/matches/{match}/rounds/{number}"), night.archive

    @router.get("", response_model=None)
    def one_round(match: int, number: int) -> RoundView:
        state = archive.match(match).state
        return round_view(match, number, slot := state.slot_of(number), state.outcomes[slot])

    @router.post("/count", status_code=204)
    def count(match: int, number: int, body: Counts) -> None:
        night.say(
            match,
            number,
            lambda o: actions.counts(o.record, {body.what: body.counts}, body.replace),
        )
        if body.what == "left":
            return night.note_leftovers_counted(match, number)
        record = archive.match(match).round(number).record
        if record.start.watched and all(is_tallied(record, player) for player in record.players):
            night.change(audited=True)
        return None

    @router.post("/no-other-kings", status_code=204)
    def no_other_kings(match: int, number: int) -> None:
        night.say(match, number, lambda o: actions.no_other_kings(o.record))

    @router.post("/request", status_code=204)
    def answer_request(match: int, number: int, body: RequestAnswer) -> None:
        night.say(match, number, lambda o: requests.answer(o, body.words, body.granted))

    @router.post("/add", status_code=204)
    def add(match: int, number: int, body: Addition) -> None:
        night.say(match, number, lambda o: actions.add(o, body.player, body.cards))

    @router.post("/caller", status_code=204)
    def name_caller(match: int, number: int, body: Who) -> None:
        night.say(match, number, lambda o: actions.name_caller(o.record, body.player))

    @router.post("/move-call", status_code=204)
    def move_call(match: int, number: int, body: Moment) -> None:
        night.say(match, number, lambda o: actions.move_call(o.record, round(body.at * 1e9)))

    @router.post("/false-call", status_code=204)
    def end_on_false_call(match: int, number: int) -> None:
        """It costs the caller, and the round is scored as it lies, with nobody out."""
        night.say(match, number, lambda o: actions.false_call(o.record, ends_round=True))

    @router.post("/pile-role", status_code=204)
    def name_role(match: int, number: int, body: Role) -> None:
        night.say(
            match,
            number,
            lambda o: actions.name_role(o.record, body.at, body.card_px, body.foundation),
        )

    @router.post("/undo", status_code=204)
    def undo(match: int, number: int) -> None:
        night.say(match, number, lambda o: actions.undo(o.record))

    @router.post("/redo", status_code=204)
    def redo(match: int, number: int) -> None:
        night.say(match, number, lambda o: actions.redo(o.record))

    @router.post("/cancel", status_code=204)
    def cancel(match: int, number: int) -> None:
        night.cancel_round(match, number)

    @router.post("/remove-seat", status_code=204)
    def remove_seat(match: int, number: int, body: Owner) -> None:
        night.say(match, number, lambda o: actions.remove_seat(o.record, body.player))

    return router
