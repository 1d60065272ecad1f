"""One way that a pile may have been built, and how likely each move on it is.

The chances are judgements of how people play. They matter only where the camera is unsure.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from referee.game.cards import ACE, KING, Card, Suit
from referee.game.events import Window
from referee.watch.evidence import View, Visit

MS = 1_000_000
REACTION_NS = 350 * MS
"""A card that comes sooner than this after another was already on its way."""
RACE_NS, LATE_RACE_NS = 700 * MS, 2500 * MS
_ACES = [Card(ACE, suit) for suit in Suit]


class Part(Enum):
    """What a card is to its pile."""

    FOUND = auto()
    """It was there before the watching began."""
    FAIR = auto()
    RIVAL = auto()
    MISPLAY = auto()
    BACK = auto()


@dataclass(frozen=True, eq=False)
class Laid:
    """A card on top of `under`. `visit` brought it, unless none was seen to; `view` first showed it
    and `twin` stands for how it looked last. `builder` is the fair card that the pile stands at."""

    card: Card | None
    part: Part
    under: Laid | None
    window: Window
    visit: Visit | None = None
    view: View | None = None
    twin: View | None = None

    def downwards(self) -> Iterator[Laid]:
        laid: Laid | None = self
        while laid:
            yield laid
            laid = laid.under

    @property
    def builder(self) -> Laid | None:
        return next((a for a in self.downwards() if a.part in (Part.FAIR, Part.FOUND)), None)


@dataclass(frozen=True)
class Account:
    """`worth` is its log-likelihood. `gone` holds the cards taken back, with when, and `lifting`
    the hands that will leave with the top card."""

    worth: float = 0
    top: Laid | None = None
    gone: tuple[tuple[Laid, int], ...] = ()
    lifting: frozenset[Visit] = frozenset()

    @property
    def lying(self) -> list[Laid]:
        """From the bottom up."""
        return list(self.top.downwards())[::-1] if self.top else []

    @property
    def stands_at(self) -> Card | None:
        builder = self.top.builder if self.top else None
        return builder.card if builder else None

    def weighed(self, chance: float) -> Account:
        return Account(self.worth + math.log(chance + 1e-12), self.top, self.gone, self.lifting)

    def expected(self) -> list[Card]:
        """The cards that anyone might be bringing."""
        base, top = self.stands_at, self.top.card if self.top else None
        cards = [base, base.next] if base else list(_ACES)
        return [card for card in dict.fromkeys([*cards, top.next if top else None]) if card]

    def part_of(self, card: Card) -> Part:
        base, top = self.stands_at, self.top
        if card.follows(base):
            return Part.FAIR
        recent = [laid.card for laid in self.lying if laid.part is Part.FAIR][-2:]
        if card in recent or card == base:
            return Part.RIVAL
        return Part.FAIR if top and top.card and card.follows(top.card) else Part.MISPLAY

    def chance_of(self, card: Card, time_ns: int) -> float:
        """That a card brought at this time is this one."""
        base, part = self.stands_at, self.part_of(card)
        builder = self.top.builder if self.top else None
        since_ns = time_ns - builder.window.middle_ns if builder and builder.visit else math.inf
        if part is Part.MISPLAY:
            return 0.004 if base and card.suit is base.suit else 0.001
        if part is Part.RIVAL:
            by_time = 0.6 if since_ns < RACE_NS else 0.05 if since_ns < LATE_RACE_NS else 0.004
            return by_time * (0.03 if card != base else 0.1 if card.rank == ACE else 1)
        if not card.follows(base):
            return 0.02
        return (0.25 if base is None else 0.9) * (0.2 if since_ns < REACTION_NS else 1)

    def chance_of_taking(self) -> float:
        """That a hand which comes to the pile leaves with its top card."""
        if self.top is None:
            return 0
        return 0.5 if self.top.part in (Part.RIVAL, Part.MISPLAY) else 0.003

    def with_card(self, card: Card, window: Window, visit: Visit | None = None) -> Account:
        return replace(self, top=Laid(card, self.part_of(card), self.top, window, visit))

    def turned_over(self, time_ns: int) -> Account:
        base = self.stands_at
        back = Laid(None, Part.BACK, self.top, Window(time_ns, time_ns))
        return replace(self, top=back).weighed(1 if base is None or base.rank == KING else 0.02)

    def without_top(self, time_ns: int) -> Account:
        assert self.top
        return replace(self, top=self.top.under, gone=(*self.gone, (self.top, time_ns)))

    def with_hands_swapped(self) -> Account:
        """The top two cards came by each other's hand."""
        assert self.top
        assert self.top.under
        top, under = self.top, self.top.under
        lower = replace(under, visit=top.visit, window=top.window)
        return replace(self, top=replace(top, under=lower, visit=under.visit, window=under.window))
