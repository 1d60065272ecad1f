"""Face-up cards in fans and overlapping rows, with their corner indices marked."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.drawing import camera_effects
from datasets.drawing.artwork import FACE_SIZE, DeckArt, glyph
from datasets.drawing.assets import Assets
from datasets.drawing.canvas import Shadow, camera, cut_out, place
from datasets.drawing.random_choices import Rng, heading, log_uniform, pick
from datasets.pictures.leftovers import any_back, dealt_out, moved
from datasets.pictures.scene_builder import SceneBuilder
from referee.game.cards import DECK, Card, Suit
from referee.vision.geometry import Picture, Quad, homography, project, rectangle
from referee.vision.model_io import GLYPHS, INDEX_PX

PATCH_PX = 176
_WHOLE_CARD = rectangle(0, 0, 1, 1)
_SAMPLES = np.stack(np.meshgrid(np.linspace(0.1, 0.9, 5), np.linspace(0.1, 0.9, 5)), -1)


@dataclass(frozen=True)
class IndexBox:
    """Where a deck prints its top left index, in shares of the card's width and length."""

    left: float
    top: float
    right: float
    bottom: float
    in_four_corners: bool

    @classmethod
    def of(cls, deck: DeckArt) -> IndexBox | None:
        """From the Three of Spades, whose pips keep to the middle. None if it has no usual one."""
        if deck.deck.is_numbered:  # Such cards are fanned as far as ordinary ones.
            return cls(0.04, 0.04, 0.22, 0.24, False)
        ink = (deck.faces[Card(3, Suit.SPADES)].max(axis=2) < 140).astype(np.uint8)
        marks = [
            (x, y, x + width, y + height)
            for x, y, width, height, _ in cv2.connectedComponentsWithStats(ink)[2][1:].tolist()
            if 9 < height < 130 and width > 6 and y + height < 140
        ]
        left = [box for box in marks if box[2] < 76]
        if not left or deck.name == "giant":
            return None
        low, high = np.min(left, 0)[:2] / FACE_SIZE, np.max(left, 0)[2:] / FACE_SIZE
        is_usual = high[1] - low[1] > 0.12 and low[1] < 0.12
        in_four_corners = any(box[0] > 124 for box in marks)
        return cls(low[0], low[1], high[0], high[1], in_four_corners) if is_usual else None

    def places(self, card: Quad) -> list[NDArray[Any]]:
        """For each index of a card: its top, its foot, and 25 points of its rank and suit."""
        x, size = (self.left + self.right) / 2, (self.right - self.left, self.bottom - self.top)
        inside = _SAMPLES.reshape(-1, 2) * size + (self.left, self.top)
        first = np.vstack([(x, self.top), (x, self.bottom), inside])
        upper = [first, first * (-1, 1) + (1, 0)] if self.in_four_corners else [first]
        onto = homography(_WHOLE_CARD, card)
        return [project(points, onto) for points in (*upper, *(1 - p for p in upper))]


@dataclass(frozen=True)
class MarkedIndex:
    """In pixels, as x + yj. `down` runs from its top to its foot, and `middle` and `length` are its
    card's. `shown` is the share of it in view."""

    at: complex
    down: complex
    middle: complex
    length: float
    glyph: int
    suit: int
    shown: float


@dataclass(frozen=True)
class FanPatch:
    picture: Picture
    indices: list[MarkedIndex]


def fanned(rng: Rng, count: int, box: IndexBox, width: float, least_gap: float) -> list[Quad]:
    """A fan, a row or a column around (0, 0). `least_gap` is the narrowest strip of a card that
    shows, in index widths from its edge."""
    reach = box.right * width
    usual, mess = reach * rng.uniform(1, 1.9), rng.uniform(0.03, 0.35)
    gaps = np.maximum(usual * np.exp(rng.normal(0, mess, count)), least_gap * reach).cumsum()
    if (kind := rng.random()) < 0.65:
        pivot = np.array([rng.uniform(-0.45, 0.1) * width, rng.uniform(0.25, 1.1)])
        radius = max(pivot[1] + 0.5 - box.bottom, gaps[-1] / 2.4)
        pivot[1] = radius - 0.5 + box.bottom
        cards = [moved([place(-pivot, 0, width)], gap / radius, pivot)[0] for gap in gaps]
    elif kind < 0.9:
        slope = rng.normal(0, 0.12)
        cards = [place(np.array([x, x * slope]), rng.normal(0, 0.02), width) for x in gaps]
    else:
        downs = gaps / reach * box.bottom * 0.9
        cards = [place(np.array([0, y]), rng.normal(0, 0.02), width) for y in downs]
    cards = [card + rng.normal(0, (0.003, 0.012)) for card in cards]
    return list(np.array(cards) - np.mean(cards, axis=(0, 1)))


