"""Telling whether a card still looks the same, with no model."""

from __future__ import annotations

import cmath
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.inference.observations import Reading
from referee.tracking.background import MotionFrame

UNTOUCHED, IDENTICAL, WAS_THERE = 0.94, 0.998, 0.8
"""Likenesses: two to the last look, and one to the first frame."""
_PATCH = (14, 20)
Patch = NDArray[Any]


def patch(seen: MotionFrame, card: Reading) -> Patch:
    """The card's face, coarsely, such that the product of two is their likeness."""
    down = cmath.rect(card.length / _PATCH[1], card.angle) / seen.origin.turn
    across = down * -1j
    corner = seen.in_small(card.at) - across * (_PATCH[0] - 1) / 2 - down * (_PATCH[1] - 1) / 2
    onto = np.array([[across.real, down.real, corner.real], [across.imag, down.imag, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    face = cv2.warpAffine(seen.now, onto, _PATCH, None, flags, cv2.BORDER_REPLICATE)
    ink = cv2.GaussianBlur(face[..., 1].astype(np.float32), (3, 3), 0).ravel()
    ink -= ink.mean()
    return np.asarray(ink / (np.linalg.norm(ink) + 1e-3))
