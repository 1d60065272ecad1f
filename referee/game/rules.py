"""House rules."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from referee.errors import RefereeError
from referee.game.cards import ACE, FOUR_COLOURS, KING, CardColour, Deck, Suit
from referee.game.names import folded

SECOND_NS = 1_000_000_000
DEFAULT_PRESET = "racing-demon"


class Ending(StrEnum):
    """When a match is over."""

    ROUNDS = "rounds"
    TARGET = "target"
    GAP = "gap"
    WINS = "wins"
    """After the agreed rounds, like ROUNDS, but the most rounds won takes it."""


class LevelFinish(StrEnum):
    SHARE = "share"
    PLAY_ON = "play-on"


class Call(StrEnum):
    """What is shouted to end a round. It also names the pile that must be emptied."""

    DEMON = "demon"
    NERTS = "nerts"
    POUNCE = "pounce"
    BLITZ = "blitz"
    LIGRETTO = "ligretto"

    @property
    def word(self) -> str:
        return self.capitalize()

    @property
    def pile(self) -> str:
        return f"{self.word} {'stack' if self is Call.LIGRETTO else 'pile'}"

    @property
    def centre_pile(self) -> str:
        return {Call.BLITZ: "Dutch pile", Call.LIGRETTO: "centre pile"}.get(self, "foundation")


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
    demon_pile: int = 13
    by_hand: bool = False
    """The camera is not used: the table types its counts."""
    ending: Ending = Ending.ROUNDS
    rounds: int = 5
    target: int = 100
    gap: int = 100
    """The highest total must lead the lowest by more than this."""
    level_finish: LevelFinish = LevelFinish.SHARE
    # Stored set-ups hold a digest of the repr.
    deck_cards: int = field(default=52, repr=False)
    call: Call = field(default=Call.DEMON, repr=False)
    colours: tuple[CardColour, ...] = field(default=(), repr=False)
    """The colours of numbered cards. With none, the cards have the four suits."""
    first_rank: int = field(default=ACE, repr=False)
    last_rank: int = field(default=KING, repr=False)

    @cached_property
    def deck(self) -> Deck:
        return Deck(self.colours or tuple(Suit), self.first_rank, self.last_rank)

    def ends_as(self, other: Rules) -> bool:
        """Whether the two say the same of when a match is over."""
        names = ("ending", "rounds", "target", "gap", "level_finish")
        return all(getattr(self, name) == getattr(other, name) for name in names)


_FOUR_COLOURS = Rules(
    caller_bonus=0, demon_pile=10, ending=Ending.TARGET, deck_cards=40, colours=FOUR_COLOURS,
    last_rank=10,
)  # fmt: skip
_NERTS = Rules(ending=Ending.TARGET, call=Call.NERTS)
PRESETS = {
    DEFAULT_PRESET: Rules(),
    "flat": Rules(caller_bonus=0),
    "nerts": _NERTS,
    "nerts-light": replace(_NERTS, per_demon_card=-1),
    "pounce-1934": Rules(call=Call.POUNCE),
    "nerts-no-bonus": replace(_NERTS, caller_bonus=0),
    "king-bonus": Rules(per_demon_card=-1, king_bonus=5),
    "dutch-blitz": replace(_FOUR_COLOURS, target=75, call=Call.BLITZ),
    "ligretto": replace(_FOUR_COLOURS, target=99, call=Call.LIGRETTO),
}
TITLES = {
    DEFAULT_PRESET: "Racing Demon",
    "flat": "Racing Demon, with no bonus",
    "king-bonus": "Racing Demon, with a bonus for Kings",
    "nerts": "Nerts",
    "nerts-light": "Nerts, with a gentler penalty",
    "nerts-no-bonus": "Nerts, with no bonus",
    "pounce-1934": "Pounce, as in 1934",
    "dutch-blitz": "Dutch Blitz",
    "ligretto": "Ligretto",
}


def as_key(text: str) -> str:
    """The key is the same for `Racing Demon`, `racing_demon` and `racing-demon`."""
    return "-".join(folded(text).replace("_", " ").replace("-", " ").split())


def preset(name: str) -> Rules:
    if as_key(name) not in PRESETS:
        raise RefereeError(f"There are no rules called {name!r}. Choose from {', '.join(PRESETS)}.")
    return PRESETS[as_key(name)]
