"""What people can tell the referee. A command that must wait for its turn is stored as JSON."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from referee.errors import RefereeError
from referee.game import events as ev
from referee.game.rules import Rules
from referee.game.seats import Seat, seat_of
from referee.service import seating
from referee.service.game_state import GameState
from referee.service.match import Match
from referee.store import event_kinds
from referee.store.setup import Automatic


class Command(ABC):
    @property
    @abstractmethod
    def subject(self) -> str:
        """What a page calls it, at the start of a sentence."""

    @abstractmethod
    def carry_out(self, state: GameState) -> None:
        """Raises RefereeError if it cannot be done now."""

    def as_tried(self, state: GameState) -> Command:
        """The command to keep, given the state that it has just led to."""
        return self


@dataclass(frozen=True)
class RoundAddress:
    """If `or_later`, it means the round that is on the table in the command's turn, which may have
    been found since."""

    match: int
    slot: int
    or_later: bool = False


def _round(state: GameState, address: RoundAddress) -> tuple[Match, int]:
    """A match, and the round's number in it."""
    current = state.match
    if address.or_later and (current.id != address.match or current.state.slot > address.slot):
        return current, len(current.rounds)
    if address.slot not in (match := state.match_of(address.match)).state.slots:
        raise RefereeError("That round has been cancelled.")
    return match, match.state.slots.index(address.slot) + 1


@dataclass(frozen=True)
class Start(Command):
    """With no picture, the round is scored by hand. One that has started by itself goes on."""

    at_ns: int
    countdown_ns: int = 0
    has_picture: bool = True
    by_host: bool = True
    subject = "Starting a round"

    def carry_out(self, state: GameState) -> None:
        if state.match.is_in_play and state.match.rounds[-1].record.start.found:
            return
        seating.choose_match(state, self.by_host)
        seats, rules = state.setup.seats, state.setup.rules
        watched = self.has_picture and not rules.by_hand
        state.start_round(ev.RoundStarted(seats, rules, self.at_ns, self.countdown_ns, watched))


@dataclass(frozen=True)
class Ready(Command):
    """The round starts, as `start` says, when everyone is ready."""

    player: str
    is_ready: bool
    start: Start
    subject = "Being ready"

    def carry_out(self, state: GameState) -> None:
        if seating.set_ready(state, self.player, self.is_ready):
            self.start.carry_out(state)


@dataclass(frozen=True)
class Call(Command):
    """Stops whichever round is being played."""

    player: str | None
    at_ns: int
    by_button: bool = True

    @property
    def subject(self) -> str:
        return f"{self.player}'s call" if self.player else "Stopping play"

    def carry_out(self, state: GameState) -> None:
        state.match.call(self.player, self.at_ns, self.by_button)


@dataclass(frozen=True)
class Say(Command):
    """One event about a round, as the log would encode it. It speaks of `players` by name, and was
    said while play was, or was not, stopped."""

    address: RoundAddress
    event: tuple[str, str]
    players: tuple[str, ...]
    was_stopped: bool

    @property
    def subject(self) -> str:
        return f"What was said of {', '.join(self.players) or 'the round'}"

    def carry_out(self, state: GameState) -> None:
        match, number = _round(state, self.address)
        record = match.round(number).record
        if self.was_stopped and record.call is None:
            raise RefereeError("Play had not stopped. Say it again once it has.")
        for player in self.players:
            seat_of(player, record.start.seats)
        seating.say(state, match, number, lambda _: event_kinds.decode(*self.event))


@dataclass(frozen=True)
class CancelRound(Command):
    address: RoundAddress
    subject = "Cancelling the round"

    def carry_out(self, state: GameState) -> None:
        match, number = _round(state, self.address)
        match.cancel_round(number)


@dataclass(frozen=True)
class RestoreRound(Command):
    match: int
    subject = "Bringing the round back"

    def carry_out(self, state: GameState) -> None:
        state.match_of(self.match).restore_round()


@dataclass(frozen=True)
class ChooseRules(Command):
    rules: Rules
    may_end: bool = True
    subject = "A change of rules"

    def carry_out(self, state: GameState) -> None:
        seating.choose_rules(state, self.rules, self.may_end)


@dataclass(frozen=True)
class SeatPlayers(Command):
    seats: tuple[Seat, ...]
    subject = "A change of players"

    def carry_out(self, state: GameState) -> None:
        seating.seat(state, self.seats)

    def as_tried(self, state: GameState) -> Command:
        """Newcomers keep the ids that they have just been given, since phones hold those."""
        return replace(self, seats=state.setup.seats)


@dataclass(frozen=True)
class RenamePlayer(Command):
    """Match 0 is the current one, before it has a number."""

    match: int
    player: str
    name: str
    subject = "A new name"

    def carry_out(self, state: GameState) -> None:
        match = state.match_of(self.match) if self.match else state.match
        seating.rename_player(state, match, self.player, self.name)


@dataclass(frozen=True)
class ChangeSetup(Command):
    """The parts of the set-up that decide how a round is played. None leaves one as it is."""

    seats: tuple[Seat, ...] | None = None
    rules: Rules | None = None
    automatic: Automatic | None = None
    subject = "A change of set-up"

    def carry_out(self, state: GameState) -> None:
        state.change(**{name: value for name, value in vars(self).items() if value is not None})


@dataclass(frozen=True)
class NewMatch(Command):
    subject = "Starting a new match"

    def carry_out(self, state: GameState) -> None:
        state.new_match()


@dataclass(frozen=True)
class ResumeMatch(Command):
    match: int
    subject = "Going on with a match"

    def carry_out(self, state: GameState) -> None:
        state.resume(self.match)


@dataclass(frozen=True)
class EndMatch(Command):
    match: int
    ended: bool = True
    subject = "Ending the match"

    def carry_out(self, state: GameState) -> None:
        state.match_of(self.match).end(self.ended)


@dataclass(frozen=True)
class NameMatch(Command):
    match: int
    title: str
    subject = "A name for the match"

    def carry_out(self, state: GameState) -> None:
        state.match_of(self.match).set_title(self.title)


@dataclass(frozen=True)
class DeleteMatch(Command):
    match: int
    deleted: bool = True
    subject = "Deleting the match"

    def carry_out(self, state: GameState) -> None:
        state.set_deleted(self.match, self.deleted)


_CODECS = {kind.__name__: TypeAdapter(kind) for kind in Command.__subclasses__()}


def encode(command: Command) -> str:
    kind = type(command).__name__
    return json.dumps([kind, _CODECS[kind].dump_json(command).decode()])


def decode(body: str) -> Command:
    kind, fields = json.loads(body)
    return _CODECS[kind].validate_json(fields)
