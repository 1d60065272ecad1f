"""Where rounds begin and end: from the first Ace, to the call or the clearing of the piles.

An Ace here is whichever card starts a pile in the deck.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from referee.game.events import Called, Sign
from referee.game.rules import Rules
from referee.inference.observations import BACK, MS, Reading, Snapshot
from referee.inference.table_cards import Spot
from referee.inference.table_map import SAME_PILE
from referee.inference.table_mapper import TableMapper

LEAD_NS = 3000 * MS
"""A round starts this long before its first card is seen to lie."""
LAIN_NS = 1000 * MS
"""A first Ace must lie this long with no card dealt beside it."""
LATE_NS, QUIET_NS = 2000 * MS, 3000 * MS
"""After a call: how long until the last card that was on its way has been seen, and until play
has plainly stopped."""
ONSET_NS = 100 * MS
"""How far the start of a shout may be misheard."""
LEFT_BEHIND, CLEARED_NS, SWEEPING_NS = 0.25, 1500 * MS, 15_000 * MS
"""The share of piles that a cleared centre may still show, how long it must stay so, and the most
between two piles of one clearing."""
AFTER_LAST_NS, REACH_NS = 2000 * MS, 1500 * MS
"""With no call, play stops this long after its last card, or this long before a pile has gone."""
PAUSE_NS, LAID_OUT_NS = 2500 * MS, 8000 * MS
"""Leftovers come no sooner than this after the last play, and within this of each other."""


@dataclass(frozen=True)
class FoundRound:
    """It `is_sure` once there is more to it than one Ace. `calls_ns` are the shouts after which
    play stopped, and `out_ns` is when the last card of a Demon pile was played, if play stopped
    then. `clearing_ns` is since when piles are being taken away, and `stop_ns` is when play had
    stopped, once they all have been. Aces between that and `last_stop_ns` may be leftovers."""

    number: int
    began_ns: int
    is_sure: bool
    calls_ns: tuple[int, ...] = ()
    out_ns: int | None = None
    clearing_ns: int | None = None
    stop_ns: int | None = None
    last_stop_ns: int | None = None

    def call(self, doubt_ns: int = 0) -> Called | None:
        """How it ended, if it has. The sound's times may be out by `doubt_ns` either way. Cards
        are in doubt from the first shout until just after the last."""
        if self.calls_ns:
            first_ns, by_ns = self.calls_ns[0] - doubt_ns, self.calls_ns[-1] + doubt_ns + ONSET_NS
            return Called(None, first_ns, by_ns, True, Sign.HEARD)
        if self.out_ns is not None:
            return Called(None, self.out_ns, sign=Sign.EMPTIED)
        if self.stop_ns is None:
            return None
        return Called(
            None, self.stop_ns, self.last_stop_ns, self.last_stop_ns != self.stop_ns, Sign.CLEARED
        )


def _builds_ns(piles: Sequence[Spot]) -> list[int]:
    return [time_ns for pile in piles if pile.is_founded for time_ns in pile.builds_ns]


def _stops_play(shout_ns: int, builds_ns: Sequence[int]) -> bool:
    """One card, well after the rest, is someone showing what they were about to play."""
    later_ns = [ns for ns in builds_ns if ns > shout_ns + LATE_NS]
    return len(later_ns) < 2 and all(ns > shout_ns + 2 * QUIET_NS for ns in later_ns)


def _is_sure(piles: Sequence[Spot]) -> bool:
    return len(piles) > 1 or any(pile.is_founded for pile in piles)


class RoundFinder:
    """`round` is the latest, and `past` are those before it. `demon_cards` is the smallest Demon
    pile that anyone starts with."""

    def __init__(self, demon_cards: int = Rules.demon_pile) -> None:
        self.mapper, self.past = TableMapper(demon_cards), list[FoundRound]()
        self.cards = self.mapper.cards
        self._emptied: dict[complex, int] = {}
        self.round: FoundRound | None = None
        self._shouts_ns: list[int] = []
        self._from_ns = self._goes_on_ns = self._now_ns = -1
        self._size = 0j
        self._cleared_ns: int | None = None
        self._first_ns: int | None = None

    def go_on(self) -> None:
        """The table says that play has not stopped, whatever has been seen or heard so far."""
        self._goes_on_ns, self._cleared_ns = self._now_ns, None
        self._update()

    def see(self, seen: Snapshot) -> Snapshot:
        """Returns it with the map of the table."""
        self._first_ns = seen.time_ns if self._first_ns is None else self._first_ns
        self._now_ns, self._size = seen.time_ns, complex(*seen.size)
        self._shouts_ns += seen.shouts_ns
        seen = self.mapper.see(seen)
        self._note_empty_piles(seen)
        self._update()
        return seen

    def _note_empty_piles(self, seen: Snapshot) -> None:
        """A Demon pile that has stayed empty is remembered, whatever is put in its place."""
        for pile in filter(None, (layout.demon_pile for layout in seen.table.layouts)):
            self._emptied = {
                at: ns
                for at, ns in self._emptied.items()
                if abs(at - pile.at) > SAME_PILE or self._from_ns < ns < seen.time_ns - QUIET_NS
            }
            if pile.followed.is_empty:
                self._emptied[pile.at] = pile.followed.departures[-1].window.by_ns

    def finish(self) -> list[FoundRound]:
        """The rounds that are sure, now that nothing more will be seen."""
        self._now_ns += QUIET_NS
        self._update()
        return [found for found in (*self.past, self.round) if found and found.is_sure]

    def _update(self) -> None:
        piles = [s for s in self.cards.spots if s.is_foundation and s.since_ns > self._from_ns]
        self.cards.forget(self._now_ns, piles)
        if self.round and self._cleared_ns is not None:
            new = [pile for pile in piles if pile.since_ns > self._cleared_ns]
            if self._has_opened(new):
                self.past.append(self.round)
                self._from_ns, self._cleared_ns, self.round = self._cleared_ns, None, None
                self.mapper.cleared_ns = self._from_ns
            piles = [pile for pile in piles if (pile in new) == (self.round is None)]
        if not (self.round and self.round.is_sure) and not any(p.is_founded for p in piles):
            for pile in (pile for pile in piles if pile.lost_ns is not None):
                pile.is_dealt = True
            piles = [pile for pile in piles if pile.lost_ns is None]
        is_open = self._has_opened(piles) or bool(self.round and self.round.is_sure and piles)
        self.round = self._round_of(piles) if is_open else None

    def _has_opened(self, piles: Sequence[Spot]) -> bool:
        return any(
            pile.is_founded or (pile.lost_ns is None and self._now_ns - pile.since_ns > LAIN_NS)
            for pile in piles
        )

    def _round_of(self, piles: Sequence[Spot]) -> FoundRound:
        first_ns = min(pile.since_ns for pile in piles)
        began_ns = max(first_ns - LEAD_NS, self._from_ns, self._first_ns or 0)
        builds_ns = _builds_ns(piles)
        built_ns = max([*builds_ns, self._goes_on_ns])
        clearing_ns, is_cleared = self._clearing(piles, built_ns)
        until_ns = self._now_ns if clearing_ns is None else clearing_ns
        after_ns = max(first_ns, self._goes_on_ns)
        self._shouts_ns = [s for s in self._shouts_ns if s > after_ns and _stops_play(s, builds_ns)]
        by_ns = until_ns if is_cleared else self._now_ns - QUIET_NS
        outs_ns = (ns for ns in self._emptied.values() if after_ns < ns <= by_ns)
        out_ns = min((ns for ns in outs_ns if _stops_play(ns, builds_ns)), default=None)
        return FoundRound(
            len(self.past) + 1, began_ns, _is_sure(piles), self._calls(piles, by_ns), out_ns,
            clearing_ns,
            *(self._stops(piles, built_ns, until_ns) if is_cleared else ()),
        )  # fmt: skip

    def _stops(self, piles: Sequence[Spot], built_ns: int, until_ns: int) -> tuple[int, int]:
        """Without the last Aces that may be the tops of leftovers, and with them."""
        plays = sorted(
            (
                (top.time_ns, pile)
                for pile in piles
                for top in _plays(pile)
                if top.time_ns < until_ns
            ),
            key=lambda play: play[0],
        )
        doubtful = (
            before_ns
            for (before_ns, _), (time_ns, pile) in pairwise(plays)
            if time_ns > max(built_ns, before_ns + PAUSE_NS) and self._may_be_left(pile, piles)
        )
        last_ns = plays[-1][0] if plays else until_ns

        def after(played_ns: int) -> int:
            return max(min(played_ns + AFTER_LAST_NS, until_ns - REACH_NS), played_ns)

        return after(next(doubtful, last_ns)), after(last_ns)

    def _may_be_left(self, ace: Spot, piles: Sequence[Spot]) -> bool:
        """Whether it came with other cards, or lies further out than the piles before it."""

        def inset(spot: Spot) -> float:
            at, rest = spot.first.at, self._size - spot.first.at
            return min(at.real, at.imag, rest.real, rest.imag)

        others = (spot.since_ns for spot in self.cards.spots if spot not in piles)
        earlier = (inset(pile) for pile in piles if pile.since_ns < ace.since_ns)
        has_company = any(abs(ns - ace.since_ns) < LAID_OUT_NS for ns in others)
        return not ace.is_founded and (has_company or inset(ace) < min(earlier, default=0))

    def _calls(self, piles: Sequence[Spot], by_ns: int) -> tuple[int, ...]:
        """A card after a shout may be no play, but it is if there is another shout after it."""
        shouts_ns = [ns for ns in self._shouts_ns if ns <= by_ns]
        cards_ns = [*_builds_ns(piles), *(pile.since_ns for pile in piles)]
        last_ns = max((ns for ns in cards_ns if shouts_ns and ns < shouts_ns[-1]), default=0)
        shouts_ns = [ns for ns in shouts_ns if ns > last_ns - LATE_NS]
        return tuple(ns for ns in shouts_ns if ns < shouts_ns[0] + LATE_NS)

    def _clearing(self, piles: Sequence[Spot], built_ns: int) -> tuple[int | None, bool]:
        """Since when piles are being taken away, and whether that is done."""
        there = [pile for pile in piles if pile.lost_ns is None or pile.lost_ns > built_ns]
        losses = sorted(
            (pile.lost_ns, pile.stands is not None and pile.deck.ends(pile.stands))
            for pile in there
            if pile.lost_ns is not None
        )
        enough = len(there) - int(LEFT_BEHIND * len(there))
        if 0 < enough <= len(losses) and self._now_ns - losses[enough - 1][0] > CLEARED_NS:
            self._cleared_ns = last_ns = losses[enough - 1][0]
        else:
            self._cleared_ns, last_ns = None, self._now_ns
        first_ns = None if self._cleared_ns is None else last_ns
        for lost_ns, is_finished in reversed(losses):
            if 0 <= last_ns - lost_ns < SWEEPING_NS and not is_finished:
                first_ns = last_ns = lost_ns
        return first_ns, self._cleared_ns is not None


def _plays(pile: Spot) -> list[Reading]:
    """Not a pile that was only moved, or turned over."""
    tops = list(pile.tops)
    changes = (b for a, b in pairwise(tops) if b.name not in (a.name, BACK))
    return [pile.first, *changes]
