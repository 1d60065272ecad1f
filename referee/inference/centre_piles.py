"""Which runs of cards are foundations, when some piles in view may be players' own."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence

from referee.game.events import PileRole
from referee.inference.observations import Snapshot
from referee.inference.pile_rules import Role
from referee.inference.piles import Pile
from referee.inference.play_estimates import Foundation, PlayEstimate

Key = tuple[Pile, int]
"""A place, and which of its runs."""


def _strays(run: Foundation) -> int:
    return sum(
        (c.role is Role.MISPLAY and c.gone_ns is None) or c.seen is None for c in run.estimates
    )


def _has_lain(estimate: PlayEstimate) -> bool:
    return bool(estimate.seen and estimate.seen.rests)


class CentrePiles:
    """It reads the `runs` of each place, and those that have been `reported`, as they change."""

    def __init__(self, runs: Mapping[Pile, Sequence[Foundation]], reported: Container[Key]) -> None:
        self._runs, self._reported = runs, reported
        self._only_mapped: set[Key] = set()

    def has(self, pile: Pile, index: int, last: Snapshot, is_final: bool) -> bool:
        """What the map calls a foundation is asked about in the end, if nothing has proved it.
        Until then it may be a known pile that has just been pushed."""
        run = self._runs[pile][index]
        if self._is_foundation(pile, index, run, last):
            self._only_mapped.discard((pile, index))
            return True
        fair = (one for one in run.estimates if one.role is Role.FAIR and one.gone_ns is None)
        is_mapped = pile.role is PileRole.FOUNDATION and not run.was_there
        if (
            (is_final or (pile, index) in self._only_mapped)
            and is_mapped
            and any(map(_has_lain, fair))
        ):
            self._only_mapped.add((pile, index))
            return True
        return False

    def may_be_own(self, pile: Pile, index: int, last: Snapshot) -> bool:
        """Among players' own cards, the next of a suit is now and then turned up by chance."""
        run = self._runs[pile][index]
        is_short = run.was_there and run.built <= 1 + 2 * _strays(run) and not last.is_zoned
        return (pile, index) in self._only_mapped or (is_short and self._shows_own_piles())

    def _is_foundation(self, pile: Pile, index: int, run: Foundation, last: Snapshot) -> bool:
        """With no zone, a foundation is a first card on the bare table, or a run in one suit."""
        is_known = (pile, index) in self._reported and (pile, index) not in self._only_mapped
        if pile.is_own or is_known:
            return not pile.is_own
        if last.is_zoned or last.table.is_named_foundation(pile.at):
            is_used = pile.is_firm and bool(run.estimates or run.found)
            return is_used or any(map(_has_lain, run.estimates))
        lying = [estimate for estimate in run.estimates if estimate.gone_ns is None]
        # What seemed to lie under a first card cannot hide a foundation that the map is sure of.
        if is_mapped := pile.role is PileRole.FOUNDATION:
            lying = [estimate for estimate in lying if estimate.role is Role.FAIR]
        first = next(iter(lying), None)
        if index and not (is_mapped or run.is_on_bare) and (pile, index - 1) not in self._reported:
            # A patterned cloth can read as a back. A player's own pile has shown other cards.
            under = self._runs[pile][index - 1]
            is_carried = first and any(t and abs(t.arm.path) > 0.5 for t in first.bringers)
            if under.estimates or under.found or not (is_carried or run.built > 1):
                return False
        if first and not run.was_there and first.role is Role.FAIR and last.deck.starts(first.card):
            if _has_lain(first) or (run.built > 1 and _strays(run) < 2):
                return True
            return pile.is_firm and _strays(run) < 2 and not self._shows_own_piles()
        # A work pile that is taken apart uncovers cards, and no hand brings those. A card that is
        # still in the hand may only be guessed to fit.
        is_brought = any(one.seen and one.seen.touch and one.seen.rests for one in run.estimates)
        return is_brought and run.built > 2 * _strays(run)

    def _shows_own_piles(self) -> bool:
        others = (runs[0] for pile, runs in self._runs.items() if (pile, 0) not in self._reported)
        return any(_strays(run) > (not run.was_there) for run in others)
