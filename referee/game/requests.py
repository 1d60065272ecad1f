"""What a player says of their own score. It counts at once if the number is still open, and is
otherwise a request for the table to grant or refuse.

Every number of a round that `is_closed` is settled: its match is won, or the next round has begun.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from referee.errors import RefereeError
from referee.game import actions
from referee.game import events as ev
from referee.game.actions import Column
from referee.game.events import Tally
from referee.game.limits import wants_kings
from referee.game.outcome import Outcome
from referee.game.scores import lacking


def _given(outcome: Outcome, player: str, what: Column) -> int | None:
    """The number that the player's score rests on, or None if the round still needs it."""
    record = outcome.record
    if what == "left":
        return 0 if player == record.caller else record.left.get(player)
    is_needed = (
        wants_kings(record, player) if what is Tally.KINGS else what in lacking(record, player)
    )
    return None if is_needed else outcome.tallies[player][what]


def _is_cameras(outcome: Outcome, player: str, what: Column) -> bool:
    return what == "left" and player in outcome.record.camera_counted


def _is_settled(outcome: Outcome, player: str, what: Column, is_closed: bool) -> bool:
    if _given(outcome, player, what) is None:
        return False
    if _is_cameras(outcome, player, what):
        return is_closed
    return is_closed or outcome.scored or (player, what) not in outcome.record.own_counts


def _numbers(request: ev.Requested) -> dict[Column, int]:
    asked: dict[Column, int | None] = {
        Tally.PLAYED: request.played,
        "left": request.left,
        Tally.KINGS: request.kings,
    }
    return {what: count for what, count in asked.items() if count is not None}


def _changes(outcome: Outcome, request: ev.Requested) -> dict[Column, int]:
    asked = _numbers(request).items()
    return {what: n for what, n in asked if n != _given(outcome, request.player, what)}


def _count_events(
    outcome: Outcome, player: str, counts: Mapping[Column, int]
) -> list[ev.Counted | ev.Tallied]:
    return actions.count_events(outcome.record, {what: {player: n} for what, n in counts.items()})


def own_counts(
    outcome: Outcome, said: ev.Requested, is_correcting: bool, is_closed: bool
) -> ev.Event | None:
    """A number that people have given is changed only if the player `is_correcting` it."""
    record, player, numbers = outcome.record, said.player, _numbers(said)
    _count_events(outcome, player, numbers)
    for what in numbers:
        is_given = _given(outcome, player, what) is not None
        is_repeated = is_given and not is_correcting and not _is_cameras(outcome, player, what)
        if is_repeated or (record.start.watched and what != "left"):
            raise RefereeError("That has been counted already. Ask the host to change it.")
    settled = {what for what in numbers if _is_settled(outcome, player, what, is_closed)}
    changes = _changes(outcome, said)
    if settled & set(changes) or (settled and (player, False) in record.requests):
        return said
    still_open = {what: count for what, count in numbers.items() if what not in settled}
    events = _count_events(outcome, player, still_open)
    return actions.together([replace(event, is_own=True) for event in events])


def went_out(outcome: Outcome, player: str, is_closed: bool) -> ev.Event | None:
    """The player says that the call was theirs, after play has stopped."""
    record = outcome.record
    call = actions.name_caller(record, player)
    if call.player == record.caller:
        return None
    is_settled = record.caller or record.is_call_corrected or outcome.scored
    is_settled = is_settled or (is_closed and player in record.left)
    return ev.Requested(player, went_out=True) if is_settled else call


def open_requests(outcome: Outcome) -> dict[str, ev.Requested]:
    """The requests that would still change something, each under the words that ask it."""
    record = outcome.record
    asked = (r for r in record.requests.values() if record.call and r.player in record.players)
    return {words: request for request in asked if (words := _in_words(outcome, request))}


def _in_words(outcome: Outcome, request: ev.Requested) -> str | None:
    record, player = outcome.record, request.player
    if request.went_out:
        instead = f", not {record.caller}" if record.caller else ""
        return None if record.caller == player else f"{player} asks to be the caller{instead}"
    kings = record.start.rules.deck.lasts_word
    changes = [
        f"{count} {kings if what is Tally.KINGS else what}"
        + (f" instead of {given}" if (given := _given(outcome, player, what)) is not None else "")
        for what, count in _changes(outcome, request).items()
    ]
    return f"{player} asks for {', '.join(changes)}" if changes else None


def answer(outcome: Outcome, words: str, is_granted: bool) -> ev.RequestAnswered:
    """The request is named by its words, so that the table answers only what it has read."""
    if (request := open_requests(outcome).get(words)) is None:
        raise RefereeError("That request has been changed or answered. Look at it again.")
    refused = ev.RequestAnswered(request.player, request.went_out)
    if not is_granted:
        return refused
    if request.went_out:
        return replace(refused, events=(actions.name_caller(outcome.record, request.player),))
    events = _count_events(outcome, request.player, _changes(outcome, request))
    return replace(refused, events=tuple(events))
