"""Cards that came to a pile, including those that a hand never left in view."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.game.cards import DECK, Card
from referee.game.events import Doubt, Window
from referee.vision.geometry import Quad, length
from referee.watch.backdrop import Glance
from referee.watch.pile import STEADY, Look, apart
from referee.watch.trail import Trail, follow_back

CARRIED = 0.3
"""A card that came this many lengths was brought, and not just pushed."""
MOST_TRACED = 8
RUN_GAP_NS = 120_000_000


@dataclass(frozen=True)
class Arrival:
    card: Card
    corners: Quad
    trail: Trail
    doubts: tuple[Doubt, ...] = ()

    @classmethod
    def traced(cls, card: Card, look: Look, glances: Sequence[Glance], before: Glance) -> Arrival:
        earlier = [glance for glance in glances if glance.time_ns < look.time_ns]
        return cls(card, look.corners, follow_back(look.corners, [*earlier, look.glance], before))

    @classmethod
    def unseen(cls, card: Card, corners: Quad, window: Window) -> Arrival:
        trail = Trail([(window.by_ns, np.zeros(2))], None, window, 0)
        return cls(card, corners, trail, (Doubt.UNSEEN,))

    @property
    def time_ns(self) -> int:
        return self.trail.window.middle_ns

    @property
    def carried(self) -> bool:
        return self.trail.travelled > CARRIED

    def shows_in(self, look: Look) -> bool:
        """Whether a look is of this very card, on its way in or lying."""
        offset = self.trail.offset_at(look.time_ns)
        if offset is None:
            return False
        there = self.corners + offset * length(self.corners)
        return apart(look.corners, there) < 2 * STEADY + 0.4 * math.hypot(*offset)

    def is_also(self, other: Arrival) -> bool:
        """Whether two arrivals are one card, traced from two of its looks."""
        mine, theirs = self.trail.came_from, other.trail.came_from
        same_way = mine @ theirs >= 0.85 * math.hypot(*mine) * math.hypot(*theirs)
        together = abs(self.time_ns - other.time_ns) < (RUN_GAP_NS if self.carried else 40_000_000)
        return together and (same_way or not (self.carried and other.carried))


def _runs(looks: Sequence[Look]) -> list[list[Look]]:
    """Looks that follow each other in one place."""
    runs: list[list[Look]] = []
    for look in looks:
        last = runs[-1][-1] if runs else None
        follows = last is not None and look.time_ns - last.time_ns < RUN_GAP_NS
        if last and follows and apart(last.corners, look.corners) < 1.5 * STEADY:
            runs[-1].append(look)
        else:
            runs.append([look])
    return runs


def held_arrivals(
    looks: Sequence[Look],
    wanted: Sequence[Card],
    known: Sequence[Arrival],
    glances: Sequence[Glance],
    before: Glance,
) -> list[Arrival]:
    """The `wanted` cards that the looks show being brought, other than those already `known`."""
    indices = [DECK.index(card) for card in wanted]
    likely = [look for look in looks if look.sighting.odds[indices].sum() > 0.35]
    found = list(known)
    for run in sorted(_runs(likely), key=len, reverse=True)[:MOST_TRACED]:
        run = [look for look in run if not any(arrival.shows_in(look) for arrival in found)]
        if run:
            odds = np.sum([look.sighting.odds[indices] for look in run], axis=0)
            card = wanted[int(odds.argmax())]
            # Late in the run it has come to rest; at the very end it may be leaving.
            arrival = Arrival.traced(card, run[len(run) * 3 // 4], glances, before)
            if arrival.carried and not any(arrival.is_also(other) for other in found):
                found.append(arrival)
    return found[len(known) :]
