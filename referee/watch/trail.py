"""Following a card back through the recent frames, to when it landed and where it came from."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.game.events import Window
from referee.vision.geometry import Picture, Quad, length
from referee.watch.backdrop import Glance
from referee.watch.evidence import Flight

PATCH_CARD_PX = 56
"""Cards are matched at this length."""
HALF_PX = 38
SEARCH_PX = 20
LEAST_MATCH = 0.17
"""The share of a card's edges that must show. Fingers alone match less than this."""
JUMP_COST = 0.5
"""Match given up for each card length between a place and the expected one."""
CARRIED, FAR = 0.3, 0.75
"""In card lengths: a card that came so far was brought, not pushed; none is followed further."""
LANDING_SPEED = 1.3
"""In card lengths a second. A carried card is faster than this until just before it touches."""
TOUCH_EARLY_NS, TOUCH_LATE_NS = 35_000_000, 60_000_000
"""From above, a card may touch this long before it is seen to slow, or after."""
SPEED_OVER_NS = 30_000_000
LOST_NS = 100_000_000
MOSTLY = 0.7
_JUMP_COSTS = (
    JUMP_COST * np.hypot(*np.indices((2 * SEARCH_PX + 1,) * 2) - SEARCH_PX) / PATCH_CARD_PX
)


