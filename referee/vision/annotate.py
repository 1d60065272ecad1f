"""Drawing sightings on their picture."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.vision.detection import CardDetection
from referee.vision.geometry import Picture

_NAMED, _UNNAMED = (80, 220, 60), (0, 180, 255)


def outlined(picture: Picture, detections: Iterable[CardDetection]) -> Picture:
    return labelled(picture, ((seen.corners, seen.name or "?") for seen in detections))


def labelled(picture: Picture, marks: Iterable[tuple[ArrayLike, str]]) -> Picture:
    """Each mark is a card's corners and a name."""
    drawn = picture.copy()
    unit = max(1.0, max(picture.shape[:2]) / 700)
    for outline, name in marks:
        colour = _UNNAMED if name == "?" else _NAMED
        corners = np.asarray(outline).round().astype(np.int32)
        cv2.polylines(drawn, [corners], True, colour, round(2 * unit), cv2.LINE_AA)
        font = cv2.FONT_HERSHEY_SIMPLEX, 0.7 * unit
        (width, height), _ = cv2.getTextSize(name, *font, round(2 * unit))
        x, y = int(corners[:, 0].mean() - width / 2), int(corners[:, 1].min() + height)
        cv2.rectangle(drawn, (x - 4, y - height - 4), (x + width + 4, y + 4), colour, -1)
        cv2.putText(drawn, name, (x, y), *font, (0, 0, 0), round(2 * unit), cv2.LINE_AA)
    return drawn
