"""New decks, drawn from fonts and shapes. Given other decks, they borrow pips and court figures."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from datasets.drawing.artwork import FACE_SIZE, DeckArt, glyph
from datasets.drawing.glyphs import (
    engraving,
    fonts,
    lettering,
    scribble,
    spread,
    stamp,
    suit_mark,
    trimmed,
)
from datasets.drawing.random_choices import Colour, Rng, as_colour, colour, pick
from datasets.drawing.surfaces import SURFACES
from referee.game.cards import ACE, DECK, JACK, KING, QUEEN, Card, Suit
from referee.vision.geometry import Picture

WHITE = (255.0, 255.0, 255.0)
_CORNERS = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
_SIX = [*_CORNERS, (-1.0, 0.0), (1.0, 0.0)]
_EIGHT = [*_CORNERS, *((x, y / 3) for x, y in _CORNERS)]
PIP_PLACES: dict[int, list[tuple[float, float]]] = {
    2: [(0, -1), (0, 1)],
    3: [(0, -1), (0, 0), (0, 1)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: _SIX,
    7: [*_SIX, (0, -0.5)],
    8: [*_SIX, (0, -0.5), (0, 0.5)],
    9: [*_EIGHT, (0, 0)],
    10: [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}
OTHER_PIP_PLACES: dict[int, list[tuple[float, float]]] = {
    7: [*((x, y / 2) for x, y in _CORNERS), (0, -1), (0, 0), (0, 1)],
    8: _EIGHT,
    9: [*_SIX, (0, -1), (0, 0), (0, 1)],
    10: [*_SIX, *((x, y / 2) for x, y in _CORNERS)],
}
"""Makers disagree on these; the Eight in two rows of four is the commonest."""


def _paper() -> Picture:
    return np.full((FACE_SIZE[1], FACE_SIZE[0], 3), 255, np.uint8)


def _borrowed_mark(deck: DeckArt, suit: Suit) -> Picture:
    """The top pip of a deck's Two."""
    ink = 255 - deck.faces[Card(2, suit)][:140, 55:145].min(axis=2)
    _, parts, stats, _ = cv2.connectedComponentsWithStats((ink > 110).astype(np.uint8))
    largest = 1 + int(stats[1:, cv2.CC_STAT_AREA].argmax())
    return trimmed((parts == largest).astype(np.uint8) * 255)


