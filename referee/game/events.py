"""What happens in a round. These are stored: a new field needs a default, and none may go.

In the log, a `player` is a seat's `key`. `relabelled` turns those into names, and back.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, TypeVar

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
    """Play begins `countdown_ns` after `at_ns`. A round that is not `watched` is scored by hand.
    One that was `found` started by itself.

    Unless it `counts_in_part`, it adds nothing to the match while it lacks a number. `film` is the
    name that its recording is kept under, if that is not the match's usual one.
    """

    seats: tuple[Seat, ...]
    rules: Rules
    at_ns: int = 0
    countdown_ns: int = 0
    watched: bool = True
    found: bool = False
    counts_in_part: bool = True
    film: str | None = None

    @property
    def go_ns(self) -> int:
        return self.at_ns + self.countdown_ns


@dataclass(frozen=True)
class SeatsChanged:
    """These replace the round's seats. A card whose player has gone is asked about."""

    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class SeatRemoved:
    """The table says that nobody sits at the seat with this `key`, which the camera found."""

    player: str
    key: str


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
    When the card itself is in doubt, `clearest_ns` is when it showed best.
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
    clearest_ns: int | None = None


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
class DemonPileSeen:
    """All that the camera knows of a player's Demon pile. It replaces the last one for that player.

    `played` has a window for each card that has left the pile for good, in order. From `lost_ns`
    on, cards may have left unseen. If the pile `is_empty`, the last of `played` was its last card.
    `at` is the pile's centre and `card_px` a card's length there, in pixels.
    """

    player: str
    played: tuple[Window, ...] = ()
    lost_ns: int | None = None
    is_empty: bool = False
    at: tuple[int, int] = (0, 0)
    card_px: int = 0


class PileRole(StrEnum):
    FOUNDATION = "foundation"
    DEMON = "demon"
    WORK = "work"
    WASTE = "waste"


@dataclass(frozen=True)
class RoleNamed:
    """What the table says that the pile at this place is. `at` and `card_px` are in pixels."""

    at: tuple[int, int]
    card_px: int
    role: PileRole


class Sign(StrEnum):
    """What showed, with no button, that play had stopped."""

    HEARD = "heard"
    CLEARED = "cleared"
    EMPTIED = "emptied"


@dataclass(frozen=True)
class Called:
    """Play stopped. `player` is None when all agreed to stop, and `at_ns` when no card is late.

    The button is pressed after the shout, at `pressed_ns`. While `at_ns` is only `proposed`, the
    cards between the two are in doubt. With a `sign`, `pressed_ns` is the latest that the shout
    may have been.
    """

    player: str | None
    at_ns: int | None
    pressed_ns: int | None = None
    proposed: bool = False
    sign: Sign | None = None


@dataclass(frozen=True)
class PlayResumed:
    """Play had not stopped after all. It costs nobody anything, and the counts go."""


@dataclass(frozen=True)
class FalseCall:
    """The player's call, if it stands, is withdrawn and play goes on. With it go the counts that
    were made for it, unless it was logged before that was so. If it `ends_round`, play stays
    stopped with nobody out. A call `is_unnamed` if only the Demon piles show that it was theirs."""

    player: str
    clears_counts: bool = False
    ends_round: bool = False
    is_unnamed: bool = False


@dataclass(frozen=True)
class Counted:
    """The cards left in a player's Demon pile. None rubs the number out. The count `is_own` if
    it came from that player's phone."""

    player: str
    left: int | None
    is_own: bool = False


@dataclass(frozen=True)
class CameraCounted:
    """Leftovers by the camera's count. `player` had none, and so is taken to have called."""

    player: str | None
    events: tuple[Counted, ...]


@dataclass(frozen=True)
class PlayAdded:
    """A card that people saw land and the camera did not. The rules judge it like any other. It is
    on whichever pile lay `at` that place, which like `card_px` is in pixels."""

    play: int
    card: Card
    player: str
    window: Window
    at: tuple[int, int]
    card_px: int


@dataclass(frozen=True)
class LeftOpen:
    """The table cannot tell. The play stays as the camera ruled it, and is not asked about."""

    play: int


