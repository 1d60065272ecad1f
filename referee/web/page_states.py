"""The type of each page's whole state. `revisions.py` adds its `revision`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from referee.web.view_models import (
    ContestView,
    DoubtedCallView,
    MatchView,
    PlayView,
    RoundSummary,
    RoundView,
    SeatView,
    Words,
)

Phase = Literal["ready", "playing", "counting", "scored"]
Points = Sequence[Sequence[float]]


class Progress(TypedDict):
    """What every page is told."""

    phase: Phase
    match: MatchView | None
    behind_s: float


class FoundationView(TypedDict):
    pile: int
    corners: Points
    top: str | None


class PileRoleView(TypedDict):
    role: str
    player: str | None
    corners: Points
    at: Sequence[int]
    card_px: int


class SetupView(TypedDict):
    """`rules` has the keys of a rules file, and `automatic` the switches under "By itself"."""

    seats: Sequence[SeatView]
    rules: Mapping[str, Any]
    aim: str
    words: Words
    rules_sentence: str
    centre: Points | None
    backs: Mapping[str, str]
    rule_labels: Mapping[str, str]
    rule_queries: Sequence[str]
    audited: bool
    tried: bool
    automatic: Mapping[str, Any]
    replays_on_phones: bool
    phones_waiting: Sequence[str]


class CameraView(TypedDict):
    name: str | None
    size: Sequence[int] | None
    flowing: bool
    is_film: bool
    film_ended: bool


class DecksView(TypedDict):
    names: Sequence[str]
    shown: int
    size: int
    how: str


class CancelledRound(TypedDict):
    match: int
    number: int


class DashboardState(Progress):
    """`phones` has those who have `joined`, and the codes of each server that is open."""

    countdown: int | None
    round: RoundView | None
    cancelled: CancelledRound | None
    freeze: int | None
    setup: SetupView
    camera: CameraView
    hearing: bool
    ready: Sequence[str]
    centre_offer: Points | None
    troubles: Sequence[object]
    phones: Mapping[str, Any]
    room_code: str | None
    is_first_visit: bool
    decks: DecksView | None
    piles: Sequence[FoundationView]
    pile_roles: Sequence[PileRoleView]


class PhoneRound(RoundSummary):
    """`plays` are the last few, and `asked` is how many questions are open."""

    deck_cards: int
    cards: Sequence[Sequence[str]]
    asks_kings: bool
    asked: int
    plays: Sequence[PlayView]


class OwnRoundView(TypedDict):
    """One player's round. It `is_best` if they have never scored as much in one."""

    cards: int
    cards_a_minute: float | None
    races_won: int
    races_lost: int
    is_best: bool


class PhoneState(Progress):
    """`asks` is the contest of the first of the `questions`. `owed` is an earlier round that still
    needs this player's count. A phone that is nobody's may be `waiting` for the host to let it have
    a name."""

    player: str | None
    waiting: str | None
    ready: Sequence[str]
    words: Words
    listening: bool
    replays: bool
    questions: Sequence[PlayView]
    asks: ContestView | None
    own_round: OwnRoundView | None
    free: Sequence[str]
    countdown: int | None
    round: PhoneRound | None
    owed: PhoneRound | None


class RoomRound(RoundSummary):
    """A round with only its contested plays."""

    questions: Sequence[int]
    contests: Sequence[ContestView]
    plays: Sequence[PlayView]
    doubted_call: DoubtedCallView | None


class RoomState(Progress):
    countdown: int | None
    freeze: int | None
    round: RoomRound | None
    piles: Sequence[FoundationView]
    seated: Sequence[str]
    aim: str
    words: Words
    listening: bool
