"""One match's part of the log, and the state that follows from it."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from referee.game import events as ev
from referee.game.match_events import MatchEnded, MatchEvent, Renamed, RoundCancelled
from referee.game.match_state import MatchState
from referee.game.outcome import Outcome
from referee.store.event_kinds import WHOLE_MATCH
from referee.store.event_log import EventLog


class MatchLog:
    """The log's events hold players' ids, and the outcomes in `state` their present names. It takes
    one writer at a time. `state` is replaced, never changed, so it needs no lock to read."""

    def __init__(self, log: EventLog, match_id: int = 0, slots: int = 0) -> None:
        self.log, self.id = log, match_id
        self.state = reduce(MatchState.after, log.events_of_match(match_id), MatchState())
        self._named: dict[int, list[ev.Event]] = {}
        self._read(range(1, slots + 1))

    def copy(self, log: EventLog) -> MatchLog:
        other = copy.copy(self)
        other.log, other._named = log, dict(self._named)
        return other

    def _read(self, slots: range, state: MatchState | None = None) -> None:
        outcomes = {}
        for slot in slots:
            self._named[slot] = []
            self._named[slot] = self._after(slot, self.log.events(self.id, slot))
            outcomes[slot] = Outcome.of(self._named[slot])
        self.state = replace(state or self.state, outcomes=outcomes)

    def _after(self, slot: int, events: list[ev.Event]) -> list[ev.Event]:
        before = self._named.get(slot, [])
        seatings = (
            e for e in (*before, *events) if isinstance(e, ev.RoundStarted | ev.SeatsChanged)
        )
        names = {**{s.key: s.name for e in seatings for s in e.seats}, **self.state.names}
        return before + [ev.relabelled(event, names) for event in events]

    def outcome_with(self, slot: int, *events: ev.Event) -> Outcome:
        """As it would be."""
        return Outcome.of(self._after(slot, list(events)))

    def append(self, slot: int, *events: ev.Event) -> None:
        named = self._after(slot, list(events))
        outcome = Outcome.of(named)
        self.id = self.id or self.log.new_match()
        self.log.append(self.id, slot, *events)
        self._named[slot] = named
        self.state = replace(self.state, outcomes={**self.state.outcomes, slot: outcome})

    def replace_rounds(self, rounds: Sequence[Sequence[ev.Event]]) -> None:
        """The rounds that the match had are cancelled, and stay in the log. If the table had ended
        the match, or changed its aim, that holds for the new ones."""
        state, first = self.state, len(self.state.outcomes) + 1
        last = first + len(rounds) - 1
        changes: list[MatchEvent] = [RoundCancelled(slot) for slot in state.slots]
        changes += [MatchEnded(last)] if state.is_ended_early else []
        changes += [replace(state.aim, slot=last)] if state.aim.slot >= state.slot > 0 else []
        rows: list[tuple[int, ev.Event | MatchEvent]] = [(WHOLE_MATCH, event) for event in changes]
        rows += [(slot, event) for slot, events in enumerate(rounds, first) for event in events]
        self.id = self.id or self.log.new_match()
        self.log.append_to_rounds(self.id, rows)
        self._read(range(1, last + 1), reduce(MatchState.after, changes, state))

    def append_to_match(self, *events: MatchEvent) -> None:
        self.log.append(self.id, WHOLE_MATCH, *events)
        self.state = reduce(MatchState.after, events, self.state)
        if any(isinstance(event, Renamed) for event in events):
            self._read(range(1, len(self.state.outcomes) + 1))
