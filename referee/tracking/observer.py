"""Any frames to snapshots, through gaps and changes of size."""

from __future__ import annotations

from collections.abc import Callable

from referee.capture.frame import Frame
from referee.inference.observations import Snapshot
from referee.tracking.tracker import Centre, Tracker
from referee.vision.models import Models


class Observer:
    """`centre` gives the zone's corners for a picture of a width and height, if there is a zone."""

    def __init__(
        self, models: Models, centre: Callable[[tuple[int, int]], Centre | None] = lambda _: None
    ) -> None:
        self._models, self._centre = models, centre
        self._tracker: Tracker | None = None

    def see(self, frame: Frame) -> Snapshot:
        if self._tracker is None or not self._tracker.follows(frame):
            self._tracker = Tracker(frame, self._models, self._centre(frame.size))
        return self._tracker.see(frame)
