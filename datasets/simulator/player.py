"""What one simulated player does, from the deal to the sweeping up."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy as np

from datasets.drawing.random_choices import Rng, pick
from datasets.simulator.centre import Centre, Foundation, Play
from datasets.simulator.layout import Seat, Vector
from datasets.simulator.moves import Clock, Hand, Waits
from datasets.simulator.own_cards import OwnCards
from datasets.simulator.piles import DealtCard, Pile
from referee.game.cards import Card
from referee.game.rules import Rules

TOO_LATE_TO_STOP_S = 0.45
"""A player who is beaten by more than this pulls back without touching the pile."""
HOVER_HEIGHTS = 0.035, 0.08
"""Metres: the least and the most at which a card that is not played is held over its pile."""
CALL_AFTER_S = 0.3
"""From the last Demon card's landing to the call."""


@dataclass(frozen=True)
class PlayStyle:
    """`think_s` is the time between a player's moves, and `pace` scales the time of a reach.
    `skid`, `drift` and `spacing` are metres: how far a card slides as it lands, how far a pile
    creeps with each card, and the least distance between foundations. The rest are chances."""

    think_s: float = 0.3
    pace: float = 1
    skid: float = 0.003
    drift: float = 0.0005
    spacing: float = 0.11
    race: float = 0.6
    """That a card which has just come up is the one that a rival is reaching for."""
    waits_for_a_rival: float = 0
    """That a player puts off looking at a new card until someone else reaches for the centre."""
    tall_piles: float = 0.3
    """That a lucky card goes on the tallest foundation, so that some are finished."""
    waste_luck: float = 0.45
    """That a card which is turned up from the stock can be played."""
    misplay: float = 0.03
    holds_on: float = 0.3
    """That a card which does not stand is pulled back without being let go."""
    pat: float = 0.02
    """That a player who cannot play squares a foundation with an empty hand."""
    feint: float = 0.03
    nudge: float = 0.02
    rest: float = 0
    """That a player who cannot play leaves a hand lying by the centre for a few seconds."""
    throw: float = 0.05
    detour: float = 0
    """That a card is brought beyond or beside its pile, and only then to it."""
    hides: float = 0
    """That a card is carried face down, and turned over as it lands."""
    left_lying: float = 0.1
    """That a card which does not stand is never taken back. A Demon card always is."""
    late: float = 0.4
    """That a card which is on its way at the call still lands."""
    false_call: float = 0
    """That a player with one to three Demon cards left calls, at each move. It happens once."""
    face_up_demon: float = 0.4
    pushes_together: float = 0.7
    """That a player who sweeps up slides the foundations into one heap, and does not carry each."""


@dataclass
class Calls:
    """How a round stops: for a moment at a false call, and for good when someone goes out."""

    give_up_s: float
    caller: int | None = None
    went_out_s: float = math.inf
    false: list[tuple[int, float]] = field(default_factory=list)

    @property
    def end_s(self) -> float:
        return min(self.went_out_s, self.give_up_s)


