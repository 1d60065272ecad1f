"""A game night: one game, with the camera, the models and the recorder that serve it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2

from referee.capture.frame import Frame
from referee.capture.open_source import NO_CAMERA
from referee.capture.source import Source
from referee.counting.by_player import PlayerCards
from referee.errors import RefereeError
from referee.game.cards import Deck
from referee.game.seats import Seat
from referee.recording.folder import RecordingFolder
from referee.recording.recorder import Recorder
from referee.service import commands, restart
from referee.service.backlog_file import BacklogFile
from referee.service.camera_feed import CameraFeed
from referee.service.capture_worker import CaptureWorker
from referee.service.deck_teaching import DeckTeacher
from referee.service.game import Game
from referee.service.game_runner import GameRunner
from referee.service.match import Action, Match
from referee.service.match_archive import MatchArchive
from referee.service.reference_pictures import ReferencePictures
from referee.service.round_films import RoundFilms
from referee.service.table_counting import TableCounter
from referee.service.watch_worker import WatchWorker
from referee.store.house_rules import RuleStore
from referee.store.setup import Setup
from referee.tracking.observer import Observer
from referee.tracking.tracker import Centre

_ORDERED = {field.name for field in fields(commands.ChangeSetup)}


class GameNight:
    """Joins the game to its camera. Any thread may use it. `match` and `setup` are for reading:
    every change is a command.

    With no `data` folder nothing is saved. Film is kept within `film_cap_bytes`, and rounds are
    recorded only if there is a cap and it `records`.
    """

    def __init__(
        self,
        match: Match,
        teacher: DeckTeacher,
        data: Path | None = None,
        film_cap_bytes: float | None = None,
        records: bool = True,
    ) -> None:
        self.log, self.data, self.film_cap_bytes = match.log, data, film_cap_bytes
        self.rule_store = RuleStore(data) if data else None
        self.teacher_of: Callable[[Deck], DeckTeacher] = lru_cache(2)(teacher.of)
        self.is_first_visit, self._threads = False, ExitStack()
        folder = RecordingFolder(data) if data else None
        self.recorder: Recorder | None = None
        if folder:
            self.log.make_room = folder.drop_oldest
            folder.make()
            folder.drop_upload()
            self._threads.callback(folder.drop_upload)
        if folder and records and film_cap_bytes is not None:
            self.recorder = Recorder(folder, film_cap_bytes, self._is_busy)
        game, file = Game(match), BacklogFile(data, is_kept=self.recorder is not None)
        now_ns = restart.resumed_clock(game, file, folder)
        backlog = restart.resumed_backlog(game, file, folder)
        self.runner = GameRunner(game, backlog, lambda: self.capture.now_ns)
        films = RoundFilms(self.recorder, folder) if self.recorder and folder else None
        self.watch_worker = WatchWorker(self.runner, backlog, self, films)
        self.feed = CameraFeed(self.runner, self.watch_worker, now_ns, self._save_centre)
        self.archive = MatchArchive(
            self.log,
            folder,
            lambda: self.runner.shown,
            lambda: self.capture.film,
            self.runner.is_catching_up,
        )

    def __enter__(self) -> GameNight:
        if self.recorder:
            self._threads.enter_context(self.recorder)
        self._threads.enter_context(self.watch_worker)
        return self

    def __exit__(self, *_: object) -> None:
        self.capture.close()
        self._threads.close()

    @property
    def match(self) -> Match:
        return self.runner.shown.match

    @property
    def setup(self) -> Setup:
        return self.runner.shown.setup

    @property
    def ready(self) -> frozenset[str]:
        return self.runner.shown.ready

    @property
    def capture(self) -> CaptureWorker:
        return self.feed.capture

    @property
    def teacher(self) -> DeckTeacher:
        """For the next round's cards."""
        return self.teacher_of(self.setup.rules.deck)

    def _is_busy(self) -> bool:
        return self.match.is_in_play or self.runner.behind_s > 0

    # Commands

    def submit(self, command: commands.Command) -> None:
        self.runner.submit(command)

    def say(self, match_id: int, number: int, action: Action) -> None:
        """Says of a round whatever a function of `game.actions` makes of it."""
        with self.runner.turn() as game:
            if command := game.statement(match_id, number, action):
                self.submit(command)

    def update(self, changed: Callable[[Setup], Setup]) -> Setup:
        """Reads, changes and saves the set-up in one turn, so that no change loses another."""
        with self.runner.turn() as game:
            before = vars(game.shown.setup)
            after = vars(changed(game.shown.setup))
            new = {name: value for name, value in after.items() if value != before[name]}
            ordered = {name: new.pop(name) for name in _ORDERED & new.keys()}
            game.state.change(**new)
            if ordered:
                self.submit(commands.ChangeSetup(**ordered))
        return self.setup

    def change(self, **values: Any) -> None:
        """For values that do not depend on what the set-up holds now."""
        self.update(lambda setup: replace(setup, **values))

    def seat(self, seats: Sequence[Seat]) -> None:
        self.submit(commands.SeatPlayers(tuple(seats)))

    def automate(self, **switches: Any) -> None:
        self.update(lambda setup: replace(setup, automatic=replace(setup.automatic, **switches)))
        self.feed.follow_listening()

    def use(self, source: Source | None) -> None:
        """Watches this source from now on. A new one has a new centre, and is yet to be trusted."""
        if source and source.name != self.setup.source_name:
            self.change(source_name=source.name, centre=None, audited=False)
        self.change(source=(source and source.address) or NO_CAMERA)
        self.feed.use(source)

    def start_round(self, by_host: bool = True) -> None:
        setup, capture = self.setup, self.capture
        finds_seats = setup.automatic.seats and setup.automatic.rounds and not setup.rules.by_hand
        if setup.seats or not (finds_seats and capture.source):
            self._start(commands.Start(*capture.next_start, capture.is_flowing, by_host))
        elif capture.film:
            self.feed.play_film()
        else:
            raise RefereeError(
                f"Nobody is seated yet. Lay {setup.rules.deck.a_first} in the middle, and "
                "the round and its seats find themselves. Or name each player first."
            )

    def set_ready(self, player: str, is_ready: bool) -> None:
        """The round starts when everyone is."""
        start = commands.Start(*self.capture.next_start, self.capture.is_flowing, by_host=False)
        self._start(commands.Ready(player, is_ready, start))

    def _start(self, command: commands.Command) -> None:
        was_in_play = self.match.is_in_play
        self.submit(command)
        if self.match.is_in_play and not was_in_play:
            self.feed.references.forget()
            self.capture.rewind()

    def call(self, player: str | None) -> None:
        self.submit(commands.Call(player, self.capture.now_ns, not self.capture.has_ended))

    def cancel_round(self, match_id: int, number: int) -> None:
        with self.runner.turn() as game:
            self.submit(commands.CancelRound(game.address(match_id, number)))
        if match_id == self.match.id:
            self.feed.rewind_film()

    def resume(self, match_id: int) -> None:
        """Goes on with an earlier match, whose clock may be ahead of the table's."""
        if match_id != self.match.id:
            self.submit(commands.ResumeMatch(match_id))
            self.feed.references.forget()
            match_ns = restart.clock_of_match(self.match, self.archive.recordings)
            self.feed.use(self.capture.source, max(self.capture.now_ns, match_ns))

    def delete_film(self, match_id: int) -> None:
        """A round that is in play goes on unrecorded."""
        match, folder = self.archive.match(match_id), self.archive.recordings
        for name in {match.film_of(slot)[0] for slot in match.state.outcomes}:
            with self.recorder.released(name) if self.recorder else nullcontext():
                if folder:
                    folder.delete(name)

    # Looking at the table

    @property
    def is_picture_lost(self) -> bool:
        return self.feed.is_picture_lost

    @property
    def has_film_ended(self) -> bool:
        return self.capture.has_ended

    def frame_between_rounds(self) -> Frame:
        """For a look that takes too much of the processor to be had during play."""
        if self.match.is_in_play:
            raise RefereeError("The camera is watching the round. Wait until it ends.")
        return self.feed.frame()

    def new_observer(self, deck: Deck) -> Observer:
        models, cores = self.teacher_of(deck).models, cv2.getNumberOfCPUs()
        return Observer(models, self._centre_in_pixels, cores=cores)

    def _centre_in_pixels(self, size: tuple[int, int]) -> Centre | None:
        return [(x * size[0], y * size[1]) for x, y in self.setup.centre or ()] or None

    def _save_centre(self, corners: tuple[tuple[float, float], ...]) -> None:
        self.change(centre=corners)

    def counter(self, match: Match, references: ReferencePictures) -> TableCounter:
        """For the match's latest round."""
        outcome = match.round(number := len(match.rounds))
        start = outcome.record.start
        counter, backs = self.teacher_of(start.rules.deck).leftover_counter, self.setup.backs_of
        video = self.archive.video(match.id, number)
        return TableCounter(counter, outcome, backs(start.seats), references, video)

    def count_leftovers(
        self, match: Match, frame: Frame, references: ReferencePictures
    ) -> list[PlayerCards]:
        return self.counter(match, references).leftovers(frame)

    def note_leftovers_counted(self, match_id: int, number: int) -> None:
        if (match_id, number) == (self.match.id, len(self.match.rounds)):
            self.feed.references.note_count(self.capture.frame)
