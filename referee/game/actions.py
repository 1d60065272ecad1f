"""What people may say of a round. Each function checks it, and gives the event that says it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from referee.errors import NeedsConfirmationError, RefereeError
from referee.game import events as ev
from referee.game.calls import proposed_call
from referee.game.events import Tally
from referee.game.limits import check_left, check_tally, wants_kings
from referee.game.outcome import Outcome
from referee.game.record import Record, is_on
from referee.game.seats import seat_of

Column = Tally | Literal["left"]
Columns = Mapping[Column, Mapping[str, int | None]]
"""Counts, by what they count and then by player."""


def _call(record: Record) -> ev.Called:
    if record.call is None:
        raise RefereeError("Play has not stopped. End the round first.")
    return record.call


def call(
    record: Record, player: str | None, at_ns: int | None, by_button: bool
) -> ev.Called | None:
    """Gives no event if that player has just stopped play already."""
    player = None if player is None else record.name_of(player)
    if record.call and record.call.sign and not record.is_ended_by_people:
        return name_caller(record, player) if player not in (None, record.caller) else None
    if record.call and record.caller != player:
        first = f"{record.caller} called first" if record.caller else "Play has stopped"
        raise RefereeError(f"{first}. The caller can be changed on the score sheet.")
    if record.call:
        return None
    if by_button and at_ns is not None and record.start.watched:
        return proposed_call(record, player, at_ns)
    return ev.Called(player, at_ns)


def name_caller(record: Record, player: str | None) -> ev.Called:
    """The moment stays."""
    player = None if player is None else record.name_of(player)
    return replace(_call(record), player=player)


def move_call(record: Record, at_ns: int) -> ev.Called:
    if (call := record.call) is None or (last_ns := record.latest_call_ns) is None:
        raise RefereeError("Play has not been stopped, so there is no call to move.")
    return ev.Called(call.player, min(max(record.start.at_ns, at_ns), last_ns), last_ns)


def false_call(record: Record, ends_round: bool = False) -> ev.FalseCall:
    if record.caller is None:
        raise RefereeError("Nobody has called, so there is no call to overrule.")
    is_unnamed = record.caller in record.followed
    return ev.FalseCall(record.caller, not ends_round, ends_round, is_unnamed)


def play_on(record: Record) -> ev.PlayResumed:
    _call(record)
    return ev.PlayResumed()


def camera_counts(
    record: Record, seen: Mapping[str, int], unsure: Collection[str]
) -> ev.CameraCounted | None:
    """Gives no event unless the counts complete the sheet beyond doubt. Only a call that was heard
    shows that the one player with nothing left is out, and is not merely slow."""
    wanted = [p for p in record.players if p != record.caller and p not in record.left]
    empty = [player for player in wanted if not seen.get(player)]
    lacks_caller = record.caller is None and _call(record).sign is ev.Sign.HEARD
    if lacks_caller and any(record.left.get(player) == 0 for player in record.followed):
        return None
    counted = [player for player in wanted if player not in empty]
    if len(empty) != lacks_caller or not counted or set(counted) & set(unsure):
        return None
    return ev.CameraCounted(next(iter(empty), None), tuple(ev.Counted(p, seen[p]) for p in counted))


def name_role(
    record: Record, at: tuple[int, int], card_px: int, is_foundation: bool
) -> ev.RoleNamed | ev.Undone | None:
    """Gives no event if the table has said so already. A change of mind straight away is an undo,
    so that the pile is again what the camera took it for."""
    if not record.start.watched:
        raise RefereeError("No camera watched this round, so it has no piles to correct.")
    said, last = record.role_at(at), record.to_undo
    if said and (said is ev.PileRole.FOUNDATION) == is_foundation:
        return None
    if isinstance(last, ev.RoleNamed) and is_on(last, at):
        return ev.Undone()
    named = ev.RoleNamed(at, card_px, ev.PileRole.FOUNDATION)
    if is_foundation:
        return named
    is_demon = any(is_on(named, pile.at) for pile in record.demon_piles.values())
    return replace(named, role=ev.PileRole.DEMON if is_demon else ev.PileRole.WORK)


def remove_seat(record: Record, player: str) -> ev.SeatRemoved:
    seat = seat_of(player, record.start.seats)
    player = seat.name
    if player == record.caller or player in (a.owner for a in record.answers.values()):
        raise RefereeError(
            f"{player} has been named as a caller or a card's player. Undo that first."
        )
    if len(record.players) == 1:
        raise RefereeError("A round needs one player at least. Cancel the round instead.")
    return ev.SeatRemoved(player, seat.key)


def count_events(
    record: Record, columns: Columns, may_replace: bool = True
) -> list[ev.Counted | ev.Tallied]:
    """An event for each count, once it has been checked. None rubs a count out."""
    events: list[ev.Counted | ev.Tallied] = []
    for what, column in columns.items():
        for player, count in ((record.name_of(name), count) for name, count in column.items()):
            given = (
                record.left.get(player) if what == "left" else record.tallied.get((player, what))
            )
            if not may_replace and given not in (None, count):
                raise NeedsConfirmationError(
                    f"{player}'s count was given as {given}. Replace it with {count}?"
                )
            if isinstance(what, Tally):
                check_tally(record, player, what, count or 0)
                events.append(ev.Tallied(player, what, count))
            else:
                check_left(record, player, count or 0)
                events.append(ev.Counted(player, count))
    _call(record)
    return events


def together(events: Sequence[ev.Counted | ev.Tallied]) -> ev.UserEvent | None:
    return ev.Together(tuple(events)) if len(events) > 1 else next(iter(events), None)


def counts(record: Record, columns: Columns, may_replace: bool = True) -> ev.UserEvent | None:
    """The table's own counts, which outrank the camera's."""
    return together(count_events(record, columns, may_replace))


def no_other_kings(record: Record) -> ev.UserEvent | None:
    """A 0 for each player whose Kings are still wanted."""
    wanted = (player for player in record.players if wants_kings(record, player))
    return counts(record, {Tally.KINGS: dict.fromkeys(wanted, 0)})


def add(outcome: Outcome, player: str, cards: int) -> ev.Added:
    record, player = outcome.record, outcome.record.name_of(player)
    check_tally(record, player, Tally.PLAYED, outcome.foundation_cards[player] + cards)
    return ev.Added(player, cards)


def undo(record: Record) -> ev.Undone:
    if record.to_undo is None:
        raise RefereeError("There is nothing to undo in this round.")
    return ev.Undone()


def redo(record: Record) -> ev.Redone:
    if record.to_redo is None:
        raise RefereeError("There is nothing to redo in this round.")
    return ev.Redone()
