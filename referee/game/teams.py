"""Telling which team is which when the seats change. A team is its members, not its name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from referee.game.names import find_name, folded
from referee.game.seats import Seat


def _same_members(team: str, seats: Sequence[Seat], known: Iterable[Seat]) -> str | None:
    """The id of the known team that has just these members, leaving aside who came or went."""
    was = {seat.key: seat for seat in known}
    stayed = [(seat, was[seat.key]) for seat in seats if seat.key in was]
    first = next((old for seat, old in stayed if seat.team == team), None)
    if first is None or first.team is None:
        return None
    is_same = all((seat.team == team) == (old.side_key == first.side_key) for seat, old in stayed)
    return first.side_key if is_same else None


def _same_name(team: str, seats: Sequence[Seat], known: Iterable[Seat]) -> str | None:
    """The id of the known team that has this name and any of these members."""
    was = {seat.key: seat for seat in known}
    olds = (was[seat.key] for seat in seats if seat.team == team and seat.key in was)
    return next((old.side_key for old in olds if folded(old.team or "") == folded(team)), None)


def with_team_ids(
    seats: Sequence[Seat],
    before: Sequence[Seat],
    played: Sequence[Seat],
    new_id: Callable[[], str],
) -> tuple[Seat, ...]:
    """The seats, whose players have ids, with their teams' ids too. A team with none of an old
    one's members is new, whatever it is called, so it takes no points from those who have left.
    `before` are the seats that these replace, and `played` those of the match's rounds."""
    spelling = {folded(seat.team): seat.team for seat in reversed(seats) if seat.team}
    seats = [replace(seat, team=spelling.get(folded(seat.team or ""))) for seat in seats]
    ids: dict[str | None, str] = {}
    for sign in (_same_members, _same_name):
        for known in (played, before):
            for team in spelling.values():
                key = None if team in ids else sign(team, seats, known)
                if key and key not in ids.values():
                    ids[team] = key
    ids |= {team: new_id() for team in spelling.values() if team not in ids}
    return tuple(replace(seat, team_id=ids.get(seat.team)) for seat in seats)


def smallest_team(seats: Sequence[Seat]) -> str | None:
    """For a newcomer, if everyone else has a team."""
    sizes = Counter(seat.team for seat in seats)
    return None if None in sizes else min(sizes, key=sizes.__getitem__, default=None)


def team_to_join(name: str, others: Sequence[Seat], played: Iterable[Seat]) -> str | None:
    """If the `others` have teams: the team that this player left, or else the smallest."""
    teams = {seat.name: seat.team for seat in played}
    smallest = smallest_team(others)
    return smallest and (teams.get(find_name(name, teams) or "") or smallest)
