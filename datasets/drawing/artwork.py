"""Decks as pictures, and loading them from a folder of artwork."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2

from referee.game.cards import DECK, JACK, RANK_NAMES, Card
from referee.vision.geometry import Picture
from referee.vision.model_io import COURT_LETTERS

FACE_SIZE = (200, 280)
HELD_OUT = ("tigullio", "neoclassical")
"""Each is a family of its own. They are kept from training, to validate on."""


@dataclass(frozen=True)
class Deck:
    name: str
    faces: dict[Card, Picture]
    language: str = "english"


def glyph(card: Card, language: str) -> str:
    """The index that a deck in this language prints on a card."""
    if card.rank >= JACK:
        return COURT_LETTERS[language][card.rank - JACK]
    return RANK_NAMES[card.rank - 1]


def _load(path: Path) -> Picture:
    picture = cv2.imread(str(path))
    if picture is None:
        raise FileNotFoundError(f"{path} is missing, or is not a picture.")
    return cv2.resize(picture, FACE_SIZE, interpolation=cv2.INTER_AREA)


def load_decks(folder: Path) -> list[Deck]:
    """Every design under the folder. One whose name starts with a language has its indices."""
    decks = []
    for design in sorted(ace.parent for ace in folder.rglob("AS.webp")):
        faces = {card: _load(design / f"{str(card).replace('10', 'T')}.webp") for card in DECK}
        prefix = design.name.split("-")[0]
        decks.append(Deck(design.name, faces, prefix if prefix in COURT_LETTERS else "english"))
    return decks


def load_backs(folder: Path) -> list[Picture]:
    return [_load(path) for path in sorted(folder.rglob("back*.webp"))]
