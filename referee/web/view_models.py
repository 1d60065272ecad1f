"""The types of a round and a match as the pages get them. Programs read these keys too, so none may
go. `scripts/page_types.py` gives the same types to the pages' scripts. Times are in seconds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypedDict

from referee.store.round_json import PlayJson


class Words(TypedDict):
    """What this game calls things."""

    call: str
    pile: str
    centre_pile: str
    suit: str
    first: str
    last: str


class SeatView(TypedDict):
    name: str
    hours: Sequence[float]
    team: str | None
    demon_pile: int | None
    id: str | None
    team_id: str | None


class ScoreView(TypedDict):
    total: int
    sum: str


class LineView(SeatView):
    """One player's part of the score sheet. `seen` is the camera's count of what they played,
    and `in_pile` that of their Demon pile. They are `followed` if their score rests on that."""

    played: int
    kings: int
    misplays: int
    false_calls: int
    left: int | None
    seen: int | None
    in_pile: int | None
    followed: bool
    by_camera: bool
    tallied: bool
    wants_kings: bool
    queries: Sequence[str]
    score: ScoreView | None


class PlayView(PlayJson):
    id: int
    card_px: int
    doubts: Sequence[str]
    said: str


class ChoiceView(TypedDict):
    """An answer is given by posting `body` to the route `plays/PLAY/VERB` of its round."""

    label: str
    play: int
    verb: str
    body: Mapping[str, object]


class QuestionView(TypedDict):
    """`moment` is that of the frame that tells most. `others` are the answers for when the
    question itself is mistaken, or nobody can tell."""

    subject: str
    play: int
    card: str
    text: str
    hint: str
    moment: float
    choices: Sequence[ChoiceView]
    others: Sequence[ChoiceView]


class ContestView(TypedDict):
    """`call` is when play stopped, if a card was late or may have been."""

    plays: Sequence[int]
    verdict: str
    said: str
    contested: bool
    challenger: str | None
    span: Sequence[float]
    call: float | None
    asks: QuestionView | None


class PileCardView(TypedDict):
    """`play` shows the card landing. If none is known, it is that of the next card above."""

    card: str
    player: str | None
    play: int


class PileCheckView(TypedDict):
    """The cards that the foundations must hold, against those that the players are credited."""

    piles: Sequence[Sequence[PileCardView]]
    held: int
    credited: int


class StepView(TypedDict):
    time: float
    player: str
    points: int
    play: int | None


class StoryView(TypedDict):
    steps: Sequence[StepView]
    turns: Sequence[StepView]
    has_demon_piles: bool


class DemonPileView(TypedDict):
    player: str
    at: Sequence[int]
    card_px: int


class CallView(TypedDict):
    at: float
    latest: float
    proposed: bool
    sign: str | None


class DoubtedCallView(TypedDict):
    player: str | None
    left: int
    question: str


class RoundSummary(TypedDict):
    """What every page is told of a round. A cancelled round's `number` is used again, but never
    its `slot`."""

    match: int
    number: int
    slot: int
    words: Words
    players: Sequence[str]
    lines: Sequence[LineView]
    caller: str | None
    watched: bool


class RoundView(RoundSummary):
    extras: Sequence[str]
    started_s: float
    asks_kings: bool
    deck_cards: int
    cards: Sequence[Sequence[str]]
    missing: Sequence[str]
    found: bool
    stopped: bool
    call: CallView | None
    doubted_call: DoubtedCallView | None
    undoes_the_call: bool
    undo: str | None
    redo: str | None
    both_may_stay: bool
    gaps: Sequence[Sequence[float]]
    plays: Sequence[PlayView]
    contests: Sequence[ContestView]
    questions: Sequence[int]
    check: PileCheckView | None
    story: StoryView | None
    demon_piles: Sequence[DemonPileView]


class SideView(TypedDict):
    """`open_questions` is how many could change its total."""

    name: str
    players: Sequence[str]
    leavers: Sequence[str]
    rounds: Sequence[int | None]
    wins: int
    is_playing: bool
    place: int
    total: int
    open_questions: int


class OpenQuestionView(TypedDict):
    """`play` is None for a question about the call. A `decisive` one could change who wins."""

    round: int
    play: int | None
    decisive: bool


class MissingView(TypedDict):
    round: int
    what: Sequence[str]


class RequestView(TypedDict):
    round: int
    player: str
    words: str


class HighlightView(TypedDict):
    kind: str
    title: str
    who: str
    what: str
    rounds: Sequence[int]


class FormView(TypedDict):
    player: str
    cards: int
    cards_a_minute: float | None
    races: int
    races_won: int
    calls: int


class FinishView(TypedDict):
    round: int
    first: str
    second: str
    points: int


class MatchView(TypedDict):
    """`unsettled` are the rounds whose scores may yet change. A match is `due` if it would be over
    but for a number that is `missing`, and `cut_short` if it is over only by the table's choice."""

    match: int
    players: Sequence[str]
    title: str | None
    ended_early: bool
    cut_short: bool
    is_over: bool
    due: bool
    missing: Sequence[MissingView]
    requests: Sequence[RequestView]
    aim: str
    by_wins: bool
    sides: Sequence[SideView]
    winners: Sequence[str]
    level: bool
    unsettled: Sequence[int]
    questions: Sequence[OpenQuestionView]
    highlights: Sequence[HighlightView]
    forms: Sequence[FormView]
    closest: FinishView | None
