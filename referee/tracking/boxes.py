"""The parts of a picture that a model needs to be shown."""

from __future__ import annotations

from typing import NamedTuple

import cv2

from referee.tracking.background import Mask

Box = tuple[slice, slice]
"""Rows and columns."""


class _Span(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def is_near(self, other: _Span, gap: int) -> bool:
        across = max(self.left - other.right, other.left - self.right)
        return max(across, self.top - other.bottom, other.top - self.bottom) < gap

    def joined(self, other: _Span) -> _Span:
        return _Span(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


def boxes_round(marked: Mask, margin: int, least: float) -> list[Box]:
    """Boxes that never overlap, each a `margin` round a group of at least so many marked pixels.
    A speck that spans fewer than that is left out."""
    parts = cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    groups: list[_Span] = []
    for x, y, width, height in map(cv2.boundingRect, parts):
        if width * height < least:
            continue
        span = _Span(x, y, x + width, y + height)
        while near := next((group for group in groups if group.is_near(span, 2 * margin)), None):
            groups.remove(near)
            span = span.joined(near)
        groups.append(span)
    return [
        (slice(max(0, top - margin), bottom + margin), slice(max(0, left - margin), right + margin))
        for left, top, right, bottom in groups
        if cv2.countNonZero(marked[top:bottom, left:right]) >= least
    ]
