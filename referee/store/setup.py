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
    each phone has become, under the secret that it was given then, and `addresses` where that
    phone was. `waiting` are like `pads`, but the host has yet to let them in."""

    players: str | None = None
    camera: str | None = None
    room: str | None = None
    pads: dict[str, str] = field(default_factory=dict)
    addresses: dict[str, str] = field(default_factory=dict)
    waiting: dict[str, str] = field(default_factory=dict)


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
    `resumed` is an earlier match that the table has gone back to. `watching` is the match and
    slot of a round whose play has not all been watched yet. Format 4 said that with `is_behind`.
    `tried` is whether the trial has been offered and answered.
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
    watching: tuple[int, int] | None = None
    tried: bool = False

    def backs_of(self, seats: Iterable[Seat]) -> dict[str, str]:
        """By the names that these seats have."""
        return {seat.name: self.backs[seat.key] for seat in seats if seat.key in self.backs}

    def seats_under(self, rules: Rules) -> tuple[Seat, ...]:
        """A handicap is for one game, and is dropped when the cards change."""
        if rules.deck == self.rules.deck:
            return self.seats
        return tuple(replace(seat, demon_pile=None) for seat in self.seats)

    def key_of(self, player: str) -> str:
        """The key of a player. One who has left their seat is known only by their id."""
        keys = {seat.name: seat.key for seat in self.seats}
        return keys.get(find_name(player, keys) or "", player)

    def with_keys(self, **changes: Any) -> Setup:
        return replace(self, keys=replace(self.keys, **changes))

    def without_back(self, player: str) -> Setup:
        return replace(self, backs={p: back for p, back in self.backs.items() if p != player})

    def free_seats(self) -> list[Seat]:
        """The seats that a phone may take. A pair that shares a deck may have a phone each."""
        taken = list(self.keys.pads.values())
        return [seat for seat in self.seats if taken.count(seat.key) < len(seat.hours)]

    def with_phone(self, secret: str, player: str, address: str | None) -> Setup:
        """One device has one player. If it has another already, it waits for the host: it may be
        several phones behind one router."""
        keys, seated = self.keys, {seat.key for seat in self.seats}
        here = {key for key, at in keys.addresses.items() if at == address}
        if any(keys.pads.get(key) in seated for key in here):
            others = {key: p for key, p in keys.waiting.items() if p != player}
            return self.with_keys(waiting=others | {secret: player})
        addresses = {key: at for key, at in keys.addresses.items() if key in keys.pads}
        addresses |= {secret: address} if address else {}
        return self.with_keys(pads=keys.pads | {secret: player}, addresses=addresses)

    def with_waiting_answered(self, player: str, is_let_in: bool) -> Setup:
        """It is not let in if another phone has taken the name meanwhile."""
        is_let_in &= player in {seat.key for seat in self.free_seats()}
        asked = {key: p for key, p in self.keys.waiting.items() if p == player}
        waiting = {key: p for key, p in self.keys.waiting.items() if key not in asked}
        return self.with_keys(waiting=waiting, pads=self.keys.pads | (asked if is_let_in else {}))

    def without_phones_of(self, player: str) -> Setup:
        return self.with_keys(pads={key: p for key, p in self.keys.pads.items() if p != player})
