"""Players' records over many matches. From one match to the next, a player is known by name."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from referee.game.match_state import MatchState
from referee.game.names import folded


@dataclass(frozen=True)
class Result:
    """One player's match. `place` is their side's, and None until the match is over. One who
    `has_left` before its latest round has neither a place nor a win. `beat` holds the races that
    they won from each rival."""

    name: str
    side: str
    place: int | None
    is_winner: bool
    has_left: bool
    round_scores: Sequence[int]
    races_won: int
    races_lost: int
    beat: dict[str, int]


@dataclass(frozen=True)
class Career:
    name: str
    matches: int
    wins: int
    rounds: int
    points: int
    best_round: int
    races_won: int
    races_lost: int


@dataclass
class Rivalry:
    """`ahead`, `level` and `behind` count finished matches, in which they were not a team."""

    name: str
    ahead: int = 0
    level: int = 0
    behind: int = 0
    races_won: int = 0
    races_lost: int = 0


def results(state: MatchState) -> list[Result]:
    """Each player's result, from the rounds that are scored."""
    scored, table = [outcome for outcome in state.rounds if outcome.scored], state.result
    races = [
        (contest.winner.player, [a.player for a in contest.landings if a is not contest.winner])
        for outcome in scored
        for contest in outcome.contests
        if contest.winner
    ]
    seats = {seat.name: seat for outcome in scored for seat in outcome.record.start.seats}
    stayed = {name: side for side in table.sides if side.is_playing for name in side.players}
    places = {name: side.place for name, side in stayed.items() if table.winners}
    return [
        Result(
            name,
            seat.side_key,
            places.get(name),
            places.get(name) == 1,
            name not in stayed,
            [outcome.scores[name].total for outcome in scored if name in outcome.scores],
            sum(winner == name for winner, _ in races),
            sum(name in losers for _, losers in races),
            dict(Counter(p for winner, losers in races if winner == name for p in losers if p)),
        )
        for name, seat in seats.items()
    ]


def careers(matches: Iterable[Sequence[Result]]) -> list[Career]:
    """The most wins first. `matches` are the oldest first, and names are as last spelled."""
    by_player = defaultdict(list)
    for result in (result for match in matches for result in match):
        by_player[folded(result.name)].append(result)

    def career(own: Sequence[Result]) -> Career:
        scores = [score for result in own for score in result.round_scores]
        return Career(
            own[-1].name, len(own), sum(r.is_winner for r in own), len(scores), sum(scores),
            max(scores), sum(r.races_won for r in own), sum(r.races_lost for r in own),
        )  # fmt: skip

    return sorted(map(career, by_player.values()), key=lambda c: (-c.wins, -c.points / c.rounds))


def result_of(player: str, match: Sequence[Result]) -> Result | None:
    return next((result for result in match if folded(result.name) == folded(player)), None)


def rivalries(player: str, matches: Iterable[Sequence[Result]]) -> list[Rivalry]:
    found: dict[str, Rivalry] = {}
    for match in matches:
        if (own := result_of(player, match)) is None:
            continue
        for other in (other for other in match if other.side != own.side):
            rivalry = found.setdefault(folded(other.name), Rivalry(other.name))
            rivalry.name = other.name
            rivalry.races_won += own.beat.get(other.name, 0)
            rivalry.races_lost += other.beat.get(own.name, 0)
            if own.place and other.place:
                rivalry.ahead += own.place < other.place
                rivalry.level += own.place == other.place
                rivalry.behind += own.place > other.place
    return sorted(found.values(), key=lambda one: -(one.ahead + one.level + one.behind))
