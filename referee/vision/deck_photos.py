"""Taking a deck's faces from pictures of it laid out in order."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.errors import RefereeError
from referee.game.cards import ACE, JACK, Card, Deck
from referee.vision.detection import CardDetection
from referee.vision.finder import CardOutline
from referee.vision.geometry import (
    Picture,
    Quad,
    area,
    homography,
    length,
    overlap,
    rectangle,
    spans,
)
from referee.vision.model_io import FINDER_CARD_PX
from referee.vision.models import Models
from referee.vision.photo import LEAST_SCORE, LOOKS, uncovered_cards
from referee.vision.taught_decks import Faces

FACE_SIZE = (176, 240)
LEAST_AGREEING = 0.38
"""As a share of the deck. The reader gets many pip cards right in even the oddest deck."""
PLAIN = 0.999
"""A pip card read this surely is not misread."""
PLAINLY_A_CARD, SAME_OUTLINE = 0.75, 0.6
WITH_THE_GAP = 1.1
"""By area. The reader can take the table between two cards for a coloured card's border."""
NEIGHBOUR = 1.3
"""In card lengths, the most between the middles of cards that lie side by side."""
ROW_GAP = 0.4
"""In card lengths, between the middles of cards in different rows."""


def how_to_lay_out(deck: Deck) -> str:
    return (
        f"Lay each {deck.suit_word} out from {deck.first_word} to {deck.last_word}, in rows, with "
        "no card covering another."
    )


def _beside(picture: Picture, find: CardOutline, known: Sequence[CardDetection]) -> Quad | None:
    """The upright corners of a find that is no known card, but lies next to one."""
    middle = find.corners.mean(0)
    near = min(known, key=lambda seen: math.dist(middle, seen.centre))
    if math.dist(middle, near.centre) > NEIGHBOUR * length(near.corners) or any(
        overlap(find.corners, seen.corners) >= 0.1 for seen in known
    ):
        return None
    if find.score >= PLAINLY_A_CARD:
        across, down = spans(find.corners)
        return np.roll(find.corners, int(across > down), axis=0)
    # A faint find's corners are rough, so its neighbour's outline is slid to where it fits best.
    size, slack = np.ptp(near.corners, axis=0).astype(int) + 6, int(length(near.corners) / 4)
    pattern = cv2.getRectSubPix(picture, size.tolist(), near.centre.tolist())
    around = cv2.getRectSubPix(picture, (size + 2 * slack).tolist(), middle.tolist())
    best = cv2.minMaxLoc(cv2.matchTemplate(around, pattern, cv2.TM_SQDIFF))[2]
    return np.asarray(near.corners - near.centre + middle + best - slack, np.float32)


def _as_counted(picture: Picture, models: Models) -> list[CardDetection]:
    """The counter knows a numbered card by its edges, where the finder leans on its face."""
    cards, reader = [], models.reader
    for card in (card for card in models.counter.cards(picture) if card.is_counted):
        corners = card.corners.astype(np.float32)
        seen = reader.read(picture, corners, LOOKS)
        if seen is None or overlap(seen.corners, corners) < SAME_OUTLINE:
            odds = np.zeros(len(reader.deck.cards))
            seen = CardDetection(corners, odds, 0, 0, 0, deck=reader.deck)
        elif area(seen.corners) > WITH_THE_GAP * area(corners):
            seen = replace(seen, corners=corners)
        cards.append(seen)
    return cards


