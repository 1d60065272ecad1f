"""What a simulated round is made of. Units are seconds and card lengths."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from referee.game.cards import Card

OWN_PILE = 0
"""The pile number of a player's own cards."""


@dataclass(eq=False)
class LaidCard:
    """A card that touches a pile at `at`, slides by `slide`, and may be moved by `shoves`."""

    card: Card
    player: int
    pile: int
    touch_s: float
    at: NDArray[Any]
    angle: float
    slide: NDArray[Any]
    ruling: str = "stands"
    race_gap_s: float | None = None
    lifted_s: float = math.inf
    turned_s: float = math.inf
    shoves: list[tuple[float, NDArray[Any]]] = field(default_factory=list)


@dataclass(eq=False)
class ArmMove:
    """A hand goes out, stays at `to` from `arrive_s` to `leave_s`, and comes home.

    It comes from `origin` if it is already out. It stops `throw` short and lets the card fly,
    and it moves by `push` while it stays.
    """

    player: int
    start_s: float
    arrive_s: float
    leave_s: float
    end_s: float
    to: NDArray[Any]
    seed: int
    left_hand: bool = False
    brings: LaidCard | None = None
    takes: LaidCard | None = None
    touches: bool = True
    origin: NDArray[Any] | None = None
    throw: float = 0
    push: NDArray[Any] | None = None
    mug: bool = False
    pinch: float = 0
    """The chance that the card is held by a corner."""
    restless: bool = False
    """Whether the hand keeps drifting while its card is down."""
