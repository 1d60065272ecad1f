"""Frames that are not what they seem: black ones, repeats, a frozen picture, and a recorder that
writes nothing while nothing moves."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from referee.capture.frame import Frame, Pixels
from referee.capture.frame_filter import LEAST_CELLS, STILL_STEP_NS, changed_cells

BLACKEST, BRIGHTENING = 28, 1.04
"""A picture with no cell above BLACKEST is black, and is then fading in for as long as each frame
is BRIGHTENING times as bright as the last."""
MOVING, REPEAT = 0.004, 0.1
"""Something is plainly moving when this share of the cells changes. It cannot stop so suddenly that
the next frame differs by under REPEAT as much."""
FROZEN_NS, ALARM_NS, LONG_SAME_NS = 500_000_000, 1_000_000_000, 20_000_000_000
LEAST_REPEATS, REPEATS_WITHIN_NS = 4, 3_000_000_000
BLACK = "The camera's picture is black. Uncover it, or add light."
FROZEN = "The camera's picture has frozen. Unplug it and plug it in again, or restart its program."


def _is_clear_of_the_edge(changed: Pixels) -> bool:
    """Whether something card-sized changed where no arm leads."""
    joined = cv2.dilate(changed.view(np.uint8), np.ones((3, 3), np.uint8))
    _, labels = cv2.connectedComponents(joined)
    at_edge = np.unique(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]))
    return bool(np.count_nonzero(changed & ~np.isin(labels, at_edge)) >= MOVING * changed.size)


def _is_shifted(before: Frame, after: Frame) -> bool:
    """As by a knock."""
    (none, _), (shift, likeness) = (
        cv2.phaseCorrelate(before.cells.copy(), other.cells.copy()) for other in (before, after)
    )
    return likeness > 0.3 and math.dist(shift, none) > 0.3


class PictureFaults:
    """Give it every frame of one source. `trouble` says what is wrong with the picture now.

    In a file, `fills_waits`: there, a long wait between two like pictures is a still table.
    """

    def __init__(self, fills_waits: bool = False) -> None:
        self.trouble: str | None = None
        self._fills_waits = fills_waits
        self._last: Frame | None = None
        self._held: Frame | None = None
        self._changed_ns = self._differed_ns = self._passed_ns = 0
        self._motion, self._repeats = 0.0, 0
        self._repeated_ns: deque[int] = deque(maxlen=LEAST_REPEATS)
        self._repeat_ns = 0
        """How long each picture is shown, once the source is known to repeat them."""

    @property
    def pictures_a_second(self) -> float | None:
        """If the source repeats them."""
        return 1e9 / self._repeat_ns if self._repeat_ns else None

    def sound(self, frame: Frame) -> list[Frame]:
        """The frames to go on with. One that may be a jump waits for the next."""
        last, self._last = self._last, frame
        if last is None or last.size != frame.size or frame.time_ns < last.time_ns:
            self._held, self._motion, self._repeats, last = None, 0, 0, None
            self._changed_ns = self._differed_ns = frame.time_ns
        if self._is_dark(frame, last):
            self.trouble, self._motion, self._changed_ns = BLACK, 0, frame.time_ns
            return []
        if last is None or self.trouble is BLACK:
            self.trouble = None
            return [frame]
        changed = changed_cells(frame.cells, last.cells)
        count, motion = np.count_nonzero(changed), float(cv2.norm(frame.cells, last.cells))
        is_repeat = count < LEAST_CELLS and motion < REPEAT * self._motion
        passed = self._release(is_jump=motion < 3 * REPEAT * self._motion)
        if motion:
            self._differed_ns = frame.time_ns
        if is_repeat:
            return passed + self._repeat(frame)
        passed += self._new_picture(frame, last, changed)
        has_jumped = any(one.frozen_ns is not None for one in passed)
        self._motion = motion if count >= MOVING * changed.size and not has_jumped else 0
        self._changed_ns = frame.time_ns if count >= LEAST_CELLS else self._changed_ns
        self._repeats, self._passed_ns = 0, frame.time_ns
        self.trouble = FROZEN if frame.time_ns - self._differed_ns > LONG_SAME_NS else None
        return passed

    def _is_dark(self, frame: Frame, last: Frame | None) -> bool:
        was_dark = self.trouble is BLACK and last is not None
        is_fading_in = was_dark and last and frame.cells.mean() > BRIGHTENING * last.cells.mean()
        return bool(frame.cells.max() < BLACKEST or is_fading_in)

    def _repeat(self, frame: Frame) -> list[Frame]:
        """It may be only that the table has stopped, so a few always go on."""
        self._repeats += 1
        if frame.time_ns - self._changed_ns > ALARM_NS and self._differed_ns <= self._changed_ns:
            self.trouble = FROZEN
        if self._repeat_ns and frame.time_ns - self._passed_ns < STILL_STEP_NS:
            return []
        self._passed_ns = frame.time_ns
        return [frame]

    def _release(self, is_jump: bool) -> list[Frame]:
        held, self._held = self._held, None
        return [held if is_jump else replace(held, frozen_ns=None)] if held else []

    def _new_picture(self, frame: Frame, last: Frame, changed: Pixels) -> list[Frame]:
        since_ns, count = frame.time_ns - self._changed_ns, np.count_nonzero(changed)
        is_large = count >= MOVING * changed.size
        if is_large and since_ns < FROZEN_NS:
            self._note_rate(frame, since_ns)
        if self._repeat_ns:
            doubt_ns = max(frame.doubt_ns, self._repeat_ns // 2)
            frame = replace(frame, doubt_ns=doubt_ns, was_repeated=True)
        is_wait = frame.time_ns - last.time_ns > FROZEN_NS
        if is_wait:
            is_like = (
                not self._motion
                and not _is_clear_of_the_edge(changed)
                and count < 8 * MOVING * changed.size
            )
            times = range(frame.time_ns - 30_000_000, last.time_ns, -STILL_STEP_NS)[::-1]
            filling = [replace(last, time_ns=ns) for ns in times if self._fills_waits and is_like]
            return [*filling, frame]
        if not is_large or since_ns < FROZEN_NS:
            return [frame]
        if self._repeat_ns and since_ns < 3 * FROZEN_NS:
            return [frame]
        is_far = count >= 3 * MOVING * changed.size and not self._repeat_ns
        if self._repeats and (is_far or _is_clear_of_the_edge(changed)):
            return [replace(frame, frozen_ns=self._changed_ns)]
        if self._repeat_ns or not _is_clear_of_the_edge(changed) or _is_shifted(last, frame):
            return [frame]
        self._held = replace(frame, frozen_ns=self._changed_ns)
        return []

    def _note_rate(self, frame: Frame, since_ns: int) -> None:
        """Of a picture in which something is moving."""
        if self._repeats:
            self._repeated_ns.append(frame.time_ns)
            if len(self._repeated_ns) == LEAST_REPEATS and (
                frame.time_ns - self._repeated_ns[0] < REPEATS_WITHIN_NS
            ):
                self._repeat_ns = since_ns
        elif self._repeated_ns and frame.time_ns - self._repeated_ns[-1] > REPEATS_WITHIN_NS:
            self._repeat_ns = 0
