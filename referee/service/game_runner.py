"""Sharing one `Game` between the thread that watches and the pages' requests."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from referee.capture.frame_filter import STILL_STEP_NS
from referee.errors import RefereeError
from referee.game.rules import SECOND_NS
from referee.service.backlog import Backlog
from referee.service.commands import Command
from referee.service.game import Game
from referee.service.game_state import GameState
from referee.service.match import FOLLOW_ON_NS, Match

ANSWER_S = 1.0
"""How long a command waits for the few frames before it, so that its answer is the final one."""
REFUSAL_SHOWN_S = 120.0


class GameRunner:
    """Threads take turns with the game. Reading `shown` needs no turn. `clock` gives the table's
    present time, and `backlog` holds the frames that the game has yet to see."""

    def __init__(self, game: Game, backlog: Backlog, clock: Callable[[], int]) -> None:
        self._game, self._backlog, self._clock = game, backlog, clock
        self._turn = threading.Condition()
        self._refusals: list[tuple[float, str]] = []
        self._awaited: set[int] = set()

    @property
    def shown(self) -> GameState:
        return self._game.shown

    @property
    def behind_s(self) -> int:
        """Time in which no frames came, as before a restart, does not count."""
        first_ns, last_ns = self._backlog.span_ns or (0, 0)
        return max(0, min(last_ns - first_ns, len(self._backlog) * STILL_STEP_NS)) // SECOND_NS

    @property
    def refusals(self) -> list[str]:
        """What the pages should say of commands that were taken, and could not be done in turn."""
        since_s = time.monotonic() - REFUSAL_SHOWN_S
        return [words for at_s, words in self._refusals if at_s > since_s]

    def is_catching_up(self, match: Match) -> bool:
        """Whether play has stopped, and its last seconds are still to be watched."""
        span_ns, rounds = self._backlog.span_ns, match.rounds
        if not (span_ns and self.behind_s and rounds and rounds[-1].record.start.watched):
            return False
        end_ns = rounds[-1].record.end_ns
        is_its_own = match is self.shown.match or self.shown.is_previewed(match.id)
        is_its_own |= (self.shown.setup.watching or (0,))[0] == match.id
        return is_its_own and end_ns is not None and span_ns[0] <= end_ns + FOLLOW_ON_NS

    @contextmanager
    def turn(self) -> Iterator[Game]:
        with self._turn:
            try:
                yield self._game
            finally:
                self._game.publish()
                self._note_refusals()
                self._turn.notify_all()

    @contextmanager
    def turn_when_caught_up(self, patience_s: float | None = 3.0) -> Iterator[GameState]:
        """For work on whole matches, which must see all that people have said."""
        with self.turn() as game:
            if not self._turn.wait_for(lambda: not game.waiting, patience_s):
                raise RefereeError("The referee is still catching up. Wait a moment.")
            yield game.state

    def submit(self, command: Command) -> None:
        """Returns once the command shows. It raises what is known by then to stand in its way."""
        with self.turn() as game:
            if not (self._backlog or game.waiting):
                return game.do(command)
            turn = game.queue(command, self._clock())
            self._awaited.add(id(turn))
            self._turn.wait_for(lambda: turn.is_done, 0 if self.behind_s else ANSWER_S)
            self._awaited.discard(id(turn))
            if turn.is_done and turn.refusal:
                raise turn.refusal
            return None

    def _note_refusals(self) -> None:
        while self._game.refused:
            if id(turn := self._game.refused.pop(0)) not in self._awaited:
                words = f"{turn.command.subject} was not taken, once the referee had caught up."
                self._refusals = [
                    *self._refusals[-3:],
                    (time.monotonic(), f"{words} {turn.refusal}"),
                ]
