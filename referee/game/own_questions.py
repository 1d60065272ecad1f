"""Which questions a player may answer alone. The rest are for the whole table."""

from __future__ import annotations

from referee.errors import RefereeError
from referee.game.events import Doubt
from referee.game.outcome import Outcome
from referee.game.questions import Question, Subject

_BETWEEN_PLAYERS = {Doubt.PLAYER, Doubt.UNSEEN, Doubt.ORDER}
_NO_PLAY = {Doubt.TOUCH, Doubt.OWN_PILE}


def own_questions(outcome: Outcome, player: str | None) -> list[Question]:
    """The questions about plays that are surely this player's, and that nobody has raced for or
    challenged."""
    return [
        question
        for question in (outcome.questions if outcome.record.call else ())
        if not question.contest.is_race
        and question.subject is not Subject.GAP
        and question.ruling.landing.player == player
        and question.play not in outcome.record.challenged
        and not _BETWEEN_PLAYERS.intersection(question.ruling.doubts)
    ]


def check_own(outcome: Outcome, player: str, play: int, doubt: Doubt | None = None) -> None:
    """Whatever they are asked, they may say that the card was no play."""
    asked = (q.ruling for q in own_questions(outcome, player) if q.play == play)
    if not any(doubt in (None, *_NO_PLAY, *ruling.doubts) for ruling in asked):
        raise RefereeError(
            "That is not yours to answer, or has been answered. See the table's screen."
        )
