"""Who sits where, who is ready, and which match the next round belongs to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from referee.errors import RefereeError
from referee.game.events import relabelled_seat
from referee.game.limits import missing
from referee.game.players import id_to_rename, identified, names_by_id
from referee.game.rules import Rules
from referee.game.seats import Seat, check_seats, seat_of
from referee.game.teams import with_team_ids
from referee.service.match import Action, Match, new_id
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
    won: those are other people, sitting down for the next."""
    if seats:
        check_seats(seats)
    state, before = table.match.state, table.setup.seats
    rounds = [outcome.record.start.seats for outcome in state.outcomes.values()]
    seats = identified(seats, before, rounds, new_id, state.is_won)
    seats = with_team_ids(seats, before, state.seats, new_id)
    table.change(seats=seats)
    table.match.rename(seats)


def choose_rules(table: Table, rules: Rules, may_end: bool = True) -> None:
    """New rules score from the next round on, but a new ending holds at once. Unless they `may_end`
    the match, the table is asked first."""
    if not rules.ends_as(table.setup.rules):
        table.match.change_aim(rules, may_end)
    table.change(rules=rules, seats=table.setup.seats_under(rules))


def check_phones_may_start(table: Table) -> None:
    """A match that has had its last round gets no other while it waits for a number."""
    if (state := table.match.state).standings.is_due and table.match.is_between_rounds:
        lacks = ", ".join(what for outcome in state.rounds for what in missing(outcome))
        raise RefereeError(f"The match still needs {lacks}. Give that first.")


def set_ready(table: Table, player: str, is_ready: bool) -> bool:
    """Returns whether the next round should now start."""
    key = seat_of(player, table.setup.seats).key
    if is_ready:
        check_phones_may_start(table)
    table.ready = table.ready | {key} if is_ready else table.ready - {key}
    return table.ready >= {s.key for s in table.setup.seats} and table.match.is_between_rounds


def choose_match(table: Table, by_host: bool, is_found: bool = False) -> None:
    """Called just before a round starts. Only the host adds one to a match that has had its last:
    one that a phone starts, or that `is_found`, begins a new match."""
    if by_host or table.match.is_in_play:
        return
    if not is_found:
        check_phones_may_start(table)
    state = table.match.state
    if state.is_won or (is_found and state.standings.is_due):
        table.new_match()


def _follow_round(table: Table, match: Match, slot: int, before: Sequence[Seat]) -> None:
    """The next round's seats follow this one's, as far as people have not changed them."""
    seats = match.state.outcomes[slot].record.start.seats
    if match is not table.match or slot != match.state.slot or seats == tuple(before):
        return
    was, now = {seat.key: seat for seat in before}, {seat.key: seat for seat in seats}
    followed = (now.get(s.key) if was.get(s.key) == s else s for s in table.setup.seats)
    kept = [seat for seat in followed if seat]
    known = {*was, *(seat.key for seat in kept)}
    table.change(seats=(*kept, *(seat for seat in seats if seat.key not in known)))


def reseat(table: Table, match: Match, slot: int, seats: Sequence[Seat]) -> None:
    """Changes a round's seats, as the camera has found them."""
    before = match.state.outcomes[slot].record.start.seats
    match.reseat(slot, seats)
    _follow_round(table, match, slot, before)


def say(table: Table, match: Match, number: int, action: Action) -> None:
    """As `Match.say`, for what may change who is seated: removing a seat, an undo or a redo."""
    before = match.round(number).record.start.seats
    match.say(number, action)
    _follow_round(table, match, match.state.slot_of(number), before)


def rename_player(table: Table, match: Match, player: str, name: str) -> None:
    """Renames a player or a team in the whole match, and for the next round."""
    seats = table.setup.seats if match is table.match else ()
    played = match.state.seats
    is_next_only = player in names_by_id(seats).values() and player not in match.names.values()
    key = id_to_rename(player, name, seats if is_next_only else played)
    # After a win, the right name may have been typed over the wrong one, and taken for a new one.
    is_away = key in {s.key for s in played} - {s.key for s in seats}
    seats = tuple(
        replace(seat, id=key)
        if is_away and seat.name == name and seat.key not in match.names
        else relabelled_seat(seat, {key: name})
        for seat in seats
    )
    if seats != table.setup.seats and seats:
        check_seats(seats)
    if not is_next_only:
        match.rename_player(player, name)
    if seats:
        table.change(seats=seats)
