"""A game night: the set-up, the match in hand, and the threads that watch it."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from referee.capture.film import Film
from referee.capture.frame import Frame
from referee.capture.source import Source
from referee.capture.sources import NO_CAMERA
from referee.capture.thinning import Thinner
from referee.errors import RefereeError
from referee.game.events import RoundStarted
from referee.game.rules import SECOND_NS
from referee.game.seats import Seat, check_seats
from referee.store.house_rules import RuleShelf
from referee.store.log import Log
from referee.store.setup import Setup
from referee.table.archive import Archive
from referee.table.census import Census
from referee.table.feed import Feed, FilmFeed
from referee.table.films import Films
from referee.table.lookout import Lookout
from referee.table.match import Match
from referee.table.recorder import Recorder
from referee.table.teacher import Teacher
from referee.table.usher import Usher
from referee.tracking.observer import Observer
from referee.tracking.tracker import Centre

COUNTDOWN_NS = 3 * SECOND_NS


class Table:
    """Any thread may use it. With no `data` folder nothing is saved, and with no `film_cap_bytes`
    nothing is recorded. `setup` is replaced, never changed."""

    def __init__(
        self,
        match: Match,
        teacher: Teacher,
        data: Path | None = None,
        film_cap_bytes: float | None = None,
    ) -> None:
        self.match, self.teacher, self.data = match, teacher, data
        self.log: Log = match.log
        self.setup: Setup = self.log.setup()
        self.archive = Archive(self.log, Films(data) if data else None, lambda: self.match)
        self.rule_shelf = RuleShelf(data) if data else None
        self.census, self.usher, self.thinner = Census(teacher.models), Usher(), Thinner()
        self.lookout = Lookout(self._new_observer, self._match_if_blind)
        self.recorder = None
        if self.archive.films and film_cap_bytes is not None:
            self.recorder = Recorder(
                self.archive.films, film_cap_bytes, lambda: self.match.is_in_play
            )
        self.feed = Feed(None, self._take, self._resumed_ns())
        self.centre_px: Sequence[tuple[float, float]] | None = None
        """From the command line, until the picture's size is known."""
        self._was_watching = False
        self._lock, self._threads = threading.RLock(), ExitStack()

    def __enter__(self) -> Table:
        if self.recorder:
            self._threads.enter_context(self.recorder)
        self._threads.enter_context(self.lookout)
        self.feed = Feed.of(None, self._take, self.feed.now_ns)
        return self

    def __exit__(self, *_: object) -> None:
        self.feed.close()
        self._threads.close()

    def change(self, **changes: Any) -> None:
        """Changes the set-up, and saves it."""
        with self._lock:
            self.log.save_setup(setup := replace(self.setup, **changes))
            self.setup = setup

    def seat(self, seats: Sequence[Seat]) -> None:
        """For the next round."""
        if seats:
            check_seats(seats)
        self.change(seats=tuple(seats))

    def use(self, source: Source | None) -> None:
        """Watches this source from now on. A new one has a new centre, and is yet to be trusted."""
        with self._lock:
            if source and source.name != self.setup.source_name:
                self.change(source_name=source.name, centre=None, audited=False)
            self.change(source=(source and source.address) or NO_CAMERA)
            self.feed.close()
            self.feed = Feed.of(source, self._take, self.feed.now_ns)
            self.archive.source = source if isinstance(source, Film) else None
            if isinstance(self.feed, FilmFeed) and self.match.is_in_play:
                self.feed.roll(self.match.rounds[-1].record.latest_ns)

    def frame(self) -> Frame:
        """What the camera shows now."""
        if (frame := self.feed.frame) is None or not self.feed.is_flowing:
            raise RefereeError("The camera has no picture. Check it, or type the numbers.")
        return frame

    def start_round(self) -> None:
        """With no picture, it is scored by hand."""
        with self._lock:
            feed, setup = self.feed, self.setup
            at_ns, countdown_ns = feed.now_ns, COUNTDOWN_NS
            if isinstance(feed, FilmFeed):
                at_ns, countdown_ns = at_ns if feed.is_rolling else 0, 0
            watched = feed.is_flowing and not setup.rules.by_hand
            self.match.start_round(
                RoundStarted(setup.seats, setup.rules, at_ns, countdown_ns, watched)
            )
            self.census.forget()
            if isinstance(feed, FilmFeed) and not feed.is_rolling:
                feed.roll(0)

    def call(self, player: str | None) -> None:
        self.match.call(player, self.feed.now_ns, by_button=not self.feed.has_ended)

    def new_match(self) -> None:
        """The old one stays in the log as it stands."""
        with self._lock:
            self.change(shelved=max(self.match.id, self.setup.shelved))
            self.match = Match(self.log)

    def _resumed_ns(self) -> int:
        """The table's clock ran on while the referee was stopped."""
        if not (entry := self.log.matches().get(self.match.id)):
            return 0
        away_s = max(0, (datetime.now(UTC) - entry.last_heard).total_seconds())
        return self.match.rounds[-1].record.latest_ns + round(away_s * SECOND_NS)

    def _match_if_blind(self) -> Match | None:
        return None if self.feed.is_flowing else self.match

    def _new_observer(self) -> Observer:
        return Observer(self.teacher.models, self._centre_in_pixels)

    def _centre_in_pixels(self, size: tuple[int, int]) -> Centre | None:
        return [(x * size[0], y * size[1]) for x, y in self.setup.centre or ()] or None

    def _take(self, frame: Frame | None) -> None:
        """On the capture thread, so it waits for nothing but a file's watcher."""
        match, feed = self.match, self.feed
        if frame is None:
            return self.lookout.finish(match) if match.rounds else None
        if corners := self.centre_px:
            self.centre_px, (width, height) = None, frame.size
            self.change(centre=tuple((x / width, y / height) for x, y in corners))
        if feed.source:
            feed.source.hold_focus(match.is_in_play)
        for kept in self.thinner.kept(frame):
            was_watching, self._was_watching = self._was_watching, match.is_watching(kept.time_ns)
            if self._was_watching:
                if self.recorder:
                    self.recorder.take(match, kept, hurry=self.lookout.is_busy)
                self.lookout.take(match, kept, can_wait=isinstance(feed, FilmFeed))
            elif was_watching:
                self.lookout.take(match, None, can_wait=True)
        self.census.notice(frame, match)
        return self.usher.notice(frame)