class _Patches:
    """Squares cut from glances around one card, at a standard scale."""

    def __init__(self, corners: Quad, seen_in: Glance) -> None:
        self._centre, self._step = corners.mean(0), length(corners) / PATCH_CARD_PX
        self.inside = np.zeros((2 * HALF_PX, 2 * HALF_PX), np.uint8)
        outline = (corners - self._centre) / self._step + HALF_PX
        cv2.fillConvexPoly(self.inside, outline.round().astype(np.int32), 1)
        levels = np.sort(self.grey(seen_in)[self.inside > 0])
        self.white = float(levels[round(0.85 * (len(levels) - 1))]) + 1

    def grey(self, glance: Glance, offset: Any = (0, 0), half: int = HALF_PX) -> Picture:
        x, y = self._centre + np.subtract(offset, half) * self._step
        onto = np.array([[self._step, 0, x], [0, self._step, y]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cut = cv2.warpAffine(
            glance.grey, onto, (2 * half, 2 * half), None, flags, cv2.BORDER_REPLICATE
        )
        return cv2.GaussianBlur(cut.astype(np.float32), (3, 3), 0.7)

    def edges(self, glance: Glance, offset: Any = (0, 0), half: int = HALF_PX) -> Picture:
        """Gradients, shaped (2, side, side), levelled so that a faint edge counts too."""
        grey = self.grey(glance, offset, half)
        dx, dy = both = np.empty((2, *grey.shape), np.float32)
        cv2.Sobel(grey, cv2.CV_32F, 1, 0, dx)
        cv2.Sobel(grey, cv2.CV_32F, 0, 1, dy)
        both /= np.sqrt(dx * dx + dy * dy + (0.3 * self.white) ** 2)
        return both


def _new_edges(edges: Picture, before: Picture) -> Picture:
    """Leaves out what the pile already showed, which is no sign of this card."""
    same = (edges * before).sum(0) / ((edges * edges).sum(0) + 0.02)
    return np.asarray(edges * (1 - np.clip(same, 0, 1)))


def _peak(scores: Picture, x: int, y: int) -> NDArray[Any]:
    """A maximum's place between pixels."""

    def between(line: Picture, at: int) -> float:
        if not 0 < at < len(line) - 1:
            return at
        low, top, high = line[at - 1 : at + 2]
        return at + float(np.clip((high - low) / max(2 * (2 * top - low - high), 1e-6), -0.5, 0.5))

    return np.array([between(scores[y], x), between(scores[:, x], y)])


class _Follower:
    def __init__(self, corners: Quad, seen_in: Glance, before: Glance) -> None:
        self._patches = patches = _Patches(corners, seen_in)
        self._before = before
        around = cv2.dilate(patches.inside, np.ones((5, 5)))
        self._card = patches.edges(seen_in) * around
        self._whole = float((_new_edges(self._card, patches.edges(before)) * self._card).sum()) + 20
        self._grey_before = patches.grey(before)
        changed = np.abs(patches.grey(seen_in) - self._grey_before) > 0.2 * patches.white
        self._telling = changed & (patches.inside > 0)

    def locate(self, glance: Glance, expected: NDArray[Any]) -> NDArray[Any] | None:
        """The card's offset in patch pixels, if it shows near the expected one."""
        middle, half = expected.round(), HALF_PX + SEARCH_PX
        now, before = (self._patches.edges(g, middle, half) for g in (glance, self._before))
        new = _new_edges(now, before)
        across, down = (cv2.matchTemplate(new[i], self._card[i], cv2.TM_CCORR) for i in (0, 1))
        scores = (across + down) / self._whole
        _, best, _, (x, y) = cv2.minMaxLoc(scores - _JUMP_COSTS)
        return middle + _peak(scores, x, y) - SEARCH_PX if best >= LEAST_MATCH else None

    def is_absent(self, glance: Glance) -> bool:
        """Whether the card's place looks as it did before, in shadow or not."""
        if not self._telling.any():
            return False
        now, before = self._patches.grey(glance)[self._telling], self._grey_before[self._telling]
        alike = (np.abs(now - before * dim) < 0.1 * self._patches.white for dim in (1, 0.85, 0.7))
        return bool(max(pixels.mean() for pixels in alike) > MOSTLY)


def _timed(path: list[tuple[int, NDArray[Any]]], absent_ns: int | None, first_ns: int) -> Window:
    """The card was in the air while it was fast or absent, and is down soon after it is slow."""
    airborne_ns, slow_ns = absent_ns, path[-1][0]
    for index, (time_ns, offset) in enumerate(path):
        later = next(((t, o) for t, o in path[index:] if t - time_ns >= SPEED_OVER_NS), None)
        if later is None:
            break
        hidden = later[0] - time_ns > LOST_NS
        speed = math.dist(offset, later[1]) * 1e9 / min(later[0] - time_ns, LOST_NS)
        if speed < LANDING_SPEED and math.hypot(*offset) < FAR / 2:
            slow_ns = time_ns
            break
        airborne_ns = time_ns if hidden else path[index + 1][0] - TOUCH_EARLY_NS
    after_ns = first_ns if airborne_ns is None else airborne_ns
    return Window(min(after_ns, slow_ns - TOUCH_EARLY_NS), slow_ns + TOUCH_LATE_NS)


def follow_back(corners: Quad, glances: Sequence[Glance], before: Glance) -> Flight | None:
    """Traces the card that lies at `corners` in the last of `glances`, back as far as `before`,
    which shows its place without it. None if it was not seen to be brought."""
    follower = _Follower(corners, glances[-1], before)
    path, velocity = [(glances[-1].time_ns, np.zeros(2))], np.zeros(2)
    absent_ns = None
    for glance in reversed(glances[:-1]):
        if glance.time_ns <= before.time_ns:
            absent_ns = glance.time_ns
            break
        seen_ns, seen_at = path[-1]
        since_s, gone = (seen_ns - glance.time_ns) / 1e9, math.hypot(*seen_at) / PATCH_CARD_PX
        carried = math.hypot(*velocity) > LANDING_SPEED * PATCH_CARD_PX
        lost = since_s * 1e9 > LOST_NS
        offset = None
        if gone < FAR and not (carried and lost):
            offset = follower.locate(glance, seen_at + velocity * (0 if lost else since_s * 1.3))
        if offset is not None and (math.hypot(*offset) > 3 or not follower.is_absent(glance)):
            velocity = (offset - seen_at) / since_s
            path.append((glance.time_ns, offset))
        elif follower.is_absent(glance):
            absent_ns = glance.time_ns
            break
    in_lengths = [(time_ns, offset / PATCH_CARD_PX) for time_ns, offset in reversed(path)]
    came_from = in_lengths[0][1]
    if math.hypot(*came_from) < CARRIED:
        return None
    return Flight(_timed(in_lengths, absent_ns, glances[0].time_ns), came_from)


class Likeness:
    """How alike any glance is to one glance, inside some corners: up to 1."""

    def __init__(self, corners: Quad, seen_in: Glance) -> None:
        self._patches = _Patches(corners, seen_in)
        self._inside = self._patches.inside.astype(np.float32)
        self._edges = self._patches.edges(seen_in) * self._inside
        self._strength = float(np.linalg.norm(self._edges))

    def __call__(self, glance: Glance) -> float:
        edges = self._patches.edges(glance) * self._inside
        return float(np.vdot(self._edges, edges) / (self._strength * np.linalg.norm(edges) + 1))
