"""One player's own cards, and the moves that they make among them."""

from __future__ import annotations

from datasets.drawing.random_choices import Rng
from referee.game.cards import Card, Suit
from referee.game.rules import Rules


def _is_warm(card: Card) -> bool:
    return card.suit.red if isinstance(card.suit, Suit) else card.suit in "RYOIN"


def _builds(card: Card, under: Card) -> bool:
    return card.rank == under.rank - 1 and _is_warm(card) != _is_warm(under)


class OwnCards:
    """Each pile is a list with its top card last."""

    def __init__(self, rng: Rng, rules: Rules) -> None:
        cards = [rules.deck.cards[i] for i in rng.permutation(len(rules.deck.cards))]
        self.demon, rest = cards[: rules.demon_pile], cards[rules.demon_pile :]
        self.work, self.stock, self.waste = [[card] for card in rest[:4]], rest[4:], list[Card]()

    def offers(self) -> list[list[Card]]:
        """The piles whose top card may go to the centre, the Demon pile first."""
        return [pile for pile in (self.demon, *self.work, self.waste) if pile]

    def turn_up(self, card: Card) -> bool:
        """Brings a card of the stock to the top of the waste, as if it had just come round."""
        for pile in (self.stock, self.waste):
            if card in pile:
                pile.remove(card)
                self.waste.append(card)
                return True
        return False

    def busy_hands(self) -> None:
        """Makes one move among the work piles, or else turns the stock."""
        for pile in self.work:
            if self.demon and (not pile or _builds(self.demon[-1], pile[-1])):
                pile.append(self.demon.pop())
                return
            for run in self.work:
                if pile and run and _builds(run[0], pile[-1]):
                    pile.extend(run)
                    run.clear()
                    return
        if not self.stock:
            # One card goes to the bottom, as tables do when the same ones keep coming round.
            self.stock, self.waste = self.waste[:1] + self.waste[:0:-1], []
        self.waste += [self.stock.pop() for _ in range(min(3, len(self.stock)))]
