"""Hearing a call on any of a source's sound tracks."""

from __future__ import annotations

from collections import defaultdict

from referee.capture.sound import Sound
from referee.inference.observations import MS
from referee.tracking.listener import Listener

SAME_CALL_NS = 500 * MS


class TrackListeners:
    """A Listener for each track, so that music on one cannot drown a call on another. A call that
    is on several is given once."""

    def __init__(self, call: str) -> None:
        self.call = call
        self._listeners: defaultdict[int, Listener] = defaultdict(lambda: Listener(call))
        self._latest_ns: dict[int, list[int]] = {}

    def hear(self, sound: Sound) -> list[int]:
        """The times at which calls began."""
        return self._new(sound.track, self._listeners[sound.track].hear(sound))

    def finish(self) -> list[int]:
        """The times of the calls in the last of the sound."""
        listeners = self._listeners.items()
        return sorted(ns for track, one in listeners for ns in self._new(track, one.finish()))

    def _new(self, track: int, calls_ns: list[int]) -> list[int]:
        others = [ns for other, own in self._latest_ns.items() if other != track for ns in own]
        new = [ns for ns in calls_ns if all(abs(ns - other) > SAME_CALL_NS for other in others)]
        if new:
            self._latest_ns[track] = [*self._latest_ns.get(track, [])[-2:], *new]
        return new
