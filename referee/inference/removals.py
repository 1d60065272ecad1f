"""Which cards were carried off their pile again."""

from __future__ import annotations

import math
from collections.abc import Sequence

from referee.inference.arrivals import Departure, arm_likeness
from referee.inference.candidates import LEVEL_NS, Candidate
from referee.inference.observations import MS
from referee.inference.piles import ON_TOP, Pile
from referee.inference.weights import Features

IN_HAND_NS = 1000 * MS
"""For this long, a card that leaves with an arm is the one that it brought."""


def departures(pile: Pile) -> list[Departure]:
    """In order."""
    followed = (stop.departure for stop in pile.arrivals.values() if not stop.is_hand)
    return sorted([*pile.departures.values(), *filter(None, followed)], key=lambda d: d.time_ns)


def who_left(every: Sequence[Candidate], lifts: Sequence[Departure]) -> dict[Candidate, Departure]:
    """Where cards overlap, tracks are swapped. The arm is a better guide to which one left."""
    left: dict[Candidate, Departure] = {}
    for lift in lifts:
        for card in reversed(every):
            arrival, since_ns = card.arrival, lift.time_ns - card.time_ns
            if arrival is None or card in left or since_ns < -LEVEL_NS:
                continue
            alike = arm_likeness(arrival.arm, lift.arm)
            if lift.is_vague and since_ns < LEVEL_NS // 2:
                continue
            is_its_track = (
                any(lift is a.departure for a in (arrival, *arrival.parts)) and alike > -0.3
            )
            if is_its_track or (alike > 0.5 and since_ns < IN_HAND_NS):
                left[card] = lift
                break
    return left


def _followed_away_ns(card: Candidate) -> int | None:
    """None if it has been seen there since."""
    if card.left_ns is None or card.left_ns <= card.known_ns - LEVEL_NS:
        return None
    return max(card.left_ns, card.window.by_ns)


def _seen_gone_ns(card: Candidate, below: Sequence[Candidate], pile: Pile) -> int | None:
    """When a card under it, or the bare table, showed again. One of the same name may be this very
    card, unless something was seen to leave."""
    known_ns = card.known_ns
    lifts = (lift.time_ns for lift in departures(pile) if not lift.is_vague)
    lifted_ns = next((ns for ns in lifts if ns > known_ns - LEVEL_NS), None)
    shown = [
        max(rest.first_ns, known_ns)
        for other in below
        for rest in other.rests
        if rest.last_ns > known_ns + 60 * MS
        and (rest.is_released or rest.clearest.alone)
        and rest.clearest.buried < ON_TOP
        and (not card.may_be_twin_of(other) or (lifted_ns or rest.last_ns) < rest.last_ns)
    ]
    if not any(other.is_released and other.gone_ns is None for other in below):
        shown += [bare_ns for bare_ns in pile.bare_ns if bare_ns > known_ns]
    return min(shown, default=None)


def removal(
    card: Candidate, below: Sequence[Candidate], above: Sequence[Candidate], pile: Pile
) -> tuple[int | None, Features]:
    """When it seemed to go, if it did, and the signs that it stayed all the same."""
    followed_ns, shown_ns = _followed_away_ns(card), _seen_gone_ns(card, below, pile)
    gone_ns, lift = followed_ns or shown_ns, card.lift if followed_ns else None
    if gone_ns is None:
        return None, {}
    over = [other for other in above if other.is_tracked or other.is_released]
    return gone_ns, {
        "always": 1,
        "another showed": shown_ns is not None,
        "another showed at once": shown_ns is not None
        and not any(c.time_ns < shown_ns for c in over),
        "carried": math.log(1 + lift.score) if lift else 0,
        "covered first": any(c.time_ns < gone_ns + LEVEL_NS for c in over),
        "let go": card.is_released and lift is not None,
        "fetched": pile.was_lifted(card.time_ns, gone_ns + LEVEL_NS),
    }
