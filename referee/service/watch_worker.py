"""The thread that feeds live frames to the game, so that capture never waits for recognition."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from referee.capture.frame import Frame
from referee.capture.sound import Sound
from referee.counting.by_player import PlayerCards
from referee.errors import RefereeError
from referee.game.cards import Deck
from referee.game.rules import SECOND_NS
from referee.inference.observations import Snapshot
from referee.inference.own_cards import OwnPileView
from referee.inference.plays import PileView
from referee.service.automatic_counts import AutomaticCounts
from referee.service.backlog import Backlog
from referee.service.game_runner import GameRunner
from referee.service.match import Match
from referee.service.memory import release_free_memory
from referee.service.reference_pictures import ReferencePictures
from referee.service.round_films import RoundFilms
from referee.service.round_tracker import View
from referee.tracking.observer import Observer
from referee.tracking.track_listeners import TrackListeners

logger = logging.getLogger(__name__)
MOST_SOUNDS_WAITING = 500
"""Unless the frames that go with them are waiting too."""
SOUND_AHEAD_NS = SECOND_NS
IDLE_S, RETRY_S, PRESSED_S, STOPPING_S = 0.1, 1.0, 2.0, 5.0
LOST_TRACK = "The referee lost track of the table, through a fault of its own."
NOT_COUNTED = "The camera could not count the cards that are left. Type the numbers."


class Vision(Protocol):
    """What it needs of a game night."""

    @property
    def is_picture_lost(self) -> bool: ...
    @property
    def has_film_ended(self) -> bool: ...
    def new_observer(self, deck: Deck) -> Observer: ...
    def count_leftovers(
        self, match: Match, frame: Frame, references: ReferencePictures
    ) -> list[PlayerCards]: ...


class WatchWorker:
    """`piles` and `warnings` are as last seen. Of the frames `offered` during play, there was no
    room even on the disk for those `dropped`. `listeners` are called, on its thread, when a frame
    has changed the match."""

    def __init__(
        self, runner: GameRunner, backlog: Backlog, vision: Vision, films: RoundFilms | None
    ) -> None:
        self.piles: list[PileView] = []
        self.own_piles: list[OwnPileView] = []
        self.warnings: list[str] = []
        self.offered = self.dropped = 0
        self.listeners: set[Callable[[], None]] = set()
        self._runner, self._backlog, self._vision, self._films = runner, backlog, vision, films
        self._observing: tuple[View, Observer] | None = None
        self._listener, self._sounds = TrackListeners(runner.shown.setup.rules.call), deque[Sound]()
        self._sound_is_timed, self._references = True, ReferencePictures()
        self._fault: str | None = None
        self._failed_counts: AutomaticCounts | None = None
        self._pressed_until_s = 0.0
        self._rewatch_ns: int | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="watch", daemon=True)

    def __enter__(self) -> WatchWorker:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(STOPPING_S)
        self._backlog.close()

    @property
    def trouble(self) -> str | None:
        failed, match = self._failed_counts, self._runner.shown.match
        is_wanted = failed and failed.match.id == match.id and failed.slot == match.state.slot
        is_wanted = is_wanted and not (match.is_in_play or match.is_between_rounds)
        return self._fault or (NOT_COUNTED if is_wanted else None)

    @property
    def waiting(self) -> int:
        return len(self._backlog)

    @property
    def is_busy(self) -> bool:
        return self.waiting > 0

    @property
    def is_pressed(self) -> bool:
        """Whether a frame has lately had to wait its turn, so that other work should give way."""
        return time.monotonic() < self._pressed_until_s

    def take(self, frame: Frame, can_wait: bool) -> None:
        """A frame that there is no room for leaves a gap, which is logged."""
        is_in_play = self._runner.shown.match.is_in_play
        self.offered += is_in_play
        if self.waiting > 1:
            self._pressed_until_s = time.monotonic() + PRESSED_S
        if not self._backlog.put(frame, can_wait):
            self.dropped += is_in_play

    def hear(self, sound: Sound) -> None:
        self._sounds.append(sound)
        if len(self._sounds) > MOST_SOUNDS_WAITING and not self.is_busy:
            self._sounds.popleft()

    def note_sound_is_timed(self, is_timed: bool) -> None:
        """Whether the sound comes with the camera's frames, and so is on their clock."""
        self._sound_is_timed = is_timed

    def finish(self) -> None:
        """No frame follows on from the last. Returns once they have all been looked at."""
        self._backlog.put(None, True)
        self._backlog.join()

    def _work(self) -> None:
        """A thread that died in silence would leave the scores silently wrong. When it is stopped,
        it first watches the frames that are only in memory."""
        while not self._stopping.is_set() or self._backlog.is_first_in_memory:
            self._guarded(self._step)
        if not self.is_busy:
            self._guarded(lambda: self._catch_up(is_over=True))
        self._stop_observing()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            return work()
        except RefereeError as error:
            self._fault = str(error)
        except Exception:
            logger.exception(LOST_TRACK)
            self._fault = LOST_TRACK
        self._stop_observing()
        with self._runner.turn() as game:
            game.rounds.forget()
        self._stopping.wait(RETRY_S)
        return None

    def _step(self) -> None:
        if not self._backlog.wait(IDLE_S):
            return self._catch_up(self._vision.is_picture_lost or self._vision.has_film_ended)
        before = self._runner.shown.match.state
        try:
            if frame := self._backlog.first():
                self._watch(frame)
            else:
                with self._runner.turn() as game:
                    game.break_off()
            self._fault = None
        finally:
            self._backlog.done(self._rewatch_ns)
        self._catch_up(is_over=False)
        if self._runner.shown.match.state is not before:
            for listener in list(self.listeners):
                listener()
        return None

    def _catch_up(self, is_over: bool) -> None:
        """With no frame left to watch, every command is due. If it `is_over`, none is coming."""
        with self._runner.turn() as game:
            if not self.is_busy:
                game.advance(math.inf)
                if is_over:
                    game.break_off(is_lost=not self._vision.has_film_ended)

    def _watch(self, frame: Frame) -> None:
        with self._runner.turn() as game:
            view, rounds = game.view_at(frame.time_ns), game.rounds
            watched, match = rounds.watched_at(frame.time_ns), game.state.match
            self._rewatch_ns = rounds.rewatch_ns
            call = (watched.record.start if watched else game.state.setup).rules.call
        if self._films:
            self._films.keep(frame, watched, rounds.finds_rounds, self.is_pressed)
        self._references.notice(frame, match.rounds[-1].record.end_ns if match.rounds else None)
        if call != self._listener.call:
            self._listener = TrackListeners(call)
        shouts_ns = self._shouts_by(frame.time_ns, rounds.is_listening)
        if view is None:
            self._stop_observing()
            return
        seen = replace(self._observe(frame, view), shouts_ns=shouts_ns)
        with self._runner.turn() as game:
            rounds.sound_is_timed = self._sound_is_timed
            game.see(seen)
            if watcher := rounds.round and rounds.round.watcher:
                self.piles, self.warnings = watcher.piles, list(watcher.troubles)
                self.own_piles = watcher.own_piles
        if rounds.count_due:
            self._count(rounds.count_due, frame)

    def _shouts_by(self, time_ns: int, is_listening: bool) -> tuple[int, ...]:
        shouts_ns: list[int] = []
        while self._sounds and self._sounds[0].time_ns <= time_ns + SOUND_AHEAD_NS:
            sound = self._sounds.popleft()
            shouts_ns += self._listener.hear(sound) if is_listening else ()
        return tuple(shouts_ns)

    def _observe(self, frame: Frame, view: View) -> Snapshot:
        if self._observing is None or self._observing[0] != view:
            self._stop_observing()
            release_free_memory()
            self._observing = view, self._vision.new_observer(view.deck)
        following = None if self._stopping.is_set() else self._backlog.second()
        return self._observing[1].see(frame, [following] if following else [])

    def _stop_observing(self) -> None:
        observing, self._observing = self._observing, None
        if observing:
            observing[1].close()

    def _count(self, counts: AutomaticCounts, frame: Frame) -> None:
        """What it cannot count is left for the table, and the page says so."""
        try:
            shares = self._vision.count_leftovers(counts.match, frame, self._references)
            with self._runner.turn():
                counts.look(shares)
        except Exception as error:
            logger.warning(
                "%s %s", NOT_COUNTED, error, exc_info=not isinstance(error, RefereeError)
            )
            self._failed_counts = counts
