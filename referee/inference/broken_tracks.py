"""One arrival for each time that an arm reached a pile, though its card's track may have broken."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from referee.inference.arrivals import AWAY, Arrival, arm_likeness, is_carrying, is_parallel
from referee.inference.card_votes import CardVotes
from referee.inference.observations import MS

ECHO_NS = 350 * MS
"""One arm does not bring two cards in this long."""


def _is_echo(later: Arrival, first: Arrival) -> bool:
    """Whether it is the same card again, under a track that seemed to come from afar."""
    is_soon = 0 < later.time_ns - first.time_ns < ECHO_NS and first.stay[-1].time_ns < later.time_ns
    if not is_soon or first.travel < AWAY or first.is_cut or first.left_ns:
        return False
    is_alike = CardVotes.of(first.readings).agreement(CardVotes.of(later.readings)) >= 0
    return (
        is_alike and abs(first.arm) > 1 < abs(later.arm) and is_parallel(first.arm, later.arm, 0.93)
    )


def _leads_to(lead: Arrival, card: Arrival) -> bool:
    """Whether a card that was first seen at the pile came as `lead` did."""
    least = 0.3 * min(1, abs(card.arm) / 2)  # A card that is let go shows its arm faintly.
    if lead.travel <= AWAY or arm_likeness(lead.arm, card.arm) < least:
        return False
    if lead.is_hand:
        return -200 * MS < lead.time_ns - card.time_ns < ECHO_NS
    gap_ns = card.points[0].time_ns - lead.stay[-1].time_ns
    return (
        -100 * MS < gap_ns < ECHO_NS
        and card.time_ns - lead.time_ns < 2 * ECHO_NS
        and not lead.left_ns
    )


@lru_cache(maxsize=256)
def _joined(lead: Arrival, card: Arrival) -> Arrival:
    parts = (*(lead.parts or [lead]), card)
    if lead.is_hand:
        return replace(card, parts=parts)
    before = [
        point for point in (*lead.approach, *lead.stay) if point.time_ns < card.points[0].time_ns
    ]
    if lead.is_cut:
        return replace(card, approach=[*before, *card.approach], parts=parts)
    stay = [*(before[len(lead.approach) :] or lead.stay[:1]), *card.approach, *card.stay]
    return replace(lead, stay=stay, leaving=card.leaving, parts=parts)


def one_for_each_reach(stops: Sequence[Arrival]) -> list[Arrival]:
    """In order. A hand's stop counts only if no card was tracked with it."""
    stops = sorted(stops, key=lambda stop: stop.time_ns)
    cards = [stop for stop in stops if not stop.is_hand and stop.travel > AWAY]
    cards = [card for card in cards if not any(_is_echo(card, other) for other in cards)]
    kept = cards + [s for s in stops if s.is_hand and not any(is_carrying(s, c) for c in cards)]
    for card in (stop for stop in stops if not stop.is_hand and stop.travel <= AWAY):
        if lead := next((lead for lead in kept if _leads_to(lead, card)), None):
            kept[kept.index(lead)] = _joined(lead, card)
        elif not any(_is_echo(card, other) for other in cards):
            kept.append(card)
    return sorted(kept, key=lambda arrival: arrival.time_ns)
