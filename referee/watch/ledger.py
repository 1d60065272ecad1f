"""Numbering plays, settling whose they are, and turning them into events."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.cards import Card
from referee.game.events import Doubt, Event, Landing, PileFound, TakenBack, Window
from referee.game.seats import Seat

SURE_OF_PLAYER = 0.93
TWICE_IN_ONE_DECK = 6.0
"""The log-odds against it. It is not ruled out, since a card may have been misread."""
MOST_WEIGHED_TOGETHER = 8
MOST_CANDIDATES = 3


@dataclass(eq=False)
class Play:
    """`scores` holds each seat's log-likelihood, from the arms alone."""

    number: int
    card: Card
    pile: int
    window: Window
    at: tuple[int, int]
    scores: NDArray[Any]
    over: int | None
    doubts: tuple[Doubt, ...]
    gone_ns: float = math.inf
    told: Landing | None = None

    def shared_the_table(self, other: Play) -> bool:
        return self.window.middle_ns < other.gone_ns and other.window.middle_ns < self.gone_ns


def _chances(plays: Sequence[Play]) -> NDArray[Any]:
    """Each play's chance of being each seat's, given that a deck has one of each card."""
    candidates = [np.argsort(-play.scores, kind="stable")[:MOST_CANDIDATES] for play in plays]
    ways = np.array(list(itertools.product(*candidates)))
    worth = np.sum([play.scores[ways[:, i]] for i, play in enumerate(plays)], axis=0)
    for (i, a), (j, b) in itertools.combinations(enumerate(plays), 2):
        if a.shared_the_table(b):
            worth -= TWICE_IN_ONE_DECK * (ways[:, i] == ways[:, j])
    weights = np.exp(worth - worth.max())
    seats = len(plays[0].scores)
    return np.array([np.bincount(way, weights, seats) for way in ways.T]) / weights.sum()  # type: ignore[no-any-return]


class Ledger:
    def __init__(self, seats: Sequence[Seat]) -> None:
        self._names = [seat.name for seat in seats]
        self.plays: list[Play] = []
        self._news: list[Event] = []
        self._stirred: dict[Card, None] = {}

    def add(self, play: Play) -> Play:
        self.plays.append(play)
        self.revise(play)
        return play

    def revise(self, play: Play) -> None:
        self._stirred[play.card] = None

    def found(self, pile: int, top: Card) -> None:
        self._news.append(PileFound(pile, top))

    def take_back(self, play: Play, at_ns: int) -> None:
        play.gone_ns = at_ns
        self._news.append(TakenBack(play.number, at_ns))
        self.revise(play)

    def news(self) -> list[Event]:
        """The events since it was last asked."""
        landings = [landing for card in self._stirred for landing in self._settle(card)]
        news, self._news, self._stirred = [*landings, *self._news], [], {}
        return news

    def _settle(self, card: Card) -> list[Landing]:
        """The landings of this card that are new, or that the others have changed."""
        plays = [play for play in self.plays if play.card == card][-MOST_WEIGHED_TOGETHER:]
        if not self._names:
            return []
        changed = []
        for play, chances in zip(plays, _chances(plays), strict=True):
            unowned = chances.max() < SURE_OF_PLAYER and Doubt.UNSEEN not in play.doubts
            doubts = (*play.doubts, Doubt.PLAYER) if unowned else play.doubts
            player = self._names[int(chances.argmax())]
            landing = Landing(
                play.number, card, player, play.pile, play.window, play.at, play.over, doubts
            )
            if play.told is None or replace(play.told, revision=0) != landing:
                play.told = replace(landing, revision=play.told.revision + 1 if play.told else 0)
                changed.append(play.told)
        return changed
