"""How a table is set up. It is stored: a new field needs a default, and none may go."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from referee.game.names import find_name
from referee.game.rules import Rules
from referee.game.seats import Seat

Corners = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Keys:
    """The secrets in the QR codes, while phones are on. `pads` holds the id of the player that
    each phone has become, under the secret that it was given then."""

    players: str | None = None
    camera: str | None = None
    room: str | None = None
    pads: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Automatic:
    """What the referee does unasked. It `listens` with the "camera" or the "computer"."""

    seats: bool = True
    rounds: bool = True
    counts: bool = True
    listens: Literal["off", "camera", "computer"] = "off"


@dataclass(frozen=True)
class Setup:
    """For the next round, and the next evening.

    `source` is as `--source` takes it, or "none" if that would take a password. `centre` is in
    shares of the picture's width and height. `backs` holds a base64 PNG for each player's id.
    `audited` is whether the camera's count has been checked with this source. `shelved` is the
    last match that the table moved on from, and `wished` a digest of the options that began it.
    `resumed` is an earlier match that the table has gone back to. It `is_behind` while frames
    wait on the disk to be watched.
    """

    source: str | None = None
    source_name: str | None = None
    centre: Corners | None = None
    seats: tuple[Seat, ...] = ()
    rules: Rules = field(default_factory=Rules)
    backs: dict[str, str] = field(default_factory=dict)
    audited: bool = False
    keys: Keys = field(default_factory=Keys)
    shelved: int = 0
    wished: str | None = None
    resumed: int = 0
    automatic: Automatic = field(default_factory=Automatic)
    replays_on_phones: bool = False
    is_behind: bool = False

    def backs_of(self, seats: Iterable[Seat]) -> dict[str, str]:
        """By the names that these seats have."""
        return {seat.name: self.backs[seat.key] for seat in seats if seat.key in self.backs}

    def key_of(self, player: str) -> str:
        """One who has left their seat is known only by their id."""
        keys = {seat.name: seat.key for seat in self.seats}
        return keys.get(find_name(player, keys) or "", player)

    def with_keys(self, **changes: Any) -> Setup:
        return replace(self, keys=replace(self.keys, **changes))

    def without_back(self, player: str) -> Setup:
        return replace(self, backs={p: back for p, back in self.backs.items() if p != player})

    def without_phones_of(self, player: str) -> Setup:
        return self.with_keys(pads={key: p for key, p in self.keys.pads.items() if p != player})
