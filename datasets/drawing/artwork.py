"""Decks as pictures, and loading them from a folder of artwork."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2

from datasets.drawing.random_choices import Rng, pick
from referee.game.cards import DECK, JACK, ORDINARY, AnySuit, Card, Deck
from referee.vision.geometry import Picture
from referee.vision.model_io import COURT_LETTERS

FACE_SIZE = (200, 280)
HELD_OUT = ("tigullio", "neoclassical")
"""Each is a family of its own. They are kept from training, to validate on."""


@dataclass(frozen=True)
class DeckArt:
    name: str
    faces: Mapping[Card, Picture]
    language: str = "english"
    deck: Deck = ORDINARY

    def any_face(self, rng: Rng, suit: AnySuit | None = None) -> Picture:
        """In this suit, if the deck has it."""
        card = pick(rng, self.deck.cards)
        return self.faces[Card(card.rank, suit) if suit and suit in self.deck.suits else card]


def glyph(card: Card, language: str) -> str:
    """The index that a deck in this language prints on a card."""
    if card.rank >= JACK and not card.is_numbered:
        return COURT_LETTERS[language][card.rank - JACK]
    return card.rank_name


def file_name(card: Card) -> str:
    return f"{str(card).replace('10', 'T')}.webp"


def _load(path: Path) -> Picture:
    picture = cv2.imread(str(path))
    if picture is None:
        raise FileNotFoundError(f"{path} is missing, or is not a picture.")
    return cv2.resize(picture, FACE_SIZE, interpolation=cv2.INTER_AREA)


def load_decks(folder: Path) -> list[DeckArt]:
    """Every design under the folder. One whose name starts with a language has its indices."""
    decks = []
    for design in sorted(ace.parent for ace in folder.rglob("AS.webp")):
        faces = {card: _load(design / file_name(card)) for card in DECK}
        prefix = design.name.split("-")[0]
        decks.append(DeckArt(design.name, faces, prefix if prefix in COURT_LETTERS else "english"))
    return decks


def load_backs(folder: Path) -> list[Picture]:
    return [_load(path) for path in sorted(folder.rglob("back*.webp"))]
