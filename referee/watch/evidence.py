"""What the camera learns of a pile: hands that stop at it, and clear views of its top card.

Places are in preview pixels.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.events import Window

SLACK_NS = 70_000_000


@dataclass(eq=False)
class Visit:
    """A hand's stop. It is filled in as the hand stays and leaves.

    `window` holds the moment at which a card in it would have touched, and `came_from` is where
    it was a little earlier, in card lengths from `at`. `brought` and `took` are the log-odds that
    it came and left with a card. `follows` is the same hand's last stop, if it came straight on.
    `arm` is a unit step towards the shoulder, and `clarity` about how many frames showed the hand.
    `glimpses` are the reader's odds for the card under its fingers. If the hand went out of
    sight on its way, it may have stopped anywhere from `at` to `beyond`. An `inferred` stop was
    not seen at all: a card seemed to fly in.
    """

    at: NDArray[Any]
    window: Window
    came_from: NDArray[Any]
    brought: float
    took: float = 0
    follows: Visit | None = None
    left_ns: int = 0
    still_ns: int = 0
    arm: NDArray[Any] = field(default_factory=lambda: np.zeros(2))
    colours: NDArray[Any] = field(default_factory=lambda: np.full((3, 3), np.nan))
    clarity: float = 0
    glimpses: list[NDArray[Any]] = field(default_factory=list)
    beyond: NDArray[Any] | None = None
    inferred: bool = False

    @property
    def time_ns(self) -> int:
        return self.window.middle_ns

    def nearest_to(self, place: NDArray[Any]) -> NDArray[Any]:
        if self.beyond is None:
            return self.at
        way = self.beyond - self.at
        return np.asarray(self.at + way * np.clip((place - self.at) @ way / (way @ way), 0, 1))

    def could_make(self, flight: Flight) -> bool:
        """Whether the hand came as a card was seen to land."""
        mine, its = self.window, flight.window
        return mine.after_ns - SLACK_NS < its.by_ns and its.after_ns < mine.by_ns + SLACK_NS

    def was_there_for(self, flight: Flight) -> bool:
        return self.window.after_ns < flight.window.after_ns < self.left_ns


@dataclass(frozen=True, eq=False)
class Flight:
    """How a card was seen to come to where it lies. `came_from` is in card lengths."""

    window: Window
    came_from: NDArray[Any]


@dataclass(eq=False)
class View:
    """The top card, lying still. `odds` holds the chance of each card of DECK, then of a back.

    `twin` is the first view that looked just like this one: it is that card, unmoved. The pile
    was last known to be untouched at `since_ns`.
    """

    time_ns: int
    at: NDArray[Any]
    odds: NDArray[Any]
    since_ns: int = 0
    flight: Flight | None = None
    twin: View | None = None
