"""A match as it stands: its rounds, and what has been said of it as a whole."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import assert_never

from referee.errors import RefereeError
from referee.game import match_events as ev
from referee.game.outcome import Outcome
from referee.game.standings import Standings, standings


@dataclass(frozen=True, eq=False)
class MatchState:
    """`outcomes` has every round that was started, by its slot in the log. Those that are not
    `cancelled` are the match's rounds, numbered from 1. `names` are the changed ones, by id."""

    outcomes: Mapping[int, Outcome] = field(default_factory=dict)
    cancelled: tuple[int, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    ended_slot: int | None = None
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

    @property
    def is_ended_early(self) -> bool:
        """It stays so while a further round is in play, which may have been started by mistake."""
        stopped = [slot for slot in self.slots if self.outcomes[slot].record.call]
        return bool(stopped) and stopped[-1] == self.ended_slot

    @cached_property
    def standings(self) -> Standings:
        return standings(self.rounds, self.is_ended_early)