def draw_figure(rng: Rng, rank: int, palette: Sequence[Colour]) -> Picture:
    """A double-headed court figure, 120x224."""
    half = np.full((224, 240, 3), 255, np.uint8)
    line, x = (40, 30, 30), int(rng.integers(105, 150))
    robe = np.zeros_like(half)
    robe[:] = palette[0]
    for _ in range(14):
        band = rng.integers((-40, 100), (280, 260), (2, 2))
        width = int(rng.integers(6, 30))
        cv2.polylines(robe, [band], False, line, width + 4, cv2.LINE_AA)
        cv2.polylines(robe, [band], False, pick(rng, palette), width, cv2.LINE_AA)
        for dot in np.linspace(band[0], band[1], 12).astype(int).tolist():
            cv2.circle(robe, dot, width // 4, palette[-1], -1, cv2.LINE_AA)
    body = np.zeros(half.shape[:2], np.uint8)
    cv2.ellipse(body, (120, 230), (125, 115), 0, 0, 360, 255, -1)
    half[body > 0] = robe[body > 0]
    hair = 58 if rank == QUEEN else 42
    for axes, fill in (((44, hair), pick(rng, palette)), ((29, 39), (225, 240, 255))):
        cv2.ellipse(half, (x, 88), axes, 0, 0, 360, fill, -1, cv2.LINE_AA)
        cv2.ellipse(half, (x, 88), axes, 0, 0, 360, line, 2, cv2.LINE_AA)
    for dx, y in ((-12, 80), (12, 80), (0, 110)):
        cv2.ellipse(half, (x + dx, y), (7, 3), 0, 0, 360, line, -1, cv2.LINE_AA)
    spikes = [(x - 44 + 11 * i, 8 if i % 2 == 0 or rank == JACK else 32) for i in range(9)]
    hat = np.array([*spikes, (x + 33, 58), (x - 33, 58)])
    cv2.fillPoly(half, [hat], palette[1 if rank == JACK else 2], cv2.LINE_AA)
    cv2.polylines(half, [hat], True, line, 2, cv2.LINE_AA)
    whole = np.vstack([half, half[::-1, ::-1]])
    return cv2.resize(whole, (120, 224), interpolation=cv2.INTER_AREA)


class _Designer:
    """One deck's look. Places and sizes are shares of the card's width and length."""

    def __init__(self, rng: Rng, lenders: Sequence[DeckArt], language: str) -> None:
        self.rng, self.language = rng, language
        self.lenders = [d for d in lenders if "jumbo" not in d.name and d.language == "english"]
        lender = pick(rng, self.lenders) if self.lenders and rng.random() < 0.5 else None
        self.marks = {s: _borrowed_mark(lender, s) if lender else suit_mark(rng, s) for s in Suit}
        run = pick(rng, (0, rng.uniform(0, 0.07)))
        self.small_marks = {s: spread(m, run + rng.uniform(0, 0.05)) for s, m in self.marks.items()}
        self.marks = {suit: spread(mark, run) for suit, mark in self.marks.items()}
        self.font, self.stroke = pick(rng, fonts()), pick(rng, (0, 0, 1, 1, 2))
        self.jumbo = rng.random() < 0.2
        self.four_indices = rng.random() < 0.25
        low, high = ((0.15, 0.16), (0.21, 0.23)) if self.jumbo else ((0.065, 0.065), (0.135, 0.14))
        self.index_width, self.index_height = rng.uniform(low, high)
        self.margin = rng.uniform(0.02, 0.075)
        self.index_pip = rng.uniform(0.8, 1.15) * self.index_width
        self.frame_x = min(0.3, self.margin + self.index_width + rng.uniform(0.005, 0.03))
        self.frame_y = rng.uniform(0.13, 0.22) if self.jumbo else rng.uniform(0.07, 0.17)
        self.pip = rng.uniform(0.11, 0.15) if self.jumbo else rng.uniform(0.135, 0.235)
        self.pip_height = self.pip * rng.uniform(0.72, 0.92)
        self.spread_x = 0.5 - self.frame_x - self.pip * rng.uniform(0.4, 0.8)
        self.spread_y = rng.uniform(0.2, 0.27) if self.jumbo else rng.uniform(0.27, 0.375)
        self.court_pips = rng.random() < 0.55
        self.panel = as_colour(rng.uniform((170, 235, 240), 255)) if rng.random() < 0.5 else WHITE
        self.red = as_colour(rng.uniform((10, 0, 170), (70, 50, 245)))
        self.black = as_colour(rng.uniform(0, 40) + rng.uniform(0, 12, 3))
        self.palette = [colour(rng), self.red, (40.0, 200.0, 245.0), (150.0, 70.0, 30.0), WHITE]

    def face(self, card: Card) -> Picture:
        paper, ink = _paper(), self.red if Suit(card.suit).red else self.black
        if card.rank >= JACK:
            self._court(paper, card, ink)
        else:
            if self.jumbo and self.panel != WHITE:
                self._frame(paper)[:] = self.panel
            self._ace(paper, card, ink) if card.rank == ACE else self._pips(paper, card, ink)
        for way_up in (paper, paper[::-1, ::-1]):
            self._index(way_up, card, ink)
        return paper

    def _frame(self, paper: Picture) -> Picture:
        """Rules the inner frame and returns its inside."""
        x, y = round(self.frame_x * FACE_SIZE[0]), round(self.frame_y * FACE_SIZE[1])
        if self.margin > 0.025:
            paper[y - 1 : 1 - y, x - 1 : 1 - x] = self.palette[3]
        return paper[y:-y, x:-x]

    def _index(self, paper: Picture, card: Card, ink: Colour) -> None:
        text = glyph(card, self.language)
        text = "1" if (text, self.language, self.four_indices) == ("A", "french", True) else text
        width = self.index_width * {"10": 1.2, "J": 0.8, "1": 0.6}.get(text, 1)
        top, x = self.margin * 0.6 + 0.015, self.margin + self.index_width / 2
        pip_y = top + self.index_height + 0.012 + self.index_pip * 0.42
        for at in (x, 1 - x) if self.four_indices else (x,):
            letter_box = at, top + self.index_height / 2, width, self.index_height
            stamp(paper, lettering(text, self.font, self.stroke), letter_box, ink)
            pip_box = at, pip_y, self.index_pip, self.index_pip * 0.84
            stamp(paper, self.small_marks[Suit(card.suit)], pip_box, ink)

    def _pips(self, paper: Picture, card: Card, ink: Colour) -> None:
        mark, height = self.marks[Suit(card.suit)], self.pip_height
        places = PIP_PLACES[card.rank]
        if self.rng.random() < (0.45 if card.rank == 8 else 0.08):
            places = OTHER_PIP_PLACES.get(card.rank, places)
        if card.rank >= 8:
            height = min(height, self.spread_y * 0.65)
        for x, y in places:
            box = 0.5 + x * self.spread_x, 0.5 + y * self.spread_y, self.pip, height
            stamp(paper, mark[::-1] if y > 0 else mark, box, ink)

    def _ace(self, paper: Picture, card: Card, ink: Colour) -> None:
        rng, mark = self.rng, self.marks[Suit(card.suit)]
        if rng.random() > (0.9 if card.suit is Suit.SPADES else 0.2):
            size = self.pip * rng.uniform(1, 1.5)
            stamp(paper, mark, (0.5, 0.5, size, size * 0.82), ink)
            return
        size, y = rng.uniform(0.35, 0.68), rng.uniform(0.42, 0.5)
        for ring in range(int(rng.integers(1, 6))):
            inner = size * (1 - ring * rng.uniform(0.1, 0.13))
            stamp(paper, mark, (0.5, y, inner, inner * 0.85), WHITE if ring % 2 else ink)
        if rng.random() < 0.6:
            stamp(paper, mark, (0.5, y, size, size * 0.85), ink)
            stamp(paper, engraving(rng, mark), (0.5, y, size, size * 0.85), WHITE)
        curls = np.zeros((120, 120), np.uint8)
        for _ in range(int(rng.integers(0, 40))):
            at, axes = rng.integers(15, 105, 2).tolist(), rng.integers(2, 16, 2).tolist()
            cv2.ellipse(curls, at, axes, rng.uniform(0, 360), 0, 270, 255, 1, cv2.LINE_AA)
        curls = np.maximum(curls, curls[:, ::-1])
        stamp(paper, curls, (0.5, y, size, size * 0.85), WHITE)
        if rng.random() < 0.4:
            stamp(paper, curls[::-1], (0.5, y, size * 1.2, size), ink)
        for row in range(int(rng.integers(0, 4))):
            scribble(rng, paper, (0.5, 0.78 + row * 0.045, rng.uniform(0.2, 0.5), 0.028), ink)

    def _court(self, paper: Picture, card: Card, ink: Colour) -> None:
        rng, inside = self.rng, self._frame(paper)
        if self.lenders and rng.random() < 0.75:
            # Often another card's figure: real decks disagree on the art, never on the index.
            other = Card(int(rng.integers(JACK, KING + 1)), pick(rng, list(Suit)))
            lent = pick(rng, self.lenders).faces[card if rng.random() < 0.3 else other]
            figure = lent[26:-26, 40:-40][:, :: pick(rng, (1, -1))].copy()
            for rows, columns in itertools.product(np.s_[:52, -52:], np.s_[:40, -40:]):
                figure[rows, columns] = 255  # Its own pip is in one of the corners.
            if rng.random() < 0.5:
                figure = cv2.transform(figure, rng.dirichlet((0.3, 0.3, 0.3), 3))
        elif self.lenders and rng.random() < 0.5:  # A novelty deck's picture.
            figure = pick(rng, SURFACES)(rng, (120, 224))
        else:
            figure = draw_figure(rng, card.rank, self.palette)
        inside[:] = cv2.resize(figure, inside.shape[1::-1], interpolation=cv2.INTER_AREA)
        if self.court_pips:
            box = pick(rng, (0.16, 0.16, 0.84)), 0.11, rng.uniform(0.2, 0.3), 0.17
            for way_up in (inside, inside[::-1, ::-1]):
                stamp(way_up, self.marks[Suit(card.suit)], box, ink)


def draw_deck(rng: Rng, lenders: Sequence[DeckArt] = (), language: str = "english") -> DeckArt:
    designer = _Designer(rng, lenders, language)
    return DeckArt("drawn", {card: designer.face(card) for card in DECK}, language)


def draw_back(rng: Rng) -> Picture:
    ground = as_colour(np.array(colour(rng)) * rng.uniform(0.5, 1))
    ink = WHITE if rng.random() < 0.7 else colour(rng)
    side = int(rng.integers(5, 40))
    tile = np.full((side, side, 3), ground, np.uint8)
    for _ in range(1 + side // 6):
        at, axes = rng.integers(0, side, 2).tolist(), rng.integers(1, side, 2).tolist()
        cv2.ellipse(tile, at, axes, rng.uniform(0, 180), 0, 360, ink, 1, cv2.LINE_AA)
    tile = np.hstack([tile, tile[:, ::-1]])
    back = np.tile(np.vstack([tile, tile[::-1]]), (30, 20, 1))[
        : FACE_SIZE[1], : FACE_SIZE[0]
    ].copy()
    for y in pick(rng, ((), (140,), (80, 200))):
        for radius in sorted(rng.integers(5, 55, 4).tolist(), reverse=True):
            cv2.circle(back, (100, y), radius, pick(rng, (ground, ground, ink)), -1, cv2.LINE_AA)
            cv2.circle(back, (100, y), radius, ink, 2, cv2.LINE_AA)
    if rng.random() < 0.3:
        scribble(rng, back, (0.5, 0.5, 0.7, 0.12), ink)
    if rng.random() < 0.8:
        cv2.rectangle(back, (0, 0), FACE_SIZE, WHITE, int(rng.integers(14, 34)))
    return back
