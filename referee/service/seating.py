"""Who sits where, who is ready, and which match the next round belongs to."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from referee.game import actions
from referee.game.players import identified
from referee.game.seats import Seat, check_seats, seat_of
from referee.service.match import Match
from referee.store.setup import Setup


class Table(Protocol):
    """What seating reads and changes. `ready` are the keys of those who are ready for the next
    round, and `change` saves fields of the set-up."""

    setup: Setup
    match: Match
    ready: frozenset[str]

    def change(self, **fields: Any) -> None: ...
    def new_match(self) -> None: ...


def seat(table: Table, seats: Sequence[Seat]) -> None:
    """Seats these players for the next round. New names hold at once, unless the match has been
    won: those may be other people, sitting down for the next."""
    if seats:
        check_seats(seats)
    state = table.match.state
    rounds = [outcome.record.start.seats for outcome in state.outcomes.values()]
    seats = identified(seats, table.setup.seats, rounds, lambda: secrets.token_hex(6))
    table.change(seats=seats)
    if not state.standings.winners:
        table.match.rename(seats)


def set_ready(table: Table, player: str, is_ready: bool) -> bool:
    """Returns whether the next round should now start."""
    key = seat_of(player, table.setup.seats).key
    table.ready = table.ready | {key} if is_ready else table.ready - {key}
    return table.ready >= {s.key for s in table.setup.seats} and table.match.is_between_rounds


def choose_match(table: Table, is_found: bool) -> None:
    """Called just before a round starts. One that `is_found` after a win begins a new match."""
    if is_found and table.match.state.standings.winners:
        table.new_match()


def reseat(table: Table, match: Match, slot: int, seats: Sequence[Seat]) -> None:
    """Changes a round's seats. The next round's follow, as far as people have not changed them."""
    before = {seat.key: seat for seat in match.state.outcomes[slot].record.start.seats}
    match.reseat(slot, seats)
    if match is table.match and slot == match.state.slot:
        now = {seat.key: seat for seat in seats}
        kept = (now.get(s.key) if before.get(s.key) == s else s for s in table.setup.seats)
        table.change(seats=(*filter(None, kept), *(s for s in seats if s.key not in before)))


def remove_seat(table: Table, match: Match, number: int, player: str) -> None:
    seats = actions.without_seat(match.round(number).record, player)
    reseat(table, match, match.state.slot_of(number), seats)


def rename_player(table: Table, match: Match, player: str, name: str) -> None:
    """Renames a player in the whole match, and for the next round."""
    seats = table.setup.seats if match is table.match else ()
    key = next((seat.key for seat in seats if seat.name == player), None)
    seats = tuple(replace(s, name=name, id=key) if s.key == key else s for s in seats)
    if key:
        check_seats(seats)
    if not key or player in match.players:
        match.rename_player(player, name)
    if key:
        table.change(seats=seats)