@dataclass(frozen=True)
class OwnerNamed:
    play: int
    owner: str


@dataclass(frozen=True)
class CardNamed:
    play: int
    card: Card


@dataclass(frozen=True)
class Answered:
    """Yes or no to a doubt's question. For CALL, `stop_ns` is the moment that was asked about."""

    play: int
    doubt: Doubt
    yes: bool
    stop_ns: int | None = None


@dataclass(frozen=True)
class Ruled:
    """The table's verdict on a play. One that `scores` must still be down before the call."""

    play: int
    scores: bool


class Tally(StrEnum):
    """What a score is made of, besides the Demon pile and the call."""

    PLAYED = "played"
    KINGS = "kings"
    MISPLAYS = "misplays"
    FALSE_CALLS = "false_calls"


@dataclass(frozen=True)
class Tallied:
    """The table's own count, which replaces whatever was counted before it. None rubs it out.
    The count `is_own` if it came from that player's phone."""

    player: str
    what: Tally
    count: int | None
    is_own: bool = False


@dataclass(frozen=True)
class Added:
    """Foundation cards that the camera missed, or, if negative, made up."""

    player: str
    cards: int


Answer = OwnerNamed | CardNamed | Answered | Ruled


@dataclass(frozen=True)
class Together:
    """Several things said at once, and undone at once."""

    events: tuple[Answer | Counted | Tallied, ...]


@dataclass(frozen=True)
class Challenged:
    """A player wants a play looked at. It changes no score, and lasts until the table decides."""

    play: int
    player: str


@dataclass(frozen=True)
class Requested:
    """A player asks the table to change these numbers of theirs, or to make them the caller if they
    `went_out`. It changes no score, and replaces that player's last request of the same kind."""

    player: str
    left: int | None = None
    played: int | None = None
    kings: int | None = None
    went_out: bool = False


@dataclass(frozen=True)
class RequestAnswered:
    """The table closes a player's request. `events` grant it; with none, it is refused."""

    player: str
    went_out: bool
    events: tuple[Called | Counted | Tallied, ...] = ()


@dataclass(frozen=True)
class Undone:
    """Takes back the round's last `UserEvent` that still holds."""


@dataclass(frozen=True)
class Redone:
    """Puts back what was last undone, if nothing has been said since."""


@dataclass(frozen=True)
class CameraGap:
    """Nothing was seen during `window`."""

    window: Window


UserEvent = (
    Called
    | FalseCall
    | PlayResumed
    | Counted
    | CameraCounted
    | Answer
    | PlayAdded
    | LeftOpen
    | Tallied
    | Added
    | RoleNamed
    | SeatRemoved
    | RequestAnswered
    | Together
)
"""What the table says, or the referee says for it. These can be undone."""
CameraEvent = SeatsChanged | PileFound | Landing | TakenBack | Retracted | DemonPileSeen | CameraGap
"""What the camera says."""
Event = RoundStarted | CameraEvent | UserEvent | Challenged | Requested | Undone | Redone
AnyEvent = TypeVar("AnyEvent", bound=Event)


def relabelled_seat(seat: Seat, names: Mapping[str, str]) -> Seat:
    team = seat.team and names.get(seat.side_key, seat.team)
    team_id = seat.side_key if team != seat.team else seat.team_id
    name = names.get(seat.key, seat.name)
    key = seat.key if name != seat.name else seat.id
    return replace(seat, name=name, team=team, id=key, team_id=team_id)


def relabelled(event: AnyEvent, names: Mapping[str, str]) -> AnyEvent:
    """With each player, and each team of a round's seats, called as `names` has them."""
    changes: dict[str, Any] = {}
    for field, value in vars(event).items():
        if field in ("player", "owner"):
            changes[field] = names.get(value, value)
        elif field == "candidates":
            changes[field] = tuple(names.get(one, one) for one in value)
        elif field == "events":
            changes[field] = tuple(relabelled(part, names) for part in value)
        elif field == "seats":
            changes[field] = tuple(relabelled_seat(seat, names) for seat in value)
    return replace(event, **changes)
