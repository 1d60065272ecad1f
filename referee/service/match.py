"""A match: what people and the camera say goes into the log, and rulings come out."""

from __future__ import annotations

import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from referee.errors import RefereeError
from referee.game import events as ev
from referee.game.calls import proposed_call
from referee.game.outcome import Outcome
from referee.game.record import Record
from referee.game.rules import SECOND_NS
from referee.game.scores import check_left, check_tally
from referee.game.seats import check_seated, check_seats
from referee.store.event_log import EventLog

FOLLOW_ON_NS = 2 * SECOND_NS
"""A card that lands just before the call is under a hand until after it."""
AFTER_CALL_NS = 30 * SECOND_NS
"""A call may turn out to be false, so watching goes on this long unless the round is scored."""


class Match:
    """Any thread may use it. `rounds` is replaced, never changed, so it needs no lock to read.

    `id` is its number in the log, from the first round on. Rounds are numbered from 1.
    """

    def __init__(self, log: EventLog) -> None:
        self.rounds: tuple[Outcome, ...] = ()
        self.log, self.id, self._lock = log, 0, threading.RLock()
        self._held_back: list[ev.Event] = []
        self._events: dict[int, list[ev.Event]] = {}

    @classmethod
    def stored(cls, log: EventLog, match_id: int) -> Match:
        if match_id not in (matches := log.matches()):
            raise RefereeError(f"There is no match {match_id}. `referee replay --all` lists them.")
        match, numbers = cls(log), range(1, matches[match_id].rounds + 1)
        match.id = match_id
        match.rounds = tuple(Outcome.of(log.events(match_id, number)) for number in numbers)
        return match

    @property
    def players(self) -> list[str]:
        """Everyone who has played in it."""
        return list(dict.fromkeys(p for outcome in self.rounds for p in outcome.record.players))

    @property
    def is_in_play(self) -> bool:
        return bool(rounds := self.rounds) and rounds[-1].record.call is None

    @property
    def is_between_rounds(self) -> bool:
        return not (rounds := self.rounds) or rounds[-1].scored

    def is_watching(self, time_ns: int) -> bool:
        """Whether a frame of this time belongs to the latest round."""
        if not (rounds := self.rounds) or not (record := rounds[-1].record).start.watched:
            return False
        after_ns = FOLLOW_ON_NS if rounds[-1].scored else AFTER_CALL_NS
        is_over = record.end_ns is not None and time_ns > record.end_ns + after_ns
        return time_ns >= record.start.at_ns and not is_over

    def round(self, number: int) -> Outcome:
        if not (rounds := self.rounds):
            raise RefereeError("No round has begun. Start one first.")
        if not 1 <= number <= len(rounds):
            raise RefereeError(f"This match has no round {number}. It has {len(rounds)}.")
        return rounds[number - 1]

    def as_seen(self, number: int) -> Outcome:
        """The round with all that the camera has said of it, though some may never count."""
        with self._lock:
            return Outcome.of([*self.log.events(self.id, number), *self._held_back])

    def start_round(self, start: ev.RoundStarted) -> None:
        with self._lock:
            if not self.is_between_rounds:
                raise RefereeError(
                    "This round is not scored yet. End it and count the Demon piles."
                )
            check_seats(start.seats)
            self.id, self._held_back = self.id or self.log.new_match(), []
            self._append(len(self.rounds) + 1, start)

    def saw(self, number: int, events: Sequence[ev.Event], time_ns: int) -> None:
        """Takes the camera's events. Those well after a call count only if play goes on."""
        if not events:
            return
        with self._lock:
            if number == len(self.rounds):
                end_ns = self.round(number).record.end_ns
                if end_ns is not None and time_ns > end_ns + FOLLOW_ON_NS:
                    self._held_back += events
                else:
                    self._append(number, *events)

    def call(self, player: str | None, at_ns: int | None, by_button: bool = False) -> None:
        """Stops play, unless someone else has just done so."""
        with self._lock:
            record = self._record(number := len(self.rounds), player)
            if record.call and record.caller != player:
                first = f"{record.caller} called first" if record.caller else "Play has stopped"
                raise RefereeError(f"{first}. The caller can be changed on the score sheet.")
            if record.call is None:
                timed = by_button and at_ns is not None and record.start.watched
                call = proposed_call(record, player, at_ns or 0) if timed else None
                self._append(number, call or ev.Called(player, at_ns))

    def name_caller(self, number: int, player: str | None) -> None:
        """Corrects who called, and keeps the moment."""
        with self._lock:
            record = self._stopped(number, player)
            assert record.call
            self._append(number, replace(record.call, player=player))

    def move_call(self, number: int, at_ns: int) -> None:
        """The table's word on when play stopped."""
        with self._lock:
            record = self._record(number)
            if (call := record.call) is None or (last_ns := call.pressed_ns or call.at_ns) is None:
                raise RefereeError("Play has not been stopped, so there is no call to move.")
            at_ns = min(max(record.start.at_ns, at_ns), last_ns)
            self._append(number, ev.Called(call.player, at_ns, last_ns))

    def false_call(self) -> None:
        with self._lock:
            if (caller := self._record(len(self.rounds)).caller) is None:
                raise RefereeError("Nobody has called Demon, so there is no call to overrule.")
            self._append(len(self.rounds), ev.FalseCall(caller))

    def count(self, number: int, left: Mapping[str, int]) -> None:
        """The cards left in some Demon piles."""
        with self._lock:
            record = self._stopped(number, *left)
            for player, count in left.items():
                check_left(player, count, record.caller)
            self._say(number, [ev.Counted(player, count) for player, count in left.items()])

    def tally(self, number: int, what: ev.Tally, counts: Mapping[str, int]) -> None:
        """The table's own count, which outranks the camera's."""
        with self._lock:
            self._stopped(number, *counts)
            for player, count in counts.items():
                check_tally(player, what, count)
            self._say(number, [ev.Tallied(player, what, n) for player, n in counts.items()])

    def add(self, number: int, player: str, cards: int) -> None:
        """Foundation cards that the camera missed, or, if negative, made up."""
        with self._lock:
            self._record(number, player)
            played = self.round(number).foundation_cards[player] + cards
            check_tally(player, ev.Tally.PLAYED, played)
            self._append(number, ev.Added(player, cards))

    def challenge(self, number: int, play: int, player: str) -> None:
        with self._lock:
            self.round(number).contest(play)
            if play not in self._record(number, player).challenged:
                self._append(number, ev.Challenged(play, player))

    def decide(self, number: int, play: int, player: str | None) -> None:
        with self._lock:
            self._record(number, player)
            self.round(number).contest(play)
            self._append(number, ev.Decided(play, player))

    def settle(self, number: int, play: int, winners: Collection[int]) -> None:
        """Of a play and its rivals, only `winners` score."""
        with self._lock:
            outcome = self.round(number)
            self._append(number, outcome.contest(play).settled(winners, outcome.record))

    def undo(self, number: int) -> None:
        with self._lock:
            if self._record(number).last_user_event is None:
                raise RefereeError("There is nothing to undo in this round.")
            self._append(number, ev.Undone())

    def _record(self, number: int, *players: str | None) -> Record:
        """A round's record, once it is known that there is one and that `players` are in it."""
        record = self.round(number).record
        for player in players:
            if player is not None:
                check_seated(player, record.start.seats)
        return record

    def _stopped(self, number: int, *players: str | None) -> Record:
        if (record := self._record(number, *players)).call is None:
            raise RefereeError("Play has not stopped. End the round first.")
        return record

    def _say(self, number: int, words: Sequence[ev.Counted | ev.Tallied]) -> None:
        if words:
            self._append(number, words[0] if len(words) == 1 else ev.Together(tuple(words)))

    def _append(self, number: int, *events: ev.Event) -> None:
        if number not in self._events:
            self._events[number] = self.log.events(self.id, number)
        outcome = Outcome.of([*self._events[number], *events])
        if number < len(self.rounds) and outcome.record.call is None:
            raise RefereeError(f"Round {number} cannot be played on. Change its caller instead.")
        self.log.append(self.id, number, *events)
        self._events[number] += events
        self.rounds = (*self.rounds[: number - 1], outcome, *self.rounds[number:])
        if self._held_back and self.is_in_play:
            held_back, self._held_back = self._held_back, []
            self._append(len(self.rounds), *held_back)
