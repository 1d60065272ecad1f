"""The ways that an account can go on, when a hand comes, a hand goes, or the pile is seen."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from referee.game.cards import ACE, DECK, Card
from referee.game.events import Window
from referee.watch.account import Account, Laid, Part
from referee.watch.evidence import Flight, View, Visit

LEAST_WORTH = -11.0
"""Accounts this far below the best are dropped."""
PUTS, EMPTY, FEINTS, ELSEWHERE = 0.7, 0.2, 0.008, 0.2
"""What a hand that stops by a pile is there for, before anything is seen of it."""
PULLS_BACK, LIFTS_AGAIN = 0.4, 0.8
"""Beside 1 for a beaten card that is put down and left."""
HELD_DOWN_NS = 120_000_000
"""A card that is never let go has touched, as likely as not, if it is still for this long."""
MISSED_HAND, ANOTHER_MISSED = 0.006, 0.03
MOST_UNSEEN = 4
PUSHED, MISTAKEN_TWIN = 0.15, 0.001
"""That a known card looks different, and that another card looks just like it."""
MISGLIMPSED, GLIMPSED_UNDER = 0.05, 0.25
"""That what shows under a hand is any card at all, and that it is the one below the hand's."""
FLIGHT_HIDDEN = 0.5
TIMING_NS = 22_000_000
"""The scale of the error in the gap between two hands' arrivals."""
FLIGHT_SPREAD, PUT_DOWN_LATE, WRONG_FLIGHT = math.radians(28), 0.1, 0.015
COMING_NS, UNSEEN_PLAY_NS = 150_000_000, 400_000_000
"""How long a hand hides a pile before it arrives, and how much longer would hide another."""
_INDEX = {card: index for index, card in enumerate(DECK)}
_PIPS_HIDDEN = 0.25 * np.array([[a.suit is b.suit and a.rank < b.rank for b in DECK] for a in DECK])
"""Under fingers, a card can read as a lower one of its suit."""


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(-30, min(30, log_odds))))


def glimpsed(visit: Visit) -> list[float]:
    """How well each card of the deck fits what showed under the hand, from nearly 0 to about 1."""
    odds = np.mean(visit.glimpses or [np.zeros(len(DECK))], axis=0)
    odds = odds + 1 - odds.max() + odds @ _PIPS_HIDDEN
    return list((MISGLIMPSED + (1 - MISGLIMPSED) * odds).tolist())


class Arrival:
    """A hand's stop. `here` is the chance that it was at this pile, `suspects` are cards seen on
    the pile later, and `since_ns` is when it was last seen."""

    def __init__(self, visit: Visit, here: float, suspects: Sequence[Card], since_ns: int) -> None:
        self._visit, self._here, self._suspects, self._since_ns = visit, here, suspects, since_ns
        self._came, self._left = _chance(visit.brought), _chance(visit.took)
        self._pressed = _chance(3 * (visit.still_ns / HELD_DOWN_NS - 1))
        self._glimpsed = glimpsed(visit)

    def ways(self, account: Account) -> Iterator[Account]:
        yield from self._hand_comes(account)
        window, base = Window(self._since_ns, self._visit.window.after_ns), account.stands_at
        missed = MISSED_HAND * min(1, (window.width_ns - COMING_NS) / UNSEEN_PLAY_NS)
        missed = max(missed, MISSED_HAND * self._left / 2)  # It may have been beaten by that one.
        window = Window(min(window.after_ns, window.by_ns - COMING_NS), window.by_ns)
        if account.worth + math.log(missed) > LEAST_WORTH:
            for card in account.expected:
                if card.follows(base):
                    chance = missed * account.chance_of(card, window.by_ns)
                    yield from self._hand_comes(account.with_card(card, window).weighed(chance))

    def _hand_comes(self, account: Account) -> Iterator[Account]:
        visit, came, left, top = self._visit, self._came, self._left, account.top
        seen = self._glimpsed[_INDEX[top.card]] if top and top.card else 1
        empty = self._here * EMPTY * (1 - came) * seen
        beaten = account.chance_of(base, visit.time_ns) if (base := account.stands_at) else 0
        hovers = self._here * (FEINTS + PULLS_BACK * beaten) * came * left * (1.1 - self._pressed)
        yield account.weighed((1 - self._here) * ELSEWHERE + empty * (1 - left) + hovers)
        lifting = account._replace(lifting=account.lifting | {visit})
        yield lifting.weighed(empty * left * 2)
        again = top is not None and top.visit is not None and top.visit is visit.follows
        puts = self._here * PUTS * came * (0.02 if again else 1)
        least = math.exp(LEAST_WORTH - 3 - account.worth)
        for card in dict.fromkeys([*account.expected, *self._suspects]):
            glimpsed = max(self._glimpsed[_INDEX[card]], GLIMPSED_UNDER * seen * bool(top))
            chance = puts * account.chance_of(card, visit.time_ns) * glimpsed
            for before, way in ((account, 1 - left), (lifting, left * LIFTS_AGAIN * self._pressed)):
                if chance * way > least:
                    yield from _either_order(
                        before.with_card(card, visit.window, visit), chance * way
                    )


