"""Decoding only a few of a camera's JPEGs while the table lies still. It is most of what a still
table costs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from referee.capture.frame import Frame
from referee.capture.frame_filter import STILL_AFTER_NS, STILL_STEP_NS, has_changed

LOOK_EVERY_NS = STILL_STEP_NS // 2
Undecoded = Callable[[], list[Frame]]
"""Gives the frame, or none if its JPEG is spoilt."""


class StillJpegs:
    def __init__(self) -> None:
        self._rest: Frame | None = None
        self._decoded_ns = 0
        self._held: list[Undecoded] = []

    def frames(self, time_ns: int, decode: Undecoded) -> list[Frame]:
        """When something has stirred, the frames that were held back come first."""
        is_still = self._rest and self._decoded_ns - self._rest.time_ns > STILL_AFTER_NS
        if is_still and time_ns - self._decoded_ns < LOOK_EVERY_NS:
            self._held.append(decode)
            return []
        if not (decoded := decode()):
            return []
        frame, held, self._held, self._decoded_ns = decoded[0], self._held, [], time_ns
        if self._rest and not has_changed(self._rest, frame):
            return [replace(frame, skipped=len(held))] if held else [frame]
        self._rest = frame
        return [*(earlier for decode in held for earlier in decode()), frame]
