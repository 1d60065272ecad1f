"""What a few cards of a trial round say of the camera."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from referee.game.demon_piles import followed
from referee.game.events import Doubt
from referee.game.names import listed
from referee.game.outcome import Outcome
from referee.service.aiming import cost_of

MOST_ASKED, MOST_BEHIND_S = 1 / 3, 3
"""The first is a share of the cards."""


@dataclass(frozen=True)
class TrialResult:
    """With nothing to `change`, the table is ready. `notes` are worth knowing all the same."""

    change: list[str]
    notes: list[str]


def _of_questions(outcome: Outcome) -> list[str]:
    asked, cards = outcome.questions, len(outcome.rulings)
    if len(asked) <= MOST_ASKED * cards:
        return []
    of_players = sum(Doubt.PLAYER in question.ruling.doubts for question in asked)
    remedy = "Sit further apart." if 2 * of_players > len(asked) else "Add light, or raise it."
    return [f"It was unsure of {len(asked)} of {cards} cards. {remedy}"]


def trial_result(outcome: Outcome | None, troubles: Sequence[str], behind_s: float) -> TrialResult:
    """`outcome` is the trial's round, if one has begun, and `troubles` are the camera's."""
    change = list(troubles)
    if behind_s > MOST_BEHIND_S:
        change.append("This computer is falling behind. Plug it in, and close other programs.")
    if outcome is None or not outcome.rulings:
        unseen = "No card was seen to land. Aim at the middle, and start a pile there."
        return TrialResult([*change, unseen], [])
    record = outcome.record
    seen = {ruling.landing.player for ruling in outcome.rulings}
    played = [player for player in record.players if player in seen]
    notes = [f"It saw cards from {listed(played)}."] * bool(played)
    unfollowed = [player for player in record.players if player not in followed(record)]
    notes += filter(None, [cost_of(unfollowed, record.start.rules)])
    return TrialResult(change + _of_questions(outcome), notes)
