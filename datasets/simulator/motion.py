"""Where every card and playing hand of a game is, at any instant."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from datasets.drawing.random_choices import heading
from datasets.simulator.layout import CARD_WIDTH, Vector
from datasets.simulator.piles import Carry, DealtCard, Place, Role
from datasets.simulator.play import Game

SKID_S, TURN_S = 0.12, 0.22
DROP_S = 0.14
"""A card makes up the last of its way to a pile, apart from the hand, in this time."""


@dataclass(frozen=True)
class HandPose:
    """The fields mean what they do in a `Reach`."""

    at: Vector
    grip: Vector
    pinch: float
    twist: float


@dataclass(frozen=True, eq=False)
class CardPose:
    """`roll` is about the card's length: 0 is face up and pi face down. `bow` is how far its ends
    are below its middle."""

    card: DealtCard
    at: Vector
    angle: float
    roll: float
    bow: float = 0


def _share(time_s: float, start_s: float, end_s: float) -> float:
    return min(1.0, max(0.0, (time_s - start_s) / (end_s - start_s)))


def _eased(share: float) -> float:
    """The smoothest start and stop, which is close to how people reach."""
    return share**3 * (10 - 15 * share + 6 * share**2)


def _roll(place: Place) -> float:
    return 0 if place.face_up else math.pi


class Motion:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._starts_s = [[reach.start_s for reach in hand.reaches] for hand in game.hands]
        self._cards = [
            (card, [carry.lift_s for carry in card.carries])
            for played in game.rounds
            for card in played.cards
        ]
        self._lying: dict[int, CardPose] = {}

    def hand(self, player: int, time_s: float) -> HandPose:
        reaches = self._game.hands[player].reaches
        index = max(1, bisect_right(self._starts_s[player], time_s) - 1)
        before, reach = reaches[index - 1], reaches[index]
        done = _eased(share := _share(time_s, reach.start_s, reach.end_s))
        done += (share - done) * 0.4 * reach.crisp
        way, bulge = reach.to - before.to, math.sin(math.pi * share) ** 1.5
        aside = heading(math.atan2(way[1], way[0]) + math.pi / 2) * reach.swerve
        return HandPose(
            before.to + way * done + np.append(aside, reach.arc) * bulge,
            before.grip + (reach.grip - before.grip) * done,
            before.pinch + (reach.pinch - before.pinch) * done,
            before.twist + (reach.twist - before.twist) * done,
        )

    def stock(self, player: int, time_s: float) -> Vector:
        """Where the other hand holds the stock. It sways, and follows the playing hand a little."""
        rest = self._game.layout.seats[player].stock_place
        sway = np.sin(time_s * np.array([1.3, 0.9, 1.7]) + 2.1 * player) * (0.006, 0.006, 0.003)
        return np.asarray(rest + sway + (self.hand(player, time_s).at - rest) * (0.06, 0.06, 0))

    def cards(self, time_s: float) -> tuple[list[CardPose], list[CardPose]]:
        """Those that lie still on the table, in the order they were put there, and those that
        move or are held. A card's pose is the same object for as long as it lies still."""
        lying, moving = list[tuple[float, float, CardPose]](), []
        stocks = [self.stock(player, time_s) for player in range(len(self._game.hands))]
        for card, lifts_s in self._cards:
            begun = bisect_right(lifts_s, time_s)
            carry = card.carries[begun - 1] if begun else None
            place = carry.to if carry else card.first_place
            if carry and time_s < carry.land_s:
                source = card.carries[begun - 2].to if begun > 1 else card.first_place
                moving.append(self._carried(card, source, carry, time_s))
            elif place.pile.role is Role.STOCK:
                at = place.at + stocks[card.owner]
                moving.append(CardPose(card, at, place.angle, _roll(place)))
            elif carry and place.pile.role is not Role.LAP:
                lying.append((carry.land_s, place.at[2], self._put_down(card, carry, time_s)))
        return [pose for *_, pose in sorted(lying, key=lambda one: one[:2])], moving

    def _put_down(self, card: DealtCard, carry: Carry, time_s: float) -> CardPose:
        place = carry.to
        if time_s < carry.land_s + SKID_S and carry.skid.any():
            to_go = (1 - _share(time_s, carry.land_s, carry.land_s + SKID_S)) ** 2
            at = place.at - np.append(carry.skid, 0) * to_go
            return CardPose(card, at, place.angle, _roll(place))
        if id(carry) not in self._lying:
            self._lying[id(carry)] = CardPose(card, place.at, place.angle, _roll(place))
        return self._lying[id(carry)]

    def _point(self, card: DealtCard, place: Place, time_s: float) -> Vector:
        is_held = place.pile.role is Role.STOCK
        return place.at + self.stock(card.owner, time_s) if is_held else place.at

    def _carried(self, card: DealtCard, source: Place, carry: Carry, time_s: float) -> CardPose:
        """The card goes with the hand, from exactly where it lay to exactly where it lands."""
        player, lift_s, land_s, target = carry.player, carry.lift_s, carry.land_s, carry.to
        first = self._point(card, source, lift_s) - self.hand(player, lift_s).at
        last = self._point(card, target, land_s) - self.hand(player, land_s).at
        last = last - np.append(carry.skid, 0)
        done = _eased(share := _share(time_s, lift_s, land_s))
        dropped = _share(time_s, max(lift_s, land_s - DROP_S), land_s) ** 2
        at = self.hand(player, time_s).at + first + (last - first) * dropped
        angle = source.angle + (target.angle - source.angle) * done
        roll = _roll(source) + (_roll(target) - _roll(source)) * done
        aloft = math.sin(math.pi * share) * min(1, max(0, at[2]) / 0.03)
        roll += 0.18 * aloft * self._game.layout.seats[player].side
        if carry.is_hidden:
            roll += math.pi * _eased(min(1, (time_s - lift_s) / TURN_S, (land_s - time_s) / TURN_S))
        if at[2] > 0:
            at[2] = max(at[2], abs(math.sin(roll)) * CARD_WIDTH / 2)
        return CardPose(card, at, angle, roll, 0.004 * aloft)
