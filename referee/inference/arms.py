"""The arms of a round: how each seat's looks, and so whose each card is."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.seats import Seat
from referee.inference.owners import ArmEvidence
from referee.inference.pile_evidence import Touch
from referee.inference.seat_chances import seat_chances, seat_features
from referee.inference.weights import Weights

MOST_KNOWN, SURELY, LEAST_CHANCE = 200, 0.9, 1e-4
Bringers = Mapping[Touch | None, float]
"""The touches that may have brought a card, with their chances. None is anyone's."""


class Arms:
    """`known` are arms from before a gap, which say how each seat's looks."""

    def __init__(
        self, seats: Sequence[Seat], weights: Weights, known: Sequence[ArmEvidence]
    ) -> None:
        self.seats, self._weights = seats, weights
        self._known: dict[Hashable, ArmEvidence] = {arm: arm for arm in known}

    @property
    def known(self) -> list[ArmEvidence]:
        """The latest arms that surely brought a card."""
        return list(self._known.values())

    def note(self, before: Iterable[Touch], now: Iterable[Touch]) -> None:
        """One pile's touches have changed."""
        old = {touch.spotted.key: touch for touch in before}
        sure = {touch.spotted.key: touch for touch in now if touch.spotted.chance > SURELY}
        for key in old.keys() - sure.keys():
            self._known.pop(key, None)
        self._known |= {key: touch.arm for key, touch in sure.items() if old.get(key) is not touch}
        while len(self._known) > MOST_KNOWN:
            del self._known[next(iter(self._known))]

    def seat_features(self, touches: Iterable[Touch]) -> dict[ArmEvidence, NDArray[Any]]:
        """Each arm is compared with those that surely brought another card."""
        known = self.known
        if not (arms := list(dict.fromkeys([*known, *(touch.arm for touch in touches)]))):
            return {}
        features = seat_features(arms, self.seats, self._weights, len(known))
        return dict(zip(arms, features, strict=True))

    def seat_chances(self, cards: Sequence[Bringers]) -> NDArray[Any]:
        """Shaped (cards, seats), from the arms alone."""
        cards = [
            {t: chance for t, chance in card.items() if chance > LEAST_CHANCE} for card in cards
        ]
        features = self.seat_features(touch for card in cards for touch in card if touch)
        every = np.array([*features.values()])
        by_arm = dict(
            zip(
                features,
                seat_chances(every, self.seats, self._weights) if features else (),
                strict=True,
            )
        )
        chances = np.full((len(cards), len(self.seats)), 1e-9)
        for row, card in zip(chances, cards, strict=True):
            for touch, chance in card.items():
                row += chance * (by_arm[touch.arm] if touch else 1 / len(row))
        return np.asarray(chances / chances.sum(1, keepdims=True))
