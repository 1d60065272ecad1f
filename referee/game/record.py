"""A round's events, gathered by subject."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import assert_never

from referee.game import events as ev
from referee.game.cards import Card
from referee.game.rules import Rules


@dataclass
class Record:
    """Order matters only where people speak twice of one thing: the last word holds."""

    start: ev.RoundStarted = field(default_factory=lambda: ev.RoundStarted((), Rules()))
    found: dict[int, Card] = field(default_factory=dict)
    landings: dict[int, ev.Landing] = field(default_factory=dict)
    taken_back_ns: dict[int, int] = field(default_factory=dict)
    retracted: set[int] = field(default_factory=set)
    call: ev.Called | None = None
    false_calls: Counter[str] = field(default_factory=Counter)
    left: dict[str, int] = field(default_factory=dict)
    decided: dict[int, str | None] = field(default_factory=dict)
    gaps: list[ev.Window] = field(default_factory=list)

    @classmethod
    def of(cls, events: Iterable[ev.Event]) -> Record:
        record = cls()
        for event in events:
            record.add(event)
        return record

    @property
    def players(self) -> list[str]:
        return [seat.name for seat in self.start.seats]

    @property
    def stop_ns(self) -> int | None:
        """The last moment at which a card may land, once there is one."""
        if self.call is None or self.call.at_ns is None:
            return None
        return self.call.at_ns + self.start.rules.grace_ns

    @property
    def end_ns(self) -> int | None:
        """The last moment to which the stop could be moved."""
        if self.call is None or self.call.pressed_ns is None:
            return self.stop_ns
        return self.call.pressed_ns + self.start.rules.grace_ns

    def gone_ns(self, landing: ev.Landing) -> int | None:
        """When a card had been taken back. Clearing up after the call takes nothing back."""
        gone_ns, stop_ns = self.taken_back_ns.get(landing.play), self.stop_ns
        return gone_ns if gone_ns is None or stop_ns is None or gone_ns <= stop_ns else None

    def add(self, event: ev.Event) -> None:
        match event:
            case ev.RoundStarted():
                self.start = event
            case ev.PileFound():
                self.found[event.pile] = event.top
            case ev.Landing():
                if event.revision >= self.landings.get(event.play, event).revision:
                    self.landings[event.play] = event
            case ev.TakenBack():
                self.taken_back_ns[event.play] = event.at_ns
            case ev.Retracted():
                self.retracted.add(event.play)
            case ev.Called():
                self.call = event
            case ev.FalseCall():
                self.false_calls[event.player] += 1
                if self.call and self.call.player == event.player:
                    self.call = None
            case ev.Counted():
                self.left[event.player] = event.left
            case ev.Decided():
                self.decided[event.play] = event.player
            case ev.CameraGap():
                self.gaps.append(event.window)
            case _:
                assert_never(event)
