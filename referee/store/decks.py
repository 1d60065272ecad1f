"""Taught decks: one picture for each, so that they outlast any change of model."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.game.cards import ACE, KING, Deck
from referee.game.names import check_name
from referee.store.files import as_file_name, write_whole

logger = logging.getLogger(__name__)


def _suffix(deck: Deck) -> str:
    """A picture has a row of equal, upright faces for each rank, the lowest first, and a column for
    each suit. Version 1 is Ace to King in S, H, D and C. Version 2 names its ranks and suits."""
    low, high = sorted((deck.first, deck.last))
    if (low, high) == (ACE, KING):
        return ".deck1.png"
    return f".{low}-{high}{''.join(deck.suits)}.deck2.png"


class DeckStore:
    """Faces are uint8 BGR, shaped (cards, height, width, 3), in the order of `Deck.cards`."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "decks"

    def load(self, deck: Deck) -> dict[str, NDArray[Any]]:
        """Those with this deck's cards. A file that cannot be read is reported and left alone."""
        decks, rows, columns = {}, len(deck.ranks), len(deck.suits)
        for path in sorted(self._folder.glob(f"*{_suffix(deck)}")):
            try:
                sheet = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
            except (OSError, cv2.error):
                sheet = None
            if sheet is None or sheet.shape[0] % rows or sheet.shape[1] % columns:
                logger.warning("%s is damaged, and is not used. Teach that deck again.", path)
                continue
            name = unquote(path.name.removesuffix(_suffix(deck)).removeprefix("deck "))
            decks[name] = np.stack(
                [f for row in np.vsplit(sheet, rows) for f in np.hsplit(row, columns)]
            )
        return decks

    def save(self, name: str, faces: NDArray[Any], deck: Deck) -> Path:
        """Replaces any deck of this name with these cards, all at once."""
        check_name(name)
        sheet = np.vstack([np.hstack(list(row)) for row in np.split(faces, len(deck.ranks))])
        path = self._folder / f"deck {as_file_name(name)}{_suffix(deck)}"
        write_whole(path, cv2.imencode(".png", sheet)[1].tobytes())
        return path
