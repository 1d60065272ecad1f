"""What happens in a round. These are stored: a new field needs a default, and none may go."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from referee.game.cards import Card
from referee.game.rules import Rules
from referee.game.seats import Seat


@dataclass(frozen=True)
class Window:
    """A landing happened after `after_ns` and no later than `by_ns`."""

    after_ns: int
    by_ns: int

    def clearly_before(self, other: Window) -> bool:
        return self.by_ns <= other.after_ns

    @property
    def width_ns(self) -> int:
        return self.by_ns - self.after_ns

    @property
    def middle_ns(self) -> int:
        return (self.after_ns + self.by_ns) // 2


class Doubt(StrEnum):
    """Why the table is asked about a play."""

    CARD = "card"
    PLAYER = "player"
    UNSEEN = "unseen"
    TOUCH = "touch"
    FOUL = "foul"
    ORDER = "order"
    CALL = "call"
    TAKEN_BACK = "taken_back"
    OWN_PILE = "own_pile"


@dataclass(frozen=True)
class RoundStarted:
    """Play begins `countdown_ns` after `at_ns`. A round that is not `watched` is scored by hand."""

    seats: tuple[Seat, ...]
    rules: Rules
    at_ns: int = 0
    countdown_ns: int = 0
    watched: bool = True

    @property
    def go_ns(self) -> int:
        return self.at_ns + self.countdown_ns


@dataclass(frozen=True)
class PileFound:
    """A pile that was there before the watching began. Its cards score for nobody."""

    pile: int
    top: Card


@dataclass(frozen=True)
class Landing:
    """A card touched a pile. A higher `revision` of the same `play` replaces it.

    `at` is the card's centre and `card_px` its length, in pixels. `over` is the play that it was
    seen to lie on. When its player is in doubt, `candidates` are those it may be, likeliest first.
    """

    play: int
    card: Card
    player: str | None
    pile: int
    window: Window
    at: tuple[int, int] = (0, 0)
    over: int | None = None
    doubts: tuple[Doubt, ...] = ()
    revision: int = 0
    card_px: int = 0
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class TakenBack:
    """A play's card had left its pile by `at_ns`."""

    play: int
    at_ns: int


@dataclass(frozen=True)
class Retracted:
    """The camera was mistaken: there was no such play. It stays if the table has ruled on it."""

    play: int


@dataclass(frozen=True)
class Called:
    """Play stopped. `player` is None when all agreed to stop, and `at_ns` when no card is late.

    The button is pressed after the shout, at `pressed_ns`. While `at_ns` is only `proposed`, the
    cards between the two are in doubt.
    """

    player: str | None
    at_ns: int | None
    pressed_ns: int | None = None
    proposed: bool = False


@dataclass(frozen=True)
class FalseCall:
    """The player's call, if it stands, is withdrawn and play goes on."""

    player: str


@dataclass(frozen=True)
class Counted:
    """The cards left in a player's Demon pile."""

    player: str
    left: int


@dataclass(frozen=True)
class Decided:
    """The table's word on a play: it scores for `player`, or for nobody."""

    play: int
    player: str | None


class Tally(StrEnum):
    """What a score is made of, besides the Demon pile and the call."""

    PLAYED = "played"
    KINGS = "kings"
    MISPLAYS = "misplays"
    FALSE_CALLS = "false_calls"


@dataclass(frozen=True)
class Tallied:
    """The table's own count, which replaces whatever was counted before it."""

    player: str
    what: Tally
    count: int


@dataclass(frozen=True)
class Added:
    """Foundation cards that the camera missed, or, if negative, made up."""

    player: str
    cards: int


@dataclass(frozen=True)
class Together:
    """Several things said at once, and undone at once."""

    events: tuple[Decided | Counted | Tallied, ...]


@dataclass(frozen=True)
class Challenged:
    """A player wants a play looked at. It changes no score, and lasts until the table decides."""

    play: int
    player: str


@dataclass(frozen=True)
class Undone:
    """Takes back the round's last `UserEvent` that still holds."""


@dataclass(frozen=True)
class CameraGap:
    """Nothing was seen during `window`."""

    window: Window


UserEvent = Called | FalseCall | Counted | Decided | Tallied | Added | Together
"""What the table says."""
CameraEvent = PileFound | Landing | TakenBack | Retracted | CameraGap
"""What the camera says."""
Event = RoundStarted | CameraEvent | UserEvent | Challenged | Undone
