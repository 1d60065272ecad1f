"""A card as one picture shows it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from referee.game.cards import DECK, Card
from referee.vision.geometry import Quad

SURE = 0.8
"""Below this confidence the reader does not commit to a name."""


@dataclass(frozen=True, eq=False)
class CardDetection:
    """`corners` start at the top left of the card, whichever way up that is.

    `odds` holds the chance of each card of DECK, and `back` the chance that it lies face down;
    what is missing from 1 is the chance that it is no card. `buried` is the share of it under
    other cards, and `masked` the share under anything else or out of the picture.
    """

    corners: Quad
    odds: NDArray[Any]
    back: float
    buried: float
    masked: float
    mirrored: bool = False

    @property
    def face_down(self) -> bool:
        return self.back > 0.5

    @property
    def confidence(self) -> float:
        return max(self.back, float(self.odds.max()))

    @property
    def card(self) -> Card | None:
        """None for a back, and for a face that is not read surely."""
        return DECK[int(self.odds.argmax())] if self.odds.max() >= SURE else None

    @property
    def name(self) -> str | None:
        """Such as "10D", or "back"."""
        if self.back >= SURE:
            return "back"
        return str(self.card) if self.card else None

    @property
    def centre(self) -> NDArray[Any]:
        return self.corners.mean(0)  # type: ignore[no-any-return]
