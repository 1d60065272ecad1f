"""What else happens at a table: players' own cards, a mug, a head, a knock, a dip in the light."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.drawing.random_choices import Rng, heading, pick
from datasets.simulator.moves import OWN_PILE, ArmMove, LaidCard
from datasets.simulator.play import Round


@dataclass(frozen=True)
class Disturbances:
    """When each begins; never, by default. `jolt` is two shares of the width, then degrees."""

    knock_s: float = math.inf
    jolt: tuple[float, float, float] = (0, 0, 0)
    dip_s: float = math.inf
    head_s: float = math.inf
    mug_s: float = math.inf
    rest_s: float = math.inf
    dropped: float = 0
    """The share of frames that are lost."""
    sway: float = 0
    """How far the camera swings on its mount, as a share of the width."""
    glare: float = 0

    @classmethod
    def random(cls, rng: Rng, seconds: float) -> Disturbances:
        def perhaps() -> float:
            return rng.uniform(4, seconds - 4) if rng.random() < 0.35 else math.inf

        x, y, turn = rng.normal(0, (0.012, 0.012, 0.8))
        dropped = pick(rng, (0, 0, 0.03))
        times = perhaps(), perhaps(), perhaps(), perhaps()
        sway, glare = pick(rng, (0, 0, rng.uniform(0.001, 0.005))), pick(rng, (0, 0, 0.3, 0.5))
        return cls(perhaps(), (x, y, turn), *times, dropped, sway, glare)

    def pose(self, time_s: float, size: tuple[int, int]) -> NDArray[Any]:
        """How the knock has moved the picture, as a 3x3 matrix. It rings, then stays."""
        since_s = max(0, time_s - self.knock_s)
        share = 1 - math.exp(-since_s * 9) * math.cos(since_s * 35)
        turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), self.jolt[2] * share, 1)
        turn[:, 2] += np.multiply(self.jolt[:2], size[0] * share)
        turn[:, 2] += np.multiply(
            (math.sin(4.1 * time_s), math.sin(2.7 * time_s)), self.sway * size[0]
        )
        return np.vstack([turn, (0, 0, 1)])

    def light(self, time_s: float) -> float:
        return 0.6 if 0 < time_s - self.dip_s < 1.5 else 1

    def lean(self, time_s: float) -> float:
        """How far the head is in, from 0 to 1."""
        return math.sin(min(math.pi, max(0, time_s - self.head_s))) ** 2


def spare_reach(
    rng: Rng, played: Round, player: int, start_s: float, to: NDArray[Any], stay_s: float
) -> ArmMove:
    arrive_s, seed = start_s + 0.4, int(rng.integers(10**9))
    times = start_s, arrive_s, arrive_s + stay_s, arrive_s + stay_s + 0.4
    played.reaches.append(ArmMove(player, *times, to, seed, left_hand=True))
    return played.reaches[-1]


def add_idle_hands(
    rng: Rng, played: Round, edges: Sequence[NDArray[Any]], disturbances: Disturbances
) -> None:
    """`edges` are where each seat's arm enters the picture."""
    for start_s, stay_s, mug in ((disturbances.mug_s, 0.4, True), (disturbances.rest_s, 5, False)):
        if math.isfinite(start_s):
            player = int(rng.integers(len(edges)))
            edge = edges[player]
            to = edge * (1 - (0.4 if mug else 1.2) / math.hypot(*edge)) + rng.normal(0, 0.2, 2)
            spare_reach(rng, played, player, start_s, to, stay_s).mug = mug


def add_own_piles(rng: Rng, played: Round, edges: Sequence[NDArray[Any]], seconds: float) -> None:
    """Three piles before each player, on which they turn up cards."""
    for player, edge in enumerate(edges):
        facing = math.atan2(edge[1], edge[0])
        middle, along = edge - heading(facing) * 0.75, heading(facing + math.pi / 2)
        spots = [middle + along * step for step in (-0.95, 0, 0.95)]
        cards = [played.deck.cards[index] for index in rng.permutation(len(played.deck.cards))]
        turns = [(-1.0, spot) for spot in spots]
        turns += [(t + rng.random(), pick(rng, spots)) for t in np.arange(1, seconds - 3, 3.0)]
        for card, (start_s, spot) in zip(cards, turns, strict=False):
            reach = spare_reach(rng, played, player, start_s, spot + rng.normal(0, 0.04, 2), 0.15)
            angle = facing + math.pi / 2 + rng.normal(0, 0.08)
            reach.brings = LaidCard(
                card, player, OWN_PILE, reach.arrive_s, reach.to, angle, np.zeros(2)
            )
            played.laid.append(reach.brings)
    played.laid.sort(key=lambda laid: laid.touch_s)
