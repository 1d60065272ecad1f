"""Whether the camera can tell each seat's arms from its neighbours'."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from referee.game.found_seats import hours_apart
from referee.game.seats import Seat
from referee.vision.picture_checks import Check

LEAST_HOURS_APART, EASILY_APART = 0.9, 1.9
"""On the clock of seats. Twelve players are an hour apart."""


def check_seats_apart(seats: Sequence[Seat]) -> list[Check]:
    """There is no check for fewer than two seats."""
    pairs = [
        (min(hours_apart(x, y) for x in a.hours for y in b.hours), a.name, b.name)
        for a, b in combinations(seats, 2)
    ]
    if not pairs:
        return []
    apart, one, other = min(pairs, key=lambda pair: pair[0])
    if apart < LEAST_HOURS_APART:
        advice = f"{one} and {other} sit too close to tell apart. Leave an hour between seats."
    elif apart < EASILY_APART:
        advice = f"{one} and {other} sit close. Unlike sleeves will save questions."
    else:
        advice = "Far enough apart."
    return [Check("Seats", apart >= LEAST_HOURS_APART, advice, advice)]
