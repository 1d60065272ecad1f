"""How well each card would explain what was read."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

from referee.game.cards import Card, Deck, Suit
from referee.inference.card_votes import CardVotes
from referee.inference.weights import Weights

WORTH_TRYING = 0.01
CLEAR_YET_WRONG = 1e-6
"""So small that the rules never outvote a clear view of a card."""


def _likeness(read: Card, true: Card) -> int:
    """How many times likelier than any other card: a pip is hidden, or a suit's shape is. With
    numbers, part of a digit is hidden, or the lamp has changed the colour."""
    apart = abs(read.rank - true.rank)
    if not (isinstance(read.suit, Suit) and isinstance(true.suit, Suit)):
        return 8 if (read.suit is true.suit) == bool(apart) else 1
    if read.suit is true.suit:
        return (1, 16, 8, 3)[apart] if apart < 4 else 1
    return 8 if read.suit.red == true.suit.red and not apart else 1


@lru_cache(maxsize=256)
def _mistaken_for(read: Card, deck: Deck) -> dict[str, int]:
    return {str(card): times for card in deck.cards if (times := _likeness(read, card)) > 1}


@dataclass(frozen=True)
class NameChances:
    """`listed` has the chances of some names, and any `other` has that one."""

    listed: dict[str, float]
    other: float

    def __getitem__(self, name: str) -> float:
        return self.listed.get(name, self.other)

    @cached_property
    def likely(self) -> list[str]:
        return [name for name, chance in self.listed.items() if chance > WORTH_TRYING]

    @classmethod
    def of(cls, names: CardVotes, weights: Weights, deck: Deck, is_in_hand: bool) -> NameChances:
        if not names.name:
            return cls({}, 1 / len(deck.cards))
        first, read = names.chance(weights, deck, is_in_hand), deck.by_name.get(names.name)
        if first >= weights.sure["name"] and not is_in_hand:
            first = 1 - CLEAR_YET_WRONG
        seconds = dict(list(names.odds.items())[1:4])
        # With pips under fingers, the true name need not be among the reader's next best.
        unlisted = 0.05 + weights.priors["misread as none of the next best"] * (1 - names.clearest)
        rest = (1 - first) / (sum(seconds.values()) + unlisted)
        alike = _mistaken_for(read, deck) if read else {}
        other = rest * unlisted / (len(deck.cards) + sum(alike.values()))
        listed = {
            name: other * alike.get(name, 1) + rest * seconds.get(name, 0)
            for name in (*alike, *seconds)
            if name in deck.by_name
        }
        listed[names.name] = first
        for six in [card for name in listed if (card := deck.by_name.get(name)) and card.rank == 6]:
            chance = listed[str(six)]
            listed |= {str(c): chance * p for c, p in names.either_way_up(six, deck).items()}
        return cls(listed, other)
