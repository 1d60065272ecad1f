"""Whether a picture is good enough to referee by, and what to do if it is not."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from referee.perspective import TablePerspective
from referee.vision.detection import CardDetection
from referee.vision.geometry import Picture, Quad, length
from referee.vision.models import Models

LEAST_CARD_PX, MOST_CARD_SHARE = 90, 0.3
"""The second is of the picture's short side: any larger, and the piles will not fit."""
LEAST_FPS = 24
MOST_BLUR = 0.016
"""The blur's spread in card lengths. Indices begin to be misread at about 0.02."""
LEAST_WHITE = 90
BURNT, MOST_BURNT, PALEST_INK = 250, 0.01, 170
MOST_CARDS, FEW_CARDS, PLAINLY_READ = 6, 8, 0.8
MOST_TILT, TALLER = 56, 2.2
MORE_LIGHT = "More light. Bring a lamp nearer."
_REBLUR_PX = 1.5


@dataclass(frozen=True)
class Check:
    """`ok` is None when it cannot be told yet. `remedy` is the one thing to do if it fails."""

    name: str
    ok: bool | None
    advice: str
    remedy: str = ""


@dataclass(frozen=True, eq=False)
class SeenCard:
    """`reading` is None if the reader took it for no card."""

    corners: Quad
    reading: CardDetection | None

    @property
    def length(self) -> float:
        return length(self.corners)

    @property
    def is_read(self) -> bool:
        seen = self.reading
        return seen is not None and (seen.face_down or seen.confidence > PLAINLY_READ)


def cards_in(picture: Picture, models: Models) -> list[SeenCard]:
    """From a low camera cards are too flat to be found, so it looks again at a taller picture."""

    def found(taller: float) -> list[Quad]:
        shown = cv2.resize(picture, None, None, 1, taller)
        cards = (card.corners for card in models.counter.cards(shown) if card.is_certain)
        return [(corners / (1, taller)).astype(np.float32) for corners in cards]

    cards = found(1)
    if len(cards) < FEW_CARDS and len(flat := found(TALLER)) > len(cards):
        cards = flat if _tilt(flat) > MOST_TILT else cards
    return [SeenCard(corners, models.reader.read(picture, corners, 1)) for corners in cards]


def _tilt(cards: Sequence[Quad]) -> float:
    """The camera's, in degrees from straight down, as the cards' shapes show it."""
    square = TablePerspective.under(np.array(cards, float), np.ones(len(cards))).square
    most, least = np.linalg.svd(square, compute_uv=False)
    return math.degrees(math.acos(least / most))


def _angle(cards: Sequence[Quad]) -> Check:
    if (tilt := _tilt(cards)) <= MOST_TILT:
        return Check("Angle", True, "High enough.")
    remedy = "Raise it, and tip it down at the table."
    return Check("Angle", False, f"About {5 * round(tilt / 5)}° from above. {remedy}", remedy)


def check_rate(fps: float | None, is_timed: bool) -> Check:
    if fps is None:
        return Check("Frame rate", None, "Not measured yet.")
    advice = f"{fps:.0f} frames a second."
    if fps < LEAST_FPS:
        advice += " Add light, or use a smaller size: more races will be too close to call."
    if not is_timed:
        advice += " This camera does not time its frames, so landings are timed more loosely."
    return Check("Frame rate", fps >= LEAST_FPS, advice, MORE_LIGHT)


def _inside(picture: Picture, corners: Quad, grown: float = 1) -> Picture:
    mask = np.zeros(picture.shape[:2], np.uint8)
    middle = corners.mean(0)
    cv2.fillPoly(mask, [(middle + (corners - middle) * grown).astype(np.int32)], 1)
    return mask.view(bool)


def _blur(grey: Picture, corners: Quad) -> float:
    """A sharp edge loses more of its slope to a little more blur than a soft one does."""
    x, y, width, height = cv2.boundingRect(corners.clip(0).astype(np.int32))
    scale = 185 / length(corners)
    part = cv2.resize(grey[y : y + height, x : x + width], None, None, scale, scale, cv2.INTER_AREA)
    first = cv2.GaussianBlur(part.astype(np.float32), (0, 0), 1)
    slopes = [
        np.percentile(np.hypot(cv2.Sobel(p, -1, 1, 0), cv2.Sobel(p, -1, 0, 1)), 99.5)
        for p in (first, cv2.GaussianBlur(first, (0, 0), _REBLUR_PX))
    ]
    spread = _REBLUR_PX**2 / max((slopes[0] / (slopes[1] + 1e-6)) ** 2 - 1, 1e-3)
    return math.sqrt(max(0, spread - 1)) / 185


def _size(card_px: float, picture: Picture, faces: Sequence[CardDetection]) -> Check:
    advice = f"Cards are {card_px:.0f} px long"
    if card_px < LEAST_CARD_PX:
        return Check("Card size", False, f"{advice}, and need {LEAST_CARD_PX}.", "Move it closer.")
    if card_px > MOST_CARD_SHARE * min(picture.shape[:2]):
        return Check("Card size", False, f"{advice}, so few piles will fit.", "Step back.")
    is_mirrored = 2 * sum(face.mirrored for face in faces) > len(faces)
    return Check(
        "Card size", True, f"{advice}." + " They are mirrored, which is fine." * is_mirrored
    )


def _glare(picture: Picture, cards: Sequence[Quad], faces: Sequence[CardDetection]) -> bool:
    """Whether part of the table is burnt out, or some card's ink has been."""
    palest = picture.min(2)
    table = ~np.logical_or.reduce([_inside(picture, corners, 1.1) for corners in cards])
    spot = (palest[table] >= BURNT).mean() > MOST_BURNT if table.any() else False
    inks = (np.percentile(palest[_inside(picture, face.corners, 0.9)], 1) for face in faces)
    return bool(spot) or any(ink > PALEST_INK for ink in inks)


def check_picture(picture: Picture, models: Models, seen_cards: Sequence[SeenCard]) -> list[Check]:
    """Card size, angle, focus, light and glare. They are judged on cards, since tables differ."""
    cards = [card.corners for card in seen_cards]
    read = (card.reading for card in seen_cards[:MOST_CARDS])
    faces = [seen for seen in read if seen and not seen.face_down]
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    white = np.percentile(grey, 99.8)
    if faces:
        paper = picture.max(2) if models.deck.is_numbered else grey  # It may be a deep colour.
        white = median(np.percentile(paper[_inside(grey, face.corners)], 85) for face in faces)
    is_lit = bool(white >= LEAST_WHITE)
    light = Check("Light", is_lit, "Bright enough." if is_lit else "Dim.", MORE_LIGHT)
    if not (faces or is_lit):  # It may only be a dark table.
        light = Check("Light", None, "Needs a card, face up.")
    if not cards:
        wanted = "Lay a few cards face up in the middle."
        unknown = [Check(name, None, "Needs a card.") for name in ("Angle", "Focus", "Glare")]
        return [Check("Card size", None, wanted), *unknown[:2], light, unknown[2]]
    is_sharp = median(_blur(grey, corners) for corners in cards[:MOST_CARDS]) <= MOST_BLUR
    glares = _glare(picture, cards, faces)
    return [
        _size(median(map(length, cards)), picture, faces),
        _angle(cards),
        Check("Focus", is_sharp, "Sharp." if is_sharp else "Soft.", "Wipe the lens, or refocus."),
        light,
        Check("Glare", not glares, "Some." if glares else "None.", "Move the lamp to one side."),
    ]
