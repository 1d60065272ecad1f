"""Reading a card by its likeness to the faces of decks that a table has taught."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.game.cards import Deck
from referee.vision.detection import sixes_and_nines
from referee.vision.geometry import Picture

Faces = NDArray[Any]
"""A deck's cards in its own order, straightened: uint8, shaped (cards, height, width, 3)."""
FINE_SIZE, ROUGH_SIZE = (88, 120), (22, 30)
EDGE_PX = 3
LEAST_ROUGH, MOST_ALIGNED = 0.55, 5
TRUSTED = (0.82, 0.9)
"""The likeness at which a match starts to count, and at which it outranks the reader. Another
design's face is seldom as like as the first."""
SHARPNESS = 16
"""Halving what a face leaves unexplained makes it 2 to this power times as likely."""
NUMBERED_SHARPNESS = 6
"""Numbered faces share most of their design, so a poor fit says less and the reader counts more."""
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1e-3)


def _coloured_ink(face: NDArray[Any]) -> NDArray[Any]:
    """A numbered card may have no white, and its ground's colour may be all that tells its suit."""
    blue, green, red = cv2.split(face / np.float32(np.percentile(face[::4, ::4].max(2), 90) + 4))
    grey = (blue + green + red) / 3
    ink = cv2.GaussianBlur(cv2.merge([grey, (red - green) / 2, (blue - grey) / 2]), (0, 0), 1.0)
    return np.asarray(ink - cv2.blur(ink, (25, 25)) * np.array([1, 0.6, 0.6], np.float32))


def _ink(face: Picture, deck: Deck) -> NDArray[Any]:
    """Darkness and redness against the card's own white, less the slow changes of the light."""
    face = cv2.resize(face, FINE_SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    if deck.is_numbered:
        return _coloured_ink(face)
    _, green, red = cv2.split(
        face / (np.percentile(face[::4, ::4], 90, axis=(0, 1)) + 4).astype(np.float32)
    )
    ink = cv2.GaussianBlur(cv2.merge([green, red - green]), (0, 0), 1.0)
    return np.asarray(ink - cv2.blur(ink, (25, 25)))


def _unit(ink: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(ink.ravel() / (np.linalg.norm(ink) + 1e-6))


def _rough(ink: NDArray[Any]) -> NDArray[Any]:
    return _unit(cv2.resize(ink, ROUGH_SIZE, interpolation=cv2.INTER_AREA)[1:-1, 1:-1])


def _likeness(ink: NDArray[Any], known: NDArray[Any]) -> float:
    """Up to 1, once the two are brought into line."""
    inner, onto = np.s_[EDGE_PX:-EDGE_PX, EDGE_PX:-EDGE_PX], np.eye(3, dtype=np.float32)
    onto[:2, 2] = EDGE_PX
    known = np.ascontiguousarray(known[inner])
    try:
        onto = cv2.findTransformECC(
            known[..., 0].copy(), ink[..., 0].copy(), onto, cv2.MOTION_HOMOGRAPHY, _STOP
        )[1].astype(np.float32)
    except cv2.error:  # They have nothing in common.
        return 0
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return float(
        _unit(cv2.warpPerspective(ink, onto, known.shape[1::-1], flags=flags)) @ _unit(known)
    )


class TaughtDecks:
    """Each of `designs` has the faces of the whole `deck`."""

    def __init__(self, deck: Deck, designs: Iterable[Faces]) -> None:
        self._deck, inks = deck, [_ink(face, deck) for faces in designs for face in faces]
        self._inks = [way for ink in inks for way in (ink, ink[::-1, ::-1])]
        self._rough = np.array([_rough(ink) for ink in self._inks])

    def corrected(self, face: Picture, odds: NDArray[Any]) -> NDArray[Any]:
        """The reader's odds for a straightened face, put right if it is one that was taught."""
        if not self._inks:
            return odds
        rough = self._rough @ _rough(ink := _ink(face, self._deck))
        order = np.argsort(-rough)
        cards = order // 2 % len(odds)
        if rough[order[0]] < LEAST_ROUGH or odds[cards[0]] > 0.99:
            return odds
        likeness = np.zeros(len(odds))
        for card in {*list(dict.fromkeys(cards.tolist()))[:MOST_ALIGNED], int(odds.argmax())}:
            likeness[card] = _likeness(ink, self._inks[order[np.argmax(cards == card)]])
        chances = (1.01 - likeness) ** -SHARPNESS * (odds + 0.01) ** 0.5
        if self._deck.is_numbered:
            chances = (1.01 - likeness) ** -NUMBERED_SHARPNESS * (odds + 0.001)
        for pair in map(list, sixes_and_nines(self._deck)):  # A mark is too small to be matched.
            chances[pair] = chances[pair].sum() * (odds[pair] + 0.01) / (odds[pair].sum() + 0.02)
        trust = float(np.interp(likeness.max(), TRUSTED, (0, 1)))
        return np.asarray(trust * chances / chances.sum() + (1 - trust) * odds)
