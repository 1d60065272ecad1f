"""One match's part of the log, and the state that follows from it."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from referee.game import events as ev
from referee.game.match_events import MatchEvent, Renamed
from referee.game.match_state import MatchState
from referee.game.outcome import Outcome
from referee.store.event_log import WHOLE_MATCH, EventLog


class MatchLog:
    """The log's events hold players' ids, and the outcomes in `state` their present names. It takes
    one writer at a time. `state` is replaced, never changed, so it needs no lock to read."""

    def __init__(self, log: EventLog, match_id: int = 0, slots: int = 0) -> None:
        self.log, self.id = log, match_id
        self.state = reduce(MatchState.after, log.events_of_match(match_id), MatchState())
        self._named: dict[int, list[ev.Event]] = {}
        self._read(range(1, slots + 1))

    def _read(self, slots: range) -> None:
        outcomes = {}
        for slot in slots:
            start, *rest = self.log.events(self.id, slot)
            self._named[slot] = self._with_names(start, [start, *rest])
            outcomes[slot] = Outcome.of(self._named[slot])
        self.state = replace(self.state, outcomes=outcomes)

    def _with_names(self, start: ev.Event, events: list[ev.Event]) -> list[ev.Event]:
        seats = start.seats if isinstance(start, ev.RoundStarted) else ()
        names = {**{seat.key: seat.name for seat in seats}, **self.state.names}
        return [ev.relabelled(event, names) for event in events]

    def _after(self, slot: int, events: list[ev.Event]) -> list[ev.Event]:
        before = self._named.get(slot, [])
        return before + self._with_names((before or events)[0], events)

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

    def append_to_match(self, *events: MatchEvent) -> None:
        self.log.append(self.id, WHOLE_MATCH, *events)
        self.state = reduce(MatchState.after, events, self.state)
        if any(isinstance(event, Renamed) for event in events):
            self._read(range(1, len(self.state.outcomes) + 1))
