"""Straightening a found card and reading it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.errors import RefereeError
from referee.game.cards import ORDINARY, AnySuit, CardColour, Deck
from referee.probability import softmax
from referee.vision.detection import CardDetection
from referee.vision.geometry import Picture, Quad, homography, is_sound, length, project, spans
from referee.vision.ink import odd_ink, with_ink
from referee.vision.model_io import COURT_LETTERS, CROP_CARD, CROP_SIZE, GLYPHS, NUMBERS, Kind
from referee.vision.runtime import load, model_for
from referee.vision.taught_decks import TaughtDecks

SETTLED_PX = 2.5
"""Corners that move less than this in the crop are as good as they will get."""
MOST_PASSES = 5
OTHER_LETTERS = -3.0
"""The log-odds of a letter that the table's decks should not have. Such a card goes unnamed."""
OTHER_COLOURS, NO_COLOUR = -9.0, -3.0
"""The same for a colour, and for black. One maker's yellow is another's orange, so a card is taken
for the deck's colour that is nearest."""
PLAIN_NUMBER = (0.95, 0.995), (1, 6)
"""A bare number on a colour is much like a back's emblem. The surer the number, the less likely
the card is to be a back."""
MOSTLY_SHOWN = 0.2
"""A card with more than this hidden is not compared with taught faces."""
PLAIN = 0.95
"""The chance of a rank, and of a suit, that needs no second look."""
BEYOND_THE_EDGE = 90
"""The grey that stands for what is out of the picture."""
(_LEFT, _TOP), _, (_RIGHT, _BOTTOM), _ = np.ceil(CROP_CARD).astype(int).tolist()
_TURNED = [np.roll(range(4), quarters) for quarters in range(3)]
_FACE = np.s_[_TOP:_BOTTOM, _LEFT:_RIGHT]


class Warpable(Protocol):
    """A picture that is turned to colour only where it is read."""

    def warped(
        self, onto: NDArray[Any], size: tuple[int, int], fine: int, grey: int
    ) -> Picture: ...


def straighten(picture: Picture | Warpable, corners: Quad) -> Picture:
    """The reader's crop. A large card is sampled finely, or its thin lines would break."""
    fine = int(np.clip(round(length(corners) / length(CROP_CARD) + 0.2), 1, 6))
    onto = homography(corners, (CROP_CARD + 0.5) * fine - 0.5)
    if not isinstance(picture, np.ndarray):
        return picture.warped(onto, CROP_SIZE, fine, BEYOND_THE_EDGE)
    size = CROP_SIZE[0] * fine, CROP_SIZE[1] * fine
    crop = cv2.warpPerspective(picture, onto, size, borderValue=(BEYOND_THE_EDGE,) * 3)
    return cv2.resize(crop, CROP_SIZE, interpolation=cv2.INTER_AREA) if fine > 1 else crop


def face_of(picture: Picture, corners: Quad) -> Picture:
    """The card's own part of the reader's crop."""
    return straighten(picture, corners)[_FACE]


def _mean(answers: Sequence[NDArray[Any]]) -> Any:
    return sum(answers) / len(answers)


@dataclass(frozen=True)
class _Pass:
    """One run of the model. `corners` are its correction of those that it was given."""

    kind: NDArray[Any]
    glyph: NDArray[Any]
    suit: NDArray[Any]
    hidden: NDArray[Any]
    corners: Quad
    moved_px: float
    crop: Picture


