"""Cards, written rank then suit: AS, 7H, 10D, QC."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

RANK_NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
ACE, JACK, QUEEN, KING = 1, 11, 12, 13


class Suit(StrEnum):
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"
    CLUBS = "C"

    @property
    def red(self) -> bool:
        return self in (Suit.HEARTS, Suit.DIAMONDS)


_SIGNS = dict(zip(Suit, "♠♥♦♣", strict=True))


@dataclass(frozen=True, order=True)
class Card:
    """One of the 52. `rank` runs from 1 (Ace) to 13 (King)."""

    rank: int
    suit: Suit

    def __post_init__(self) -> None:
        if not ACE <= self.rank <= KING:
            raise ValueError(f"A rank runs from 1 to 13, not {self.rank}.")

    @classmethod
    def parse(cls, text: str) -> Card:
        rank, suit = text[:-1].upper(), text[-1:].upper()
        if rank not in RANK_NAMES or suit not in tuple(Suit):
            raise ValueError(f"{text!r} is not a card. Write rank then suit, such as AS or 10D.")
        return cls(RANK_NAMES.index(rank) + 1, Suit(suit))

    def __str__(self) -> str:
        return f"{RANK_NAMES[self.rank - 1]}{self.suit}"

    @property
    def shown(self) -> str:
        """As players read it: 7♥."""
        return f"{RANK_NAMES[self.rank - 1]}{_SIGNS[self.suit]}"

    def follows(self, under: Card | None) -> bool:
        """Whether this card is the next on a foundation topped by `under` (None: bare table)."""
        if under is None:
            return self.rank == ACE
        return self.suit is under.suit and self.rank == under.rank + 1

    @property
    def next(self) -> Card | None:
        return Card(self.rank + 1, self.suit) if self.rank < KING else None


DECK = tuple(Card(rank, suit) for rank in range(ACE, KING + 1) for suit in Suit)