def indexed_deck(rng: Rng, assets: Assets) -> tuple[DeckArt, IndexBox]:
    while (box := IndexBox.of(deck := pick(rng, assets.decks))) is None:
        pass
    return deck, box


def lay(rng: Rng, dealer: SceneBuilder, cards: Sequence[Quad], arts: Sequence[Picture]) -> None:
    """Numbered from 1, as layers. A real card's edge may be a dark line, or a bright one."""
    rim = pick(rng, (None, None, (255, 255, 255), (170, 170, 170)))
    for layer, (where, art) in enumerate(zip(cards, arts, strict=True), 1):
        if rim:
            art = cv2.rectangle(cv2.convertScaleAbs(art, alpha=0.93), (0, 0), FACE_SIZE, rim, 3)
        height = log_uniform(rng, 0.001, 0.012)
        x, y = dealer.sun * height
        shadow = Shadow((x, y), height, dealer.edge * rng.uniform(0.3, 1.1))
        dealer.canvas.lay(cut_out(art, tuple(dealer.stock)), where, shadow, layer)


def fan_patch(rng: Rng, assets: Assets) -> FanPatch:
    """Part of some cards, at a size that suits their indices. Now and then there are only backs."""
    deck, box = indexed_deck(rng, assets)
    card_px, size = log_uniform(rng, *INDEX_PX) / (box.bottom - box.top), (PATCH_PX, PATCH_PX)
    view = camera(size, card_px, math.radians(rng.uniform(0, 36)), rng.uniform(0, 7), 12)
    dealer = SceneBuilder(rng, assets, size, view)
    if rng.random() < 0.25:
        dealer.clutter(rng.uniform(-0.5, 0.5, 2))
    if rng.random() < 0.75:
        cards = fanned(rng, int(rng.integers(2, 14)), box, dealer.width, rng.uniform(0.5, 1))
    else:
        cards = dealt_out(rng, int(rng.integers(1, 5)), 0.6, dealer.width)
    aim = pick(rng, cards)[0] * rng.uniform(0.3, 1) + rng.normal(0, 20 / card_px, 2)
    cards = moved([card - aim for card in cards], rng.uniform(0, 7), np.zeros(2))
    faces = [pick(rng, DECK) for _ in cards]
    if (luck := rng.random()) < 0.12:
        cards, faces = cards[: 3 * (luck < 0.07)], []
    arts = [deck.faces[c] for c in faces] or [any_back(rng, assets.surfaces)] * len(cards)
    lay(rng, dealer, cards, arts)
    if rng.random() < 0.06:
        dealer.hold(heading(rng.uniform(0, 7)) * 0.4)
    indices = []
    for layer, (where, card) in enumerate(zip(cards, faces, strict=False), 1):
        corners = project(where, view) @ (1, 1j)
        for points in box.places(project(where, view)):
            (top, foot), (x, y) = points[:2] @ (1, 1j), points[2:].round().astype(int).T
            inside = (x >= 0) & (x < PATCH_PX) & (y >= 0) & (y < PATCH_PX)
            is_shown = inside & (dealer.canvas.top[y % PATCH_PX, x % PATCH_PX] == layer)
            if shown := float(is_shown.mean()):
                names = GLYPHS.index(glyph(card, deck.language)), list(Suit).index(Suit(card.suit))
                size_of_card = corners.mean(), abs(corners[3] - corners[0])
                indices.append(
                    MarkedIndex((top + foot) / 2, foot - top, *size_of_card, *names, shown)
                )
    lit = camera_effects.light(rng, camera_effects.bend(rng, dealer.canvas.picture, 0.5))
    detail = pick(rng, (1, 1, rng.uniform(0.55, 1)))
    return FanPatch(camera_effects.capture(rng, lit, detail), indices)
