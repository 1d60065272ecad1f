"""One way that a pile may have been built, and how likely each move on it is.

The chances are judgements of how people play. They matter only where the camera is unsure.
Thousands of accounts are made for each play, so they share their lower cards and are tuples.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from referee.game.cards import ACE, KING, Card, Suit
from referee.game.events import Window
from referee.watch.evidence import View, Visit

MS = 1_000_000
REACTION_NS = 300 * MS
"""A card that comes sooner than this after another was already on its way."""
RIVALS = ((550 * MS, 0.6), (850 * MS, 0.1), (2500 * MS, 0.015))
"""The chance that a card is a second of the top one, if it comes within each time of it."""
_ACES = [Card(ACE, suit) for suit in Suit]


class Part(Enum):
    """What a card is to its pile. A FOUND one was there before the watching began."""

    FOUND = auto()
    FAIR = auto()
    RIVAL = auto()
    MISPLAY = auto()
    BACK = auto()


@dataclass(eq=False)
class Laid:
    """A card on top of `under`, never changed once made. `visit` brought it, unless none was seen
    to; `view` first showed it, and `twin` stands for how it looked last."""

    card: Card | None
    part: Part
    under: Laid | None
    window: Window
    visit: Visit | None = None
    view: View | None = None
    twin: View | None = None

    @cached_property
    def stack(self) -> list[Laid]:
        """From the bottom of the pile up to this card."""
        return [*self.under.stack, self] if self.under else [self]

    @cached_property
    def builder(self) -> Laid | None:
        """The fair card that the pile stands at."""
        if self.part in (Part.FAIR, Part.FOUND):
            return self
        return self.under.builder if self.under else None

    @cached_property
    def expected(self) -> dict[Card, Part]:
        """The cards that anyone might bring next."""
        base = self.builder.card if self.builder else None
        fair = [base.next if base else None, self.card.next if self.card else None]
        return {card: Part.FAIR for card in [*fair, *([] if base else _ACES)] if card} | (
            {base: Part.RIVAL} if base else {}
        )


class Account(NamedTuple):
    """`worth` is its log-likelihood. `gone` holds the cards taken back, with when, and `lifting`
    the hands that will leave with the top card."""

    worth: float = 0
    top: Laid | None = None
    gone: tuple[tuple[Laid, int], ...] = ()
    lifting: frozenset[Visit] = frozenset()

    @property
    def lying(self) -> list[Laid]:
        return self.top.stack if self.top else []

    @property
    def stands_at(self) -> Card | None:
        builder = self.top.builder if self.top else None
        return builder.card if builder else None

    @property
    def expected(self) -> dict[Card, Part]:
        return self.top.expected if self.top else dict.fromkeys(_ACES, Part.FAIR)

    def weighed(self, chance: float) -> Account:
        return Account(self.worth + math.log(chance + 1e-12), self.top, self.gone, self.lifting)

    def topped(self, top: Laid | None) -> Account:
        return Account(self.worth, top, self.gone, self.lifting)

    def part_of(self, card: Card) -> Part:
        base = self.stands_at
        overtaken = base is not None and base.follows(card)
        return self.expected.get(card) or (Part.RIVAL if overtaken else Part.MISPLAY)

    def chance_of(self, card: Card, time_ns: int) -> float:
        """That a card brought at this time is this one."""
        base, part = self.stands_at, self.part_of(card)
        last = self.top.builder if self.top else None
        since_ns = time_ns - last.window.by_ns if last and last.part is Part.FAIR else math.inf
        if part is Part.MISPLAY:
            return 0.004 if base and card.suit is base.suit else 0.001
        if part is Part.RIVAL:
            by_time = next((chance for within_ns, chance in RIVALS if since_ns < within_ns), 0.003)
            return by_time * (0.03 if card != base else 0.1 if card.rank == ACE else 1)
        if not card.follows(base):
            return 0.02
        hasty = last and last.visit and since_ns < REACTION_NS
        return (0.25 if base is None else 0.9) * (0.15 if hasty else 1)

    def chance_of_taking(self) -> float:
        """That a hand which comes to the pile leaves with its top card."""
        if self.top is None:
            return 0
        return 0.5 if self.top.part in (Part.RIVAL, Part.MISPLAY) else 0.003

    def with_card(self, card: Card, window: Window, visit: Visit | None = None) -> Account:
        return self.topped(Laid(card, self.part_of(card), self.top, window, visit))

    def turned_over(self, time_ns: int) -> Account:
        base, back = self.stands_at, Laid(None, Part.BACK, self.top, Window(time_ns, time_ns))
        return self.topped(back).weighed(1 if base is None or base.rank == KING else 0.02)

    def without_top(self, time_ns: int) -> Account:
        assert self.top
        return Account(self.worth, self.top.under, (*self.gone, (self.top, time_ns)), self.lifting)

    def with_hands_swapped(self) -> Account:
        """The top two cards came by each other's hand."""
        assert self.top
        assert self.top.under
        top, under = self.top, self.top.under
        lower = replace(under, visit=top.visit, window=top.window)
        return self.topped(replace(top, under=lower, visit=under.visit, window=under.window))
