"""A match in progress: what people and the camera say goes into the log, and rulings come out."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from referee.errors import RefereeError
from referee.game import events as ev
from referee.game.foundations import judge
from referee.game.record import Record
from referee.game.rules import SECOND_NS, Rules
from referee.game.ruling import Ruling
from referee.game.scores import Score, check_left, foundation_cards, scores
from referee.game.seats import Seat, check_seated, check_seats
from referee.store.log import Log

FOLLOW_ON_NS = 2 * SECOND_NS
"""A card that lands just before the call is under a hand until after it."""


@dataclass(frozen=True)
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


class Match:
    """Any thread may use it. `rounds` is replaced, never changed, so it needs no lock to read."""

    def __init__(self, log: Log, rules: Rules, seats: Sequence[Seat] = ()) -> None:
        self.rules, self.seats = rules, tuple(seats)
        self.rounds: tuple[Outcome, ...] = ()
        self._log, self._id, self._lock = log, 0, threading.RLock()
        self._held_back: list[ev.Event] = []

    def start_round(self, at_ns: int, seats: Sequence[Seat] | None = None) -> None:
        with self._lock:
            if self.rounds and not (self.rounds[-1].record.call and self.rounds[-1].scored):
                raise RefereeError(
                    "This round is not scored yet. End it and count the Demon piles."
                )
            check_seats(seats := self.seats if seats is None else seats)
            self.seats, self._id, self._held_back = (
                tuple(seats),
                self._id or self._log.new_match(),
                [],
            )
            self._append(len(self.rounds) + 1, [ev.RoundStarted(self.seats, self.rules, at_ns)])

    def saw(self, round_number: int, events: Sequence[ev.Event], time_ns: int) -> None:
        """Takes the camera's events. Those well after a call count only if the call is false."""
        with self._lock:
            if events and self.rounds and round_number == len(self.rounds):
                stop_ns = self._record().stop_ns
                if stop_ns is not None and time_ns > stop_ns + FOLLOW_ON_NS:
                    self._held_back += events
                else:
                    self._append(round_number, events)

    def call(self, player: str | None, at_ns: int | None) -> None:
        """Stops play. A second call corrects who made it, and keeps the moment."""
        with self._lock:
            earlier = self._record(player).call
            self._say(ev.Called(player, earlier.at_ns if earlier else at_ns))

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

    def decide(self, play: int, player: str | None) -> None:
        with self._lock:
            if play not in self._record(player).landings:
                raise RefereeError(f"This round has no play {play}. Reload the page.")
            self._say(ev.Decided(play, player))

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
        for event in events:
            self._log.append(self._id, round_number, event)
        outcome = Outcome.of(self._log.events(self._id, round_number))
        self.rounds = (*self.rounds[: round_number - 1], outcome)
