"""A match's totals, and whether anyone has won it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.game.outcome import Outcome
from referee.game.rules import Ending, LevelFinish, Rules
from referee.game.seats import Seat


@dataclass(frozen=True)
class Side:
    """A team, or a player with none. `rounds` holds None for a round that it sat out or that is
    in play. A side that sat out the latest has left the match. Level sides share a `place`."""

    name: str
    players: tuple[str, ...]
    rounds: tuple[int | None, ...]
    wins: int
    is_playing: bool
    place: int = 1

    @property
    def total(self) -> int:
        return sum(points or 0 for points in self.rounds)


@dataclass(frozen=True)
class Standings:
    """Of the rounds that have stopped. `sides` are in order, the leader first. There are
    `winners` once the match is over; if it would be but for a tie that must be played off, it
    `is_level`."""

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
    """Points belong to players, and count for the side that each was last on. In a match last
    played in an earlier format, they stay with the side that they were scored for."""
    seats = [seat for outcome in rounds for seat in outcome.record.start.seats]
    latest = {seat.key: seat for seat in seats}

    def now(seat: Seat) -> Seat:
        return seat if rounds[-1].record.is_migrated else latest[seat.key]

    sheets: list[Counter[str]] = [Counter() for _ in rounds]
    players: dict[str, tuple[str, ...]] = {}
    for outcome, sheet in zip(rounds, sheets, strict=True):
        here = outcome.record.start.seats
        for seat in here:
            side = now(seat).side_key
            players[side] = tuple(other.name for other in here if now(other).side_key == side)
            sheet.update({side: outcome.points[seat.name]} if outcome.points else {})
    names = {now(seat).side_key: now(seat).side for seat in seats}
    whole = [sheet for sheet, outcome in zip(sheets, rounds, strict=True) if outcome.scored]
    playing = {seat.side_key for seat in rounds[-1].record.start.seats}
    return [
        Side(
            names[side],
            members,
            tuple(sheet.get(side) for sheet in sheets),
            sum(sheet[side] == max(sheet.values()) for sheet in whole if side in sheet),
            side in playing,
        )
        for side, members in players.items()
    ]


def _has_ended(rules: Rules, played: int, totals: Sequence[int]) -> bool:
    if rules.ending is Ending.TARGET:
        return max(totals) >= rules.target
    if rules.ending is Ending.GAP:
        return max(totals) - min(totals) > rules.gap
    return played >= rules.rounds


def standings(rounds: Sequence[Outcome], is_ended_early: bool = False) -> Standings:
    """Under the latest round's rules. A round is won by its highest score. A winner stays one
    until a further round has been called."""
    if not rounds:
        return Standings(())
    last = rounds[-1].record
    if last.call is None and not last.is_migrated:
        winners = standings(rounds[:-1], is_ended_early).winners
    else:
        winners = ()
    rules = rounds[-1].record.start.rules

    def merit(side: Side) -> int:
        return side.wins if rules.ending is Ending.WINS else side.total

    def order(side: Side) -> tuple[bool, int]:
        return not side.is_playing, -merit(side)

    ranked = sorted(_sides(rounds), key=order)
    sides = tuple(replace(s, place=1 + sum(order(o) < order(s) for o in ranked)) for s in ranked)
    playing = [side for side in sides if side.is_playing]
    totals = [side.total for side in playing]
    has_ended = is_ended_early or _has_ended(rules, len(rounds), totals)
    if not (has_ended and all(outcome.scored for outcome in rounds)):
        return Standings(sides, winners)
    leaders = tuple(side.name for side in playing if merit(side) == merit(playing[0]))
    if len(leaders) > 1 and rules.level_finish is LevelFinish.PLAY_ON and not is_ended_early:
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
