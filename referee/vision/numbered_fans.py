"""Noticing that numbered cards lie in a fan. They may have no index to count them by, and the
counter then finds only some."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.vision.counter import COUNTED, CounterDetection
from referee.vision.geometry import Picture, Quad, grown, length
from referee.vision.reader import Reader

CARD_PX = 60
RIM, BESIDE, NEARBY = 1.2, 2.1, 4.0
"""Times a card's size: its own edge and shadow, where a fan would show, and the table around it."""
LEAST_BUSY, BUSIER = 0.06, 1.8
"""The mean slope of a patch with cards' edges in it, by itself and beside the table's."""
PATCH_PX = 17
MOST_BURIED, LEAST_READ = 0.4, 0.35


def _mask(shape: Sequence[int], outlines: Sequence[Quad], size: float) -> NDArray[Any]:
    mask = np.zeros(shape, np.uint8)
    for outline in outlines:
        cv2.fillConvexPoly(mask, grown(outline, size).round().astype(np.int32), 1)
    return mask.view(bool)


def _busy_beside(picture: Picture, cards: Sequence[Quad]) -> list[tuple[float, float]]:
    """For each card: the most edges in any patch beside it, and as many as the table has."""
    scale = min(1, CARD_PX / median(map(length, cards)))
    small = cv2.resize(picture, None, None, scale, scale, cv2.INTER_AREA)
    logs = cv2.GaussianBlur(np.log(small.astype(np.float32) + 25), (0, 0), 0.7)
    slopes = np.hypot(cv2.Sobel(logs, -1, 1, 0), cv2.Sobel(logs, -1, 0, 1)).max(2) / 8
    outlines, patch = [card * scale for card in cards], (PATCH_PX, PATCH_PX)
    is_bare = ~_mask(slopes.shape, outlines, RIM)
    share = cv2.blur(is_bare.astype(np.float32), patch)
    busy = cv2.blur(slopes * is_bare, patch) / np.maximum(share, 0.7)
    table = busy[~_mask(slopes.shape, outlines, NEARBY)]
    usual = float(np.percentile(table, 90)) if table.size else 0
    return [
        (float(busy[_mask(slopes.shape, [outline], BESIDE)].max(initial=0)), usual)
        for outline in outlines
    ]


def _is_one_card(picture: Picture, card: CounterDetection, reader: Reader) -> bool:
    """The counter can take a stretch of a fan for a card, but the reader makes nothing of that."""
    seen = reader.read(picture, card.corners)
    return bool(seen and seen.buried < MOST_BURIED and seen.shape_confidence > LEAST_READ)


def doubting_fans(
    picture: Picture, found: Sequence[CounterDetection], reader: Reader
) -> list[CounterDetection]:
    """What may be part of a fan is counted, but is not certain."""
    if not (counted := [card for card in found if card.is_counted]):
        return list(found)
    edges = zip(counted, _busy_beside(picture, [card.corners for card in counted]), strict=True)
    fanned = {
        card
        for card, (own, usual) in edges
        if own > max(LEAST_BUSY, BUSIER * usual) or not _is_one_card(picture, card, reader)
    }
    return [replace(card, score=COUNTED) if card in fanned else card for card in found]
