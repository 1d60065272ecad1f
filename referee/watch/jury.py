"""How likely each play is, by the votes of all of a pile's accounts."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from referee.game.cards import Card
from referee.watch.account import Account, Laid, Part

WORTH_NAMING, WORTH_ASKING = 0.1, 0.05
"""How likely a card must be to have scored, to be asked about: as a rival, and by itself."""
LEAST_VOTE, AS_LIKELY = -6.0, -1.0
SAME_ARM = math.cos(math.radians(12))


def same_player(a: Laid, b: Laid) -> bool:
    if a.visit is None or b.visit is None or a.visit is b.visit:
        return a.visit is b.visit
    return a.visit is b.visit or float(a.visit.arm @ b.visit.arm) > SAME_ARM


class Jury:
    def __init__(self, accounts: Sequence[Account]) -> None:
        whole = sum(math.exp(account.worth) for account in accounts)
        self._likeliest = [a for a in accounts if a.worth > AS_LIKELY]
        self._votes = [(math.exp(a.worth) / whole, a) for a in accounts if a.worth > LEAST_VOTE]
        # Accounts share most of their cards, so each card is kept once, with who holds it.
        self._lying: dict[Laid, set[int]] = defaultdict(set)
        self._gone: dict[Laid, set[int]] = defaultdict(set)
        for voter, (_, account) in enumerate(self._votes):
            for laid in account.lying:
                self._lying[laid].add(voter)
            for laid, _ in account.gone:
                self._gone[laid].add(voter)
        self._by_card: dict[Card | None, list[Laid]] = defaultdict(list)
        for laid in self._lying | self._gone:
            self._by_card[laid.card].append(laid)

    def consensus(self) -> Account:
        """Of the likeliest accounts, the one whose scores the others most agree with."""
        first, *others = self._likeliest
        if not others:
            return first
        agreed = cache(lambda laid: self.scores(laid) - 0.5)

        def worth(account: Account) -> float:
            fair = (laid for laid in account.lying if laid.part is Part.FAIR)
            return sum(map(agreed, fair)) + account.worth / 100

        return max(self._likeliest, key=worth)

    def _chance(self, cards: Iterable[Laid], gone_too: bool = False) -> float:
        voters: set[int] = set()
        for laid in cards:
            voters.update(self._lying.get(laid, ()), self._gone.get(laid, ()) if gone_too else ())
        return sum(self._votes[voter][0] for voter in sorted(voters))

    def scores(self, laid: Laid, by_anyone: bool = False) -> float:
        """The chance that this card scores for the player who brought it."""
        fair = (a for a in self._by_card[laid.card] if a.part is Part.FAIR)
        return self._chance(a for a in fair if by_anyone or same_player(a, laid))

    @cached_property
    def _fair(self) -> list[Laid]:
        """Every card that a seen hand may have scored with, as its likeliest account has it."""
        lying = (laid for _, account in self._votes[::-1] for laid in account.lying)
        return list(
            {(a.card, a.visit): a for a in lying if a.part is Part.FAIR and a.visit}.values()
        )

    def _likeliest_of(self, cards: Sequence[Laid], least: float) -> Laid | None:
        best = max(cards, key=self.scores, default=None)
        return best if best and self.scores(best) >= least else None

    def forerunner(self, laid: Laid) -> Laid | None:
        """Another hand that may well have played this card first."""
        others = [
            a
            for a in self._fair
            if a.card == laid.card
            and not laid.window.clearly_before(a.window)
            and not same_player(a, laid)
        ]
        return self._likeliest_of(others, WORTH_NAMING)

    def overlooked(self, account: Account) -> Laid | None:
        """A card that may well have been played after the last that this account has."""
        others = [a for a in self._fair if a.card and a.card.follows(account.stands_at)]
        return self._likeliest_of(others, WORTH_ASKING)

    def happened(self, laid: Laid, in_any_part: bool = False) -> float:
        alike = (a for a in self._by_card[laid.card] if in_any_part or a.part is laid.part)
        return self._chance((a for a in alike if same_player(a, laid)), gone_too=True)
