"""A card as one picture shows it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.cards import ORDINARY, Card, Deck
from referee.vision.geometry import Quad

SURE = 0.8
"""Below this confidence the reader does not commit to a name."""
SURE_WAY_UP = 0.9
"""The same between a 6 and a 9. With no mark, some quirk of a font can sway it a long way."""


@cache
def sixes_and_nines(deck: Deck) -> list[tuple[int, int]]:
    """The places in `deck.cards` of each two that are the same upside down."""
    turned = ((n, deck.upside_down(card)) for n, card in enumerate(deck.cards) if card.rank == 6)
    return [(six, deck.cards.index(nine)) for six, nine in turned if nine]


@dataclass(frozen=True, eq=False)
class CardDetection:
    """`corners` start at the top left of the card, whichever way up that is.

    `odds` holds the chance of each card of `deck`, and `back` the chance that it lies face down;
    what is missing from 1 is the chance that it is no card. `buried` is the share of it under
    other cards, and `masked` the share under anything else or out of the picture.
    """

    corners: Quad
    odds: NDArray[Any]
    back: float
    buried: float
    masked: float
    mirrored: bool = False
    deck: Deck = ORDINARY

    @property
    def face_down(self) -> bool:
        return self.back > 0.5

    @property
    def confidence(self) -> float:
        return max(self.back, float(self.odds.max()))

    @property
    def odds_by_shape(self) -> NDArray[Any]:
        """With each numbered 9's chance given to its 6, since only a mark tells them apart."""
        if not self.deck.is_numbered:
            return self.odds
        odds = self.odds.copy()
        for six, nine in sixes_and_nines(self.deck):
            odds[six], odds[nine] = odds[six] + odds[nine], 0
        return odds

    @property
    def nine(self) -> float:
        """If it has that shape, the chance that it is the 9."""
        if not (pairs := sixes_and_nines(self.deck)):
            return 0
        sixes, nines = self.odds[np.array(pairs)].sum(0) + 1e-9
        return float(nines / (sixes + nines))

    @property
    def shape_confidence(self) -> float:
        return max(self.back, float(self.odds_by_shape.max()))

    @property
    def has_known_face(self) -> bool:
        """Whether it is named, or would be if it were known which way up it lies."""
        return bool(self.odds_by_shape.max() >= SURE)

    @property
    def card(self) -> Card | None:
        """None for a back, and for a face that is not read surely."""
        card = self.deck.cards[int(self.odds.argmax())]
        is_open = self.deck.upside_down(card) and max(self.nine, 1 - self.nine) < SURE_WAY_UP
        return card if self.odds.max() >= SURE and not is_open else None

    @property
    def name(self) -> str | None:
        """Such as "10D", or "back"."""
        if self.back >= SURE:
            return "back"
        return str(self.card) if self.card else None

    @property
    def centre(self) -> NDArray[Any]:
        return self.corners.mean(0)  # type: ignore[no-any-return]
