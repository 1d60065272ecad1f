"""The best moments of a match."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from referee.game.events import Landing
from referee.game.outcome import Outcome
from referee.game.rules import SECOND_NS
from referee.game.standings import Side, standings

LONGEST_RUN_NS, SHORTEST_RUN = 6 * SECOND_NS, 3
LEAST_COMEBACK = 3
Kind = Literal["race", "run", "comeback"]
TITLES: dict[Kind, str] = {
    "race": "Closest race",
    "run": "Fastest run",
    "comeback": "Best comeback",
}


@dataclass(frozen=True)
class Highlight:
    """A race or a run has its `landings`, in one round. A comeback runs from the end of the first
    of its `rounds` to the end of the last."""

    kind: Kind
    who: str
    what: str
    rounds: tuple[int, int]
    landings: tuple[Landing, ...] = ()


def _span_ns(landings: Sequence[Landing]) -> int:
    times_ns = [landing.window.middle_ns for landing in landings]
    return max(times_ns) - min(times_ns)


def _closest_race(rounds: Sequence[Outcome]) -> Highlight | None:
    races = [(n, c) for n, o in enumerate(rounds, 1) for c in o.contests if c.is_race]
    if not races:
        return None
    number, race = min(races, key=lambda one: _span_ns(one[1].landings[:2]))
    who = " and ".join(landing.player or "somebody" for landing in race.landings)
    return Highlight("race", who, race.verdict, (number, number), tuple(race.landings))


def _runs(outcome: Outcome) -> Iterator[tuple[Landing, ...]]:
    for player in outcome.record.players:
        own = [r.landing for r in outcome.rulings if r.stands and r.sure]
        own = sorted((a for a in own if a.player == player), key=lambda a: a.window.middle_ns)
        for index, first in enumerate(own):
            yield tuple(a for a in own[index:] if _span_ns((first, a)) <= LONGEST_RUN_NS)


def _fastest_run(rounds: Sequence[Outcome]) -> Highlight | None:
    """The most cards by one player in a few seconds, and of those the quickest."""
    runs = [(n, r) for n, o in enumerate(rounds, 1) for r in _runs(o) if len(r) >= SHORTEST_RUN]
    if not runs:
        return None
    number, run = min(runs, key=lambda one: (-len(one[1]), _span_ns(one[1])))
    what = f"{len(run)} cards in {_span_ns(run) / SECOND_NS:.1f} seconds"
    return Highlight("run", run[0].player or "", what, (number, number), run)


def running_totals(side: Side) -> list[int]:
    return list(accumulate(points or 0 for points in side.rounds))


def _best_comeback(rounds: Sequence[Outcome]) -> Highlight | None:
    """The most points made up on the leader, if that is at least half of what they were behind.
    One that reached the lead outranks the rest."""
    sides = standings(rounds).sides
    totals = {side.key: running_totals(side) for side in sides}
    climbs = []
    for side in sides:
        played = [index for index, points in enumerate(side.rounds) if points is not None]
        behind = {n: max(t[n] for t in totals.values()) - totals[side.key][n] for n in played}
        climbs += [
            (not behind[to], behind[start] - behind[to], -to, start, behind[start], side.name)
            for start in played
            for to in played
            if to > start and behind[start] - behind[to] >= max(LEAST_COMEBACK, behind[to])
        ]
    if not climbs:
        return None
    leads, gain, to, start, was, name = max(climbs)
    what = f"From {was} behind to {'the top' if leads else f'{was - gain} behind'}"
    return Highlight("comeback", name, what, (start + 1, 1 - to))


def highlights(rounds: Sequence[Outcome]) -> list[Highlight]:
    return [one for find in (_closest_race, _fastest_run, _best_comeback) if (one := find(rounds))]
