"""Finding the corners of uncovered cards."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from referee.game.cards import ORDINARY, Deck
from referee.vision.geometry import Picture, Quad, is_sound, overlap
from referee.vision.model_io import FINDER_STRIDE
from referee.vision.runtime import load, model_for

SAME_CARD_OVERLAP = 0.62
MOST_CANDIDATES = 600


@dataclass(frozen=True)
class CardOutline:
    """The corners may start at any of the four."""

    corners: Quad
    score: float


class Finder:
    def __init__(self, quick: bool = False, deck: Deck = ORDINARY) -> None:
        self._session = load(model_for("finder", deck), quick)

    def find(self, picture: Picture, scale: float, least_score: float) -> list[CardOutline]:
        """Cards whose length times `scale` is within FINDER_CARD_PX, the likeliest first."""
        size = np.maximum(np.round(np.multiply(picture.shape[1::-1], scale)), 1).astype(int)
        method = cv2.INTER_AREA if scale < 0.67 else cv2.INTER_LINEAR
        small = cv2.resize(picture, size.tolist(), interpolation=method)
        right, bottom = (-size % FINDER_STRIDE).tolist()
        small = cv2.copyMakeBorder(small, 0, bottom, 0, right, cv2.BORDER_REPLICATE)
        rows = self._session.run(None, {"pictures": small[None]})[0][0].T
        rows = rows[rows[:, 4] >= least_score]
        rows = rows[np.argsort(-rows[:, 4], kind="stable")[:MOST_CANDIDATES]]
        finds: list[CardOutline] = []
        for row in rows:
            # The corners come twice, in two orders; each point's third value says which to trust.
            orders = row[5:].reshape(2, 4, 3)
            points = orders[orders[..., 2].sum(1).argmax(), :, :2]
            corners = (points * (picture.shape[1::-1] / size) - 0.5).astype(np.float32)
            if all(overlap(corners, f.corners) < SAME_CARD_OVERLAP for f in finds) and is_sound(
                corners
            ):
                finds.append(CardOutline(corners, float(row[4])))
        return finds
