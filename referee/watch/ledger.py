"""Turning what is believed of each pile into events, and correcting those told before."""

from __future__ import annotations

import itertools
from bisect import bisect_left
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.game.cards import Card
from referee.game.events import Doubt, Event, Landing, PileFound, Retracted, TakenBack, Window
from referee.game.seats import Seat
from referee.vision.geometry import project
from referee.watch.claims import Claim
from referee.watch.owners import Owners

SURE_OF_PLAYER, LEAST_CANDIDATE = 0.93, 0.02
AFTER_BLINK_NS = 400_000_000
"""A card that lands this soon after frames were missed may have had a rival in them."""
MOST_REVISED = 200
"""Plays further back than this keep their players, so that a long round costs no more a play."""


@dataclass(frozen=True)
class Framing:
    """The preview's size, a card's length in it, and the 3x3 matrix to the full picture."""

    size: NDArray[Any]
    card_px: float
    to_full: NDArray[Any]


@dataclass
class _Told:
    """`framing` is as when the play was first told: the camera may be knocked later. `basis` is
    the claim that it was last told from, and the seat that was sure."""

    play: int
    framing: Framing | None = None
    landing: Landing | None = None
    gone: bool = False
    basis: tuple[Claim, int] | None = None


class Ledger:
    def __init__(self, seats: Sequence[Seat]) -> None:
        self._names, self._owners = [seat.name for seat in seats], Owners(seats)
        self._claims: dict[int, Sequence[Claim]] = {}
        self._told: dict[tuple[int, Hashable], _Told] = {}
        self._plays, self._piles = itertools.count(1), itertools.count(1)
        self._news: list[Event] = []
        self._blinks: list[Window] = []
        self._stale = False

    def new_pile(self, found: Card | None) -> int:
        number = next(self._piles)
        if found:
            self._news.append(PileFound(number, found))
        return number

    def blinked(self, missed: Window) -> None:
        """Frames are missing here, and something moved meanwhile."""
        self._blinks.append(missed)

    def believe(self, pile: int, claims: Sequence[Claim]) -> None:
        """These are all of a pile's plays; any others told of it were mistakes."""
        self._claims[pile], self._stale = claims, True
        current = {claim.key: claim for claim in claims}
        for (number, key), told in list(self._told.items()):
            if number == pile and (
                key not in current or (told.gone and current[key].gone_ns is None)
            ):
                del self._told[number, key]
                if told.landing:
                    self._news.append(Retracted(told.play))
        for key in current:
            if (pile, key) not in self._told:
                self._told[pile, key] = _Told(next(self._plays))

    def news(self, framing: Framing) -> list[Event]:
        """The events since it was last asked."""
        if self._stale and self._names and (placed := self._latest()):
            chances = self._owners.chances(
                [claim for _, claim in placed], framing.size, framing.card_px
            )
            sure = np.where(chances.max(1) >= SURE_OF_PLAYER, chances.argmax(1), -1).tolist()
            for (pile, claim), row, seat in zip(placed, chances, sure, strict=True):
                told = self._told[pile, claim.key]
                if told.basis != (claim, seat) or seat < 0 or claim.doubts:
                    told.basis = claim, seat
                    self._tell(pile, claim, row, framing)
        news, self._news, self._stale = self._news, [], False
        return news

    def _latest(self) -> list[tuple[int, Claim]]:
        placed = [(pile, claim) for pile, claims in self._claims.items() for claim in claims]
        since_ns = min(nlargest(MOST_REVISED, (c.window.by_ns for _, c in placed)), default=0)
        return [(pile, claim) for pile, claim in placed if claim.window.by_ns >= since_ns]

    def _follows_a_blink(self, landed: Window) -> bool:
        before = bisect_left(self._blinks, landed.by_ns, key=lambda blink: blink.after_ns)
        return before > 0 and landed.after_ns - self._blinks[before - 1].by_ns < AFTER_BLINK_NS

    def _tell(self, pile: int, claim: Claim, chances: NDArray[Any], now: Framing) -> None:
        told, under = self._told[pile, claim.key], self._told.get((pile, claim.over))
        if not claim.doubts and self._follows_a_blink(claim.window):
            claim = replace(claim, doubts=(Doubt.PLAYER,))
        doubts = claim.doubts
        if chances.max() < SURE_OF_PLAYER and not {Doubt.UNSEEN, Doubt.PLAYER} & set(doubts):
            doubts = (*doubts, Doubt.PLAYER)
        framing = told.framing = told.framing or now
        x, y = (round(float(value)) for value in project(claim.at[None], framing.to_full)[0])
        player, over = self._names[int(chances.argmax())], under.play if under else None
        landing = Landing(told.play, claim.card, player, pile, claim.window, (x, y), over, doubts)
        if {Doubt.UNSEEN, Doubt.PLAYER} & set(doubts):
            least = 0 if Doubt.PLAYER in claim.doubts else LEAST_CANDIDATE
            ranked = [seat for seat in (-chances).argsort(kind="stable") if chances[seat] >= least]
            landing = replace(landing, candidates=tuple(self._names[seat] for seat in ranked))
        landing = replace(landing, card_px=round(framing.card_px * framing.to_full[0, 0]))
        if told.landing is None or replace(told.landing, revision=0) != landing:
            revision = told.landing.revision + 1 if told.landing else 0
            told.landing = replace(landing, revision=revision)
            self._news.append(told.landing)
        if claim.gone_ns is not None and not told.gone:
            told.gone = True
            self._news.append(TakenBack(told.play, claim.gone_ns))
