"""A match's statistics."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from referee.game.outcome import Outcome
from referee.game.rules import SECOND_NS
from referee.game.standings import side_scores

SHORTEST_TIMED_NS = 5 * SECOND_NS


@dataclass(frozen=True)
class PlayerStats:
    """One player's match. `cards_a_minute` is None if none of their rounds was timed."""

    player: str
    cards: int
    cards_a_minute: float | None
    races: int
    races_won: int
    calls: int


@dataclass(frozen=True)
class Finish:
    """The top two sides of a round, and the points between them."""

    round: int
    first: str
    second: str
    points: int


def _length_ns(outcome: Outcome) -> int:
    """Nothing, for a round that was only written down afterwards."""
    start, call = outcome.record.start, outcome.record.call
    length_ns = call.at_ns - start.go_ns if call and call.at_ns else 0
    return length_ns if start.watched and length_ns >= SHORTEST_TIMED_NS else 0


def player_stats(rounds: Sequence[Outcome]) -> list[PlayerStats]:
    """Each player's figures for the scored rounds. A race that nobody won outright is not
    counted."""
    scored = [outcome for outcome in rounds if outcome.scored]
    decided = [c.rulings for outcome in scored for c in outcome.contests if c.winner]
    races = Counter(r.landing.player for rulings in decided for r in rulings)
    won = Counter(r.landing.player for rulings in decided for r in rulings if r.stands)

    def form(player: str) -> PlayerStats:
        own = [(o.foundation_cards[player], _length_ns(o)) for o in scored if player in o.scores]
        minutes = sum(length_ns for _, length_ns in own) / 60 / SECOND_NS
        rate = round(sum(n for n, timed in own if timed) / minutes, 1) if minutes else None
        calls = sum(outcome.record.caller == player for outcome in scored)
        return PlayerStats(player, sum(n for n, _ in own), rate, races[player], won[player], calls)

    return [form(p) for p in dict.fromkeys(p for outcome in scored for p in outcome.scores)]


def closest_finish(rounds: Sequence[Outcome]) -> Finish | None:
    """The closest round, if there are two rounds or more."""
    finishes = []
    for number, outcome in enumerate(rounds, 1):
        if outcome.scored and len(points := side_scores(outcome)) > 1:
            (first, most), (second, fewer) = Counter(points).most_common(2)
            finishes.append(Finish(number, first, second, most - fewer))
    return min(finishes, key=lambda finish: finish.points) if finishes[1:] else None
