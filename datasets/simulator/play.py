"""Plays true rounds at a table. There are no pictures here, only who moved which card, and when."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from datasets.drawing.random_choices import Rng, heading
from datasets.simulator.centre import Centre
from datasets.simulator.layout import Layout
from datasets.simulator.moves import Clock, Hand
from datasets.simulator.own_cards import OwnCards
from datasets.simulator.piles import DealtCard, Pile, Role
from datasets.simulator.player import Calls, Player, PlayStyle
from referee.game.rules import Rules

DEALS = 300
"""How many are tried, in search of one that ends in time."""
SPREAD_STEP, SPREAD_BEYOND_CENTRE = 0.021, 0.115
"""Metres between leftover cards, and from the last place for a foundation to their row."""


@dataclass(frozen=True)
class GameSpec:
    """Someone goes out within `play_s` of each round's start. `demon_sizes` are handicaps, which
    the seats take in turn. After a round the table is still for `pause_s`. With `spreads`, the
    leftovers are first laid out to be counted. The last round is swept up only with `sweeps`. The
    luckiest player has at least this much `luck`."""

    rules: Rules = field(default_factory=Rules)
    style: PlayStyle = field(default_factory=PlayStyle)
    play_s: float = 40
    rounds: int = 1
    demon_sizes: Sequence[int] = ()
    pause_s: float = 2
    spreads: bool = False
    sweeps: bool = False
    luck: float = 0.3


class Round:
    """Making one deals it and plays it. If nobody has gone out after `play_s`, play just stops."""

    def __init__(
        self, rng: Rng, layout: Layout, spec: GameSpec, clock: Clock, hands: list[Hand], luck: float
    ) -> None:
        self._layout, self._spec, self._clock = layout, spec, clock
        rules, style = spec.rules, spec.style
        self.centre = Centre(rng, layout, rules.deck, style.spacing)
        self.calls = Calls(math.inf)
        self.leftovers: list[Pile] = []
        self.dealt_from_s, self.counted_s, self.swept_from_s = clock.now_s, math.inf, math.inf
        sizes = spec.demon_sizes or [rules.demon_pile]
        lucks = luck * rng.permutation([1, *rng.uniform(0.4, 1, len(hands) - 1)])
        self.players = [
            Player(
                rng, clock, n, seat, hands[n], OwnCards(rng, n, seat, rules, clock.now_s > 0),
                self.centre, self.calls, rules, style, sizes[n % len(sizes)],
                bool(rng.random() < style.face_up_demon), lucks[n],
            )
            for n, seat in enumerate(layout.seats)
        ]  # fmt: skip
        clock.run(player.deal() for player in self.players)
        clock.now_s += 0.5
        self.began_s, self.calls.give_up_s = clock.now_s, clock.now_s + spec.play_s
        clock.run(player.play() for player in self.players)
        for player in self.players:
            for card in player.own.cards:
                player.own.choose_face(card)

    @property
    def cards(self) -> list[DealtCard]:
        return [card for player in self.players for card in player.own.cards]

    def finish(self, sweeps: bool) -> None:
        clock = self._clock
        if self._spec.spreads:
            spreaders = [player for player in self.players if player.left]
            self.leftovers = [self._place_to_spread(player) for player in spreaders]
            clock.run(map(Player.spread, spreaders, self.leftovers))
        clock.now_s += self._spec.pause_s
        self.counted_s = clock.now_s
        if sweeps:
            self.swept_from_s = clock.now_s
            shares: list[list[Pile]] = [[] for _ in self.players]
            for pile in (*(one.pile for one in self.centre.foundations), *self.leftovers):
                nearest = min(self.players, key=lambda one: math.dist(one.seat.origin, pile.at))
                shares[nearest.number if pile.owner is None else pile.owner].append(pile)
            clock.run(map(Player.sweep, self.players, shares))

    def _place_to_spread(self, player: Player) -> Pile:
        """On the player's side of the foundations."""
        seat = player.seat
        way = seat.origin / math.hypot(*seat.origin)
        middle = way * np.min((self._layout.centre + SPREAD_BEYOND_CENTRE) / (np.abs(way) + 1e-6))
        first = middle - heading(seat.facing - math.pi / 2) * SPREAD_STEP * (player.left - 1) / 2
        return Pile(Role.LEFTOVERS, player.number, first, seat.facing, 0.0008, SPREAD_STEP)


@dataclass(frozen=True)
class Game:
    """Rounds at one table, from the first deal at 0 until `end_s`."""

    layout: Layout
    rounds: list[Round]
    hands: list[Hand]
    end_s: float

    @classmethod
    def play(cls, rng: Rng, layout: Layout, spec: GameSpec) -> Game:
        """Each round is dealt again, with more luck, until someone goes out in time."""
        clock, style, rounds = Clock(), spec.style, list[Round]()
        hands = [
            Hand(rng, clock, n, seat, style.pace * rng.uniform(0.9, 1.1), style.skid)
            for n, seat in enumerate(layout.seats)
        ]
        for number in range(1, spec.rounds + 1):
            from_s, reaches = clock.now_s, [copy.copy(hand.reaches) for hand in hands]
            for deal in range(DEALS):
                played = Round(rng, layout, spec, clock, hands, min(1, spec.luck + 0.03 * deal))
                if played.calls.caller is not None:
                    break
                clock.now_s = from_s
                for hand, before in zip(hands, reaches, strict=True):
                    hand.reaches = copy.copy(before)
            else:
                raise ValueError(
                    f"Nobody went out within {spec.play_s:g} s in {DEALS} deals. "
                    "Allow more time, or deal smaller Demon piles."
                )
            played.finish(spec.sweeps or number < spec.rounds)
            rounds.append(played)
        return cls(layout, rounds, hands, clock.now_s)
