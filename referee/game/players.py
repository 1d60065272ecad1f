"""Telling who is who when the seats change, so that a score outlasts a name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from referee.errors import RefereeError
from referee.game.names import check_name, find_name, folded
from referee.game.seats import Seat, seat_of

NewId = Callable[[], str]


def _player_ids(
    seats: Sequence[Seat], before: Sequence[Seat], played: Mapping[str, str], is_won: bool
) -> dict[int, str]:
    """By index. The surest signs go first, and each id is given once."""
    by_name = {name: key for key, name in played.items()} | {s.name: s.key for s in before}
    by_hours = {seat.hours: seat.key for seat in before}

    def named(seat: Seat) -> str | None:
        return by_name.get(find_name(seat.name, by_name) or "")

    def may_be(seat: Seat, key: str) -> bool:
        return not (is_won and key in played) or folded(played[key]) == folded(seat.name)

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
            key = None if index in ids else sign(seat)
            if key and key not in ids.values() and may_be(seat, key):
                ids[index] = key
    return ids


def identified(
    seats: Sequence[Seat],
    before: Sequence[Seat],
    rounds: Sequence[Sequence[Seat]],
    new_id: NewId,
    is_won: bool = False,
) -> tuple[Seat, ...]:
    """The seats with their ids. `before` are those that they replace, and `rounds` the seats of
    each round of the match. A seat with no id goes by its name, and a new name at the very place
    of one that has gone is the same player. But once the match `is_won`, a new name is someone
    new, who has sat down for the next."""
    played = {seat.key: seat.name for each in rounds for seat in each}
    ids = _player_ids(seats, before, played, is_won)
    absent = [name for key, name in played.items() if key not in ids.values()]
    for index, seat in enumerate(seats):
        if played.get(ids.get(index, "")) != seat.name and find_name(seat.name, absent):
            raise RefereeError(
                f"{seat.name} has played in this match, and has a score of their own. "
                "Choose another name, or add them as a player again."
            )
    return tuple(replace(seat, id=ids.get(index) or new_id()) for index, seat in enumerate(seats))


def names_by_id(seats: Iterable[Seat]) -> dict[str, str]:
    """The names of the players and their teams."""
    return {key: name for s in seats for key, name in ((s.key, s.name), (s.side_key, s.side))}


def id_to_rename(old: str, new: str, played: Sequence[Seat]) -> str:
    """The id of the player or team that is called `old`, if it may be called `new`."""
    latest = list({seat.key: seat for seat in played}.values())
    teams = {seat.team: seat.side_key for seat in played if seat.team}
    team = None if find_name(old, {seat.name for seat in latest}) else find_name(old, teams)
    key = teams[team] if team else seat_of(old, latest).key
    check_name(new)
    others = [name for other, name in names_by_id(latest).items() if other != key]
    if folded(new) in map(folded, others):
        raise RefereeError(f"{new} is in this match already. Choose another name.")
    return key
