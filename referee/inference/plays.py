"""Snapshots to a round's events, with corrections to those that were told before."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from referee.game.cards import ACE, Card
from referee.game.events import Doubt, Event, Landing, PileFound, Retracted, TakenBack
from referee.inference.claims import Claim, Foundation, foundations
from referee.inference.landings import LandingFinder
from referee.inference.observations import MS, Snapshot
from referee.inference.owners import one_each
from referee.inference.piles import Pile
from referee.inference.sequence import Role, decode

PATIENCE_NS = 700 * MS
"""A doubt is raised once its pile has been quiet this long."""
LEAST_CANDIDATE = 0.02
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
class _Told:
    play: int
    pile: int
    claim: Claim
    landing: Landing | None = None
    is_gone: bool = False

    @property
    def gist(self) -> tuple[object, ...]:
        """While this stays the same, there is no news of it."""
        claim = self.claim
        arms = [(a and a.key, round(p, 2)) for a, p in claim.seen.bringers] if claim.seen else None
        facts = claim.card, claim.window, claim.at, claim.gone_ns, tuple(claim.doubts)
        return self.play, self.pile, claim.over and claim.over.key, arms, *facts


class PlayReporter:
    """With no centre zone, some piles in view may be players' own."""

    def __init__(self, finder: LandingFinder) -> None:
        self.finder, self._zoned = finder, finder.last.is_zoned
        self._runs: dict[Pile, list[Foundation]] = {}
        self._numbers: dict[tuple[Pile, int], int] = {}
        self._told: dict[Pile, list[_Told]] = {}
        self._waiting: set[Pile] = set()
        self._plays, self._piles = itertools.count(1), itertools.count(1)
        self._news: list[Event] = []

    def see(self, seen: Snapshot) -> list[Event]:
        return self._update(self.finder.see(seen), seen.time_ns)

    def settle(self) -> list[Event]:
        """Tells all that was held back: a card that is still under a hand is taken as it lies."""
        return self._update([*self.finder.settle(), *self.finder.stacks], math.inf)

    @property
    def piles(self) -> list[PileView]:
        views = []
        for pile, runs in self._runs.items():
            if (number := self._numbers.get((pile, len(runs) - 1))) and not pile.is_bare:
                top = next((r for r in reversed(pile.rests) if r.is_released), pile.rests[-1])
                corners = map(self.finder.last.camera.in_picture, top.clearest.outline)
                views.append(
                    PileView(
                        number, [[round(c.real), round(c.imag)] for c in corners], runs[-1].top
                    )
                )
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

    def adopt(self, place: Place) -> None:
        """Takes cards that lay there from the start for a foundation, on another's word."""
        for pile, runs in self._runs.items():
            if pile is place.key and (pile, 0) not in self._numbers:
                self._number(pile, 0, runs[0])
                self._waiting.add(pile)

    def _number(self, pile: Pile, index: int, run: Foundation) -> int:
        if (pile, index) not in self._numbers:
            number = self._numbers[pile, index] = next(self._piles)
            self._news += [PileFound(number, run.found)] if run.found else []
        return self._numbers[pile, index]

    def _update(self, changed: Sequence[Pile], now_ns: float) -> list[Event]:
        weights = self.finder.weights
        for pile in changed:
            self._runs[pile] = foundations(
                decode(self.finder.stacks.get(pile, []), weights), weights
            )
        due = [p for p in self._runs if p in self._waiting and now_ns - p.changed_ns >= PATIENCE_NS]
        has_changed = [self._believe(pile, now_ns) for pile in dict.fromkeys([*changed, *due])]
        for pile in (pile for pile in changed if pile not in self.finder.stacks):
            del self._runs[pile], self._told[pile]
        if any(has_changed) or now_ns == math.inf:
            self._tell(now_ns)
        news, self._news = self._news, []
        return news

    def _is_foundation(self, pile: Pile, index: int, run: Foundation) -> bool:
        """With no zone, a foundation is an Ace on the bare table, or cards built up in suit."""
        if (pile, index) in self._numbers:
            return True
        if self._zoned:
            return bool(run.claims) or (run.found is not None and pile.is_firm)
        if index and (pile, index - 1) not in self._numbers:
            return False
        first = next((claim for claim in run.claims if claim.gone_ns is None), None)
        if first and not run.was_there and first.role is Role.FAIR and first.card.rank == ACE:
            return first.seen is not None or run.built > 1 or not self._shows_own_piles()
        return run.built > 2 * self._strays(run)

    @staticmethod
    def _strays(run: Foundation) -> int:
        return sum(
            (c.role is Role.MISPLAY and c.gone_ns is None) or c.seen is None for c in run.claims
        )

    def _shows_own_piles(self) -> bool:
        others = (runs[0] for pile, runs in self._runs.items() if (pile, 0) not in self._numbers)
        return any(self._strays(run) > (not run.was_there) for run in others)

    def _may_be_own(self, run: Foundation) -> bool:
        """Among players' own cards, the next of a suit is now and then turned up by chance."""
        is_short = run.was_there and run.built <= 1 + 2 * self._strays(run)
        return not self._zoned and is_short and self._shows_own_piles()

    def _is_ripe(self, claim: Claim, pile: Pile, now_ns: float) -> bool:
        """What may yet change is held back, unless it is plainly fair or plainly beaten."""
        seen = claim.seen
        if (
            now_ns
            - max(min(pile.changed_ns, claim.window.by_ns + 3 * PATIENCE_NS), claim.window.by_ns)
            >= PATIENCE_NS
        ):
            return True
        if seen is None or set(claim.doubts) - {Doubt.ORDER}:
            return False
        return (
            seen.is_released
            or seen.gone_ns is not None
            or (seen.is_held_down and claim.role is not Role.MISPLAY)
        )

    def _believe(self, pile: Pile, now_ns: float) -> bool:
        """Brings the pile's plays up to date. Any others that were told of it were mistakes."""
        before, after = self._told.get(pile, []), []
        unmatched, gist = list(before), [told.gist for told in before]
        self._waiting.discard(pile)
        for index, run in enumerate(self._runs[pile]):
            if not self._is_foundation(pile, index, run):
                continue
            # A card that is told without those under it would be judged as if it came first.
            ripe = [n for n, c in enumerate(run.claims) if self._is_ripe(c, pile, now_ns)]
            for position, claim in enumerate(run.claims):
                claim.doubts += [Doubt.OWN_PILE] * (
                    self._may_be_own(run) and Doubt.OWN_PILE not in claim.doubts
                )
                told = next((t for t in unmatched if t.claim.key == claim.key), None) or next(
                    (
                        t
                        for t in unmatched
                        if t.claim.card == claim.card
                        and not any(t.claim.key == c.key for c in run.claims)
                    ),
                    None,
                )
                is_ripe = bool(ripe) and position <= ripe[-1]
                if not is_ripe:
                    self._waiting.add(pile)
                if told and not (told.is_gone and claim.gone_ns is None):
                    unmatched.remove(told)
                    told.claim = claim if is_ripe else told.claim
                    told.pile = self._number(pile, index, run)
                    after.append(told)
                elif is_ripe:
                    after.append(_Told(next(self._plays), self._number(pile, index, run), claim))
            if run.found:
                self._number(pile, index, run)
        self._news += [Retracted(told.play) for told in unmatched if told.landing]
        self._told[pile] = after
        return gist != [told.gist for told in after]

    def _tell(self, now_ns: float) -> None:
        every = sorted(
            (t for told in self._told.values() for t in told), key=lambda t: t.claim.window.by_ns
        )
        every, seats = every[-MOST_REVISED:], self.finder.seats
        chances = self.finder.arms.seat_chances([told.claim.seen for told in every])
        spans = [(t.claim.window.middle_ns, t.claim.gone_ns or math.inf) for t in every]
        by_arm = chances.copy()
        one_each(chances, [told.claim.card for told in every], spans)
        plays = {told.claim.key: told.play for told in every}
        for told, row, own in zip(every, chances, by_arm, strict=True):
            claim, doubts = told.claim, self._doubts(told.claim, row, own[row.argmax()])
            at = self.finder.in_picture(claim.at, claim.window.by_ns)
            is_open = Doubt.PLAYER in claim.doubts or self.finder.follows_a_stutter(claim.window)
            ranked = [
                n for n in (-row).argsort(kind="stable") if is_open or row[n] >= LEAST_CANDIDATE
            ]
            asks_who = {Doubt.UNSEEN, Doubt.PLAYER} & set(doubts)
            card_px = told.landing.card_px if told.landing else round(self.finder.last.card_px)
            landing = Landing(
                told.play, claim.card, seats[ranked[0]].name, told.pile, claim.window,
                (round(at.real), round(at.imag)), plays.get(claim.over.key) if claim.over else None,
                doubts, 0, card_px,
                tuple(seats[n].name for n in ranked) if asks_who else (),
            )  # fmt: skip
            if told.landing is None or replace(told.landing, revision=0) != landing:
                told.landing = replace(
                    landing, revision=told.landing.revision + 1 if told.landing else 0
                )
                self._news.append(told.landing)
            if claim.gone_ns is not None and not told.is_gone:
                told.is_gone = True
                self._news.append(TakenBack(told.play, claim.gone_ns))

    def _doubts(self, claim: Claim, chances: NDArray[Any], by_arm: float) -> tuple[Doubt, ...]:
        """`by_arm` is the likeliest seat's chance, before other plays of that card count."""
        finder, doubts = self.finder, list(claim.doubts)
        if finder.visibility.at(claim.window.middle_ns):
            doubts.append(Doubt.CARD)
        sure = finder.weights.sure
        is_unowned = chances.max() < sure["seat"] or by_arm < sure["seat, by its arm alone"]
        if (is_unowned or finder.follows_a_stutter(claim.window)) and Doubt.UNSEEN not in doubts:
            doubts.append(Doubt.PLAYER)
        return tuple(dict.fromkeys(doubts))