@dataclass(frozen=True, eq=False)
class DeckPhoto:
    """One picture of cards laid out."""

    picture: Picture
    detections: list[CardDetection]

    @classmethod
    def of(cls, picture: Picture, models: Models) -> DeckPhoto:
        """Whatever lies among the cards with their shape and size counts: the deck may be odd."""
        finder, reader = models.finder, models.reader
        if reader.deck.is_numbered:
            return cls(picture, _as_counted(picture, models))
        read = uncovered_cards(picture, finder, reader)
        named = [length(seen.corners) for seen in read if seen.has_known_face]
        if not named:
            return cls(picture, [])
        card_px = float(np.median(named))
        for size_px in np.linspace(*FINDER_CARD_PX, 5)[[2, 1]].tolist():
            for find in finder.find(picture, size_px / card_px, LEAST_SCORE):
                if (corners := _beside(picture, find, read)) is not None:
                    odds = np.zeros(len(reader.deck.cards))
                    read.append(CardDetection(corners, odds, 0, 0, 0, deck=reader.deck))
        return cls(picture, [s for s in read if 0.75 < length(s.corners) / card_px < 1.33])

    def in_order(self, turns: int) -> list[CardDetection]:
        """Row by row, for someone who sits `turns` quarters of the way round the table."""
        if not self.detections:
            return []
        places = np.array([seen.centre for seen in self.detections]) @ (1, 1j)
        gaps = places[:, None] - places + np.diag(np.full(len(places), 1e6))
        steps = gaps[np.arange(len(places)), np.abs(gaps).argmin(1)]
        # Cards lie square with their neighbours, however the camera is turned.
        places = (
            places * 1j**turns / np.exp(1j * np.angle(np.sum((steps / np.abs(steps)) ** 4)) / 4)
        )
        card_px = float(np.median([length(seen.corners) for seen in self.detections]))
        rows: list[list[int]] = []
        for index in np.argsort(places.real).tolist():
            drifts = [abs(places[row[-1]].imag - places[index].imag) for row in rows]
            if min(drifts, default=np.inf) < ROW_GAP * card_px:
                rows[int(np.argmin(drifts))].append(index)
            else:
                rows.append([index])
        rows.sort(key=lambda row: places[row].imag.mean())
        return [self.detections[index] for row in rows for index in row]

    def face(self, seen: CardDetection) -> Picture:
        fine = max(1, round(length(seen.corners) / FACE_SIZE[1]))
        size = FACE_SIZE[0] * fine, FACE_SIZE[1] * fine
        corners = seen.corners[[1, 0, 3, 2]] if seen.mirrored else seen.corners
        face = cv2.warpPerspective(
            self.picture, homography(corners, rectangle(0, 0, *size) - 0.5), size
        )
        return cv2.resize(face, FACE_SIZE, interpolation=cv2.INTER_AREA)


def _chance(seen: CardDetection, card: Card) -> float:
    """Whichever way up it lies."""
    deck = seen.deck
    return sum(float(seen.odds[deck.cards.index(c)]) for c in (card, deck.upside_down(card)) if c)


def _likeliest_order(seen: Sequence[CardDetection], deck: Deck) -> tuple[float, list[Card]]:
    """How many of them agree with it, and the cards, if each suit lies in turn."""
    size = len(deck.ranks)
    runs = [[Card(rank, suit) for rank in deck.ranks] for suit in deck.suits]
    best: dict[frozenset[int], tuple[float, list[Card]]] = {frozenset(): (0, [])}
    for first in range(0, len(seen), size):
        fits = [sum(map(_chance, seen[first : first + size], run)) for run in runs]
        longer = [
            (used | {suit}, (agreeing + fits[suit], cards + run))
            for used, (agreeing, cards) in best.items()
            for suit, run in enumerate(runs)
            if suit not in used
        ]
        best = dict(sorted(longer, key=lambda option: option[1][0]))
    return next(iter(best.values()))


def _check_order(seen: Sequence[CardDetection], cards: Sequence[Card], deck: Deck) -> None:
    """A misreading is no sign of a wrong layout, but two that account for each other are."""
    read = {
        place: s.card
        for s, place in zip(seen, cards, strict=True)
        if s.card not in (place, deck.upside_down(place), None)
    }
    for detection, place in zip(seen, cards, strict=True):
        if card := read.get(place):
            exchanged = read.get(card) == place or (read.get(card) in read and not deck.is_numbered)
            is_pips = ACE < card.rank < JACK and not deck.is_numbered
            if exchanged or (detection.confidence > PLAIN and is_pips and card.rank != place.rank):
                raise RefereeError(f"{card} lies where {place} should be. {how_to_lay_out(deck)}")


def faces_of(photos: Sequence[DeckPhoto], deck: Deck) -> Faces:
    """The suits may come in any order, and go on from one picture to the next."""
    counts, how = [len(spread.detections) for spread in photos], how_to_lay_out(deck)
    if sum(counts) != len(deck.cards):
        each = f" ({' + '.join(map(str, counts))})" if len(counts) > 1 else ""
        raise RefereeError(
            f"{sum(counts)} cards are in view{each}, and a deck has {len(deck.cards)}. {how}"
        )
    layouts = [[(p, seen) for p in photos for seen in p.in_order(turns)] for turns in range(4)]
    (agreeing, cards), layout = max(
        ((_likeliest_order([seen for _, seen in layout], deck), layout) for layout in layouts),
        key=lambda option: option[0][0],
    )
    if agreeing < LEAST_AGREEING * len(cards):
        raise RefereeError(f"The cards are not in order. {how}")
    _check_order([seen for _, seen in layout], cards, deck)
    faces = {card: p.face(seen) for (p, seen), card in zip(layout, cards, strict=True)}
    return np.stack([faces[card] for card in deck.cards])
