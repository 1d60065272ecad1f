"""A log that takes events and saves none, for working out what waiting commands will do."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from referee.game import events as ev
from referee.game import match_events
from referee.store.event_log import EventLog, MatchSummary
from referee.store.setup import Setup


class PreviewLog(EventLog):
    """It reads as the `real` log, followed by whatever it has been given."""

    def __init__(self, real: EventLog) -> None:
        self._real = real
        self._added: defaultdict[tuple[int, int], list[Any]] = defaultdict(list)
        self._new_matches: list[int] = []

    def has_changed(self, match: int) -> bool:
        return any(number == match for number, _ in self._added)

    def new_match(self) -> int:
        self._new_matches.append(self._real.next_match() + len(self._new_matches))
        return self._new_matches[-1]

    def matches(self, only: int | None = None) -> dict[int, MatchSummary]:
        now = datetime.now(UTC)
        new = {n: MatchSummary(now, now, 1) for n in self._new_matches if only in (None, n)}
        return self._real.matches(only) | new

    def append_to_rounds(
        self, match: int, events: Sequence[tuple[int, ev.Event | match_events.MatchEvent]]
    ) -> None:
        for slot, event in events:
            self._added[match, slot].append(event)

    def _events(self, match: int, round_number: int) -> list[Any]:
        return self._real._events(match, round_number) + self._added.get((match, round_number), [])

    def save_setup(self, setup: Setup) -> None:
        """Whoever changes it keeps it."""
