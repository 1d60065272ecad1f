"""The chance that a card touched its pile."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean, median

from referee.inference.arrivals import Arrival, arm_likeness, is_carrying
from referee.inference.candidates import LEVEL_NS, Candidate
from referee.inference.piles import Pile
from referee.inference.weights import Features


def _stay_s(arrival: Arrival) -> float:
    return (arrival.stay[-1].time_ns - arrival.stay[0].time_ns) / 1e9


@lru_cache(maxsize=256)
def _steady_s(arrival: Arrival) -> float:
    """The longest time for which it did not move at all. A card in the air always does."""
    longest, first = 0, 0
    for index, point in enumerate(stay := arrival.stay[:24]):
        while abs(point.at - stay[first].at) > 0.03 * arrival.card_px:
            first += 1
        if fmean(abs(p.velocity) for p in stay[first : index + 1]) < 0.5 * arrival.card_px:
            longest = max(longest, point.time_ns - stay[first].time_ns)
    return longest / 1e9


def _of_arrival(arrival: Arrival, below: Sequence[Candidate], pile: Pile) -> dict[str, float]:
    stops = (a for a in pile.arrivals.values() if a.is_hand and a is not arrival)
    hands = [hand for hand in stops if is_carrying(hand, arrival)]
    lately = (c for c in below if c.is_tracked and arrival.time_ns - c.time_ns < 2 * LEVEL_NS)
    return arrival.features | {
        "hand": arrival.is_hand,
        "with a hand": bool(hands) and not arrival.is_hand,
        "hand stayed": min(0.4, max(map(_stay_s, hands), default=0)),
        "stay": min(_stay_s(arrival), 0.4),
        "steady": min(0.3, _steady_s(arrival)),
        "slowest": min(1, min(abs(point.velocity) for point in arrival.stay) / arrival.card_px / 3),
        "off the pile": min(1, abs(arrival.at - pile.at) / arrival.card_px) ** 2,
        "another pile nearer": arrival.key in pile.doubtful,
        "echo": any(c.arrival and is_carrying(arrival, c.arrival) for c in lately),
    }


def _is_newly_posed(card: Candidate, lying: Sequence[Candidate]) -> bool:
    """Whether it was let go askew to the card that it came down on, which may have its name."""
    own = next((rest for rest in card.rests if rest.is_released), None)
    if not own or not card.is_tracked:
        return False
    before = (
        r for other in lying[-2:] for r in other.rests if r.is_released and r.last_ns < own.first_ns
    )
    return not any(rest.is_posed_as(own.clearest) for rest in before)


def _of_rests(card: Candidate, below: Sequence[Candidate]) -> dict[str, float]:
    """A card in the air looks larger than those that have lain there. Its shortest reading counts,
    since an outline can take in a like card underneath."""
    lying = [other for other in below if other.is_released]
    seen = [other for other in below if other.is_released or (other.rests and other.chance > 0.5)]
    usual = median(other.rests[0].length for other in lying or [card])
    there = [other for other in seen if (other.gone_ns or math.inf) > card.time_ns - 4 * LEVEL_NS]
    likest = max((card.names.agreement(other.names) for other in there[-3:]), default=-1)
    until_ns = (card.gone_ns or math.inf) if card.is_released else card.known_ns
    shortest = min(reading.length for rest in card.rests for reading in rest.readings)
    return {
        "readings": math.log(sum(len(rest.readings) for rest in card.rests)),
        "released": card.is_released,
        "lay": min(0.6, (until_ns - card.rests[0].first_ns) / 1e9),
        "plainly new": max(0, -likest) * card.names.clearest * card.is_released,
        "new pose": _is_newly_posed(card, there),
        "new name": max(0, -likest) * card.names.clearest,
        "larger": min(0.2, max(0, shortest / usual - 1.02)) * 10,
    }


def _is_another_arm(card: Candidate, others: Sequence[Candidate]) -> float:
    """From 0 to 1: whether its arm brought no other card there at about that time."""
    alike = (
        arm_likeness(card.arrival.arm, other.arrival.arm)
        for other in others
        if card.arrival
        and other.arrival
        and abs(other.time_ns - card.time_ns) < 3 * LEVEL_NS
        and (other.is_tracked or other.rests)
    )
    return 1 - max(0, max(alike, default=0))


def touch_evidence(
    card: Candidate,
    below: Sequence[Candidate],
    above: Sequence[Candidate],
    pile: Pile,
) -> tuple[str, Features]:
    """Which weights apply, and the features. Cards that stayed, that left, and that were never seen
    to lie there are weighed apart."""
    lying = [other for other in below if other.is_released]
    features = {"always": 1, "clear": card.names.clearest, "no pile": not pile.is_firm}
    if card.arrival:
        features |= _of_arrival(card.arrival, below, pile)
        came = card.arrival.features["reached in"]
        features |= {
            "its own arm": came * _is_another_arm(card, [*below[-4:], *above[:4]]),
            "hidden in the hand": card.arrival.own_travel < card.arrival.travel / 2,
            "left": card.left_ns is not None,
            "close behind": came * max(map(card.races, below[-4:]), default=0),
            "chased": came * max(map(card.races, above[:4]), default=0),
            "then covered": came
            * any(c.is_released and c.time_ns - card.time_ns < 4 * LEVEL_NS for c in above),
        }
    if card.rests:
        features |= _of_rests(card, below)
    if lying and not card.is_tracked:
        features["same, untracked"] = max(0, card.names.agreement(lying[-1].names))
    features |= {
        name: card.leaving.get(name, 0) for name in ("fetched", "carried", "another showed at once")
    }
    question = "lifted" if card.gone_ns is not None else "seen" if card.rests else "hidden"
    return question, features
