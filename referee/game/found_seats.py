"""Fitting the places that arms come from to a round's seats."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from referee.game.names import find_name
from referee.game.seats import MOST_PLAYERS, Seat
from referee.game.teams import smallest_team

SAME_SEAT, ROUGHLY_GIVEN, WORTH_MOVING = 1.3, 2.5, 0.3
"""In hours: how far a player's arms may be from their seat, how far if people placed that seat
and no other arms fit it, and the least that a found seat is moved."""


def hours_apart(a: float, b: float) -> float:
    return min((a - b) % 12, (b - a) % 12)


def numbered_name(taken: Collection[str]) -> str:
    names = (f"Player {number}" for number in itertools.count(1))
    return next(name for name in names if not find_name(name, taken))


def is_unnamed(name: str) -> bool:
    return re.fullmatch(r"Player \d+", name) is not None


def with_found(
    seats: Sequence[Seat],
    hours: Sequence[float],
    loose: Collection[str],
    taken: Collection[str],
    new_id: Callable[[], str],
) -> tuple[Seat, ...]:
    """Seats whose keys are `loose` were found too, and follow the arms or go. The others stay as
    they are. A newcomer gets no name that is `taken`."""
    places = [(seat, hour) for seat in seats for hour in seat.hours]
    pairs = sorted(
        (hours_apart(at, hour), place, hour)
        for place, (_, at) in enumerate(places)
        for hour in hours
    )
    fitted: dict[int, float] = {}
    for apart, place, hour in pairs:
        reach = SAME_SEAT if places[place][0].key in loose else ROUGHLY_GIVEN
        if apart <= reach and place not in fitted and hour not in fitted.values():
            fitted[place] = hour
    found = {places[place][0].key: hour for place, hour in fitted.items()}
    kept = [seat for seat in seats if seat.key not in loose or seat.key in found]
    for index, seat in enumerate(kept):
        if seat.key in loose and hours_apart(seat.hours[0], found[seat.key]) > WORTH_MOVING:
            kept[index] = replace(seat, hours=(found[seat.key],))
    given = [hour for seat, hour in places if seat.key not in loose]
    for hour in (hour for hour in hours if hour not in fitted.values()):
        if len(kept) < MOST_PLAYERS and all(hours_apart(hour, at) > SAME_SEAT for at in given):
            name, team = numbered_name([*taken, *(s.name for s in kept)]), smallest_team(kept)
            team_id = next((seat.team_id for seat in kept if seat.team == team), None)
            kept.append(Seat(name, (hour,), team, id=new_id(), team_id=team_id))
    is_sound = kept and len({h for s in kept for h in s.hours}) == sum(len(s.hours) for s in kept)
    return tuple(kept if is_sound else seats)
