"""One match's part of the log, and the state that follows from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from referee.game import events as ev
from referee.game.match_events import MatchEvent, Renamed, RoundCancelled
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
        """Those that it had are cancelled, and stay in the log."""
        first, cancels = len(self.state.outcomes) + 1, [RoundCancelled(n) for n in self.state.slots]
        rows: list[tuple[int, ev.Event | MatchEvent]] = [(WHOLE_MATCH, event) for event in cancels]
        rows += [(slot, event) for slot, events in enumerate(rounds, first) for event in events]
        self.id = self.id or self.log.new_match()
        self.log.append_to_rounds(self.id, rows)
        state = reduce(MatchState.after, cancels, self.state)
        self._read(range(1, first + len(rounds)), state)

    def append_to_match(self, *events: MatchEvent) -> None:
        self.log.append(self.id, WHOLE_MATCH, *events)
        self.state = reduce(MatchState.after, events, self.state)
        if any(isinstance(event, Renamed) for event in events):
            self._read(range(1, len(self.state.outcomes) + 1))
