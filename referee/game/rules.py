"""House rules."""

from __future__ import annotations

from dataclasses import dataclass

from referee.errors import RefereeError

SECOND_NS = 1_000_000_000
DEFAULT_PRESET = "racing-demon"


@dataclass(frozen=True)
class Rules:
    """Points are signed: a cost is negative."""

    per_foundation_card: int = 1
    per_demon_card: int = -2
    caller_bonus: int = 10
    king_bonus: int = 0
    false_call: int = -10
    misplay: int = 0
    ties_both_score: bool = False
    """Otherwise neither card scores until the table decides."""
    built_on_misplay_scores: bool = True
    grace_ns: int = 0
    """How long after the call a card on its way still counts."""
    race_ns: int = 2 * SECOND_NS
    """A repeat that comes later than this is a misplay."""


PRESETS = {
    DEFAULT_PRESET: Rules(),
    "flat": Rules(caller_bonus=0),
    "nerts": Rules(),
    "nerts-light": Rules(per_demon_card=-1),
    "pounce-1934": Rules(),
    "nerts-no-bonus": Rules(caller_bonus=0),
    "king-bonus": Rules(per_demon_card=-1, king_bonus=5),
}


def preset(name: str) -> Rules:
    if name not in PRESETS:
        raise RefereeError(f"There are no rules called {name!r}. Choose from {', '.join(PRESETS)}.")
    return PRESETS[name]
