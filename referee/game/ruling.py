"""What is said of one landing."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from referee.game.cards import ORDINARY, Card, Deck
from referee.game.events import Doubt, Landing


class Verdict(StrEnum):
    STANDS = "stands"
    ILLEGAL = "illegal"
    BEATEN = "beaten"
    TOO_CLOSE = "too_close"
    LATE = "late"
    VOID = "void"
    """No play after all: a fair card was taken back, or the table struck it out."""


class Reason(StrEnum):
    STARTS_PILE = "starts_pile"
    NEXT_IN_SUIT = "next_in_suit"
    FIRST_TO_PILE = "first_to_pile"
    LEFT_ON_PILE = "left_on_pile"
    BOTH_STAY = "both_stay"
    TABLE_DECIDED = "table_decided"
    NEVER_LANDED = "never_landed"
    NO_ACE = "no_ace"
    WRONG_SUIT = "wrong_suit"
    WRONG_RANK = "wrong_rank"
    BUILT_ON_MISPLAY = "built_on_misplay"
    BEATEN_TO_PILE = "beaten_to_pile"
    WITHDRAWN = "withdrawn"
    WINDOWS_OVERLAP = "windows_overlap"
    EVIDENCE_DISAGREES = "evidence_disagrees"
    AFTER_CALL = "after_call"


@dataclass(frozen=True)
class Ruling:
    """`onto` is the card that the pile stood at, and `rival` the other card of a race."""

    landing: Landing
    verdict: Verdict
    reason: Reason
    onto: Card | None = None
    rival: Landing | None = None
    doubts: tuple[Doubt, ...] = ()
    deck: Deck = ORDINARY

    @property
    def stands(self) -> bool:
        return self.verdict is Verdict.STANDS

    @property
    def sure(self) -> bool:
        """False when the table should be asked."""
        return not self.doubts

    @property
    def is_misplay(self) -> bool:
        """Whether it costs what the rules ask for one."""
        is_foul = self.verdict is Verdict.ILLEGAL and self.sure
        return is_foul and self.reason is not Reason.BUILT_ON_MISPLAY
