"""Counting leftovers unasked, once they have come to rest."""

from __future__ import annotations

import math
from collections.abc import Sequence

from referee.counting.by_player import DealtCard, PlayerCards
from referee.game.events import CameraCounted
from referee.inference.observations import MS, Snapshot
from referee.service.match import FOLLOW_ON_NS, Match
from referee.vision.geometry import length

UNMOVED = 0.3
"""In card lengths."""
AT_REST_NS = 1200 * MS


def _lies_among(card: DealtCard, cards: Sequence[DealtCard]) -> bool:
    reach_px = UNMOVED * length(card.corners)
    return any(math.dist(card.dealt.middle, other.dealt.middle) < reach_px for other in cards)


class AutomaticCounts:
    """For one stop of one round. The count grows as more cards are dealt. It `is_done` when cards
    that it has counted are picked up, or people take the counting over."""

    def __init__(self, match: Match, slot: int, since_ns: int) -> None:
        self.match, self.slot, self._is_over = match, slot, False
        self._counted: list[DealtCard] = []
        self._stirred_ns: int | None = since_ns

    @property
    def is_done(self) -> bool:
        outcome = self.match.state.outcomes[self.slot]
        is_its_own = isinstance(outcome.record.to_undo, CameraCounted)
        return self._is_over or (not is_its_own and (outcome.scored or bool(self._counted)))

    def is_due(self, seen: Snapshot) -> bool:
        """Give it each snapshot from the stop on. A look is due when the table comes to rest."""
        if seen.is_stirring or seen.begins:
            self._stirred_ns = seen.time_ns
        end_ns = self.match.state.outcomes[self.slot].record.end_ns
        if self._stirred_ns is None or end_ns is None or self.is_done:
            return False
        if seen.time_ns <= max(self._stirred_ns + AT_REST_NS, end_ns + FOLLOW_ON_NS):
            return False
        self._stirred_ns = None
        return True

    def stop(self) -> None:
        self._is_over = True

    def look(self, shares: Sequence[PlayerCards]) -> None:
        """At the cards that have been laid out since the call, in front of every seat."""
        cards = [card for share in shares for card in share.cards]
        self._is_over |= not all(_lies_among(card, cards) for card in self._counted)
        if self.is_done or len(cards) == len(self._counted):
            return
        seen = {share.player: len(share.cards) for share in shares}
        self.match.count_by_camera(self.slot, seen, [s.player for s in shares if not s.sure])
        is_taken = isinstance(self.match.state.outcomes[self.slot].record.to_undo, CameraCounted)
        self._counted = cards if is_taken else []
