"""Decks whose indices fill the card, as made for casino cameras and for poor sight."""

from __future__ import annotations

import cv2
import numpy as np

from datasets.drawing.artwork import FACE_SIZE, DeckArt, glyph
from datasets.drawing.font_decks import draw_figure
from datasets.drawing.glyphs import fonts, lettering, scribble, spread, stamp, suit_mark
from datasets.drawing.random_choices import Colour, Rng, as_colour, colour, pick
from referee.game.cards import DECK, JACK, Card, Suit
from referee.vision.geometry import Picture


class _Designer:
    """One deck's look. Places and sizes are shares of the card's width and length."""

    def __init__(self, rng: Rng, language: str) -> None:
        self.rng, self.language = rng, language
        self.marks = {suit: spread(suit_mark(rng, suit), rng.uniform(0, 0.04)) for suit in Suit}
        self.font, self.stroke = pick(rng, fonts()), pick(rng, (0, 1, 2, 3))
        self.width, self.height = rng.uniform((0.22, 0.2), (0.42, 0.36))
        self.margin, self.pip = rng.uniform(0.04, 0.11), rng.uniform(0.24, 0.4)
        self.layout = pick(rng, ("beside", "beside", "beside", "below", "both"))
        self.middle = pick(rng, ("code", "code", "words", "figure", "pip", "blank"))
        self.has_edge_codes = rng.random() < 0.3
        self.red = as_colour(rng.uniform((10, 0, 150), (80, 50, 245)))
        self.black = as_colour(rng.uniform(0, 40) + rng.uniform(0, 12, 3))

    def face(self, card: Card) -> Picture:
        paper = np.full((FACE_SIZE[1], FACE_SIZE[0], 3), 255, np.uint8)
        ink = self.red if Suit(card.suit).red else self.black
        self._middle(paper, card, ink)
        for way_up in (paper, paper[::-1, ::-1]):
            self._index(way_up, card, ink)
            if self.has_edge_codes:
                self._code(way_up, (0.03, 0.5, 0.04, 0.3), (1, 20))
        return paper

    def _index(self, paper: Picture, card: Card, ink: Colour) -> None:
        text, mark = glyph(card, self.language), self.marks[Suit(card.suit)]
        width = self.width * {"10": 1.2, "J": 0.8}.get(text, 1)
        x, y = self.margin + width / 2, self.margin * 0.7 + self.height / 2
        stamp(paper, lettering(text, self.font, self.stroke), (x, y, width, self.height), ink)
        if self.layout != "below":
            stamp(paper, mark, (1 - self.margin - self.pip / 2, y, self.pip, self.pip * 0.8), ink)
        if self.layout != "beside":
            pip = self.pip * (0.6 if self.layout == "both" else 0.9)
            stamp(paper, mark, (x, y + self.height / 2 + 0.02 + pip * 0.4, pip, pip * 0.8), ink)

    def _code(self, paper: Picture, box: tuple[float, ...], cells: tuple[int, int]) -> None:
        bars = (self.rng.random(cells[::-1]) < 0.55).astype(np.uint8) * 255
        stamp(paper, cv2.resize(bars, (60, 60), interpolation=cv2.INTER_NEAREST), box, self.black)

    def _middle(self, paper: Picture, card: Card, ink: Colour) -> None:
        rng, side = self.rng, self.rng.uniform(0.2, 0.36)
        if self.middle == "code":
            cells = pick(rng, ((14, 14), (1, 16), (16, 1), (20, 5), (5, 20)))
            self._code(paper, (0.5, 0.5, side, side * 0.75), cells)
        elif self.middle == "words":
            for y in (0.45, 0.5, 0.55):
                scribble(rng, paper, (0.5, y, side, 0.04), pick(rng, (ink, self.black)))
        elif self.middle == "figure" and card.rank >= JACK:
            figure = draw_figure(rng, card.rank, [colour(rng) for _ in range(5)])
            paper[95:185, 70:130] = cv2.resize(figure, (60, 90), interpolation=cv2.INTER_AREA)
        elif self.middle != "blank":
            stamp(paper, self.marks[Suit(card.suit)], (0.5, 0.5, side, side * 0.8), ink)


def draw_giant_deck(rng: Rng, language: str = "english") -> DeckArt:
    designer = _Designer(rng, language)
    return DeckArt("giant", {card: designer.face(card) for card in DECK}, language)
