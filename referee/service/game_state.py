"""What people can see and change: the set-up, the current match, and every other match."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from referee.errors import RefereeError
from referee.game.events import Event, RoundStarted
from referee.game.found_seats import is_unnamed
from referee.game.seats import Seat
from referee.service import seating
from referee.service.match import Match
from referee.store.preview_log import PreviewLog


class GameState:
    """It holds the one object for each match. Only a `Game` changes it, and any thread may read it.
    `setup` is replaced, never changed. `ready` are the keys of those who are ready for the next
    round."""

    def __init__(self, match: Match) -> None:
        self.match, self.log = match, match.log
        self.setup = self.log.setup()
        self.ready: frozenset[str] = frozenset()
        self._others: dict[int, Match] = {}
        self._real: GameState | None = None

    def preview(self) -> GameState:
        """A copy that can be changed freely. It saves nothing."""
        other = copy.copy(self)
        other.log, other._others, other._real = PreviewLog(self.log), {}, self
        other.match = self.match.copy(other.log)
        return other

    def match_of(self, match_id: int) -> Match:
        if match_id == (current := self.match).id:
            return current
        if match_id not in self._others:
            real = self._real
            opened = real.match_of(match_id) if real else Match.stored(self.log, match_id)
            self._others.setdefault(match_id, opened.copy(self.log) if real else opened)
        return self._others[match_id]

    def opened(self, match_id: int) -> Match | None:
        """The match, if it need not be read from the log."""
        real = self._real
        is_open = match_id == self.match.id or match_id in self._others
        return self.match_of(match_id) if is_open or (real and real.opened(match_id)) else None

    def is_previewed(self, match_id: int) -> bool:
        """Whether the match shows changes that are not in the log yet."""
        return isinstance(self.log, PreviewLog) and self.log.has_changed(match_id)

    def change(self, **fields: Any) -> None:
        """Saves these fields of the set-up."""
        if (setup := replace(self.setup, **fields)) != self.setup:
            self.log.save_setup(setup)
            self.setup = setup

    def _make_current(self, match: Match) -> None:
        if self.match.id:
            self._others[self.match.id] = self.match
        self.match = match

    def new_match(self) -> None:
        """The old one stays in the log as it stands."""
        self.change(shelved=max(self.log.matches(), default=0), resumed=0)
        self._make_current(Match(self.log))

    def keep_current(self) -> None:
        """Call it after storing other matches, so that a restart goes on with this one."""
        self.change(shelved=max(self.log.matches(), default=0), resumed=self.match.id)

    def store_aside(self, rounds: Sequence[Sequence[Event]]) -> Match:
        """Stores a whole match, which does not become the current one."""
        (match := Match(self.log)).replace_rounds(rounds)
        self.keep_current()
        return self._others.setdefault(match.id, match)

    def reread(self, match_id: int) -> None:
        """After a restore has added events to the match."""
        self._others.pop(match_id, None)
        if match_id == self.match.id:
            self.match = Match.stored(self.log, match_id)

    def start_round(self, start: RoundStarted) -> None:
        self.match.start_round(start)
        self.ready = frozenset()

    def start_found_round(self, at_ns: int, found_seats: Sequence[Seat] = ()) -> None:
        """The seats that were found are used if nobody is seated."""
        seating.choose_match(self, by_host=False, is_found=True)
        self.change(seats=self.setup.seats or tuple(found_seats))
        self.start_round(RoundStarted(self.setup.seats, self.setup.rules, at_ns, found=True))

    def resume(self, match_id: int) -> None:
        """Goes on with an earlier match, under its own seats and rules. If nobody in it has a
        name, as after a film, the players in the set-up stay."""
        if (match := self.match_of(match_id)) is self.match:
            return
        if self.match.is_in_play:
            raise RefereeError("A round is being played. Stop or cancel it first.")
        if not match.state.is_listed:
            raise RefereeError("That match has been deleted. Bring it back first.")
        start, seated = match.rounds[-1].record.start, self.setup.seats
        is_nameless = all(is_unnamed(seat.name) for seat in start.seats)
        keeps_seats = is_nameless and not all(is_unnamed(seat.name) for seat in seated)
        self.change(resumed=match_id, seats=start.seats, rules=start.rules)
        self._make_current(match)
        if keeps_seats:
            seating.seat(self, [replace(seat, id=None, team_id=None) for seat in seated])

    def set_deleted(self, match_id: int, deleted: bool) -> None:
        """A deleted match's events stay, so that it can be brought back."""
        match = self.match_of(match_id)
        if deleted and match is self.match:
            if match.is_in_play:
                raise RefereeError("This match is being played. Stop or cancel the round first.")
            self.new_match()
        match.set_deleted(deleted)
