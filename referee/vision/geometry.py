"""Pictures and four-cornered outlines."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
"""uint8 pixels, shaped (height, width, 3), blue first."""

Quad = NDArray[Any]
"""Four corners, shaped (4, 2), clockwise on the screen. Pixel centres are whole numbers."""

_TURNS = (np.arange(4) + np.arange(4)[:, None]) % 4


def rectangle(left: float, top: float, right: float, bottom: float) -> Quad:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float32)


def homography(source: Quad, target: Quad) -> NDArray[Any]:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def project(points: NDArray[Any], matrix: NDArray[Any]) -> NDArray[Any]:
    """Points shaped (n, 2), moved by a 3x3 matrix."""
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float32)[None], matrix)[0])


def area(quad: Quad) -> float:
    return cv2.contourArea(quad.astype(np.float32))


def spans(quad: Quad) -> tuple[float, float]:
    """The mean of the first and third sides, and of the other two."""
    a, b, c, d = quad.tolist()
    return (math.dist(a, b) + math.dist(c, d)) / 2, (math.dist(b, c) + math.dist(d, a)) / 2


def length(quad: Quad) -> float:
    return max(spans(quad))


def apart(a: Quad, b: Quad) -> float:
    """The mean distance between two outlines' corners, in card lengths."""
    gaps = a - b[_TURNS]
    return float(np.hypot(gaps[..., 0], gaps[..., 1]).sum(1).min()) / 4 / length(a)


def is_sound(quad: Quad) -> bool:
    """Whether the corners are convex and clockwise, as a card's always are."""
    at = [complex(x, y) for x, y in quad.tolist()]
    return all(
        ((at[n - 1] - at[n - 2]).conjugate() * (at[n] - at[n - 1])).imag > 1 for n in range(4)
    )


def shared_area(a: Quad, b: Quad) -> float:
    return float(cv2.intersectConvexConvex(a.astype(np.float32), b.astype(np.float32))[0])


def share_within(quad: Quad, others: Sequence[Quad]) -> float:
    """How much of `quad` lies within `others`. Where those overlap, that part counts twice."""
    return sum(shared_area(quad, other) for other in others) / area(quad)


def overlap(a: Quad, b: Quad) -> float:
    """Intersection over union."""
    shared = shared_area(a, b)
    return shared / max(area(a) + area(b) - shared, 1.0)


def contains(polygon: NDArray[Any], point: NDArray[Any]) -> bool:
    at = float(point[0]), float(point[1])
    return cv2.pointPolygonTest(polygon.astype(np.float32), at, False) >= 0


def grown(quad: Quad, times: float) -> Quad:
    return np.asarray(quad + (quad - quad.mean(0)) * (times - 1))


def groups(quads: Sequence[Quad], times: float) -> list[list[int]]:
    """The indices of those that would touch, directly or not, if each were `times` as large."""
    large, found = [grown(quad, times) for quad in quads], list[list[int]]()
    for index, quad in enumerate(large):
        near = [group for group in found if any(shared_area(quad, large[i]) > 0 for i in group)]
        found = [group for group in found if group not in near]
        found.append([index, *(i for group in near for i in group)])
    return found
