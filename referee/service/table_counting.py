"""Counting what is dealt out, without what lay on the table before."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from referee.capture.frame import Frame
from referee.capture.source import Seekable
from referee.counting.by_player import PlayerCards
from referee.counting.leftovers import LeftoverCounter
from referee.game import demon_piles
from referee.game.outcome import Outcome
from referee.game.rules import SECOND_NS
from referee.service.reference_pictures import KEPT_AFTER_CALL, ReferencePictures
from referee.vision.geometry import Picture

ON_A_PILE = 0.6
"""In card lengths."""


def _off_the_piles(share: PlayerCards, outcome: Outcome) -> PlayerCards:
    """With no picture of the call, only the foundations' places are known, so nothing is sure."""
    piles = [(a.at, ON_A_PILE * a.card_px) for a in outcome.record.landings.values()]
    cards = [
        card
        for card in share.cards
        if all(math.dist(card.corners.mean(0), at) > reach for at, reach in piles)
    ]
    return replace(share, cards=cards, sure=False)


@dataclass(frozen=True)
class TableCounter:
    """For one round, live or filmed. Unless `only_new` is false, it leaves out what the
    `references` show to have lain there before. Any that are missing are taken from the `video`."""

    counter: LeftoverCounter
    outcome: Outcome
    backs: Mapping[str, str]
    references: ReferencePictures
    video: Seekable | None

    def _at_call(self, frame: Frame) -> list[Picture]:
        end_ns = self.outcome.record.end_ns
        if self.video and end_ns is not None and not self.references.at_call(frame.size):
            for then in self.video.between(end_ns, end_ns + KEPT_AFTER_CALL * SECOND_NS):
                self.references.notice(then, end_ns)
        return self.references.at_call(frame.size)

    def leftovers(self, frame: Frame, only_new: bool = True) -> list[PlayerCards]:
        """Not for players whose piles the camera followed: they have nothing to deal out."""
        record, before = self.outcome.record, self._at_call(frame) if only_new else []
        shares = self.counter.leftovers(frame.picture, record, self.backs, before)
        known = {*demon_piles.counts(record), *record.followed}
        shares = [share for share in shares if share.player not in known]
        is_blind = only_new and not before
        return [_off_the_piles(share, self.outcome) for share in shares] if is_blind else shares

    def centre(self, frame: Frame, only_new: bool = True) -> list[PlayerCards]:
        """Leftovers, and players' own piles, may still lie face down where they were."""
        at_count, seats = self.references.at_count(frame.size), self.outcome.record.start.seats
        before = [*self._at_call(frame), *at_count] if only_new else []
        shares = self.counter.centre(frame.picture, seats, self.backs, before)
        # Unless it saw them counted, it cannot tell leftovers from cards of the centre.
        return [replace(s, sure=s.sure and (bool(at_count) or not only_new)) for s in shares]
