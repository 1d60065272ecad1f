"""Races that the pile leaves open and the players' own cards settle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from referee.game.cards import Card
from referee.game.events import Doubt
from referee.inference.arms import Arms
from referee.inference.own_cards import SETTLED_NS, OwnCards
from referee.inference.play_estimates import PlayEstimate

PLAIN_ARM = 0.7
"""The least chance of a seat, by its arm alone."""


def is_open(estimate: PlayEstimate) -> bool:
    return Doubt.ORDER in estimate.doubts


class SettledRaces:
    """A card that is seen back among its player's own is the one that was taken back. A card that
    may not have touched, and left nobody's piles, was no rival to one that did and has stayed.

    What the piles have said is kept, since they are swept up in the end.
    """

    def __init__(self, arms: Arms) -> None:
        self._arms = arms
        self._back_ns: dict[Hashable, int] = {}
        self._played: set[Hashable] = set()
        self._unplayed: set[Hashable] = set()

    def of(self, run: Sequence[PlayEstimate], own: OwnCards, now_ns: float) -> list[PlayEstimate]:
        """One foundation's plays, with what can be settled."""
        races: dict[Card, list[PlayEstimate]] = defaultdict(list)
        for estimate in filter(is_open, run):
            races[estimate.card].append(estimate)
        after: dict[PlayEstimate, PlayEstimate | None] = {}
        for claims in races.values():
            self._look(claims, own, now_ns)
            after |= self._settled(claims)
        return [one for one in (after.get(estimate, estimate) for estimate in run) if one]

    def _look(self, claims: Sequence[PlayEstimate], own: OwnCards, now_ns: float) -> None:
        chances = (
            self._arms.seat_chances([claim.bringers for claim in claims]) if own.layouts else ()
        )
        players = [self._arms.seats[int(row.argmax())].name for row in chances]
        if len(set(players)) < len(claims):
            return
        for claim, row, player in zip(claims, chances, players, strict=True):
            if player not in own.layouts:
                continue
            had_it, back_ns = own.round_trip(player, claim.card, claim.window)
            if back_ns is not None and row.max() > PLAIN_ARM:
                self._back_ns[claim.key] = back_ns
            self._played -= {claim.key}
            if back_ns is None and now_ns > claim.window.by_ns + SETTLED_NS:
                if had_it and row.max() > PLAIN_ARM:
                    self._played.add(claim.key)
                elif not had_it and Doubt.TOUCH in claim.doubts:
                    self._unplayed.add(claim.key)

    def _settled(self, claims: Sequence[PlayEstimate]) -> dict[PlayEstimate, PlayEstimate | None]:
        back = [claim for claim in claims if claim.key in self._back_ns]
        unplayed = [claim for claim in claims if claim.key in self._unplayed and claim not in back]
        stayed = [claim for claim in claims if claim not in (*back, *unplayed)]
        if len(stayed) != 1 or all(claim.gone_ns is not None for claim in claims):
            return {}
        if stayed[0].key not in self._played and (unplayed or Doubt.TOUCH in stayed[0].doubts):
            return {}
        after = {claim: _closed(claim, self._back_ns[claim.key]) for claim in back}
        return {**dict.fromkeys(unplayed), **after, stayed[0]: _closed(stayed[0], None)}


def _closed(claim: PlayEstimate, gone_ns: int | None) -> PlayEstimate:
    """It scores if it has stayed, and not if it has gone, however it came."""
    answered = {Doubt.ORDER, Doubt.TOUCH}
    doubts = [doubt for doubt in claim.doubts if doubt not in answered]
    return replace(claim, doubts=doubts, gone_ns=gone_ns and min(gone_ns, claim.gone_ns or gone_ns))
