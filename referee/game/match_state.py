"""A match as it stands: its rounds, and what has been said of it as a whole."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import assert_never

from referee.errors import RefereeError
from referee.game import match_events as ev
from referee.game.outcome import Outcome
from referee.game.seats import Seat
from referee.game.standings import Standings, standings

_NO_CHANGE = ev.AimChanged(0, None)


@dataclass(frozen=True, eq=False)
class MatchState:
    """`outcomes` has every round that was started, by its slot in the log. Those that are not
    `cancelled` are the match's rounds, numbered from 1. `names` are the changed ones, by id."""

    outcomes: Mapping[int, Outcome] = field(default_factory=dict)
    cancelled: tuple[int, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    ended_slot: int | None = None
    aim: ev.AimChanged = _NO_CHANGE
    title: str | None = None
    is_deleted: bool = False

    def after(self, event: ev.MatchEvent) -> MatchState:
        match event:
            case ev.Renamed():
                return replace(self, names={**self.names, event.id: event.name})
            case ev.RoundCancelled():
                others = tuple(slot for slot in self.cancelled if slot != event.slot)
                return replace(self, cancelled=others + (event.slot,) * event.cancelled)
            case ev.MatchEnded():
                return replace(self, ended_slot=event.slot)
            case ev.AimChanged():
                return replace(self, aim=event)
            case ev.MatchTitled():
                return replace(self, title=event.title)
            case ev.MatchDeleted():
                return replace(self, is_deleted=event.deleted)
            case _:
                assert_never(event)

    @cached_property
    def slots(self) -> tuple[int, ...]:
        return tuple(slot for slot in self.outcomes if slot not in self.cancelled)

    @cached_property
    def rounds(self) -> tuple[Outcome, ...]:
        return tuple(self.outcomes[slot] for slot in self.slots)

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        """The seats of each round in turn, so a player's last is their latest."""
        return tuple(seat for outcome in self.rounds for seat in outcome.record.start.seats)

    @property
    def slot(self) -> int:
        """The latest round's, or 0."""
        return max(self.slots, default=0)

    def slot_of(self, number: int) -> int:
        if not self.slots:
            raise RefereeError("No round has begun. Start one first.")
        if not 1 <= number <= len(self.slots):
            raise RefereeError(f"This match has no round {number}. It has {len(self.slots)}.")
        return self.slots[number - 1]

    @property
    def is_listed(self) -> bool:
        return bool(self.slots) and not self.is_deleted

    @property
    def restorable_slot(self) -> int | None:
        """The round that was last cancelled, until another is started."""
        return next((slot for slot in reversed(self.cancelled) if slot > self.slot), None)

    @cached_property
    def _stopped_slots(self) -> tuple[int, ...]:
        return tuple(slot for slot in self.slots if self.outcomes[slot].record.call)

    @property
    def is_ended_early(self) -> bool:
        """It stays so while a further round is in play, which may have been started by mistake."""
        return self._stopped_slots[-1:] == (self.ended_slot,)

    @property
    def is_cut_short(self) -> bool:
        """Whether it is won only because the table ended it, or changed its aim."""
        as_begun = standings([self.outcomes[slot] for slot in self._stopped_slots])
        return self.is_won and (self.is_ended_early or not as_begun.winners)

    def _standings_of(self, slots: Sequence[int]) -> Standings:
        rules = self.aim.rules if max(slots, default=0) <= self.aim.slot else None
        return standings([self.outcomes[slot] for slot in slots], self.is_ended_early, rules)

    @cached_property
    def result(self) -> Standings:
        """The standings without any round that is in play."""
        return self._standings_of(self._stopped_slots)

    @cached_property
    def standings(self) -> Standings:
        """A winner stays one until a further round has been called."""
        if self._stopped_slots == self.slots:
            return self.result
        return replace(self._standings_of(self.slots), winners=self.result.winners, is_due=False)

    @property
    def is_won(self) -> bool:
        """From then on only the host changes the match: no phone does, and nor does set-up."""
        return bool(self.result.winners)

    def is_closed(self, number: int) -> bool:
        """Whether the table has moved on from this round, to the next or to a winner."""
        return self.is_won or number < len(self.slots)
