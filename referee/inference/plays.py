"""Landings to a round's events, with corrections to those that were reported before."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from numpy.typing import NDArray

from referee.game.cards import Card
from referee.game.events import Doubt, Event, Landing, PileFound, Retracted, TakenBack
from referee.game.seats import Seat
from referee.inference.centre_piles import CentrePiles
from referee.inference.false_rivals import false_rivals
from referee.inference.landings import LandingFinder
from referee.inference.observations import MS
from referee.inference.own_cards import SETTLED_NS, OwnCards
from referee.inference.owners import one_each
from referee.inference.pile_rules import FoundationRules, Role
from referee.inference.pile_sequence import PileSequence
from referee.inference.piles import Pile
from referee.inference.play_estimates import Foundation, PlayEstimate, foundations
from referee.inference.settled_races import SettledRaces, is_open

PATIENCE_NS = 700 * MS
"""A doubt is raised once its pile has been quiet this long."""
DETAILS_NS = 500 * MS
LEAST_CANDIDATE = 0.02
OF_THE_CARD = {Doubt.CARD, Doubt.FOUL, Doubt.OWN_PILE}
MOST_REVISED = 200
"""Plays further back than this keep their players, so that a long round costs no more a play."""


@dataclass(frozen=True)
class PileView:
    """`corners` are pixels of the picture. `top` is None for a pile that is turned over."""

    number: int
    corners: list[list[int]]
    top: Card | None


@dataclass(frozen=True)
class Place:
    """Any place where cards lie, in pixels of the picture. `key` is its own for good, and `number`
    is 0 unless it is a foundation. If it `was_there` when the watching began, `found` is the card
    that it showed."""

    key: Hashable
    number: int
    at: tuple[float, float]
    card_px: float
    was_there: bool
    found: Card | None


@dataclass(eq=False)
class _Reported:
    play: int
    pile: int
    estimate: PlayEstimate
    landing: Landing | None = None
    is_gone: bool = False
    has_no_rival: bool = False
    by_own_cards: dict[str, float] = field(default_factory=dict)

    @property
    def ruled_by(self) -> tuple[object, ...]:
        """A change to this is told at once."""
        own = self.estimate
        over = own.over and own.over.key
        return self.play, self.pile, over, own.card, own.gone_ns is None, tuple(own.doubts)

    @property
    def details(self) -> tuple[object, ...]:
        """Changes to these details are told with the next news, or after DETAILS_NS."""
        estimate = self.estimate
        arms = [
            (t and t.spotted.key, round(p, 2)) for t, p in estimate.bringers.items() if p > 0.005
        ]
        return arms, estimate.window, estimate.at, estimate.gone_ns


class PlayReporter:
    """With no centre zone, some piles in view may be players' own."""

    def __init__(self, finder: LandingFinder) -> None:
        self.finder, self._deck = finder, finder.last.deck
        self._runs: dict[Pile, list[Foundation]] = {}
        self._numbers: dict[tuple[Pile, int], int] = {}
        self._centre = CentrePiles(self._runs, self._numbers)
        self._reported: dict[Pile, list[_Reported]] = {}
        self._rules = FoundationRules(self._deck, finder.weights.priors)
        self._sequences: dict[Pile, PileSequence] = {}
        self._found: dict[int, Card] = {}
        self._waiting: set[Pile] = set()
        self._plays, self._piles = itertools.count(1), itertools.count(1)
        self._events: list[Event] = []
        self._report_by_ns, self._races = math.inf, SettledRaces(finder.arms)
        self.own_cards, self._table = OwnCards(finder.last, finder.arms.seats), finder.last.table

    @property
    def piles(self) -> list[PileView]:
        views = []
        for pile, runs in self._runs.items():
            number = self._numbers.get((pile, len(runs) - 1))
            if number and not (pile.is_bare or pile.is_own):
                top = next((r for r in reversed(pile.rests) if r.is_released), pile.rests[-1])
                corners = self.finder.last.camera.pixels(top.clearest.outline)
                views.append(PileView(number, corners, runs[-1].top))
        return views

    @property
    def places(self) -> list[Place]:
        last = self.finder.last
        return [
            Place(
                pile,
                self._numbers.get((pile, 0), 0),
                (at.real, at.imag),
                last.card_px,
                runs[0].was_there,
                runs[0].found,
            )
            for pile, runs in self._runs.items()
            if pile.is_firm and not pile.is_bare
            for at in [last.camera.in_picture(pile.at)]
        ]

    def adopt(self, place: Place, under: Card | None = None) -> None:
        """Takes cards that lay there from the start for a foundation, on another's word. If what
        it showed was a misplay, the pile stands at the card `under` that."""
        for pile, runs in self._runs.items():
            if pile is place.key and under:
                self._sequences[pile] = PileSequence(self._rules, self.finder.weights, str(under))
            if pile is place.key and (pile, 0) not in self._numbers:
                self._number(pile, 0, runs[0])
                self._waiting.add(pile)

    def reseat(self, seats: Sequence[Seat]) -> list[Event]:
        """Works out again whose each card was."""
        self.finder.arms.seats = seats
        for reported in itertools.chain(*self._reported.values()):
            reported.by_own_cards = {}
        self._read_map()
        self._report()
        events, self._events = self._events, []
        return events

    def _number(self, pile: Pile, index: int, run: Foundation) -> int:
        """What lay on it at first is told too, and again if later evidence changes that."""
        if (pile, index) not in self._numbers:
            self._numbers[pile, index] = next(self._piles)
        number = self._numbers[pile, index]
        if run.found and run.found != self._found.get(number):
            self._found[number] = run.found
            self._events.append(PileFound(number, run.found))
        return number

    def update(self, changed: Sequence[Pile], now_ns: float) -> list[Event]:
        """The events that follow from the finder's `changed` piles. With an infinite `now_ns`
        nothing is held back: a card that is still under a hand is taken as it lies."""
        weights = self.finder.weights
        for pile in changed:
            if pile not in self._sequences:
                self._sequences[pile] = PileSequence(self._rules, weights)
            watch = self.finder.watches.get(pile)
            cards = self._sequences[pile].decode(watch.evidence if watch else ())
            self._runs[pile] = foundations(cards, weights, self._deck)
        due = [p for p in self._runs if p in self._waiting and now_ns - p.stirred_ns >= PATIENCE_NS]
        if self._table is not self.finder.last.table:
            self._read_map()
            due += self._with_open_races(now_ns)
        for pile in dict.fromkeys([*changed, *due]):
            self._report_by_ns = min(self._report_by_ns, now_ns + self._revise(pile, now_ns))
        for pile in (pile for pile in changed if pile not in self.finder.watches):
            del self._runs[pile], self._reported[pile], self._sequences[pile]
        if now_ns >= self._report_by_ns:
            self._report()
        events, self._events = self._events, []
        return events

    def _read_map(self) -> None:
        self._table = self.finder.last.table
        self.own_cards = OwnCards(self.finder.last, self.finder.arms.seats)
        for reported in itertools.chain(*self._reported.values()):
            if self._weigh_own_cards(reported):
                self._report_by_ns = -math.inf

    def _with_open_races(self, now_ns: float) -> list[Pile]:
        """The piles with a race that players' own cards may yet settle."""
        from_ns, piles = now_ns - 3 * SETTLED_NS, self._runs if self.own_cards.layouts else {}
        claims = ((pile, one) for pile, runs in piles.items() for one in runs[-1].estimates)
        return [pile for pile, one in claims if is_open(one) and one.window.by_ns > from_ns]

    def _weigh_own_cards(self, reported: _Reported) -> bool:
        """Whether that has changed. What a player's piles once said outlasts them."""
        play, before = reported.estimate, reported.by_own_cards
        now = self.own_cards.odds_of(play.card, play.window, play.gone_ns)
        reported.by_own_cards = before | now
        return reported.by_own_cards != before

    def _is_settled(self, estimate: PlayEstimate, pile: Pile, now_ns: float) -> bool:
        """What may yet change is held back, unless it is plainly fair or plainly beaten."""
        seen = estimate.seen
        if (
            now_ns
            - max(
                min(pile.stirred_ns, estimate.window.by_ns + 3 * PATIENCE_NS), estimate.window.by_ns
            )
            >= PATIENCE_NS
        ):
            return True
        if seen is None or set(estimate.doubts) - {Doubt.ORDER}:
            return False
        is_plain = estimate.role is Role.FAIR or (bool(seen.rests) and estimate.role is Role.RIVAL)
        return is_plain or seen.is_released or seen.gone_ns is not None

    def _revise(self, pile: Pile, now_ns: float) -> float:
        """Brings the pile's plays up to date, and returns how long the news of that can wait. Any
        others that were told of it were mistakes."""
        before, after = self._reported.get(pile, []), []
        unmatched = list(before)
        ruled_by, details = [t.ruled_by for t in before], [t.details for t in before]
        self._waiting.discard(pile)
        for index, run in enumerate(self._runs[pile]):
            if not self._centre.has(pile, index, self.finder.last, now_ns == math.inf):
                continue
            estimates = self._races.of(run.estimates, self.own_cards, now_ns)
            # A card that is told without those under it would be judged as if it came first.
            settled = [n for n, c in enumerate(estimates) if self._is_settled(c, pile, now_ns)]
            for position, estimate in enumerate(estimates):
                if self._centre.may_be_own(pile, index, self.finder.last):
                    if estimate.role is Role.MISPLAY:  # Any card may go on a player's own pile.
                        continue
                    estimate.doubts += {Doubt.OWN_PILE} - set(estimate.doubts)
                reported = next(
                    (t for t in unmatched if t.estimate.key == estimate.key), None
                ) or next(
                    (
                        t
                        for t in unmatched
                        if t.estimate.card == estimate.card
                        and not any(t.estimate.key == c.key for c in estimates)
                    ),
                    None,
                )
                is_settled = bool(settled) and position <= settled[-1]
                if not is_settled:
                    self._waiting.add(pile)
                if reported and not (reported.is_gone and estimate.gone_ns is None):
                    unmatched.remove(reported)
                    reported.estimate = estimate if is_settled else reported.estimate
                    reported.pile = self._number(pile, index, run)
                    after.append(reported)
                elif is_settled:
                    after.append(
                        _Reported(next(self._plays), self._number(pile, index, run), estimate)
                    )
            if run.found:
                self._number(pile, index, run)
        self._events += [Retracted(reported.play) for reported in unmatched if reported.landing]
        self._reported[pile] = after
        if ruled_by != [reported.ruled_by for reported in after]:
            return 0
        return math.inf if details == [reported.details for reported in after] else DETAILS_NS

    def _report(self) -> None:
        self._report_by_ns = math.inf
        every = sorted(
            (t for reported in self._reported.values() for t in reported),
            key=lambda t: t.estimate.window.by_ns,
        )
        every, seats = every[-MOST_REVISED:], self.finder.arms.seats
        chances = self.finder.arms.seat_chances([reported.estimate.bringers for reported in every])
        for row, reported in zip(chances, every, strict=True):
            self._weigh_own_cards(reported)
            row *= [reported.by_own_cards.get(seat.name, 1) for seat in seats]
            row /= row.sum()
        every, chances = self._without_false_rivals(every, chances)
        by_arm = chances.copy()
        spans = [(t.estimate.window.middle_ns, t.estimate.gone_ns or math.inf) for t in every]
        one_each(chances, [reported.estimate.card for reported in every], spans)
        plays = {reported.estimate.key: reported.play for reported in every}
        for reported, row, own in zip(every, chances.tolist(), by_arm.tolist(), strict=True):
            estimate, order = reported.estimate, sorted(range(len(row)), key=lambda n: -row[n])
            doubts = self._doubts(estimate, row[order[0]], own[order[0]])
            if reported.has_no_rival:
                doubts = tuple(doubt for doubt in doubts if doubt is not Doubt.ORDER)
            at = self.finder.in_picture(estimate.at, estimate.window.by_ns)
            is_open = Doubt.PLAYER in estimate.doubts or self.finder.follows_a_stutter(
                estimate.window
            )
            ranked = [n for n in order if is_open or row[n] >= LEAST_CANDIDATE]
            asks_who = {Doubt.UNSEEN, Doubt.PLAYER} & set(doubts)
            card_px = (
                reported.landing.card_px if reported.landing else round(self.finder.last.card_px)
            )
            landing = Landing(
                reported.play,
                estimate.card,
                seats[ranked[0]].name,
                reported.pile,
                estimate.window,
                (round(at.real), round(at.imag)),
                plays.get(estimate.over.key) if estimate.over else None,
                doubts,
                reported.landing.revision if reported.landing else 0,
                card_px,
                tuple(seats[n].name for n in ranked) if asks_who else (),
                estimate.clearest_ns if OF_THE_CARD.intersection(doubts) else None,
            )
            if reported.landing != landing:
                reported.landing = replace(
                    landing, revision=landing.revision + bool(reported.landing)
                )
                self._events.append(reported.landing)
            if estimate.gone_ns is not None and not reported.is_gone:
                reported.is_gone = True
                self._events.append(TakenBack(reported.play, estimate.gone_ns))
        self.finder.visibility.note_plays([one.landing for one in every if one.landing])

    def _without_false_rivals(
        self, every: Sequence[_Reported], chances: NDArray[Any]
    ) -> tuple[list[_Reported], NDArray[Any]]:
        """One that has been told is retracted, and is a new play if it proves true after all."""
        false = false_rivals([one.estimate for one in every], chances, self.finder.arms.seats)
        for one in every:
            if one.estimate in false and one.landing:
                self._events.append(Retracted(one.play))
                one.play, one.landing, one.is_gone = next(self._plays), None, False
            race = (t for t in every if t.pile == one.pile and t.estimate.card == one.estimate.card)
            rivals = {t.estimate for t in race if t is not one} if false else set()
            one.has_no_rival = bool(rivals) and rivals <= false
        is_true = [one.estimate not in false for one in every]
        return list(itertools.compress(every, is_true)), chances[is_true]

    def _doubts(self, estimate: PlayEstimate, chance: float, by_arm: float) -> tuple[Doubt, ...]:
        """`by_arm` is the likeliest seat's `chance`, before other plays of that card count."""
        finder, doubts = self.finder, list(estimate.doubts)
        if finder.visibility.at(estimate.window.middle_ns):
            doubts.append(Doubt.CARD)
        sure = finder.weights.sure
        is_unowned = chance < sure["seat"] or by_arm < sure["seat, by its arm alone"]
        if (is_unowned or finder.follows_a_stutter(estimate.window)) and Doubt.UNSEEN not in doubts:
            doubts.append(Doubt.PLAYER)
        return tuple(dict.fromkeys(doubts))
