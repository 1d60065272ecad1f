"""A match's totals, and whether anyone has won it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from referee.game.outcome import Outcome
from referee.game.rules import Ending, LevelFinish, Rules


@dataclass(frozen=True)
class Side:
    """A team, or a player with none. `rounds` holds None for a round that it sat out or that is
    not scored. A side that sat out the latest has left the match."""

    name: str
    players: tuple[str, ...]
    rounds: tuple[int | None, ...]
    wins: int
    is_playing: bool

    @property
    def total(self) -> int:
        return sum(points or 0 for points in self.rounds)


@dataclass(frozen=True)
class Standings:
    """Of the scored rounds. `sides` are in order, the leader first. There are `winners` once the
    match is over; if it would be but for a tie that must be played off, it `is_level`."""

    sides: tuple[Side, ...]
    winners: tuple[str, ...] = ()
    is_level: bool = False


def side_scores(outcome: Outcome) -> dict[str, int]:
    """A scored round's points, with each team's pooled."""
    points: Counter[str] = Counter()
    for seat in outcome.record.start.seats:
        points[seat.side] += outcome.scores[seat.name].total
    return dict(points)


def _sides(rounds: Sequence[Outcome]) -> list[Side]:
    sheets = [side_scores(outcome) if outcome.scored else {} for outcome in rounds]
    players: dict[str, tuple[str, ...]] = {}
    for seats in (outcome.record.start.seats for outcome in rounds):
        players |= {a.side: tuple(b.name for b in seats if b.side == a.side) for a in seats}
    playing = {seat.side for seat in rounds[-1].record.start.seats}
    return [
        Side(
            name,
            names,
            tuple(sheet.get(name) for sheet in sheets),
            sum(sheet[name] == max(sheet.values()) for sheet in sheets if name in sheet),
            name in playing,
        )
        for name, names in players.items()
    ]


def _has_ended(rules: Rules, played: int, totals: Sequence[int]) -> bool:
    if rules.ending is Ending.TARGET:
        return max(totals) >= rules.target
    if rules.ending is Ending.GAP:
        return max(totals) - min(totals) > rules.gap
    return played >= rules.rounds


def standings(rounds: Sequence[Outcome]) -> Standings:
    """Under the latest round's rules. A round is won by its highest score."""
    if not rounds:
        return Standings(())
    rules = rounds[-1].record.start.rules

    def merit(side: Side) -> int:
        return side.wins if rules.ending is Ending.WINS else side.total

    sides = tuple(sorted(_sides(rounds), key=lambda side: (not side.is_playing, -merit(side))))
    playing = [side for side in sides if side.is_playing]
    totals = [side.total for side in playing]
    if not (all(outcome.scored for outcome in rounds) and _has_ended(rules, len(rounds), totals)):
        return Standings(sides)
    leaders = tuple(side.name for side in playing if merit(side) == merit(playing[0]))
    if len(leaders) > 1 and rules.level_finish is LevelFinish.PLAY_ON:
        return Standings(sides, is_level=True)
    return Standings(sides, leaders)


def aim(rules: Rules) -> str:
    """How the match is won, in a few words."""
    rounds = f"{rules.rounds} round{'s' * (rules.rounds != 1)}"
    return {
        Ending.ROUNDS: f"Highest score after {rounds}",
        Ending.TARGET: f"First to {rules.target}",
        Ending.GAP: f"Until first leads last by more than {rules.gap}",
        Ending.WINS: f"Most wins in {rounds}",
    }[rules.ending]