def _either_order(account: Account, chance: float) -> Iterator[Account]:
    assert account.top
    top, under = account.top, account.top.under
    swapped = 0.0
    if under and under.visit and not under.view:
        widths_ns = top.window.width_ns + under.window.width_ns
        gap_ns = top.window.middle_ns - under.window.middle_ns
        swapped = _chance(-gap_ns / max(TIMING_NS, widths_ns / 8))
        if swapped > 1e-3:
            yield account.with_hands_swapped().weighed(chance * swapped)
    yield account.weighed(chance * (1 - swapped))


def hand_goes(account: Account, visit: Visit) -> Iterator[Account]:
    if visit not in account.lifting:
        yield account
    elif account.top:
        taken = account._replace(lifting=account.lifting - {visit}).without_top(visit.left_ns)
        yield taken.weighed(account.chance_of_taking())


def _flew_with(flight: Flight, visit: Visit) -> float:
    if not visit.could_make(flight):
        return PUT_DOWN_LATE if visit.was_there_for(flight) else WRONG_FLIGHT
    came_from = flight.came_from / math.hypot(*flight.came_from)
    ways = [way / math.hypot(*way) for way in (visit.came_from, visit.arm) if way.any()]
    turn = math.acos(min(1, max((float(way @ came_from) for way in ways), default=1)))
    return max(WRONG_FLIGHT, math.exp(-((turn / FLIGHT_SPREAD) ** 2) / 2))


class Showing:
    """A view of the pile, which was last seen at `since_ns`."""

    def __init__(self, view: View, since_ns: int) -> None:
        self._view, self._since_ns, self._odds = (
            view,
            max(since_ns, view.since_ns),
            view.odds.tolist(),
        )
        self._card = DECK[int(view.odds[:-1].argmax())]
        self._flights: dict[Visit | None, float] = {}

    def ways(self, account: Account) -> Iterator[Account]:
        view = self._view
        twin = view.twin or view
        for way in self._with_missed_moves(account):
            if top := way.top:
                fit = self._fit(top, way.gone[-1][0].visit if way.gone else None)
                if top.twin is not twin:
                    parts = top.card, top.part, top.under, top.window, top.visit
                    way = way.topped(Laid(*parts, top.view or view, twin))
                yield way.weighed(fit)

    def _fit(self, top: Laid, lifted: Visit | None) -> float:
        """How well the view fits this card being on top. `lifted` brought the last card that was
        taken back, whose flight may be mistaken for this one's."""
        view = self._view
        if view.twin and top.twin is view.twin:
            return 1
        reading: float = self._odds[_INDEX[top.card] if top.card else -1]
        if view.twin:
            return reading * MISTAKEN_TWIN
        if top.view:
            return reading * PUSHED * (0.3 if view.flight else 1)
        if view.flight is None:
            return reading * (FLIGHT_HIDDEN if top.visit else 1)
        if top.visit is None:  # A flight with no hand is a visit of its own.
            return reading * 2 * WRONG_FLIGHT
        for visit in (top.visit, lifted):
            if visit not in self._flights:
                self._flights[visit] = _flew_with(view.flight, visit) if visit else 0
        return reading * max(self._flights[top.visit], 0.4 * self._flights[lifted])

    def _with_missed_moves(self, account: Account) -> Iterator[Account]:
        """The account as it is, and with what hands that were not seen may have done."""
        yield account
        now_ns, card, lower = self._view.time_ns, self._card, account
        for _ in range(2):
            if lower.top:
                back = lower.top.part is Part.BACK
                missed = 0.05 if back else 3 * MISSED_HAND * lower.chance_of_taking()
                yield (lower := lower.without_top(now_ns).weighed(missed))
        if self._odds[-1] > 0.1 and not (account.top and account.top.part is Part.BACK):
            yield account.turned_over(now_ns)
        after_ns = max(self._since_ns, account.top.window.middle_ns if account.top else 0)
        window, base = Window(min(after_ns, now_ns - 1), now_ns), account.stands_at
        yield account.with_card(card, window).weighed(MISSED_HAND * account.chance_of(card, now_ns))
        ranks = range(base.rank + 1 if base else ACE, card.rank + 1)
        if len(ranks) > 1 and (base.suit is card.suit if base else len(ranks) <= MOST_UNSEEN):
            for rank in ranks:
                account = account.with_card(Card(rank, card.suit), window)
            # Hands are missed together, when something hides the pile.
            yield account.weighed(MISSED_HAND * ANOTHER_MISSED ** min(len(ranks) - 1, 2))
