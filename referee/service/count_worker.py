"""The thread that counts leftovers when a live table has come to rest."""

from __future__ import annotations

import logging
import threading
from collections.abc import Hashable

from referee.capture.frame import Frame
from referee.capture.frame_filter import has_changed
from referee.errors import RefereeError
from referee.service.automatic_counts import AutomaticCounts
from referee.service.game_night import GameNight
from referee.service.table_counting import count_leftovers

logger = logging.getLogger(__name__)

EVERY_S = 0.2


class CountWorker:
    """What it cannot count is left for the table, as the sheet then shows."""

    def __init__(self, night: GameNight) -> None:
        self._night = night
        self._stop: Hashable = None
        self._counts: AutomaticCounts | None = None
        self._looked_at: Frame | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="count", daemon=True)

    def __enter__(self) -> CountWorker:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(2)

    def _work(self) -> None:
        while not self._stopping.wait(EVERY_S):
            try:
                self._step()
            except RefereeError as error:
                logger.warning("The leftovers were not counted. %s", error)

    def _step(self) -> None:
        night, match = self._night, self._night.match
        state, frame = match.state, night.capture.frame
        if not state.rounds or not (record := state.rounds[-1].record).start.watched:
            return
        if record.call is None:
            self._stop = match, state.slot
            self._counts = self._looked_at = None
            return
        if self._counts is None and self._stop == (match, state.slot):  # Not after a restart.
            self._counts, self._looked_at = AutomaticCounts(match, state.slot), None
        if not (counts := self._counts) or self._stop != (match, state.slot) or counts.is_done:
            return
        if night.watch_worker.is_clearing:
            counts.stop()
            return
        if night.watch_worker.behind_s:  # It cannot know yet what the table is doing.
            return
        is_at_rest = night.capture.is_flowing and night.frame_filter.is_still
        if not (frame and is_at_rest and night.setup.automatic.counts):
            return
        if self._looked_at is None or has_changed(self._looked_at, frame):
            self._looked_at = frame
            counts.look(count_leftovers(night, frame, only_new=True))
