"""Telling who is who when the seats change, so that a score outlasts a name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from referee.errors import RefereeError
from referee.game.names import find_name, folded
from referee.game.seats import Seat

NewId = Callable[[], str]


def _player_ids(
    seats: Sequence[Seat], before: Sequence[Seat], played: Mapping[str, str]
) -> dict[int, str]:
    """By index. The surest signs go first, and each id is given once."""
    by_name = {name: key for key, name in played.items()} | {s.name: s.key for s in before}
    by_hours = {seat.hours: seat.key for seat in before}

    def named(seat: Seat) -> str | None:
        return by_name.get(find_name(seat.name, by_name) or "")

    signs: list[Callable[[Seat], str | None]] = [
        lambda seat: seat.id if seat.id == named(seat) else None,
        lambda seat: seat.id if seat.id in played else None,
        lambda seat: named(seat) if named(seat) in played else None,
        lambda seat: seat.id,
        named,
        lambda seat: by_hours.get(seat.hours),
    ]
    ids: dict[int, str] = {}
    for sign in signs:
        for index, seat in enumerate(seats):
            if index not in ids and (key := sign(seat)) and key not in ids.values():
                ids[index] = key
    return ids


def _team_id(team: str, seats: Sequence[Seat], known: Sequence[Sequence[Seat]]) -> str | None:
    """That of a known team with this name, or of one with these players whose name has gone."""
    ids = {seat.team: seat.side_key for each in reversed(known) for seat in each if seat.team}
    if name := find_name(team, ids):
        return ids[name]
    gone = [key for name, key in ids.items() if not find_name(name, [s.team or "" for s in seats])]
    last = {seat.key: seat.side_key for seat in (known[0] if known else ())}
    stayed = [seat for seat in seats if seat.key in last]
    members = {seat.key for seat in stayed if seat.team == team}
    for key in gone:
        if members and members == {seat.key for seat in stayed if last[seat.key] == key}:
            return key
    return None


def identified(
    seats: Sequence[Seat], before: Sequence[Seat], rounds: Sequence[Sequence[Seat]], new_id: NewId
) -> tuple[Seat, ...]:
    """The seats with their ids. `before` are those that they replace, and `rounds` the seats of
    each round of the match. A seat with no id goes by its name, and a new name at the very place
    of one that has gone is the same player."""
    played = {seat.key: seat.name for each in rounds for seat in each}
    ids = _player_ids(seats, before, played)
    absent = [name for key, name in played.items() if key not in ids.values()]
    for index, seat in enumerate(seats):
        if played.get(ids.get(index, "")) != seat.name and find_name(seat.name, absent):
            raise RefereeError(
                f"{seat.name} has played in this match, and has a score of their own. "
                "Choose another name, or add them as a player again."
            )
    spelling = {folded(seat.team): seat.team for seat in reversed(seats) if seat.team}
    seats = [
        replace(seat, id=ids.get(index) or new_id(), team=spelling.get(folded(seat.team or "")))
        for index, seat in enumerate(seats)
    ]
    teams: dict[str | None, str] = {}
    for team in spelling.values():
        key = _team_id(team, seats, rounds[::-1]) or _team_id(team, seats, [before])
        teams[team] = key if key and key not in teams.values() else new_id()
    return tuple(replace(seat, team_id=teams.get(seat.team)) for seat in seats)


def smallest_team(seats: Sequence[Seat]) -> str | None:
    """For a newcomer, if everyone else has a team."""
    sizes = Counter(seat.team for seat in seats)
    return None if None in sizes else min(sizes, key=sizes.__getitem__, default=None)
