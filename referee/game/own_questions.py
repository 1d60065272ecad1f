"""Which questions a player may answer alone. The rest are for the whole table."""

from __future__ import annotations

from referee.errors import RefereeError
from referee.game.events import Doubt
from referee.game.outcome import Outcome
from referee.game.ruling import Ruling

_BETWEEN_PLAYERS = {Doubt.PLAYER, Doubt.UNSEEN, Doubt.ORDER}


def own_questions(outcome: Outcome, player: str | None) -> list[Ruling]:
    """Of plays that are surely theirs, and that nobody has raced for or challenged."""
    return [
        ruling
        for contest in (outcome.questions if outcome.record.call else ())
        for ruling in contest.rulings
        if len(contest.rulings) == 1
        and ruling.landing.player == player
        and ruling.landing.play not in outcome.record.challenged
        and not _BETWEEN_PLAYERS.intersection(ruling.doubts)
    ]


def check_own(outcome: Outcome, player: str, play: int, doubt: Doubt | None = None) -> None:
    asked = (r for r in own_questions(outcome, player) if r.landing.play == play)
    if not any(doubt is None or doubt in ruling.doubts for ruling in asked):
        raise RefereeError(
            "That is not yours to answer, or has been answered. See the table's screen."
        )
