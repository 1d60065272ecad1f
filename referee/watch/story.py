"""Everything seen at one pile, and the likeliest accounts of it.

Nothing is decided for good: a later view can show that an earlier hand did something else.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy

import numpy as np

from referee.game.cards import DECK, Card
from referee.game.events import Window
from referee.watch.account import Account, Laid, Part
from referee.watch.evidence import View, Visit
from referee.watch.moves import LEAST_WORTH, Arrival, Showing, hand_goes

MOST_ACCOUNTS, MOST_CLOSED = 32, 12
OPEN_NS = 450_000_000
"""By this long after a view, the hands that were there have been seen to leave."""


def _likeliest(accounts: Iterable[Account]) -> list[Account]:
    ranked = sorted(accounts, key=lambda account: -account.worth)[:MOST_ACCOUNTS]
    best = ranked[0].worth
    return [a._replace(worth=a.worth - best) for a in ranked if a.worth - best > LEAST_WORTH]


class Story:
    """`accounts` are as of the last `tell`, the likeliest first. The place was bare at `since_ns`,
    unless one of `found` was lying there, as `shown`."""

    def __init__(
        self, since_ns: int, found: Sequence[Card] = (), shown: View | None = None
    ) -> None:
        window = Window(since_ns, since_ns)
        tops = [Laid(card, Part.FOUND, None, window, None, shown, shown) for card in found]
        self.accounts = self._closed = [Account(top=top) for top in tops] or [Account()]
        self.views: list[View] = []
        self._closed_ns = self._seen_ns = since_ns
        self._visits: dict[Visit, float] = {}

    @property
    def best(self) -> Account:
        return self.accounts[0]

    @property
    def seen_ns(self) -> int:
        return self.views[-1].time_ns if self.views else self._seen_ns

    def draft(self) -> Story:
        """A copy that can be told ahead of the evidence, and thrown away."""
        draft = copy(self)
        draft._visits = dict(self._visits)
        return draft

    def visited(self, visit: Visit, here: float) -> None:
        """`here` is the chance that the hand stopped at this pile."""
        if visit.time_ns > self._closed_ns:
            self._visits.setdefault(visit, here)

    def tell(self, until_ns: int, now_ns: int) -> None:
        """Weighs all that happened up to `until_ns`."""
        steps: list[tuple[int, bool, Visit | View]] = [(v.time_ns, False, v) for v in self.views]
        for visit in self._visits:
            steps += [
                (visit.time_ns, False, visit),
                (max(visit.left_ns, visit.time_ns), True, visit),
            ]
        accounts, seen_ns = self._closed, self._seen_ns
        for time_ns, leaving, step in sorted(steps, key=lambda step: step[:2]):
            if not self._closed_ns < time_ns <= until_ns:
                continue
            if isinstance(step, View):
                showing = Showing(step, seen_ns)
                accounts = _likeliest(b for a in accounts for b in showing.ways(a))
                seen_ns = time_ns
                if time_ns <= now_ns - OPEN_NS:
                    self._closed = accounts = accounts[:MOST_CLOSED]
                    self._closed_ns = self._seen_ns = time_ns
            elif leaving:
                accounts = _likeliest([b for a in accounts for b in hand_goes(a, step)] or accounts)
            else:
                accounts = self._after_visit(accounts, step, seen_ns)
        self.accounts = accounts
        self.views = [view for view in self.views if view.time_ns > self._closed_ns]
        self._visits = {v: here for v, here in self._visits.items() if v.left_ns > self._closed_ns}

    def _after_visit(self, accounts: list[Account], visit: Visit, seen_ns: int) -> list[Account]:
        later = [view for view in self.views if view.time_ns > visit.time_ns][:2]
        suspects = [DECK[int(np.argmax(v.odds[:-1]))] for v in later if v.odds[:-1].max() > 0.2]
        since_ns = max(seen_ns, later[0].since_ns if later else 0)
        arrival = Arrival(visit, self._visits[visit], suspects, since_ns)
        return _likeliest(b for a in accounts for b in arrival.ways(a))
