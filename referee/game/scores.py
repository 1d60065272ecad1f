"""A round's scores, each as the sum that makes it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from referee.errors import RefereeError
from referee.game.cards import DECK, KING
from referee.game.record import Record
from referee.game.ruling import Reason, Ruling, Verdict


@dataclass(frozen=True)
class Term:
    what: str
    count: int
    each: int

    @property
    def points(self) -> int:
        return self.count * self.each


@dataclass(frozen=True)
class Score:
    terms: tuple[Term, ...]

    @property
    def total(self) -> int:
        return sum(term.points for term in self.terms)

    def __str__(self) -> str:
        """Such as "12 played - 3 left x 2 = 6"."""
        parts = []
        for term in self.terms:
            times = f" x {abs(term.each)}" if abs(term.each) != 1 else ""
            parts.append(f"{'-' if term.each < 0 else '+'} {term.count} {term.what}{times}")
        return f"{' '.join(parts).removeprefix('+ ')} = {self.total}"


def check_left(player: str, left: int, caller: str | None) -> None:
    if not 0 <= left <= len(DECK):
        raise RefereeError(f"{player} cannot have {left} cards left. Give 0 to {len(DECK)}.")
    if player == caller and left:
        raise RefereeError(
            f"{player} called Demon, so cannot have {left} left. Change the caller or the count."
        )


def foundation_cards(record: Record, rulings: Sequence[Ruling]) -> dict[str, int]:
    owners = [ruling.landing.player for ruling in rulings if ruling.stands]
    return {player: owners.count(player) for player in record.players}


def scores(record: Record, rulings: Sequence[Ruling]) -> dict[str, Score]:
    """The score of each player whose Demon pile is accounted for, by a call or a count."""
    rules, caller = record.start.rules, record.call.player if record.call else None
    sheet = {}
    for player in record.players:
        left = 0 if player == caller else record.left.get(player)
        if left is None:
            continue
        own = [ruling for ruling in rulings if ruling.landing.player == player]
        standing = [ruling.landing.card for ruling in own if ruling.stands]
        fouls = [r for r in own if r.verdict is Verdict.ILLEGAL and r.sure]
        misplays = sum(foul.reason is not Reason.BUILT_ON_MISPLAY for foul in fouls)
        others = (
            Term("left", left, rules.per_demon_card),
            Term("call", int(player == caller), rules.caller_bonus),
            Term("King", sum(card.rank == KING for card in standing), rules.king_bonus),
            Term("false call", record.false_calls[player], rules.false_call),
            Term("misplay", misplays, rules.misplay),
        )
        played = Term("played", len(standing), rules.per_foundation_card)
        sheet[player] = Score((played, *(term for term in others if term.points)))
    return sheet
