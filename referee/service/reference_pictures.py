"""The table as it was when play stopped and when the leftovers were counted."""

from __future__ import annotations

from collections import deque

from referee.capture.frame import Frame, Pixels
from referee.game.rules import SECOND_NS

KEPT_AFTER_CALL = 3
"""Frames, a second apart: at the call itself, hands still hide some of the table."""
KEPT_COUNTS = 4
KEPT_BEFORE = 10
"""Frames, half a second apart: a call that is heard is known of only some seconds later."""


class ReferencePictures:
    def __init__(self) -> None:
        self._at_call: list[Frame] = []
        self._at_count: list[Frame] = []
        self._lately: deque[Frame] = deque(maxlen=KEPT_BEFORE)

    def forget(self) -> None:
        self._at_call, self._at_count = [], []

    def note_count(self, frame: Frame | None) -> None:
        """Some Demon pile's count has just been given."""
        if frame:
            self._at_count = [*self._at_count[-KEPT_COUNTS + 1 :], frame]

    def at_count(self, size: tuple[int, int]) -> list[Pixels]:
        return [frame.preview for frame in self._at_count if frame.size == size]

    def notice(self, frame: Frame, end_ns: int | None) -> None:
        """`end_ns` is when the latest round's play ended, if it has."""
        if end_ns is None:
            self.forget()
            if not self._lately or abs(frame.time_ns - self._lately[-1].time_ns) > SECOND_NS / 2:
                self._lately.append(frame)
            return
        lately, self._lately = self._lately, deque(maxlen=KEPT_BEFORE)
        for then in (*lately, frame):
            if len(self._at_call) <= (then.time_ns - end_ns) // SECOND_NS < KEPT_AFTER_CALL:
                self._at_call = [*self._at_call, then]

    def at_call(self, size: tuple[int, int]) -> list[Pixels]:
        """Those from frames of this size."""
        return [frame.preview for frame in self._at_call if frame.size == size]
