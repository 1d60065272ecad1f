"""A round's scores, each as the sum that makes it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.game.events import Tally
from referee.game.record import Record
from referee.game.ruling import Ruling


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


def seen_tallies(rulings: Sequence[Ruling], player: str) -> dict[Tally, int]:
    """By the plays alone. KINGS are the cards that finished a pile, in any deck."""
    own = [ruling for ruling in rulings if ruling.landing.player == player]
    standing = [ruling for ruling in own if ruling.stands]
    return {
        Tally.PLAYED: len(standing),
        Tally.KINGS: sum(ruling.deck.ends(ruling.landing.card) for ruling in standing),
        Tally.MISPLAYS: sum(ruling.is_misplay for ruling in own),
        Tally.FALSE_CALLS: 0,
    }


def tallies(record: Record, rulings: Sequence[Ruling], player: str) -> dict[Tally, int]:
    """The table's own counts outrank the plays."""
    seen = seen_tallies(rulings, player)
    counts = {what: record.tallied.get((player, what), count) for what, count in seen.items()}
    added = record.added_to_tally if is_tallied(record, player) else record.added
    counts[Tally.PLAYED] = max(0, counts[Tally.PLAYED] + added[player])
    return counts


def is_tallied(record: Record, player: str) -> bool:
    """Whether the player's foundation cards have been counted by the table."""
    return (player, Tally.PLAYED) in record.tallied


def lacking(record: Record, player: str) -> list[str]:
    """The numbers without which the player has no score: "played", "left", both or neither."""
    is_known = {
        "played": record.start.watched or is_tallied(record, player),
        "left": player == record.caller or player in record.left,
    }
    return [what for what, known in is_known.items() if not known]


def score(record: Record, player: str, counts: Mapping[Tally, int]) -> Score:
    """Of the numbers that are known."""
    rules, called = record.start.rules, player == record.caller
    left = 0 if called else record.left.get(player, 0)
    finish = "finished" if rules.deck.last_word.isdecimal() else rules.deck.last_word
    others = (
        Term("left", left, rules.per_demon_card),
        Term("call", int(called), rules.caller_bonus),
        Term(finish, counts[Tally.KINGS], rules.king_bonus),
        Term("false call", counts[Tally.FALSE_CALLS], rules.false_call),
        Term("misplay", counts[Tally.MISPLAYS], rules.misplay),
    )
    played = Term("played", counts[Tally.PLAYED], rules.per_foundation_card)
    return Score((played, *(term for term in others if term.points)))
