"""The state machine that runs a game: snapshots and commands go in, and events are logged."""

from __future__ import annotations

import logging
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace

from referee.errors import RefereeError
from referee.game import events as ev
from referee.game.rules import SECOND_NS
from referee.inference.observations import Snapshot
from referee.service import commands
from referee.service.carry_over import plays_in
from referee.service.commands import Call, Command, RoundAddress, Say
from referee.service.game_state import GameState
from referee.service.match import Action, Match
from referee.service.round_tracker import RoundTracker, View
from referee.service.round_watcher import RoundWatcher
from referee.store import event_kinds
from referee.store.setup import Automatic

logger = logging.getLogger(__name__)
SAME_STOP_NS = 10 * SECOND_NS
"""Calls that are this close together are about one round."""
OWN_FAULT = "It could not be done, through a fault of the referee's."


@dataclass(eq=False)
class Turn:
    """A command's place in the queue. Once it `is_done`, it may have a `refusal`."""

    command: Command
    at_ns: int
    id: int
    is_done: bool = False
    refusal: RefereeError | None = None


class Game:
    """It has no threads, clock or camera, and takes one caller at a time.

    A command is carried out after the snapshots that came before it on the table's clock, however
    late those arrive. Until then it is `waiting`, in the log, and `shown` is a preview of `state`
    with the waiting commands applied. `refused` are those that could not be done in their turn.
    """

    def __init__(self, match: Match, is_mapped: bool = False) -> None:
        """Snapshots that are already mapped bring no rounds of their own."""
        self.state = self.shown = GameState(match)
        self.rounds = RoundTracker(self.state, is_mapped)
        self.waiting = deque(
            Turn(commands.decode(one.body), one.at_ns, one.id) for one in match.log.commands()
        )
        self.refused: list[Turn] = []
        self._shown_writes = -1
        self.publish()

    @classmethod
    def of_one_round(cls, match: Match, is_mapped: bool = False) -> Game:
        """For a filmed round whose start, seats and end the match already holds."""
        game = cls(match, is_mapped)
        game.state.change(automatic=Automatic(seats=False, rounds=False))
        game.rounds.watch(match, match.state.slot)
        return game

    # People

    def do(self, command: Command) -> None:
        """For when no earlier snapshot is still to come, and no command waits."""
        command.carry_out(self.state)
        self.rounds.watch_latest()
        self.publish()

    def queue(self, command: Command, at_ns: int) -> Turn:
        """For when earlier snapshots are still to come. What the preview refuses is refused now,
        except a call, which may be about a round that has yet to be found."""
        trial = self._preview()
        try:
            command.carry_out(trial)
        except RefereeError:
            stops = (t.at_ns for t in self.waiting if isinstance(t.command, Call))
            if not isinstance(command, Call) or any(at_ns - ns < SAME_STOP_NS for ns in stops):
                raise
        command, log = command.as_tried(trial), self.state.log
        turn = Turn(command, at_ns, log.add_command(at_ns, commands.encode(command)))
        self.waiting.append(turn)
        self.shown, self._shown_writes = trial, log.writes
        return turn

    def address(self, match_id: int, number: int) -> RoundAddress:
        """Which round people mean by one that they are shown. By one that is in play, or that a
        waiting command starts or stops, they mean the one on the table."""
        shown, real = self.shown.match, self.state.match
        slot = (match := self.shown.match_of(match_id)).state.slot_of(number)
        is_latest = match is shown and slot == shown.state.slot
        known = real.state.outcomes.get(slot) if real.id == match_id else None
        return RoundAddress(match_id, slot, is_latest and not (known and known.record.call))

    def statement(self, match_id: int, number: int, action: Action) -> Say | None:
        """The command that says what a function of `game.actions` makes of the round as shown."""
        record = (outcome := self.shown.match_of(match_id).round(number)).record
        if (event := action(outcome)) is None:
            return None
        address = self.address(match_id, number)
        if plays_in(event) or isinstance(event, ev.RoleNamed):
            address = replace(address, or_later=False)
        players = (p for p in record.players if ev.relabelled(event, {p: ""}) != event)
        return Say(address, event_kinds.encode(event), tuple(players), record.call is not None)

    # The table

    def advance(self, to_ns: float) -> None:
        """Carries out the commands that were given before this time."""
        while self.waiting and self.waiting[0].at_ns < to_ns:
            self._carry_out(turn := self.waiting[0])
            self.waiting.popleft()
            turn.is_done = True
            if turn.refusal:
                self.refused.append(turn)
            self.rounds.watch_latest()
        self.publish()

    def view_at(self, time_ns: int) -> View | None:
        """How the frame of this time should be looked at, if at all."""
        self.advance(time_ns)
        view = self.rounds.view_at(time_ns)
        self.publish()
        return view

    def see(self, seen: Snapshot) -> None:
        self.advance(seen.time_ns)
        self.rounds.see(seen)
        self.publish()

    def break_off(self, is_lost: bool = False) -> None:
        """No snapshot follows on from the last: the film has ended, or the picture `is_lost`. A
        round in play waits for a lost picture, whose frames may only be late."""
        if not (is_lost and self.rounds.round and self.rounds.round.is_in_play):
            self.rounds.break_off(is_lost)
        self.publish()

    def finish(self) -> RoundWatcher:
        """At the end of one round's film. Returns what watched it."""
        self.break_off()
        assert self.rounds.round
        return self.rounds.round.watcher

    def publish(self) -> None:
        """Brings `shown` up to date, after `state` has changed."""
        writes = self.state.log.writes
        if not self.waiting:
            self.shown = self.state
        elif writes != self._shown_writes:
            self.shown, self._shown_writes = self._preview(), writes

    def _preview(self) -> GameState:
        preview = self.state.preview()
        for turn in self.waiting:
            with suppress(Exception):  # It is reported when its turn comes.
                turn.command.carry_out(preview)
        return preview

    def _carry_out(self, turn: Turn) -> None:
        """If the disk fails, it raises, and the command goes on waiting."""
        with self.state.log.carrying_out(turn.id):
            try:
                turn.refusal = None
                turn.command.carry_out(self.state)
            except RefereeError as error:
                turn.refusal = error
            except Exception:
                logger.exception("A command could not be carried out.")
                turn.refusal = RefereeError(OWN_FAULT)
