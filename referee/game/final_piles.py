"""What each foundation must hold, by the card on its top, and who is credited with each card."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from referee.game.cards import Card
from referee.game.record import Record
from referee.game.ruling import Ruling, Verdict


@dataclass(frozen=True)
class PileCard:
    """`ruling` is None if no play of this card is known. The pile has gone past it all the same."""

    card: Card
    ruling: Ruling | None

    @property
    def player(self) -> str | None:
        """Who scores it, if anyone does."""
        return self.ruling.landing.player if self.ruling and self.ruling.stands else None


@dataclass(frozen=True)
class FinalPile:
    """`cards` run from the bottom up, without any that lay there before the watching began."""

    pile: int
    cards: tuple[PileCard, ...]

    def gaps(self) -> Iterator[tuple[Card, Ruling]]:
        """Each card that has no play, with the play of the next card above it that has one."""
        for index, one in enumerate(self.cards):
            if one.ruling is None:
                yield one.card, next(over.ruling for over in self.cards[index:] if over.ruling)


def _is_in_the_pile(ruling: Ruling, is_last: bool, record: Record) -> bool:
    """A wrong card counts only on top, and only until the table has called it a misplay."""
    landing, answers = ruling.landing, record.answers_to(ruling.landing)
    if ruling.stands:
        return True
    if ruling.verdict is Verdict.ILLEGAL:
        is_upheld = answers.is_misplay or answers.scores is False
        return is_last and not is_upheld and record.gone_ns(landing) is None
    return ruling.verdict is Verdict.TOO_CLOSE


def _final_pile(pile: int, rulings: Sequence[Ruling], record: Record) -> FinalPile:
    deck, found = record.start.rules.deck, record.found.get(pile)
    in_time = [ruling for ruling in rulings if ruling.verdict is not Verdict.LATE]
    lying = [r for r in in_time if _is_in_the_pile(r, r is in_time[-1], record)]
    if not any(ruling.verdict is not Verdict.ILLEGAL for ruling in lying):
        return FinalPile(pile, ())
    suit = (found or lying[0].landing.card).suit
    in_suit = [ruling.landing.card for ruling in lying if ruling.landing.card.suit is suit]
    cards: list[PileCard] = []
    top = max(map(deck.height, in_suit), default=0)
    for height in range(deck.height(found) + 1 if found else 1, top + 1):
        card = deck.at_height(height, suit)
        own = [ruling for ruling in lying if ruling.landing.card == card]
        struck = [r for r in in_time if r.landing.card == card and record.ruled(r.landing) is False]
        credited = [ruling for ruling in own if ruling.stands]
        cards += [PileCard(card, r) for r in credited or (own + struck)[:1]] or [
            PileCard(card, None)
        ]
    strays = (r for r in lying if r.stands and all(r is not one.ruling for one in cards))
    return FinalPile(pile, (*cards, *(PileCard(r.landing.card, r) for r in strays)))


def final_piles(rulings: Sequence[Ruling], record: Record) -> list[FinalPile]:
    """In the order that they were begun. `rulings` are in the order that the cards landed."""
    by_pile: dict[int, list[Ruling]] = defaultdict(list)
    for ruling in rulings:
        by_pile[ruling.landing.pile].append(ruling)
    piles = (_final_pile(pile, own, record) for pile, own in by_pile.items())
    return [pile for pile in piles if pile.cards]
