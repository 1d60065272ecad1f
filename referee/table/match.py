"""A match in progress: what people and the camera say goes into the log, and rulings come out."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from referee.errors import RefereeError
from referee.game import events as ev
from referee.game.calls import proposed_call
from referee.game.contests import Contest, contests
from referee.game.foundations import judge
from referee.game.record import Record
from referee.game.rules import SECOND_NS, Rules
from referee.game.ruling import Ruling
from referee.game.scores import Score, check_left, foundation_cards, scores
from referee.game.seats import Seat, check_seated, check_seats
from referee.store.log import Log

FOLLOW_ON_NS = 2 * SECOND_NS
"""A card that lands just before the call is under a hand until after it."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """All that follows from one round's events."""

    record: Record
    rulings: list[Ruling]
    foundation_cards: dict[str, int]
    scores: dict[str, Score]

    @classmethod
    def of(cls, events: Iterable[ev.Event]) -> Outcome:
        record = Record.of(events)
        rulings = judge(record)
        return cls(record, rulings, foundation_cards(record, rulings), scores(record, rulings))

    @property
    def scored(self) -> bool:
        return len(self.scores) == len(self.record.players)

    @cached_property
    def contests(self) -> list[Contest]:
        return contests(self.rulings, self.record)

    def contest(self, play: int) -> Contest:
        for contest in self.contests:
            if any(landing.play == play for landing in contest.landings):
                return contest
        raise RefereeError(f"This round has no play {play}. Choose one from its list.")


class Match:
    """Any thread may use it. `rounds` is replaced, never changed, so it needs no lock to read.

    `id` is its number in the log, from the first round on.
    """

    def __init__(self, log: Log, rules: Rules, seats: Sequence[Seat] = ()) -> None:
        self.rules, self.seats = rules, tuple(seats)
        self.rounds: tuple[Outcome, ...] = ()
        self.log, self.id, self._lock = log, 0, threading.RLock()
        self._held_back: list[ev.Event] = []
        self._events: dict[int, list[ev.Event]] = {}

    @classmethod
    def stored(cls, log: Log, match_id: int) -> Match:
        if match_id not in (matches := log.matches()):
            raise RefereeError(f"There is no match {match_id}. `referee replay --all` lists them.")
        numbers = range(1, matches[match_id][1] + 1)
        rounds = tuple(Outcome.of(log.events(match_id, number)) for number in numbers)
        match = cls(log, rounds[-1].record.start.rules, rounds[-1].record.start.seats)
        match.id, match.rounds = match_id, rounds
        return match

    def round(self, number: int) -> Outcome:
        if not 1 <= number <= len(rounds := self.rounds):
            raise RefereeError(f"This match has no round {number}. It has {len(rounds)}.")
        return rounds[number - 1]

    def start_round(self, at_ns: int, seats: Sequence[Seat] | None = None) -> None:
        with self._lock:
            if self.rounds and not (self.rounds[-1].record.call and self.rounds[-1].scored):
                raise RefereeError(
                    "This round is not scored yet. End it and count the Demon piles."
                )
            check_seats(seats := self.seats if seats is None else seats)
            self.seats, self.id, self._held_back = (
                tuple(seats),
                self.id or self.log.new_match(),
                [],
            )
            self._append(len(self.rounds) + 1, [ev.RoundStarted(self.seats, self.rules, at_ns)])

    def saw(self, round_number: int, events: Sequence[ev.Event], time_ns: int) -> None:
        """Takes the camera's events. Those well after a call count only if the call is false."""
        with self._lock:
            if events and self.rounds and round_number == len(self.rounds):
                end_ns = self._record().end_ns
                if end_ns is not None and time_ns > end_ns + FOLLOW_ON_NS:
                    self._held_back += events
                else:
                    self._append(round_number, events)

    def call(self, player: str | None, at_ns: int | None, by_button: bool = False) -> None:
        """Stops play. A second call corrects who made it, and keeps the moment."""
        with self._lock:
            record = self._record(player)
            if record.call:
                self._say(replace(record.call, player=player))
            elif by_button and at_ns is not None:
                self._say(proposed_call(record, player, at_ns))
            else:
                self._say(ev.Called(player, at_ns))

    def move_call(self, number: int, at_ns: int) -> None:
        """The table's word on when play stopped."""
        with self._lock:
            record = self.round(number).record
            if (call := record.call) is None or (last_ns := call.pressed_ns or call.at_ns) is None:
                raise RefereeError("Play has not been stopped, so there is no call to move.")
            at_ns = min(max(record.start.at_ns, at_ns), last_ns)
            self._append(number, [ev.Called(call.player, at_ns, last_ns)])

    def false_call(self) -> None:
        with self._lock:
            call = self._record().call
            if call is None or call.player is None:
                raise RefereeError("Nobody has called Demon, so there is no call to overrule.")
            self._say(ev.FalseCall(call.player), *self._held_back)
            self._held_back = []

    def count(self, player: str, left: int) -> None:
        with self._lock:
            call = self._record(player).call
            if call is None:
                raise RefereeError("Play has not stopped. End the round before counting.")
            check_left(player, left, call.player)
            self._say(ev.Counted(player, left))

    def decide(self, number: int, play: int, player: str | None) -> None:
        with self._lock:
            (outcome := self.round(number)).contest(play)
            if player is not None:
                check_seated(player, outcome.record.start.seats)
            self._append(number, [ev.Decided(play, player)])

    def settle(self, number: int, play: int, winners: Collection[int]) -> None:
        """Of a play and its rivals, only `winners` score."""
        with self._lock:
            outcome = self.round(number)
            self._append(number, outcome.contest(play).settled(winners, outcome.record))

    def _record(self, player: str | None = None) -> Record:
        """This round's record, once it is known that there is one and that `player` is in it."""
        if not self.rounds:
            raise RefereeError("No round has begun. Start one first.")
        record = self.rounds[-1].record
        if player is not None:
            check_seated(player, record.start.seats)
        return record

    def _say(self, *events: ev.Event) -> None:
        self._append(len(self.rounds), events)

    def _append(self, round_number: int, events: Sequence[ev.Event]) -> None:
        if round_number not in self._events:
            self._events[round_number] = list(self.log.events(self.id, round_number))
        for event in events:
            self.log.append(self.id, round_number, event)
            self._events[round_number].append(event)
        outcome = Outcome.of(self._events[round_number])
        self.rounds = (*self.rounds[: round_number - 1], outcome, *self.rounds[round_number:])