@dataclass
class Player:
    """`luck` is the chance that a Demon card can be played as soon as it comes up. `gone_s` is when
    each one left the pile for good, and `demon_cards` is the pile as dealt, from the top down."""

    rng: Rng
    clock: Clock
    number: int
    seat: Seat
    hand: Hand
    own: OwnCards
    centre: Centre
    calls: Calls
    rules: Rules
    style: PlayStyle
    demon_size: int
    is_demon_face_up: bool
    luck: float
    gone_s: list[float] = field(default_factory=list)
    demon_cards: list[DealtCard] = field(default_factory=list)

    @property
    def left(self) -> int:
        return self.demon_size - len(self.gone_s)

    def deal(self) -> Waits:
        hand, own = self.hand, self.own
        yield self.rng.uniform(0.2, 0.6)
        if own.lap.cards:
            yield from hand.move(own.lap, own.stock, len(own.cards), face_up=False)
        yield from hand.move(own.stock, own.demon, self.demon_size, self.is_demon_face_up)
        self.demon_cards = own.demon.cards[::-1]
        for pile in own.work:
            yield from hand.move(own.stock, pile)
            own.choose_face(pile.cards[-1])
        if not self.is_demon_face_up:
            yield from hand.move(own.demon, own.demon)
        yield from hand.withdraw(0.4)

    def play(self) -> Waits:
        while not self._is_over:
            think_s = self.style.think_s * self.rng.uniform(0.5, 1.5)
            is_out_far = math.dist(self.hand.reaches[-1].to, self.hand.home) > 0.3
            yield from self.hand.withdraw(think_s + 0.15 * is_out_far)
            for _, called_s in self.calls.false:
                yield max(0, called_s + 2 - self.clock.now_s)
            if self._happens(self.style.waits_for_a_rival):
                yield from self._wait_for_a_rival()
            if not self._is_over:
                yield from self._next_move()
        yield from self.hand.withdraw(0.45)
        if self.calls.caller == self.number:
            yield from self.hand.raise_up()
        yield from self.hand.go(self.hand.home)

    def _wait_for_a_rival(self) -> Waits:
        tops = (pile.cards[-1] for pile in (self.own.demon, self.own.waste) if pile.cards)
        if any(card.place.face_up and card.chosen_face is None for card in tops):
            from_s, intended = self.clock.now_s, self.centre.intended
            while self.clock.now_s < from_s + 0.7 and all(s < from_s for s, _ in intended.values()):
                yield 0.04

    @property
    def _is_over(self) -> bool:
        return self.clock.now_s >= self.calls.end_s

    def _happens(self, chance: float) -> bool:
        return bool(self.rng.random() < chance)

    def _next_move(self) -> Waits:
        own, style, deck = self.own, self.style, self.rules.deck
        if own.demon.cards and not own.demon.cards[-1].place.face_up:
            return self.hand.move(own.demon, own.demon)
        if self.left <= 3 and not self.calls.false and self._happens(style.false_call):
            self.calls.false.append((self.number, self.clock.now_s))
            return self.hand.raise_up()
        self._look(own.demon, self.luck)
        self._look(own.waste, style.waste_luck)
        moves = list(own.moves())
        for source in (pile for pile in own.on_table if pile.cards):
            card = source.cards[-1].face
            if takers := self.centre.takers(card):
                nearest = min(takers, key=lambda one: math.dist(one.pile.at, source.at))
                return self._play_to(source, nearest)
            if deck.starts(card) and (started := self.centre.start(self.seat)):
                return self._play_to(source, started)
            if moves and moves[0][0] is source is own.demon:
                break
        if moves and (moves[0][0] is not own.waste or self._happens(0.6)):
            return self._build(*moves[0])
        return self._idle_move()

    def _idle_move(self) -> Waits:
        """When no card can be played."""
        quiet = [one for one in self.centre.open if not one.coming]
        for one in quiet:
            if one.top and self.rules.deck.ends(one.top):
                return self._turn_over(one)
        for source in (pile for pile in (self.own.demon, self.own.waste) if pile.cards):
            for one in (one for one in quiet if self._looks_right(source.cards[-1].face, one)):
                if self._happens(2 * self.style.misplay):
                    return self._play_to(source, one, is_mistaken=True)
                if self._happens(2 * self.style.feint):
                    return self._play_to(source, one)
        if self._happens(self.style.nudge):
            return self._nudge(pick(self.rng, [None, *quiet]))
        if quiet and self._happens(self.style.pat):
            return self._pat(pick(self.rng, quiet))
        if self.style.rest and self._happens(self.style.rest):
            return self._rest()
        return self._turn_stock()

    def _pat(self, foundation: Foundation) -> Waits:
        yield from self.hand.go(foundation.pile.cards[-1].place.at)
        yield self.rng.uniform(0.05, 0.4)

    def _rest(self) -> Waits:
        yield from self.hand.go(np.append(self.seat.on_table(self.rng.normal((0, 0.12), 0.04)), 0))
        yield min(self.rng.uniform(1.5, 3.5), max(0, self.calls.end_s - self.clock.now_s))

    def _look(self, pile: Pile, luck: float) -> None:
        """At the top card, which gets its face if it has just come up."""
        if not pile.cards:
            return
        centre, own, deck = self.centre, self.own, self.rules.deck
        wishes: list[Callable[[Card], bool]] = []
        if self._happens(self.style.race):
            wanted = [
                card for at_s, card in centre.intended.values() if self.clock.now_s - at_s < 0.4
            ]
            wishes.append(lambda card: card in wanted and bool(centre.takers(card)))
        if self._happens(luck):
            if self._happens(self.style.tall_piles):
                tops = sorted((one.top for one in centre.open if one.top), key=deck.height)
                wishes += [partial(deck.follows, under=top) for top in reversed(tops)]
            wishes.append(lambda card: bool(centre.takers(card)))
            wishes.insert(0 if self._happens(0.12) else len(wishes), deck.starts)
            if pile is own.demon:
                at = 0 if self._happens(0.4) else len(wishes)
                wishes.insert(at, lambda card: any(own.builds(card, work) for work in own.work))
        own.choose_face(pile.cards[-1], *wishes)

    def _looks_right(self, card: Card, foundation: Foundation) -> bool:
        """People mistake a card for one like it: the next but one, or the next in another suit."""
        deck, top = self.rules.deck, foundation.top
        assert top
        return deck.height(card) - deck.height(top) == (2 if card.suit is top.suit else 1)

    def _play_to(self, source: Pile, foundation: Foundation, is_mistaken: bool = False) -> Waits:
        hand, pile, card, rng = self.hand, foundation.pile, source.cards[-1], self.rng
        self.centre.intended[self.number] = self.clock.now_s, card.face
        foundation.coming += 1
        yield from hand.take(source)
        (place,) = hand.aim(pile)
        if self.style.detour and self._happens(self.style.detour):
            aside = np.append(
                rng.normal((pile.at - source.at) * 0.05, 0.03), rng.uniform(0.01, 0.04)
            )
            yield from hand.go(place.at + aside)
        # The hand stops just above the pile, or well short of it to throw, and the card drops.
        short = (source.at - pile.at) * 0.18 * self._happens(self.style.throw)
        yield from hand.go(place.at + np.append(short, 0.008 + 0.4 * math.hypot(*short)), 0.04)
        foundation.coming -= 1
        ruling = self._ruling(card.face, foundation, is_mistaken)
        play = Play(card, source.role, foundation, self.clock.now_s, place.at[:2], ruling)
        self.centre.record(play)
        if ruling is None:
            yield from self._hover(place.at)
            yield from hand.put(source)
            return
        hand.release([place.on_top()], bool(self.style.hides) and self._happens(self.style.hides))
        self._creep(pile)
        if ruling == "stands":
            self._count_gone(source, play.time_s)
        elif source is self.own.demon or not self._happens(self.style.left_lying):
            yield from self._take_back(play, source)
        yield rng.uniform(0.4, 1.6) * hand.habits.press_s * self.style.pace

    def _hover(self, over: Vector) -> Waits:
        """The reach that has just ended stops short. It may then drift on, above the pile."""
        height = self.rng.uniform(*HOVER_HEIGHTS)
        self.hand.stop_short(self.rng.uniform(0.7, 0.95), 1.3 * height)
        if self._happens(0.6):
            yield from self.hand.go(over + np.array([0, 0, height]), 0, self.rng.uniform(0.15, 0.4))

    def _ruling(self, card: Card, foundation: Foundation, is_mistaken: bool) -> str | None:
        """None if the player sees in time that the card cannot go there."""
        ruling, now_s = self.centre.ruling(card, foundation), self.clock.now_s
        if not foundation.is_open:
            return None
        if self._is_over:
            is_late = ruling == "stands" and now_s > self.calls.went_out_s + CALL_AFTER_S
            return "late" if is_late and self._happens(self.style.late) else None
        if ruling == "beaten":
            return ruling if now_s - foundation.standing[-1].time_s < TOO_LATE_TO_STOP_S else None
        return ruling if ruling == "stands" or is_mistaken else None

    def _take_back(self, play: Play, source: Pile) -> Waits:
        play.foundation.is_open = False
        if math.dist(play.at, self.hand.reaches[-1].to[:2]) < 0.02 and self._happens(
            self.style.holds_on
        ):
            yield self.rng.uniform(0.06, 0.45)
            self.hand.lift(play.foundation.pile)
        else:
            yield self.rng.uniform(0.05, 0.35)
            if play.ruling != "beaten" or self._happens(0.8):
                yield from self.hand.withdraw(self.rng.uniform(0.2, 0.45))
                yield self.rng.uniform(0, 0.8)
            yield from self.hand.take(play.foundation.pile)
        play.lifted_s, play.foundation.is_open = self.clock.now_s, True
        yield from self.hand.put(source)

    def _build(self, source: Pile, target: Pile, count: int) -> Waits:
        yield from self.hand.take(source, count)
        places = self.hand.aim(target)
        yield from self.hand.go(places[0].at + np.array([0, 0, 0.004]))
        if self._is_over and source is self.own.demon:
            yield from self.hand.put(source)
            return
        self.hand.release(places)
        self._creep(target)
        self._count_gone(source, self.clock.now_s)
        yield 0.08

    def _count_gone(self, source: Pile, time_s: float) -> None:
        if source is self.own.demon:
            self.gone_s.append(time_s)
            if not self.left:
                self.calls.caller, self.calls.went_out_s = self.number, time_s

    def _turn_stock(self) -> Waits:
        stock, waste = self.own.stock, self.own.waste
        if stock.cards:
            yield from self.hand.move(stock, waste, min(3, len(stock.cards)))
            self._creep(waste)
        elif waste.cards:
            yield from self.hand.move(waste, stock, len(waste.cards), face_up=False)

    def _creep(self, pile: Pile) -> None:
        pile.at = pile.at + self.rng.normal(0, self.style.drift, 2)

    def _nudge(self, foundation: Foundation | None) -> Waits:
        """Shifts a foundation, or else the Demon pile."""
        pile = foundation.pile if foundation else self.own.demon
        pile.at = pile.at + self.rng.normal(0, 0.009, 2)
        if foundation:
            foundation.is_open = False
        yield from self.hand.push(pile, pile)
        if foundation:
            foundation.is_open = True

    def _turn_over(self, foundation: Foundation) -> Waits:
        """A finished pile is left face down, or taken off the table."""
        foundation.is_open, pile = False, foundation.pile
        if self._happens(0.3):
            return self.hand.move(pile, self.own.lap, len(pile.cards))
        return self.hand.move(pile, pile, len(pile.cards), face_up=False)

    def spread(self, leftovers: Pile) -> Waits:
        """Lays what is left of the Demon pile face up, to be counted."""
        yield self.rng.uniform(0, 0.5)
        demon = self.own.demon
        yield from self.hand.move(demon, leftovers, len(demon.cards))
        yield from self.hand.go(self.hand.home)

    def sweep(self, piles: list[Pile]) -> Waits:
        """Takes these piles off the table, and then the player's own."""
        yield self.rng.uniform(0, 0.5)
        own = self.own
        groups = [piles] if self._happens(self.style.pushes_together) else [[one] for one in piles]
        for group in (*groups, own.on_table):
            for pile, onto in pairwise([*(pile for pile in group if pile.cards), own.lap]):
                onto.step = 0
                yield from self.hand.push(pile, onto)
        if own.stock.cards:
            yield from self.hand.push(own.stock, own.lap)
        yield from self.hand.go(self.hand.home)
