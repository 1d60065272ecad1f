"""Plays a round and writes down every reach into the centre. Units are seconds and card lengths."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from numpy.typing import NDArray

from datasets.drawing.random_choices import Rng, pick
from datasets.simulator.moves import ArmMove, LaidCard
from datasets.simulator.own_cards import OwnCards
from referee.game.cards import Card, Suit
from referee.game.rules import Rules

TOO_LATE_TO_STOP_S = 0.45
"""A player who is beaten by more than this pulls back without touching the pile."""


@dataclass(frozen=True)
class PlayStyle:
    """`think_s` is the time between a player's moves, `pace` scales the time of a reach, `slide`
    how far a card skids, and `spacing` is the least distance between piles. The rest are chances.
    """

    think_s: float = 0.4
    race: float = 0.15
    misplay: float = 0.015
    feint: float = 0.02
    nudge: float = 0.01
    throw: float = 0.05
    both_hands: float = 0.3
    left_lying: float = 0.2
    left_hand: float = 0.25
    pinch: float = 0
    follow: float = 0
    """That another player has the next card ready, and plays it at once."""
    restless: bool = False
    pace: float = 1
    slide: float = 1
    spacing: float = 1.25


@dataclass(eq=False)
class _Pile:
    number: int
    at: NDArray[Any]
    cards: list[LaidCard] = field(default_factory=list)
    closed_until_s: float = 0

    @property
    def winner(self) -> LaidCard | None:
        return next((laid for laid in reversed(self.cards) if laid.ruling == "stands"), None)


class Round:
    """Making one plays it. `half_size` is the reach of the centre, across and down. It
    runs from `from_s` until `seconds`."""

    def __init__(
        self,
        rng: Rng,
        players: int,
        seconds: float,
        half_size: NDArray[Any],
        style: PlayStyle,
        from_s: float = 0,
        rules: Rules | None = None,
    ) -> None:
        self.laid: list[LaidCard] = []
        self.reaches: list[ArmMove] = []
        self._rng, self._manner, self._half_size = rng, style, half_size
        self.deck = (rules := rules or Rules()).deck
        self._hands = [OwnCards(rng, rules) for _ in range(players)]
        self._free_s = [0.0] * players
        self._piles: list[_Pile] = []
        self._agenda: list[tuple[float, int, Callable[[], None]]] = []
        self._order, self._now, self._last_start_s = itertools.count(), 0.0, seconds - 2.5
        for player in range(players):
            self._later(from_s + rng.uniform(0.7, 2), partial(self._think, player))
        while self._agenda:
            self._now, _, act = heapq.heappop(self._agenda)
            act()

    def _later(self, time_s: float, act: Callable[[], None]) -> None:
        heapq.heappush(self._agenda, (time_s, next(self._order), act))

    def _think(self, player: int) -> None:
        if self._now > self._last_start_s:
            return
        if self._now >= self._free_s[player]:
            self._move(player)
        pause_s = self._manner.think_s * self._rng.uniform(0.5, 1.5)
        self._later(max(self._now, self._free_s[player]) + pause_s, partial(self._think, player))

    def _move(self, player: int) -> None:
        rng, style, hand = self._rng, self._manner, self._hands[player]
        piles = [p for p in self._piles if p.winner and p.closed_until_s < self._now]
        for source in hand.offers():
            card = source[-1]
            fits = [p for p in piles if p.winner and self.deck.follows(card, p.winner.card)]
            if pile := (self._new_pile() if self.deck.starts(card) else pick(rng, fits or [None])):
                self._play(player, source, pile, self._now)
                if not self._follow_at_once(card, pile):
                    self._tempt_a_rival(card, pile)
                return self._use_other_hand(player, pile)
        luck = rng.random()
        quiet = [p for p in piles if self._is_quiet(p)]
        if not quiet or not hand.waste or luck > style.misplay + style.feint + style.nudge:
            return hand.busy_hands()
        pile = pick(rng, quiet)
        if luck < style.nudge:
            reach, shove = self._reach(player, self._now, pile.at), rng.normal(0, 0.1, 2)
            pile.at, pile.closed_until_s = pile.at + shove, reach.end_s
            reach.push = shove
            for laid in pile.cards:
                laid.shoves.append((reach.arrive_s, shove))
        elif self._turns_up_a_wrong_card(hand, pile):
            reach = self._play(player, hand.waste, pile, self._now)
            reach.touches = luck < style.nudge + style.misplay
            pile.closed_until_s = math.inf if reach.touches else reach.end_s
        return None

    def _turns_up_a_wrong_card(self, hand: OwnCards, pile: _Pile) -> bool:
        """People mistake a card for one like it: the next but one, or a like suit or colour."""
        assert pile.winner
        top, rng = pile.winner.card, self._rng
        deck, others = self.deck, [suit for suit in self.deck.suits if suit is not top.suit]
        if isinstance(top.suit, Suit):
            twin = next(suit for suit in others if Suit(suit).red == top.suit.red)
        else:
            twin = pick(rng, others)
        above = deck.height(top) + 1
        height, suit = pick(rng, ((above + 1, top.suit), (above, twin), (0, twin)))
        if 1 < height <= len(deck.ranks):
            hand.turn_up(deck.at_height(height, suit))
        return not deck.starts(hand.waste[-1]) and not deck.follows(hand.waste[-1], top)

    def _other_pile_for(self, card: Card, pile: _Pile) -> _Pile | None:
        others = (p for p in self._piles if p is not pile and p.closed_until_s < self._now)
        fits = (p for p in others if p.winner and self.deck.follows(card, p.winner.card))
        return next((p for p in fits if self._is_quiet(p)), None)

    def _use_other_hand(self, player: int, pile: _Pile) -> None:
        first = next(reach for reach in reversed(self.reaches) if reach.player == player)
        for source in self._hands[player].offers():
            other = self._other_pile_for(source[-1], pile)
            if other and self._rng.random() < self._manner.both_hands:
                reach = self._play(player, source, other, self._now + self._rng.uniform(0, 0.2))
                reach.left_hand = not first.left_hand
                return

    def _is_quiet(self, pile: _Pile) -> bool:
        recent = (r for r in self.reaches if r.end_s > self._now - 2)
        return all(math.dist(r.to, pile.at) > 0.6 for r in recent)

    def _new_pile(self) -> _Pile | None:
        for _ in range(60):
            at = self._rng.uniform(-1, 1, 2) * self._half_size
            if all(math.dist(at, pile.at) > self._manner.spacing for pile in self._piles):
                self._piles.append(_Pile(len(self._piles) + 1, at))
                return self._piles[-1]
        return None

    def _follow_at_once(self, card: Card, pile: _Pile) -> bool:
        after = self.deck.after(card)
        if not self._manner.follow or not after or self._rng.random() > self._manner.follow:
            return False
        landing_s = self.reaches[-1].arrive_s + self._rng.uniform(0.25, 0.6)
        for player in self._rng.permutation(len(self._hands)).tolist():
            hand = self._hands[player]
            if self._free_s[player] <= self._now and hand.turn_up(after):
                self._play(player, hand.waste, pile, landing_s - 0.38 * self._manner.pace)
                return True
        return False

    def _tempt_a_rival(self, card: Card, pile: _Pile) -> None:
        if self.deck.starts(card) or self._rng.random() > self._manner.race:
            return
        for rival in self._rng.permutation(len(self._hands)).tolist():
            hand = self._hands[rival]
            if self._free_s[rival] <= self._now and hand.turn_up(card):
                self._play(rival, hand.waste, pile, self._now + self._rng.uniform(0, 0.45))
                return

    def _reach(self, player: int, start_s: float, to: NDArray[Any]) -> ArmMove:
        rng, style = self._rng, self._manner
        arrive_s = start_s + rng.uniform(0.38, 0.7) * style.pace
        leave_s = arrive_s + rng.uniform(0.1, 0.35) * style.pace * (0.4 if style.restless else 1)
        end_s = leave_s + rng.uniform(0.3, 0.55) * style.pace
        self._free_s[player] = max(end_s, self._free_s[player])
        seed, left_hand = int(rng.integers(10**9)), rng.random() < style.left_hand
        self.reaches.append(reach := ArmMove(player, start_s, arrive_s, leave_s, end_s, to, seed))
        reach.left_hand, reach.pinch, reach.restless = left_hand, style.pinch, style.restless
        return reach

    def _play(self, player: int, source: list[Card], pile: _Pile, start_s: float) -> ArmMove:
        rng = self._rng
        reach = self._reach(player, start_s, pile.at + rng.normal(0, 0.07, 2))
        slide = rng.normal(0, pick(rng, (0.005, 0.02, 0.06)), 2) * self._manner.slide
        angle = pile.number * 2.1 + rng.normal(0, 0.3)
        reach.brings = LaidCard(
            source.pop(), player, pile.number, reach.arrive_s, reach.to, angle, slide
        )
        if rng.random() < self._manner.throw:
            reach.throw = rng.uniform(0.3, 0.8)
        self._later(reach.arrive_s, partial(self._land, reach, reach.brings, pile))
        return reach

    def _land(self, reach: ArmMove, laid: LaidCard, pile: _Pile) -> None:
        rng, winner = self._rng, pile.winner
        if winner and not self.deck.follows(laid.card, winner.card):
            gap_s = self._now - winner.touch_s
            laid.ruling = "beaten" if laid.card == winner.card and gap_s < 2 else "illegal"
            if pile.closed_until_s < math.inf and (
                gap_s > TOO_LATE_TO_STOP_S or laid.ruling == "illegal"
            ):
                reach.touches = False
            if reach.touches and laid.ruling == "beaten":
                laid.race_gap_s, winner.race_gap_s = gap_s, winner.race_gap_s or gap_s
        if not reach.touches:
            reach.takes, reach.throw = laid, 0
            self._hands[laid.player].waste.append(laid.card)
            self._go_on_to_another_pile(reach, laid, pile)
            return
        self.laid.append(laid)
        pile.cards.append(laid)
        if laid.ruling == "stands":
            if self.deck.ends(laid.card):
                self._later(self._now + 3, partial(self._turn_over, laid.player, pile))
        elif laid.ruling == "beaten" and rng.random() < 0.25:
            reach.throw, pause_s = 0, rng.uniform(0.1, 0.3)  # It takes a moment to see it.
            reach.leave_s, reach.end_s = reach.leave_s + pause_s, reach.end_s + pause_s
            self._free_s[laid.player] += pause_s
            self._lift(reach, laid, pile)
            self._go_on_to_another_pile(reach, laid, pile)
        elif rng.random() < self._manner.left_lying:
            pile.closed_until_s = reach.end_s + 0.5 if laid.ruling == "illegal" else 0
        else:
            fetcher = winner.player if winner and rng.random() < 0.2 else laid.player
            self._later(
                reach.end_s + rng.uniform(0.1, 1), partial(self._fetch, fetcher, laid, pile)
            )

    def _go_on_to_another_pile(self, reach: ArmMove, laid: LaidCard, pile: _Pile) -> None:
        if other := self._other_pile_for(laid.card, pile):
            onward = self._play(laid.player, self._hands[laid.player].waste, other, reach.leave_s)
            onward.origin, onward.seed, onward.left_hand = reach.to, reach.seed, reach.left_hand
            reach.end_s, other.closed_until_s = reach.leave_s, onward.leave_s

    def _fetch(self, player: int, laid: LaidCard, pile: _Pile) -> None:
        coming = (r for r in self.reaches if r.arrive_s > self._now and r.brings)
        if pile.cards[-1] is not laid or any(
            r.brings and r.brings.pile == pile.number for r in coming
        ):
            return
        if self._free_s[player] > self._now:
            self._later(self._free_s[player], partial(self._fetch, player, laid, pile))
        else:
            self._lift(self._reach(player, self._now, laid.at + laid.slide), laid, pile)

    def _lift(self, reach: ArmMove, laid: LaidCard, pile: _Pile) -> None:
        reach.takes, laid.lifted_s, pile.closed_until_s = laid, reach.leave_s, reach.leave_s
        pile.cards.remove(laid)
        self._hands[laid.player].waste.append(laid.card)

    def _turn_over(self, player: int, pile: _Pile) -> None:
        if self._free_s[player] <= self._now <= self._last_start_s:
            reach = self._reach(player, self._now, pile.at)
            pile.closed_until_s = math.inf
            if self._rng.random() < 0.3:
                reach.takes = pile.cards[-1]
            for laid in pile.cards:
                if reach.takes:
                    laid.lifted_s = reach.leave_s
                else:
                    laid.turned_s = reach.arrive_s