class Reader:
    """`indices` is a key of COURT_LETTERS. `taught` may be replaced while it is in use."""

    def __init__(
        self, indices: str = "english", quick: bool = False, deck: Deck = ORDINARY
    ) -> None:
        if indices not in COURT_LETTERS:
            raise RefereeError(
                f"There are no indices called {indices!r}. Choose from {', '.join(COURT_LETTERS)}."
            )
        self.deck, self.taught = deck, TaughtDecks(deck, [])
        self._session = load(model_for("reader", deck), quick)
        glyphs: Sequence[object] = NUMBERS if deck.is_numbered else GLYPHS
        printed = NUMBERS if deck.is_numbered else (*GLYPHS[:10], *COURT_LETTERS[indices])
        suits: list[AnySuit] = list(type(deck.suits[0]))
        self._ranks = [glyphs.index(printed[rank - 1]) for rank in sorted(deck.ranks)]
        self._suits = [suits.index(suit) for suit in deck.suits]
        self._rank_prior = np.where(np.isin(range(len(glyphs)), self._ranks), 0, OTHER_LETTERS)
        others = [NO_COLOUR if suit is CardColour.BLACK else OTHER_COLOURS for suit in suits]
        self._suit_prior = np.where(np.isin(range(len(suits)), self._suits), 0, others)

    def _run(self, picture: Picture | Warpable, corners: Quad) -> _Pass:
        outputs = ["kind", "glyph", "suit", "hidden", "shifts"]
        crop = straighten(picture, corners)
        results = self._session.run(outputs, {"pictures": crop[None]})
        kind, glyph, suit, hidden, shifts = (result[0] for result in results)
        corrected = project(CROP_CARD + shifts, homography(CROP_CARD, corners))
        return _Pass(kind, glyph, suit, hidden, corrected, float(np.abs(shifts).max()), crop)

    def read(
        self, picture: Picture | Warpable, corners: Quad, looks: int = 2
    ) -> CardDetection | None:
        """What lies at about `corners`, or None if it is no card.

        Each pass corrects the corners for the next, which sees the card the other way up. The
        answer is the mean of the last `looks` passes, or of two if one leaves a card in doubt.
        """
        across, down = spans(corners)
        if across > down:
            corners = corners[_TURNED[1]]
        passes: list[_Pass] = []
        mirrored, settled, near_px = False, 0, SETTLED_PX * (3 if looks == 1 else 1)
        for _ in range(MOST_PASSES + looks):
            # Taking the corners in the other order flips the crop.
            order = [1, 0, 3, 2] if mirrored else [0, 1, 2, 3]
            seen = self._run(picture, corners[order])
            kind = Kind(int(seen.kind.argmax()))
            if softmax(seen.kind)[Kind.NOTHING] > 0.9 or not is_sound(seen.corners[order]):
                return self._as_taught(seen.crop, corners, mirrored)
            corners = seen.corners[order][_TURNED[1 if kind is Kind.SIDEWAYS else 2]]
            if kind in (Kind.SIDEWAYS, Kind.MIRRORED):
                mirrored ^= kind is Kind.MIRRORED
                continue
            passes.append(seen)
            settled += seen.moved_px < near_px
            if settled == looks == 1 and self._needs_another(seen):
                looks = 2
            if settled >= looks or len(passes) > looks + 1:
                break
        return self._sighting(passes[-looks:], corners, mirrored) if passes else None

    def _needs_another(self, seen: _Pass) -> bool:
        """Whether a face is in view, and yet its name is not plain."""
        if seen.kind.argmax() != Kind.FACE or seen.hidden.sum() > MOSTLY_SHOWN:
            return False
        answers = seen.glyph + self._rank_prior, seen.suit + self._suit_prior
        return bool(min(softmax(answer).max() for answer in answers) < PLAIN)

    def _as_taught(self, crop: Picture, corners: Quad, mirrored: bool) -> CardDetection | None:
        """For a face so odd that the model takes it for no card."""
        odds = self.taught.corrected(crop[_FACE], np.zeros(len(self.deck.cards)))
        seen = CardDetection(corners, odds, 0, 0, 0, mirrored, self.deck)
        return seen if odds.sum() > 0.5 else None

    def _sighting(self, passes: list[_Pass], corners: Quad, mirrored: bool) -> CardDetection | None:
        kind = _mean([softmax(p.kind) for p in passes])
        if kind[Kind.NOTHING] > 0.5:
            return self._as_taught(passes[-1].crop, corners, mirrored)
        ranks = softmax(_mean([p.glyph for p in passes]) + self._rank_prior)[self._ranks]
        suits = softmax(_mean([p.suit for p in passes]) + self._suit_prior)[self._suits]
        if self.deck.is_numbered:
            kind[Kind.BACK] /= np.interp(ranks.max(), *PLAIN_NUMBER)
            kind /= kind.sum()
        elif kind[Kind.BACK] < 0.5 and (ink := odd_ink(passes[-1].crop[_FACE])):
            suits = with_ink(suits, ink)
        odds = np.outer(ranks, suits).ravel() * (kind[Kind.FACE] + kind[Kind.MIRRORED])
        buried, masked = _mean([p.hidden for p in passes]).tolist()
        if buried + masked < MOSTLY_SHOWN:
            odds = self.taught.corrected(passes[-1].crop[_FACE], odds)
        back = min(float(kind[Kind.BACK]), 1 - float(odds.sum()))
        return CardDetection(corners, odds, back, buried, masked, mirrored, self.deck)
