"""Following every hand over the table, and keeping their recent visits."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.vision.geometry import Picture
from referee.vision.hands import Hand, HandFinder
from referee.watch.backdrop import SHRINK, Glance
from referee.watch.evidence import Visit
from referee.watch.reach import Reach, Sample

STEP_NS = 28_000_000
"""Hands are looked for no oftener than this, whatever the frame rate."""
KEPT_NS = 6_000_000_000
SAME_ARM = math.cos(math.radians(25))
NEW_HAND_SCORE = 0.35
STILL_STEP = 0.015
"""In card lengths a frame."""
MARGIN = 1.0
"""In card lengths, around all that has changed."""
_ALONG_ARM = np.array([[0.1, 0.3, 0.5], [1.5, 1.8, 2.1], [2.6, 2.9, 3.2]])
"""From the knuckles, in card lengths: the back of the hand, the wrist and the forearm."""


def _colours(small: Picture, hand: Hand, card_px: float) -> NDArray[Any]:
    """Log BGR at three places on the arm, shaped (3, 3); NaN where it is out of the picture."""
    points = (hand.knuckles + _ALONG_ARM[..., None] * hand.arm * card_px) / SHRINK
    (rows, columns), colours = small.shape[:2], []
    for part in points.astype(int).tolist():
        pixels = [small[y, x].tolist() for x, y in part if 0 <= x < columns and 0 <= y < rows]
        middling = [math.log(median(levels) + 12) for levels in zip(*pixels, strict=True)]
        colours.append(middling if len(pixels) == len(part) else [math.nan] * 3)
    return np.array(colours)


def _is_still(hand: Hand, now: Glance, earlier: Glance, card_px: float) -> bool:
    """By how much the hand's pixels changed, beside how much they would in a small step."""
    side, middle = round(0.8 * card_px), ((hand.knuckles + hand.tips) / 2).tolist()
    a, b = (
        cv2.blur(cv2.getRectSubPix(g.grey, (side, side), middle), (3, 3)) for g in (now, earlier)
    )
    step = max(1, round(STILL_STEP * card_px))
    stepped = cv2.norm(a[step:], a[:-step], cv2.NORM_L1) + cv2.norm(
        a[:, step:], a[:, :-step], cv2.NORM_L1
    )
    return cv2.norm(a, b, cv2.NORM_L1) / (STILL_STEP * card_px) < stepped / 2 / step


class Traffic:
    def __init__(self, finder: HandFinder) -> None:
        self.visits: list[Visit] = []
        self.reaches: list[Reach] = []
        self._finder, self._looked_ns = finder, -STEP_NS

    def follow(self, glances: Sequence[Glance], resting: Picture, card_px: float) -> None:
        """Takes the last of `glances`."""
        glance, now_ns = glances[-1], glances[-1].time_ns
        earlier = next((g for g in reversed(glances) if now_ns - g.time_ns >= STEP_NS), None)
        if earlier is None or now_ns - self._looked_ns < STEP_NS:
            return
        self._looked_ns = now_ns
        for reach in [reach for reach in self.reaches if reach.is_lost(now_ns)]:
            self.reaches.remove(reach)
            if hidden := reach.hidden_stop(card_px):
                self._add(hidden, card_px)
        self.visits = [visit for visit in self.visits if now_ns - visit.left_ns < KEPT_NS]
        samples = [
            Sample(
                now_ns,
                h,
                _colours(glance.small, h, card_px),
                _is_still(h, glance, earlier, card_px),
            )
            for h in self._hands(glance, earlier, resting, card_px)
        ]
        for reach, sample in self._paired(samples, card_px):
            if visit := reach.add(sample, card_px):
                self._add(visit, card_px)

    def _add(self, visit: Visit, card_px: float) -> None:
        """A hand that was lost on its way, and is found again where it stopped, made one visit.
        One that comes from behind where it was lost is a neighbour's."""
        for other in self.visits:
            hidden, found = (visit, other) if other.beyond is None else (other, visit)
            if hidden.beyond is None or found.beyond is not None:
                continue
            near = math.dist(hidden.nearest_to(found.at), found.at) < MARGIN * card_px
            soon = 0 < found.window.by_ns - hidden.window.after_ns < 3 * hidden.window.width_ns
            behind = ((found.at - hidden.at) / card_px + found.came_from) @ hidden.arm > MARGIN / 2
            if near and soon and not behind and hidden.arm @ found.arm > SAME_ARM:
                found.brought = max(found.brought, hidden.brought)
                found.came_from = hidden.came_from
                if hidden is visit:
                    return
                self.visits.remove(hidden)
                break
        self.visits.append(visit)

    def _hands(self, now: Glance, earlier: Glance, rest: Picture, card_px: float) -> list[Hand]:
        stirring = cv2.erode((now.moving | earlier.moving).view(np.uint8), np.ones((2, 2)))
        points = [reach.last.hand.knuckles / SHRINK for reach in self.reaches]
        x, y, width, height = cv2.boundingRect(stirring)
        points += [np.array([x, y]), np.array([x + width, y + height])] if width else []
        if not points:
            return []
        margin = MARGIN * card_px / SHRINK * (2 if self.reaches else 1)
        left, top = np.maximum(np.min(points, axis=0) - margin, 0).astype(int)
        right, bottom = (np.max(points, axis=0) + margin).astype(int)
        box, corner = np.s_[top:bottom, left:right], np.array([left, top]) + 0.5
        hands = self._finder.find(now.small[box], earlier.small[box], rest[box], card_px / SHRINK)
        return [
            replace(h, knuckles=(h.knuckles + corner) * SHRINK, tips=(h.tips + corner) * SHRINK)
            for h in hands
        ]

    def _paired(self, samples: list[Sample], card_px: float) -> list[tuple[Reach, Sample]]:
        """Each sample with its hand, the most alike first. A clear one that has none starts one."""
        options = [(r.unlike(s, card_px), r, s) for r in self.reaches for s in samples]
        pairs: dict[Reach, Sample] = {}
        for unlike, reach, sample in sorted(options, key=lambda option: option[0]):
            if unlike < 1 and reach not in pairs and sample not in pairs.values():
                pairs[reach] = sample
        for sample in samples:
            echo = any(unlike < 0.6 and s is sample for unlike, _, s in options)
            if sample.hand.score >= NEW_HAND_SCORE and sample not in pairs.values() and not echo:
                self.reaches.append(Reach())
                pairs[self.reaches[-1]] = sample
        return list(pairs.items())
