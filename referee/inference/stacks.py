"""The cards that may have landed on one pile, from the bottom up."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from referee.inference.candidates import LEVEL_NS, Candidate
from referee.inference.matching import Choice, match
from referee.inference.observations import MS
from referee.inference.piles import ON_TOP, Pile
from referee.inference.timing import time_landing
from referee.inference.touching import weigh
from referee.inference.weights import Weights

OPENING_NS = 1000 * MS
MOST_OPEN, OPEN_NS = 30, 12_000 * MS
"""A pile with more candidates than this is not weighed again from further back than this."""


def _sort(every: list[Candidate]) -> None:
    """Sorts them from the bottom up. Of two that came together, the one seen first lay on top."""
    every.sort(key=lambda c: (not c.found, c.time_ns))
    for index in range(len(every) - 1):
        under, over = every[index : index + 2]
        is_level = over.time_ns - under.time_ns < LEVEL_NS and under.is_tracked and over.is_tracked
        shown_ns = next((r.first_ns for r in under.rests if r.is_released), None)
        has_left = over.arrival is not None and over.arrival.left_ns is not None
        if (
            is_level
            and shown_ns
            and not has_left
            and not any(r.is_released and r.first_ns < shown_ns for r in over.rests)
        ):
            every[index : index + 2] = over, under
            under.is_muddled = over.is_muddled = True


def _followed_away_ns(candidate: Candidate) -> int | None:
    arrival = candidate.arrival
    if arrival is None or arrival.is_hand or arrival.left_ns is None:
        return None
    is_last_word = arrival.left_ns > candidate.known_ns - LEVEL_NS
    return max(arrival.left_ns, candidate.window.by_ns) if is_last_word else None


def _seen_gone_ns(candidate: Candidate, below: Sequence[Candidate], pile: Pile) -> int | None:
    """When a card under it, or the bare table, showed again."""
    known_ns = candidate.known_ns
    shown = [
        max(rest.first_ns, known_ns)
        for other in below
        for rest in other.rests
        if rest.last_ns > known_ns + 60 * MS
        and (rest.is_released or rest.clearest.alone)
        and rest.clearest.buried < ON_TOP
    ]
    if not any(other.is_released and other.gone_ns is None for other in below):
        shown += [bare_ns for bare_ns in pile.bare_ns if bare_ns > known_ns]
    return min(shown, default=None)


def stack_of(pile: Pile, weights: Weights) -> tuple[list[Candidate], list[Choice]]:
    """With the choices that were made on the way."""
    (every, choices), from_ns = match(pile, weights), pile.from_ns
    if first := min((c for c in every if c.rests), key=lambda c: c.rests[0].first_ns, default=None):
        was_there = any(reading.was_there for rest in first.rests[:3] for reading in rest.readings)
        is_early = first.rests[0].first_ns - from_ns < OPENING_NS
        first.found = (was_there or is_early) and not first.is_tracked and not pile.has_history
    for candidate in every:
        time_landing(candidate, weights)
    _sort(every)
    for index, candidate in enumerate(every):
        below = every[:index]
        gone_ns = _seen_gone_ns(candidate, below, pile)
        candidate.is_seen_gone = gone_ns is not None
        candidate.gone_ns = _followed_away_ns(candidate) or gone_ns
        seen_ns = [
            min(r.last_ns, candidate.time_ns)
            for r in pile.rests
            if r.first_ns < candidate.time_ns - LEVEL_NS and r not in candidate.rests
        ]
        bare_ns = max((ns for ns in pile.bare_ns if ns < candidate.time_ns), default=from_ns)
        candidate.on_bare = bare_ns > max([from_ns, *seen_ns])
        candidate.hidden_ns = candidate.time_ns - max([bare_ns, *seen_ns])
        weigh(candidate, below, pile, weights)
    taken = {c.arrival for c in every if c.arrival and (c.is_released or c.chance > 0.5)}
    for candidate in every:  # An arrival that is a landing of its own brought no other card.
        own = [(a, p) for a, p in candidate.bringers if a is candidate.arrival or a not in taken]
        candidate.bringers = [(a, p / sum(p for _, p in own)) for a, p in own]
    return every, choices


def close_off(stack: Sequence[Candidate], pile: Pile, now_ns: int) -> list[Candidate]:
    """Takes the bottom of a long history out of its pile, so that each play costs no more than the
    last. Returns those candidates."""
    lying = [index for index, card in enumerate(stack) if card.is_released and not card.gone_ns]
    if len(stack) <= MOST_OPEN or len(lying) < 4:
        return []
    closed = list(takewhile(lambda c: now_ns - c.known_ns > OPEN_NS, stack[: lying[-3]]))
    if closed:
        until_ns, theirs = stack[len(closed)].time_ns, {r for card in closed for r in card.rests}
        kept = {rest for card in stack[len(closed) :] for rest in card.rests}
        pile.rests = [
            r for r in pile.rests if r in kept or (r.first_ns > until_ns and r not in theirs)
        ]
        brought = {card.arrival for card in stack[len(closed) :]}
        pile.arrivals = {
            k: a for k, a in pile.arrivals.items() if a in brought or a.time_ns > until_ns
        }
        pile.has_history = True
    return closed
