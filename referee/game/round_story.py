"""How a round went: each player's points as it was played, and where the lead turned."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from referee.game.demon_piles import followed, played_in_time
from referee.game.outcome import Outcome
from referee.game.rules import SECOND_NS

LEAST_CARDS = 6
"""A round with fewer in the centre has no story."""
LEAST_LEAD_NS, MOST_TURNS = 3 * SECOND_NS, 5


@dataclass(frozen=True)
class Step:
    """A player's `points` from this time on. `play` is None for a card that left a Demon pile."""

    time_ns: int
    player: str
    points: int
    play: int | None


@dataclass(frozen=True)
class Story:
    """Points are those gained since the start. They count Demon piles only if every player's was
    followed, which is when it `has_demon_piles`. At each of the `turns`, a player took the lead."""

    steps: tuple[Step, ...]
    turns: tuple[Step, ...]
    has_demon_piles: bool


def _turns(steps: list[Step], end_ns: int) -> tuple[Step, ...]:
    """The leads that were held longest, in their order. The last lead is always one."""
    points: dict[str, int] = {}
    leads: list[Step] = []
    for step in steps:
        points[step.player] = step.points
        is_ahead = all(step.points > n for player, n in points.items() if player != step.player)
        if is_ahead and len(points) > 1 and not (leads and leads[-1].player == step.player):
            leads.append(step)
    times_ns = pairwise([*(lead.time_ns for lead in leads), end_ns])
    held_ns = {lead: until - since for lead, (since, until) in zip(leads, times_ns, strict=True)}
    long = (lead for lead in leads[:-1] if held_ns[lead] >= LEAST_LEAD_NS)
    longest = sorted(long, key=lambda lead: -held_ns[lead])[: MOST_TURNS - 1]
    return tuple(lead for lead in leads if lead in longest or lead is leads[-1])


def story(outcome: Outcome) -> Story | None:
    """A round has no story while it is being played."""
    record, rules = outcome.record, outcome.record.start.rules
    gains: list[tuple[int, str, int, int | None]] = [
        (a.window.by_ns, a.player, rules.per_foundation_card + bonus, a.play)
        for a in (ruling.landing for ruling in outcome.rulings if ruling.stands)
        for bonus in [rules.king_bonus * rules.deck.ends(a.card)]
        if a.player
    ]
    if record.call is None or len(gains) < LEAST_CARDS or len(record.players) < 2:
        return None
    piles = followed(record)
    has_demon_piles = (
        bool(rules.per_demon_card)
        and record.followed >= set(record.players) - {record.caller}
        and len(piles) == len(record.players)
    )
    for player, pile in piles.items() if has_demon_piles else ():
        cards = pile.played if player == record.caller else played_in_time(record, pile)
        gains += [(card.by_ns, player, -rules.per_demon_card, None) for card in cards]
    points, steps = dict.fromkeys(record.players, 0), []
    for time_ns, player, gain, play in sorted(gains, key=lambda gain: gain[0]):
        points[player] += gain
        steps.append(Step(time_ns, player, points[player], play))
    return Story(tuple(steps), _turns(steps, steps[-1].time_ns), has_demon_piles)
