"""A match's totals, and whether anyone has won it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.game.limits import missing
from referee.game.outcome import Outcome
from referee.game.rules import Ending, LevelFinish, Rules


@dataclass(frozen=True)
class Side:
    """A team, or a player with none. `rounds` holds None for a round that it sat out or that is
    in play. A side that sat out the latest has left the match. Level sides share a `place`.

    `players` are those of its latest round, and `leavers` those who left before that. Their points
    still count for it. A side that has left may share its name with another, but never its `key`.
    """

    key: str
    name: str
    players: tuple[str, ...]
    leavers: tuple[str, ...]
    rounds: tuple[int | None, ...]
    wins: int
    is_playing: bool
    place: int = 1

    @property
    def total(self) -> int:
        return sum(points or 0 for points in self.rounds)


@dataclass(frozen=True)
class Standings:
    """The standings after the rounds that have stopped. `sides` are in order, the leader first.
    There are `winners` once the match is over; if it would be but for a tie that must be played
    off, it `is_level`, and if but for a number that is missing, it `is_due`. `rules` give its
    ending."""

    sides: tuple[Side, ...]
    rules: Rules
    winners: tuple[str, ...] = ()
    is_level: bool = False
    is_due: bool = False


def side_scores(outcome: Outcome) -> dict[str, int]:
    """A scored round's points, with each team's pooled."""
    points: Counter[str] = Counter()
    for seat in outcome.record.start.seats:
        points[seat.side] += outcome.scores[seat.name].total
    return dict(points)


def _sides(rounds: Sequence[Outcome]) -> list[Side]:
    """Points belong to players, and count for the side that each was last on."""
    latest = {seat.key: seat for outcome in rounds for seat in outcome.record.start.seats}
    sheets: list[Counter[str]] = [Counter() for _ in rounds]
    members: dict[str, list[str]] = {}
    for outcome, sheet in zip(rounds, sheets, strict=True):
        here = outcome.record.start.seats
        for seat in here:
            side = latest[seat.key].side_key
            members[side] = [other.key for other in here if latest[other.key].side_key == side]
            sheet.update({side: outcome.points[seat.name]} if outcome.points else {})
    whole = [sheet for sheet, outcome in zip(sheets, rounds, strict=True) if outcome.scored]
    playing = {seat.side_key for seat in rounds[-1].record.start.seats}
    return [
        Side(
            side,
            latest[keys[0]].side,
            tuple(latest[key].name for key in keys),
            tuple(s.name for s in latest.values() if s.side_key == side and s.key not in keys),
            tuple(sheet.get(side) for sheet in sheets),
            sum(sheet[side] == max(sheet.values()) for sheet in whole if side in sheet),
            side in playing,
        )
        for side, keys in members.items()
    ]


def _ranked(rounds: Sequence[Outcome], rules: Rules) -> tuple[Side, ...]:
    def order(side: Side) -> tuple[bool, int]:
        return not side.is_playing, -(side.wins if rules.ending is Ending.WINS else side.total)

    ranked = sorted(_sides(rounds), key=order)
    return tuple(replace(s, place=1 + sum(order(o) < order(s) for o in ranked)) for s in ranked)


def _leaders(sides: Sequence[Side]) -> tuple[str, ...]:
    return tuple(side.name for side in sides if side.place == 1)


def _has_ended(rounds: Sequence[Outcome], sides: Sequence[Side], rules: Rules) -> bool:
    """A play-off is past the end, wherever it takes the totals."""
    if rules.ending in (Ending.ROUNDS, Ending.WINS):
        return len(rounds) >= rules.rounds
    if not rounds[-1].scored:
        return False
    totals = [side.total for side in sides if side.is_playing]
    is_target = rules.ending is Ending.TARGET
    if max(totals) >= rules.target if is_target else max(totals) - min(totals) > rules.gap:
        return True
    if rules.level_finish is not LevelFinish.PLAY_ON or len(rounds) == 1:
        return False
    before = _ranked(rounds[:-1], rules)
    return len(_leaders(before)) > 1 and _has_ended(rounds[:-1], before, rules)


def standings(
    rounds: Sequence[Outcome], is_ended_early: bool = False, rules: Rules | None = None
) -> Standings:
    """The match ends as `rules` say, or else as the latest round's do. A round is won by its
    highest score."""
    if not rounds:
        return Standings((), Rules())
    rules = rules or rounds[-1].record.start.rules
    table = Standings(sides := _ranked(rounds, rules), rules)
    if not (is_ended_early or _has_ended(rounds, sides, rules)):
        return table
    if any(missing(outcome) or not outcome.scored for outcome in rounds):
        return replace(table, is_due=True)
    leaders = _leaders(sides)
    if len(leaders) > 1 and rules.level_finish is LevelFinish.PLAY_ON and not is_ended_early:
        return replace(table, is_level=True)
    return replace(table, winners=leaders)


def result(table: Standings) -> str:
    """Such as "Ada wins"."""
    if not table.winners:
        return "The match so far"
    return f"{' and '.join(table.winners)} {'share the win' if table.winners[1:] else 'wins'}"


def aim(rules: Rules) -> str:
    """How the match is won, in a few words."""
    rounds = f"{rules.rounds} round{'s' * (rules.rounds != 1)}"
    return {
        Ending.ROUNDS: f"Highest score after {rounds}",
        Ending.TARGET: f"First to {rules.target}",
        Ending.GAP: f"Until first leads last by more than {rules.gap}",
        Ending.WINS: f"Most wins in {rounds}",
    }[rules.ending]
