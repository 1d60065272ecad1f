"""Taught decks: one picture for each, so that they outlast any change of model."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.game.names import check_name
from referee.store.files import as_file_name, write_whole

logger = logging.getLogger(__name__)
SUFFIX = ".deck1.png"
"""Version 1: 13 rows from Ace to King and 4 columns (S, H, D, C) of equal, upright faces."""
ROWS, COLUMNS = 13, 4


class DeckStore:
    """Faces are uint8 BGR, shaped (52, height, width, 3), in the order of DECK."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "decks"

    def load(self) -> dict[str, NDArray[Any]]:
        """A file that cannot be read is reported and left alone."""
        decks = {}
        for path in sorted(self._folder.glob(f"*{SUFFIX}")):
            try:
                sheet = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
            except (OSError, cv2.error):
                sheet = None
            if sheet is None or sheet.shape[0] % ROWS or sheet.shape[1] % COLUMNS:
                logger.warning("%s is damaged, and is not used. Teach that deck again.", path)
                continue
            name = unquote(path.name.removesuffix(SUFFIX).removeprefix("deck "))
            decks[name] = np.stack(
                [f for row in np.vsplit(sheet, ROWS) for f in np.hsplit(row, COLUMNS)]
            )
        return decks

    def save(self, name: str, faces: NDArray[Any]) -> Path:
        """Replaces any deck of this name, all at once."""
        check_name(name)
        sheet = np.vstack([np.hstack(list(row)) for row in np.split(faces, ROWS)])
        path = self._folder / f"deck {as_file_name(name)}{SUFFIX}"
        write_whole(path, cv2.imencode(".png", sheet)[1].tobytes())
        return path
