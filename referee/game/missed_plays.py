"""Plays that the camera missed and people have recorded, joined to the camera's own."""

from __future__ import annotations

import math
from collections.abc import Iterable

from referee.game.events import Doubt, Landing, PlayAdded

FIRST_ADDED = 10_001
"""The number of a round's first such play. The camera numbers its own from 1."""
SAME_PLACE = 0.6
"""In card lengths: how far from a pile's centre a card is still on that pile."""
SAME_MOMENT_NS = 300_000_000


def is_added(landing: Landing) -> bool:
    return landing.play >= FIRST_ADDED


def is_same_place(a: Landing | PlayAdded, b: Landing | PlayAdded) -> bool:
    return math.dist(a.at, b.at) <= SAME_PLACE * max(a.card_px, b.card_px)


def is_same_moment(a: Landing, b: Landing) -> bool:
    latest_start_ns = max(a.window.after_ns, b.window.after_ns)
    return latest_start_ns - SAME_MOMENT_NS < min(a.window.by_ns, b.window.by_ns)


def landing_of(added: PlayAdded, others: Iterable[Landing]) -> Landing:
    """It is on the pile that lay at its place nearest in time, or else it begins a pile."""
    here = (other for other in others if is_same_place(added, other))
    time_ns = added.window.middle_ns
    nearest = min(here, key=lambda other: abs(other.window.middle_ns - time_ns), default=None)
    pile = nearest.pile if nearest else added.play
    return Landing(
        added.play, added.card, added.player, pile, added.window, added.at, card_px=added.card_px
    )


def replaces(added: Landing, seen: Landing) -> bool:
    """Whether the camera has the same play, or has only supposed that it was made."""
    if (added.pile, added.card) != (seen.pile, seen.card):
        return False
    is_supposed = Doubt.UNSEEN in seen.doubts and added.window != seen.window
    return is_supposed or (added.player == seen.player and is_same_moment(added, seen))
