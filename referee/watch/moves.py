"""The ways that an account can go on, when a hand comes, a hand goes, or the pile is seen."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from referee.game.cards import ACE, DECK, Card
from referee.game.events import Window
from referee.watch.account import Account, Laid, Part
from referee.watch.evidence import View, Visit

PUTS, EMPTY, HOVERS = 0.7, 0.2, 0.04
"""What a hand that stops at a pile is there for, before anything is seen of it."""
LIFTS_AGAIN = 0.4
HELD_DOWN_NS = 90_000_000
"""A card that is never let go must be still this long to have touched."""
MISSED_HAND = 0.002
MOST_UNSEEN = 4
PUSHED, MISTAKEN_TWIN = 0.15, 0.001
"""That a known card looks different, and that another card looks just like it."""
TIMING_NS = 22_000_000
"""The scale of the error in the gap between two hands' arrivals."""
FLIGHT_SPREAD, WRONG_FLIGHT = math.radians(28), 0.015
INDEX = {card: index for index, card in enumerate(DECK)}


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(-30, min(30, log_odds))))


def _glimpsed(visit: Visit, card: Card | None) -> float:
    """How well a card fits what showed under the fingers, up to 1."""
    if not visit.glimpses:
        return 1
    odds = np.mean(visit.glimpses, axis=0)
    fit = float(odds[INDEX[card]]) if card else 0
    return 0.06 + 0.94 * min(1, fit + 1 - float(odds.max()))


def hand_comes(
    account: Account, visit: Visit, here: float, suspects: Sequence[Card]
) -> Iterator[Account]:
    """`here` is the chance that the stop was at this pile. `suspects` were seen on it later."""
    came, left = _chance(visit.brought), _chance(visit.took)
    top = account.top.card if account.top else None
    elsewhere = (1 - here) * PUTS * 0.25
    empty = here * EMPTY * (1 - came) * _glimpsed(visit, top)
    hovers = here * HOVERS * came * left * (0.3 if visit.still_ns >= HELD_DOWN_NS else 2)
    yield account.weighed(elsewhere + empty * (1 - left) + hovers)
    lifting = replace(account, lifting=account.lifting | {visit})
    yield lifting.weighed(empty * left * 4)
    puts = here * PUTS * came
    if account.top and account.top.visit and account.top.visit is visit.follows:
        puts *= 0.02
    for card in dict.fromkeys([*account.expected(), *suspects]):
        chance = puts * account.chance_of(card, visit.time_ns) * _glimpsed(visit, card)
        ways = [(account, 1 - left)]
        if visit.still_ns >= HELD_DOWN_NS:
            ways.append((lifting, left * LIFTS_AGAIN))
        for before, way in ways:
            yield from _in_either_order(before.with_card(card, visit.window, visit), chance * way)


def _in_either_order(account: Account, chance: float) -> Iterator[Account]:
    assert account.top
    top, under = account.top, account.top.under
    swapped = 0.0
    if under and under.visit and not under.view:
        widths_ns = sum(w.by_ns - w.after_ns for w in (top.window, under.window))
        gap_ns = top.window.middle_ns - under.window.middle_ns
        swapped = _chance(-gap_ns / max(TIMING_NS, widths_ns / 8))
        if swapped > 1e-3:
            yield account.with_hands_swapped().weighed(chance * swapped)
    yield account.weighed(chance * (1 - swapped))


def hand_goes(account: Account, visit: Visit) -> Iterator[Account]:
    if visit not in account.lifting:
        yield account
    elif account.top:
        taken = replace(account, lifting=account.lifting - {visit}).without_top(visit.left_ns)
        yield taken.weighed(account.chance_of_taking())


def _fit(top: Laid, view: View) -> float:
    """How well a view fits this card being on top."""
    if view.twin and top.twin is view.twin:
        return 1
    reading = float(view.odds[INDEX[top.card] if top.card else -1])
    if view.twin:
        return reading * MISTAKEN_TWIN
    if top.view:
        return reading * PUSHED * (0.1 if view.flight else 1)
    if view.flight is None or top.visit is None:
        return reading
    if not top.visit.could_make(view.flight):
        return reading * WRONG_FLIGHT
    came_from = view.flight.came_from / math.hypot(*view.flight.came_from)
    ways = [way / math.hypot(*way) for way in (top.visit.came_from, top.visit.arm) if way.any()]
    turn = math.acos(min(1, max((float(way @ came_from) for way in ways), default=1)))
    return reading * max(WRONG_FLIGHT, math.exp(-((turn / FLIGHT_SPREAD) ** 2) / 2))


def _with_missed_cards(account: Account, card: Card, window: Window) -> Iterator[Account]:
    """The account with `card` on top, brought by hands that were not seen."""
    yield account.with_card(card, window).weighed(
        MISSED_HAND * account.chance_of(card, window.by_ns)
    )
    base = account.stands_at
    ranks = range(base.rank + 1 if base else ACE, card.rank + 1)
    if len(ranks) > 1 and (base is None or base.suit is card.suit):
        for rank in ranks:
            account = account.with_card(Card(rank, card.suit), window)
        # Hands are missed together, when something hides the pile.
        if base or len(ranks) <= MOST_UNSEEN:
            yield account.weighed(MISSED_HAND * 0.03 ** min(len(ranks) - 1, 2))


def missed_before(account: Account, visit: Visit, since_ns: int) -> Iterator[Account]:
    """The account as it is, and with a card that came unseen ahead of a visit."""
    yield account
    base, gap_ns = account.stands_at, visit.window.after_ns - since_ns
    if gap_ns > 0:
        window = Window(since_ns, visit.window.after_ns)
        for card in account.expected():
            if card.follows(base):
                chance = MISSED_HAND * min(1, gap_ns / 1e9) * account.chance_of(card, since_ns)
                yield account.with_card(card, window).weighed(chance)


def pile_shows(account: Account, view: View, since_ns: int) -> Iterator[Account]:
    """`since_ns` is when the pile was last seen."""
    ways, lower = [account], account
    for _ in range(2):
        if lower.top:
            back = lower.top.part is Part.BACK
            missed = 0.05 if back else 5 * MISSED_HAND * lower.chance_of_taking()
            ways.append(lower := lower.without_top(view.time_ns).weighed(missed))
    if view.odds[-1] > 0.1 and not (account.top and account.top.part is Part.BACK):
        ways.append(account.turned_over(view.time_ns))
    after_ns = max(since_ns, account.top.window.middle_ns if account.top else 0)
    window = Window(min(after_ns, view.time_ns - 1), view.time_ns)
    ways += _with_missed_cards(account, DECK[int(view.odds[:-1].argmax())], window)
    for way in ways:
        if top := way.top:
            seen = replace(top, view=top.view or view, twin=view.twin or view)
            yield replace(way, top=seen).weighed(_fit(top, view))
