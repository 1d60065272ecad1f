"""Cards and decks. A card is written rank then suit, as 10D, or number then colour, as 10G."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from referee.game.names import listed

RANK_NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
ACE, JACK, QUEEN, KING = 1, 11, 12, 13
HIGHEST_NUMBER = 12


class Suit(StrEnum):
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"
    CLUBS = "C"

    @property
    def red(self) -> bool:
        return self in (Suit.HEARTS, Suit.DIAMONDS)


class CardColour(StrEnum):
    """The suit of a numbered card. No letter is also a Suit's."""

    BLUE = "B"
    RED = "R"
    YELLOW = "Y"
    GREEN = "G"
    ORANGE = "O"
    PURPLE = "P"
    PINK = "I"
    TEAL = "T"
    BROWN = "N"
    BLACK = "K"

    @property
    def word(self) -> str:
        return self.name.lower()


AnySuit = Suit | CardColour
FOUR_COLOURS = tuple(CardColour)[:4]
_RANK_WORDS = {ACE: "Ace", JACK: "Jack", QUEEN: "Queen", KING: "King"}
_SIGNS = dict(zip(Suit, "♠♥♦♣", strict=True))


@dataclass(frozen=True, order=True)
class Card:
    """In a Suit, `rank` runs from 1 (Ace) to 13 (King). In a colour, it is the printed number."""

    rank: int
    suit: AnySuit

    def __post_init__(self) -> None:
        high = HIGHEST_NUMBER if self.is_numbered else KING
        if not 1 <= self.rank <= high:
            raise ValueError(f"A rank runs from 1 to {high}, not {self.rank}.")

    def __hash__(self) -> int:
        """Several times quicker than the default, and inference looks cards up all the time."""
        return self.rank << 8 | ord(self.suit)

    @classmethod
    def parse(cls, text: str) -> Card:
        """A card of any deck."""
        if text.upper() not in _BY_NAME:
            raise ValueError(f"{text!r} is not a card. Write rank then suit, such as AS or 10D.")
        return _BY_NAME[text.upper()]

    @property
    def is_numbered(self) -> bool:
        return isinstance(self.suit, CardColour)

    @property
    def rank_name(self) -> str:
        return str(self.rank) if self.is_numbered else RANK_NAMES[self.rank - 1]

    def __str__(self) -> str:
        return f"{self.rank_name}{self.suit}"

    @property
    def shown(self) -> str:
        """As players read it: 7♥, or red 7."""
        if isinstance(self.suit, CardColour):
            return f"{self.suit.word} {self.rank}"
        return f"{self.rank_name}{_SIGNS[self.suit]}"


@dataclass(frozen=True)
class Deck:
    """One player's cards: each rank once in each suit. A pile runs from `first` to `last`, which
    may be downwards."""

    suits: tuple[AnySuit, ...] = tuple(Suit)
    first: int = ACE
    last: int = KING

    @cached_property
    def ranks(self) -> range:
        """In the order that a pile is built."""
        step = 1 if self.last >= self.first else -1
        return range(self.first, self.last + step, step)

    @cached_property
    def by_name(self) -> dict[str, Card]:
        return {str(card): card for card in self.cards}

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """From the lowest rank up, and suit by suit within each."""
        return tuple(Card(rank, suit) for rank in sorted(self.ranks) for suit in self.suits)

    @property
    def is_numbered(self) -> bool:
        return isinstance(self.suits[0], CardColour)

    def __contains__(self, card: Card) -> bool:
        return card.suit in self.suits and card.rank in self.ranks

    def parse(self, text: str) -> Card:
        """A card of this deck."""
        card = _BY_NAME.get(text.upper())
        if card is not None and card in self:
            return card
        how = "number then colour" if self.is_numbered else "rank then suit"
        like = "AS or 10D" if self == ORDINARY else f"{self.cards[0]} or {self.cards[-1]}"
        what = "a card of this deck" if card else "a card"
        raise ValueError(f"{text!r} is not {what}. Write {how}, such as {like}.")

    def height(self, card: Card) -> int:
        """How many cards a pile has when this one is on top."""
        return (card.rank - self.first) * self.ranks.step + 1

    def at_height(self, height: int, suit: AnySuit) -> Card:
        return Card(self.ranks[height - 1], suit)

    def starts(self, card: Card) -> bool:
        return card.rank == self.first

    def ends(self, card: Card) -> bool:
        return card.rank == self.last

    def after(self, card: Card) -> Card | None:
        return None if self.ends(card) else Card(card.rank + self.ranks.step, card.suit)

    def follows(self, card: Card, under: Card | None) -> bool:
        """Whether `card` is the next on a foundation topped by `under` (None: bare table)."""
        if under is None:
            return self.starts(card)
        return card.suit is under.suit and card.rank == under.rank + self.ranks.step

    def upside_down(self, card: Card) -> Card | None:
        """What it reads as from across the table, if that is another card: a 6 for a 9."""
        is_turnable = self.is_numbered and card.rank in (6, 9) and 15 - card.rank in self.ranks
        return Card(15 - card.rank, card.suit) if is_turnable else None

    def read_as(self, card: Card) -> str:
        """The card's name by its shape alone, which is a 6's for a numbered 9."""
        return str(min(card, self.upside_down(card) or card))

    def _word(self, rank: int) -> str:
        return str(rank) if self.is_numbered else _RANK_WORDS.get(rank, str(rank))

    @property
    def suit_word(self) -> str:
        return "colour" if self.is_numbered else "suit"

    @property
    def first_word(self) -> str:
        """Such as "Ace", or "1"."""
        return self._word(self.first)

    @property
    def last_word(self) -> str:
        return self._word(self.last)

    @property
    def lasts_word(self) -> str:
        """Such as "Kings", or "10s"."""
        return f"{self.last_word}s"

    @property
    def a_first(self) -> str:
        """Such as "an Ace", or "a 1"."""
        return f"{'an' if self.first_word in ('Ace', '8', '11') else 'a'} {self.first_word}"

    def __str__(self) -> str:
        """Such as "1 to 10 in blue, red, yellow and green"."""
        suits = listed([suit.name.lower() for suit in self.suits])
        return f"{self.first_word} to {self.last_word}" + f" in {suits}" * self.is_numbered


ORDINARY = Deck()
NUMBERED = Deck(FOUR_COLOURS, 1, 10)
DECK = ORDINARY.cards
_BY_NAME = {str(c): c for c in (*DECK, *Deck(tuple(CardColour), 1, HIGHEST_NUMBER).cards)}
