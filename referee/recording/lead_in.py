"""The last of the film, in memory, for a round that turns out to have begun already."""

from __future__ import annotations

from collections import deque

from referee.capture.frame import Frame
from referee.recording.file import FrameEncoder, Row

KEPT_NS, MOST_BYTES = 40_000_000_000, 40_000_000


class LeadIn:
    def __init__(self) -> None:
        self._encoder, self._rows, self._bytes = FrameEncoder(), deque[Row](), 0

    def add(self, frame: Frame) -> None:
        self._rows.append(row := self._encoder.row(frame))
        self._bytes += len(row[2])
        while self._bytes > MOST_BYTES or frame.time_ns - self._rows[0][0] > KEPT_NS:
            self._bytes -= len(self._rows.popleft()[2])

    def since(self, time_ns: int) -> list[Row]:
        """From the first key frame at or after this time."""
        first_ns = next((ns for ns, is_key, _ in self._rows if is_key and ns >= time_ns), None)
        return [row for row in self._rows if first_ns is not None and row[0] >= first_ns]
