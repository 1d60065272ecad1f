"""The cards that may have landed on one pile, from the bottom up."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from referee.inference.arrivals import AWAY
from referee.inference.candidates import LEVEL_NS, Candidate
from referee.inference.matching import Choice, match
from referee.inference.observations import MS
from referee.inference.piles import Pile
from referee.inference.removals import removal
from referee.inference.touch_chance import touch_evidence
from referee.inference.touch_time import touch_time
from referee.inference.weights import Weights

OPENING_NS = 1000 * MS
OPEN_NS = 4500 * MS
"""What is older than this is not weighed again, unless it is near the top of its pile."""
OPEN_CARDS, KEPT_RESTS, LEAST_CHANCE = 2, 3, 0.01


def _sort(every: list[Candidate]) -> None:
    """Sorts them from the bottom up. Of two that came together, the one seen first lay on top."""
    every.sort(key=lambda c: (not c.found, c.time_ns))
    for index in range(len(every) - 1):
        under, over = every[index : index + 2]
        is_level = over.time_ns - under.time_ns < LEVEL_NS and under.is_tracked and over.is_tracked
        is_level = is_level and not under.window.clearly_before(over.window)
        shown_ns = next((r.first_ns for r in under.rests if r.is_released), None)
        if (
            is_level
            and shown_ns
            and over.left_ns is None
            and not any(r.is_released and r.first_ns < shown_ns for r in over.rests)
        ):
            every[index : index + 2] = over, under
            under.is_muddled = over.is_muddled = True


def _was_uncovered(card: Candidate, pile: Pile) -> bool:
    """Whether the first frame showed another card there, and this one came from nowhere."""
    opening = pile.rests[0]
    is_other = opening.first_ns <= pile.from_ns and opening.names.agreement(card.names) < -0.5
    return is_other and card.arrival is not None and card.arrival.own_travel < AWAY


def stack_of(
    pile: Pile, closed: Sequence[Candidate], weights: Weights
) -> tuple[list[Candidate], list[Choice]]:
    """Those above the `closed` ones, with the choices that were made on the way."""
    (every, choices), from_ns = match(pile, weights), pile.from_ns
    if first := min(
        (c for c in every if c.is_released), key=lambda c: c.rests[0].first_ns, default=None
    ):
        was_there = any(reading.was_there for rest in first.rests[:3] for reading in rest.readings)
        is_early = first.rests[0].first_ns - from_ns < OPENING_NS
        is_brought = first.is_tracked and not _was_uncovered(first, pile)
        first.found = (was_there or is_early) and not is_brought and not closed
    for candidate in every:
        candidate.window, candidate.timing = touch_time(candidate, weights)
        candidate.pile_at = pile.at
    _sort(every)
    for index, candidate in enumerate(every):
        below, above = [*closed[-6:], *every[:index]], every[index + 1 :]
        candidate.gone_ns, candidate.leaving = removal(candidate, below, above, pile)
        seen_ns = [
            min(r.last_ns, candidate.time_ns)
            for r in pile.rests
            if r.first_ns < candidate.time_ns - LEVEL_NS and r not in candidate.rests
        ]
        bare_ns = max((ns for ns in pile.bare_ns if ns < candidate.time_ns), default=from_ns)
        seen_ns += [min(card.known_ns, candidate.time_ns) for card in closed[-3:] if card.rests]
        candidate.on_bare = bare_ns > max([from_ns, *seen_ns])
        candidate.hidden_ns = candidate.time_ns - max([bare_ns, *seen_ns])
        candidate.question, candidate.features = touch_evidence(candidate, below, above, pile)
        candidate.chance = weights.chance(candidate.question, candidate.features)
    taken = {c.arrival for c in every if c.arrival and (c.is_released or c.chance > 0.5)}
    for candidate in every:  # An arrival that is a landing of its own brought no other card.
        own = [(a, p) for a, p in candidate.bringers if a is candidate.arrival or a not in taken]
        candidate.bringers = [(a, p / sum(p for _, p in own)) for a, p in own]
    return every, choices


def close_off(stack: Sequence[Candidate], pile: Pile, now_ns: int) -> list[Candidate]:
    """Takes what is old out of a pile, so that each play costs no more than the last: the bottom
    cards, stops that came to nothing, and most sightings of a card that has lain long. Returns the
    cards that are now closed."""
    old_ns = now_ns - OPEN_NS
    lying = [n for n, c in enumerate(stack) if c.is_released and c.chance > 0.9 and not c.gone_ns]
    bottom = stack[: lying[-OPEN_CARDS]] if len(lying) >= OPEN_CARDS else []
    closed = list(takewhile(lambda card: card.known_ns < old_ns, bottom))
    cards = [c for c in stack[len(closed) :] if c.rests or c.chance > LEAST_CHANCE]
    rests = {rest for c in cards for rest in (*c.rests[:KEPT_RESTS], *c.rests[-KEPT_RESTS:])}
    bringers = (arrival for card in cards for arrival, _ in card.bringers if arrival)
    stops = {part for arrival in bringers for part in arrival.parts or [arrival]}
    pile.close(part for c in closed if c.arrival for part in (c.arrival, *c.arrival.parts))
    pile.forget_before(old_ns, rests, stops, min([old_ns, *(c.time_ns for c in cards)]))
    return [card for card in closed if card.chance > LEAST_CHANCE or card.found]
