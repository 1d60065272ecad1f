"""One round of an evening's film. It needs no other round, no film and no model."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from referee.game.events import Called, Event, RoundStarted
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.inference.landings import arms_in
from referee.inference.observations import Snapshot
from referee.inference.own_cards import layout_hours
from referee.inference.owners import ArmEvidence
from referee.inference.rounds import FoundRound
from referee.service.game import Game
from referee.service.match import Match
from referee.store.event_log import EventLog


@dataclass(frozen=True)
class Span:
    """Where a round lies in a film. Its piles lie there `until_ns`, if that is known."""

    began_ns: int
    call: Called
    until_ns: int | None = None

    @classmethod
    def of(cls, found: FoundRound) -> Span:
        return cls(found.began_ns, found.call() or Called(None, None), found.clearing_ns)


@dataclass(frozen=True)
class Refereed:
    """`events` are as the log holds them. `rests_ns` are when the table came to rest after play."""

    span: Span
    events: list[Event]
    warnings: set[str]
    rests_ns: list[int]


@dataclass(frozen=True)
class FilmedRound:
    span: Span
    snapshots: Sequence[Snapshot] = ()

    def sitters(self) -> tuple[list[ArmEvidence], list[float]]:
        """The arms that brought cards, and the hours at which players' own cards lay."""
        stop_ns = self.span.call.at_ns
        in_play = [s for s in self.snapshots if stop_ns is None or s.time_ns <= stop_ns]
        return arms_in(in_play), layout_hours(in_play[len(in_play) // 2]) if in_play else []

    def refereed(self, seats: Sequence[Seat], rules: Rules) -> Refereed:
        with closing(EventLog()) as log:
            match = Match(log)
            match.start_round(RoundStarted(tuple(seats), rules, self.span.began_ns, found=True))
            match.say(1, lambda _: replace(self.span.call, player=None))
            game, rests_ns = Game.of_one_round(match, is_mapped=True), list[int]()
            for seen in self.snapshots:
                game.see(seen)
                rests_ns += [seen.time_ns] if game.rounds.count_due else []
            warnings = set(map(str, game.finish().warnings))
            return Refereed(self.span, log.events(match.id, 1), warnings, rests_ns)
