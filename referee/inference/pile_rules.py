"""How usual each card is on a pile, by the rules or with none."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from referee.game.cards import Deck
from referee.inference.observations import BACK, MS
from referee.inference.weights import Features

RACE_NS, CLOSE_NS = 2000 * MS, 500 * MS
MOST_UNSEEN = 3
UNREAD = "unread"
"""Stands for any card that nothing has named."""


class Role(Enum):
    FOUND = auto()
    TURNED = auto()
    FAIR = auto()
    RIVAL = auto()
    MISPLAY = auto()


class Standing(NamedTuple):
    """The name of the card that a pile stands at, when that landed, and any misplay on it."""

    top: str | None = None
    top_ns: int = 0
    misplay: str | None = None


class Move(NamedTuple):
    """What a card was, how `usual` that is, and the pile `after` it. `unseen` is how many cards
    came just before it, out of view."""

    role: Role
    usual: float
    after: Standing
    unseen: int = 0


class NoRules:
    """Any card is as usual as any other, and may be taken away again."""

    def __init__(self, deck: Deck, priors: Features) -> None:
        self.deck, self.priors = deck, priors
        self.any_card, self.fair_card_lifted = 1 / len(deck.cards), priors["any card lifted"]

    def expected(self, now: Standing) -> list[str]:
        """The cards that players would bring to the pile."""
        return []

    def is_finished(self, now: Standing) -> bool:
        return False

    def moves(self, now: Standing, name: str, time_ns: int, hidden_ns: int) -> Iterator[Move]:
        yield Move(Role.FAIR, 1 if name == UNREAD else self.any_card, Standing(name, time_ns))


class FoundationRules(NoRules):
    """Cards go up in suit."""

    def __init__(self, deck: Deck, priors: Features) -> None:
        super().__init__(deck, priors)
        self.fair_card_lifted = priors["fair card lifted"]
        firsts = [str(deck.at_height(1, suit)) for suit in deck.suits]
        self._lasts = {str(card) for card in deck.cards if deck.ends(card)}
        self._next: dict[str | None, list[str]] = {None: firsts}
        for card in deck.cards:
            self._next[str(card)] = firsts if deck.ends(card) else [str(deck.after(card))]

    def expected(self, now: Standing) -> list[str]:
        return [*self._next[now.top], *(self._next[now.misplay] if now.misplay else ())]

    def is_finished(self, now: Standing) -> bool:
        return now.top is None or now.top in self._lasts

    def moves(self, now: Standing, name: str, time_ns: int, hidden_ns: int) -> Iterator[Move]:
        priors, played, since_ns = self.priors, Standing(name, time_ns), time_ns - now.top_ns
        if name == BACK:
            yield Move(Role.TURNED, 1 if now.top in self._lasts else priors["turned"], Standing())
        elif name == UNREAD:
            yield Move(Role.MISPLAY, priors["unread misplay"], now)
        elif name in (fair := self._next[now.top]):
            yield Move(Role.FAIR, 1 / len(fair), played)
        elif name == now.top and since_ns < RACE_NS:
            yield Move(Role.RIVAL, priors["close race" if since_ns < CLOSE_NS else "race"], now)
        elif now.misplay and now.misplay not in self._lasts and name in self._next[now.misplay]:
            yield Move(Role.FAIR, priors["built on a misplay"], played)
        else:
            yield from self._out_of_turn(now, played, hidden_ns)

    def _out_of_turn(self, now: Standing, played: Standing, hidden_ns: int) -> Iterator[Move]:
        """A misplay, or a fair card on others that were never in view."""
        deck, priors = self.deck, self.priors
        card = deck.by_name[played.top or ""]
        top = None if self.is_finished(now) else deck.by_name[now.top or ""]
        skipped = deck.height(card) - 1 - (deck.height(top) if top else 0)
        is_in_suit = top is not None and card.suit is top.suit
        usual = priors["near misplay" if top and (is_in_suit or not skipped) else "misplay"]
        yield Move(Role.MISPLAY, usual, now._replace(misplay=played.top))
        if 0 < skipped <= MOST_UNSEEN and (is_in_suit or not top):
            unseen = priors["unseen"] * min(1, 0.05 + hidden_ns / (400 * MS)) ** 2
            yield Move(Role.FAIR, unseen * 0.1 ** (skipped - 1), played, skipped)
