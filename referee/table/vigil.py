"""Watching one round, live or from a file, through any gaps and changes of size."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from referee.capture.frame import Frame
from referee.game.events import CameraGap, Event, Landing, Window
from referee.game.rules import SECOND_NS
from referee.game.seats import Seat
from referee.table.match import Match
from referee.table.seam import Seam
from referee.watch.watcher import PileView, Watcher

GAP_NS = SECOND_NS // 2
"""A play can come and go unseen in this long."""
NewWatcher = Callable[[Sequence[Seat], tuple[int, int]], Watcher]
"""For these seats, and a picture of this width and height."""


class Vigil:
    """It watches the match's latest round, from where that round's log ends."""

    def __init__(self, match: Match, new_watcher: NewWatcher) -> None:
        self.match, self.number, self._new_watcher = match, len(match.rounds), new_watcher
        record = match.round(self.number).record
        self._is_resumed = bool(record.landings or record.found or record.gaps)
        self._last_ns = record.latest_ns if self._is_resumed else record.start.at_ns
        self._was_in_play = record.call is None
        self._size, self._doubt_ns = (0, 0), 0
        self._seam: Seam | None = None
        self._is_broken_off = False
        self.watcher: Watcher | None = None

    @property
    def piles(self) -> list[PileView]:
        if self.watcher is None:
            return []
        piles, seam = self.watcher.piles, self._seam
        return [replace(pile, number=seam.pile(pile.number)) for pile in piles] if seam else piles

    def see(self, frame: Frame) -> None:
        step_ns = frame.time_ns - self._last_ns
        if (
            self.watcher is None
            or self._is_broken_off
            or frame.size != self._size
            or step_ns > GAP_NS
        ):
            self.watcher = self._begin(frame)
        self._last_ns, self._doubt_ns = frame.time_ns, frame.doubt_ns
        self._tell(self.watcher, self.watcher.see(frame))

    def finish(self) -> None:
        """No frame will follow on from the last."""
        if self.watcher and not self._is_broken_off:
            self._tell(self.watcher, self.watcher.finish())
        self._is_broken_off = True

    def is_blind(self) -> None:
        """A round that ends while the camera is lost must not look fully watched."""
        record = self.match.round(self.number).record
        if self._was_in_play and record.start.watched and record.stop_ns is not None:
            gap = Window(self._last_ns, record.stop_ns)
            if gap.width_ns > GAP_NS and gap not in record.gaps:
                self.finish()
                self.match.saw(self.number, [CameraGap(gap)], gap.after_ns)

    def _begin(self, frame: Frame) -> Watcher:
        self.finish()
        old, gap = self.watcher, Window(min(self._last_ns, frame.time_ns - 1), frame.time_ns)
        if old or self._is_resumed or gap.width_ns > GAP_NS:
            self.match.saw(self.number, [CameraGap(gap)], gap.after_ns)
            others = [p.at for p in old.places if p.was_there and not p.number] if old else []
            across, down = (a / (b or a) for a, b in zip(frame.size, self._size, strict=True))
            self._seam = Seam(self.match.as_seen(self.number), gap, others, (across, down))
        self._size, self._is_broken_off = frame.size, False
        return self._new_watcher(self.match.round(self.number).record.start.seats, frame.size)

    def _tell(self, watcher: Watcher, events: Sequence[Event]) -> None:
        if self._seam:
            events = self._seam.join(events, places := watcher.places, self._last_ns)
            for place in filter(self._seam.knows, places):
                watcher.adopt(place)
        self.match.saw(self.number, [self._widened(event) for event in events], self._last_ns)

    def _widened(self, event: Event) -> Event:
        if not isinstance(event, Landing) or not (by_ns := self._doubt_ns):
            return event
        return replace(
            event, window=Window(event.window.after_ns - by_ns, event.window.by_ns + by_ns)
        )
