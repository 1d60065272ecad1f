"""A match: what people and the camera say goes into the log, and rulings come out."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from referee.errors import NeedsConfirmationError, RefereeError
from referee.game import actions, play_actions
from referee.game import events as ev
from referee.game.limits import check_together, missing
from referee.game.match_events import (
    AimChanged,
    MatchDeleted,
    MatchEnded,
    MatchTitled,
    Renamed,
    RoundCancelled,
)
from referee.game.match_state import MatchState
from referee.game.names import check_name
from referee.game.outcome import Outcome
from referee.game.players import id_to_rename, names_by_id
from referee.game.rules import SECOND_NS, Rules
from referee.game.seats import Seat, check_seats
from referee.game.standings import result
from referee.game.teams import with_team_ids
from referee.recording.folder import film_name
from referee.service.match_log import MatchLog
from referee.store.event_log import EventLog

FOLLOW_ON_NS = 2 * SECOND_NS
"""A card that lands just before the call is under a hand until after it."""
AFTER_CALL_NS = 30 * SECOND_NS
"""A call may turn out to be false, so watching goes on this long unless the round is scored."""
PILES_SETTLE_NS = 5 * SECOND_NS
"""After a call, hands must leave the Demon piles before their last cards are known to have gone."""
_COUNTS = ev.Counted | ev.Tallied | ev.Together | ev.Added | ev.RequestAnswered
Action = Callable[[Outcome], ev.Event | None]


def new_id() -> str:
    """For a player or a team."""
    return secrets.token_hex(6)


class Match:
    """It takes one writer at a time, and any thread may read it. People give a round's number and
    players' names. The camera gives a round's slot and players' keys, which a cancelled round or a
    new name does not change."""

    def __init__(self, log: EventLog, match_id: int = 0, slots: int = 0) -> None:
        self.log, self._own = log, MatchLog(log, match_id, slots)
        self._held_back: dict[int, list[ev.Event]] = {}

    @classmethod
    def stored(cls, log: EventLog, match_id: int) -> Match:
        if match_id not in (matches := log.matches(match_id)):
            raise RefereeError(f"There is no match {match_id}. `referee replay --all` lists them.")
        return cls(log, match_id, matches[match_id].rounds)

    def copy(self, log: EventLog) -> Match:
        """The match as it stands, which writes to another log from now on."""
        other = Match(log)
        other._own = self._own.copy(log)
        return other

    @property
    def id(self) -> int:
        """The match's number in the log, from the first round on."""
        return self._own.id

    @cached_property
    def _began(self) -> datetime:
        return self.log.matches(self.id)[self.id].began

    def film_of(self, slot: int) -> tuple[str, int]:
        """What a round's recording is kept under. A number alone is used again if the log is moved
        aside, so the time at which the match began goes with it."""
        return self.state.outcomes[slot].record.start.film or film_name(self.id, self._began), slot

    @property
    def state(self) -> MatchState:
        return self._own.state

    @property
    def rounds(self) -> tuple[Outcome, ...]:
        return self.state.rounds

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

    def is_watching(self, time_ns: int, slot: int = 0) -> bool:
        """Whether a frame of this time belongs to the round in that slot, or else the latest."""
        state = self.state
        outcome = state.outcomes.get(slot or state.slot)
        if outcome is None or not (record := outcome.record).start.watched:
            return False
        if record.logged_call and record.logged_call.sign is ev.Sign.CLEARED:
            after_ns = FOLLOW_ON_NS
        elif outcome.scored and not outcome.doubted_call:
            after_ns = PILES_SETTLE_NS if record.followed else FOLLOW_ON_NS
        else:
            after_ns = AFTER_CALL_NS
        is_over = record.end_ns is not None and time_ns > record.end_ns + after_ns
        return time_ns >= record.start.at_ns and not is_over

    def round(self, number: int) -> Outcome:
        state = self.state
        return state.outcomes[state.slot_of(number)]

    def as_seen(self, slot: int) -> Outcome:
        """The round with all that the camera has said of it, though some may never count."""
        return self._own.outcome_with(slot, *self._held_back.get(slot, ()))

    def saw(self, slot: int, events: Sequence[ev.Event], time_ns: int) -> None:
        """Takes the camera's events. Those well after a call count only if play goes on."""
        if events:
            end_ns = self.state.outcomes[slot].record.end_ns
            since_ns, taken = 0 if end_ns is None else time_ns - end_ns, list[ev.Event]()
            for event in events:
                is_pile = isinstance(event, ev.DemonPileSeen)
                is_held = since_ns > (PILES_SETTLE_NS if is_pile else FOLLOW_ON_NS)
                (self._held_back.setdefault(slot, []) if is_held else taken).append(event)
            if taken:
                self._own.append(slot, *taken)

    # The match as a whole

    def start_round(self, start: ev.RoundStarted) -> None:
        """A round that was found does not wait for the last round's counts. One more round after a
        win may be a mistake, so it changes no name."""
        if self.is_in_play or not (self.is_between_rounds or start.found):
            raise RefereeError("This round is not scored yet. End it and count what is left.")
        check_seats(start.seats)
        # A round may have been cancelled since these seats' teams were told apart.
        seats = with_team_ids(start.seats, start.seats, self.state.seats, new_id)
        start = replace(start, seats=seats)
        if self.state.is_won:
            start = ev.relabelled(start, self.names)
        self.rename(start.seats)
        self._held_back = {}
        self._own.append(len(self.state.outcomes) + 1, start)

    def replace_rounds(self, rounds: Sequence[Sequence[ev.Event]]) -> None:
        self._own.replace_rounds(rounds)

    def reseat(self, slot: int, seats: Sequence[Seat]) -> None:
        """Seats that the table has removed are logged too, so that it can undo that."""
        check_seats(seats)
        removed = self.state.outcomes[slot].record.removed.values()
        self._own.append(slot, ev.SeatsChanged((*seats, *removed)))

    @property
    def names(self) -> dict[str, str]:
        """The names of the match's players and teams, by id."""
        return names_by_id(self.state.seats)

    def rename_player(self, player: str, name: str) -> None:
        """Renames a player or a team in every round. This is a correction, so it outlasts a win."""
        self._own.append_to_match(Renamed(id_to_rename(player, name, self.state.seats), name))

    def rename(self, seats: Sequence[Seat]) -> None:
        """The match's players and teams take the names that these seats have for them, until it is
        won."""
        played = [s for one in self.state.outcomes.values() for s in one.record.start.seats]
        known = {pair for seat in played for pair in names_by_id([seat]).items()}
        names = names_by_id(seats)
        changed = sorted({key for key, name in known if names.get(key, name) != name})
        if changed and not self.state.is_won:
            self._own.append_to_match(*(Renamed(key, names[key]) for key in changed))

    def cancel_round(self, number: int) -> None:
        slot = self.state.slot_of(number)
        if slot != self.state.slot:
            raise RefereeError("Only the latest round can be cancelled. Correct this one instead.")
        self._own.append_to_match(RoundCancelled(slot))

    def restore_round(self) -> None:
        if (slot := self.state.restorable_slot) is None:
            raise RefereeError("No round has just been cancelled.")
        if self.is_in_play:
            raise RefereeError("A round is being played. End it first.")
        self._own.append_to_match(RoundCancelled(slot, cancelled=False))

    def end(self, ended: bool = True) -> None:
        """Whoever leads now wins. If not `ended`, it goes on as its rules say."""
        self.round(len(self.rounds))
        for number, outcome in enumerate(self.rounds if ended else (), 1):
            if outcome.record.call is None:
                raise RefereeError(f"Round {number} is being played. Stop or cancel it first.")
            if lacks := ", ".join(missing(outcome)):
                raise RefereeError(f"Round {number} still needs {lacks}. Give that first.")
        if ended:
            self._own.append_to_match(MatchEnded(self.state.slot))
        else:
            self._own.append_to_match(MatchEnded(None), AimChanged(self.state.slot, None))

    def change_aim(self, rules: Rules, may_end: bool = True) -> None:
        """The match ends as these rules say from now on, unless it has been won."""
        if (state := self.state).is_won or not state.rounds:
            return
        after = state.after(event := AimChanged(state.slot, rules))
        if after.is_won and not may_end:
            raise NeedsConfirmationError(
                f"That ends this match now: {result(after.result)}. Go ahead?"
            )
        self._own.append_to_match(event)

    def set_title(self, title: str) -> None:
        if title := title.strip():
            check_name(title)
        self._own.append_to_match(MatchTitled(title or None))

    def set_deleted(self, deleted: bool) -> None:
        self._own.append_to_match(MatchDeleted(deleted))

    # What people say of a round

    def say(self, number: int, action: Action) -> None:
        """Logs the event, if any, that a function of `game.actions` makes of the round."""
        slot, before = self.state.slot_of(number), self.round(number)
        if (event := action(before)) is None:
            return
        event = ev.relabelled(event, {s.name: s.key for s in before.record.start.seats})
        after = self._own.outcome_with(slot, event)
        if slot != self.state.slot and after.record.call is None:
            raise RefereeError(f"Round {number} cannot be played on. Change its caller instead.")
        if after.record.players != before.record.players:
            check_seats(after.record.start.seats)
        if isinstance(event, _COUNTS):
            for player in after.record.players:
                if _numbers(before, player) != _numbers(after, player):
                    check_together(after, player)
        is_resumed = slot == self.state.slot and after.record.call is None
        self._own.append(slot, event, *(self._held_back.get(slot, ()) if is_resumed else ()))
        if is_resumed:
            self._held_back = {}

    def call(self, player: str | None, at_ns: int | None, by_button: bool = False) -> None:
        """Stops play, unless someone else has just done so."""
        self.say(len(self.rounds), lambda o: actions.call(o.record, player, at_ns, by_button))

    def false_call(self) -> None:
        self.say(len(self.rounds), lambda o: actions.false_call(o.record))

    def play_on(self) -> None:
        self.say(len(self.rounds), lambda o: actions.play_on(o.record))

    def count_by_camera(self, slot: int, seen: Mapping[str, int], unsure: Collection[str]) -> None:
        """It replaces the camera's last count, unless people have spoken since."""
        record = self.state.outcomes[slot].record
        if slot not in self.state.slots or record.call is None:
            return
        number = self.state.slots.index(slot) + 1
        if isinstance(record.to_undo, ev.CameraCounted):
            self.undo(number)
        self.say(number, lambda o: actions.camera_counts(o.record, seen, unsure))

    def name_caller(self, number: int, player: str | None) -> None:
        self.say(number, lambda o: actions.name_caller(o.record, player))

    def move_call(self, number: int, at_ns: int) -> None:
        self.say(number, lambda o: actions.move_call(o.record, at_ns))

    def count(self, number: int, left: Mapping[str, int | None]) -> None:
        """The cards left in some Demon piles."""
        self.say(number, lambda o: actions.counts(o.record, {"left": left}))

    def tally(self, number: int, what: ev.Tally, counts: Mapping[str, int | None]) -> None:
        self.say(number, lambda o: actions.counts(o.record, {what: counts}))

    def add(self, number: int, player: str, cards: int) -> None:
        """Foundation cards that the camera missed, or, if negative, made up."""
        self.say(number, lambda o: actions.add(o, player, cards))

    def challenge(self, number: int, play: int, player: str) -> None:
        self.say(number, lambda o: play_actions.challenge(o, play, player))

    def decide(self, number: int, play: int, player: str | None) -> None:
        self.say(number, lambda o: play_actions.decide(o, play, player))

    def settle(self, number: int, play: int, winners: Collection[int]) -> None:
        self.say(number, lambda o: play_actions.settle(o, play, winners))

    def undo(self, number: int) -> None:
        self.say(number, lambda o: actions.undo(o.record))

    def redo(self, number: int) -> None:
        self.say(number, lambda o: actions.redo(o.record))


def _numbers(outcome: Outcome, player: str) -> tuple[object, ...]:
    counts = outcome.tallies[player]
    return outcome.record.left.get(player), counts[ev.Tally.PLAYED], counts[ev.Tally.KINGS]
