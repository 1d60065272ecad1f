"""What lies where on the table, followed through a whole evening."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from referee.game.cards import Card, Deck
from referee.inference.faces import Faces
from referee.inference.observations import BACK, MS, ON_TOP, SLOW, Reading, Snapshot, turn_between
from referee.inference.piles import MOST_PUSHED
from referee.inference.plane import dot
from referee.inference.table_map import SAME_PILE

PLAIN, HELD_DOWN_NS = 0.85, 250 * MS
"""A reading's confidence, and how long a card with a hand on it must lie to be a pile's top."""
BESIDE, TOGETHER_NS = 1.35, 5000 * MS
"""Cards that are laid this near each other, in card lengths and in time, are being dealt out."""
MOST_MISSED, LEAST_RUN = 2, 3
"""The cards that may go unseen between two tops, and the builds that make any pile a foundation."""
MOVED_NS, HIDDEN_NS, REFOUND_NS = 2500 * MS, 60_000 * MS, 6000 * MS
"""How long a pile may be away: if it is only an Ace, if it is more, and after a gap."""
KEPT_NS = 120_000 * MS


@dataclass(eq=False)
class Spot:
    """A place where cards lie. `tops` are the cards that it has shown, each as first seen.

    `stands` is the card that it has been built up to, at `builds_ns`. `lost_ns` is since when
    it has been bare or turned over. It `is_dealt` if it came with other cards beside it. One that
    `is_own` is a player's: it lasts while it is bare, and can spread from `start` to `furthest`.
    """

    at: complex
    first: Reading
    deck: Deck
    tops: deque[Reading] = field(default_factory=lambda: deque(maxlen=200))
    stands: Card | None = None
    builds_ns: tuple[int, ...] = ()
    gone_ns: int | None = None
    is_dealt: bool = False
    is_founded: bool = False
    coming: Reading | None = None
    missing_ns: int | None = None
    is_own: bool = False
    is_adopted: bool = False
    faces: Faces = field(default_factory=Faces)
    start: complex = field(init=False)
    furthest: complex = field(init=False)

    def __post_init__(self) -> None:
        self.start = self.furthest = self.at

    def lengths_to(self, at: complex) -> float:
        spread = self.at - self.start
        share = dot(at - self.start, spread) / abs(spread) ** 2 if self.is_own and spread else 1
        top = self.tops[-1]
        return top.lengths_to(top.at + at - self.start - spread * min(1, max(0, share)))

    def move_to(self, at: complex) -> None:
        self.at = at
        self.furthest = max(self.furthest, at, key=lambda place: abs(place - self.start))

    @property
    def since_ns(self) -> int:
        return self.first.time_ns

    @property
    def lost_ns(self) -> int | None:
        return self.tops[-1].time_ns if self.tops[-1].name == BACK else self.gone_ns

    @property
    def first_height(self) -> float:
        """Where its first card would come in a pile. A back is above them all."""
        card = self.deck.by_name.get(self.first.name or BACK)
        return self.deck.height(card) if card else math.inf

    @property
    def is_lone_ace(self) -> bool:
        is_alone = not (self.is_dealt or self.first.was_there)
        covers = (top for top in self.tops if top.name not in (self.first.name, BACK))
        is_bare = (cover := next(covers, None)) is None or cover.time_ns > self.since_ns + MOVED_NS
        return self.first_height == 1 and is_alone and is_bare

    @property
    def is_foundation(self) -> bool:
        return not self.is_own and (self.is_founded or self.is_lone_ace)

    def _step(self, card: Card | None) -> int:
        """How far it would build the pile."""
        if card and self.stands and card.suit is self.stands.suit:
            return self.deck.height(card) - self.deck.height(self.stands)
        return 0

    def show(self, top: Reading) -> None:
        self.tops.append(top)
        card, under = self.deck.by_name.get(top.name or BACK), self.stands
        is_low = self.first_height <= 1 + MOST_MISSED * (not self.is_dealt)
        is_trusted = self.is_founded or (is_low and str(under) == self.first.name)
        if card and (nine := self.deck.upside_down(card)):
            card = min(card, nine, key=lambda one: self._step(one) if self._step(one) > 0 else 99)
        step = self._step(card)
        if 0 < step <= 1 + MOST_MISSED * (is_trusted and not self.is_dealt):
            self.stands, self.builds_ns = card, (*self.builds_ns, top.time_ns)
            self.is_founded |= is_trusted or len(self.builds_ns) >= LEAST_RUN
        elif under is None or not (self.is_founded or (is_low and not self.is_dealt)):
            self.stands, self.builds_ns = card, ()


class TableCards:
    """`spots` keeps those that have gone, until `forget` drops them."""

    def __init__(self) -> None:
        self.spots: list[Spot] = []
        self._last: Snapshot | None = None

    def see(self, seen: Snapshot) -> None:
        if seen.begins and self._last:
            self._look_afresh(self._last, seen)
        self._last = seen
        for reading in (r for r in seen.readings if r.odds and r.buried < ON_TOP):
            self._add(reading, seen)
        slow = (card.reading for card in seen.cards if abs(card.velocity) < SLOW * seen.card_px)
        for reading in (r for r in slow if r and r.buried < ON_TOP):
            if spot := self._nearest(reading.at):
                (spot.faces.glimpse if spot.is_own else spot.faces.add)(reading)
        missing = (
            s for s in self.spots if s.missing_ns and seen.time_ns > s.missing_ns + REFOUND_NS
        )
        bare = (spot for at in seen.bare if (spot := self._nearest(at)) and spot.gone_ns is None)
        for spot in [*missing, *bare]:
            self._note_gone(spot, seen)

    def forget(self, before_ns: int, keep: Sequence[Spot] = ()) -> None:
        self.spots = [
            s
            for s in self.spots
            if s.gone_ns is None or s.gone_ns > before_ns - KEPT_NS or s.is_own or s in keep
        ]

    def adopt(self, at: complex, top: Card) -> None:
        """On another's word, the pile at this place in the picture is a foundation."""
        if last := self._last:
            spot = self._nearest(last.camera.on_table(at))
            if spot and not spot.is_adopted:
                spot.is_founded = spot.is_adopted = True
                spot.stands = top

    def lying_at(self, time_ns: int) -> list[Reading]:
        there = (s for s in self.spots if s.gone_ns is None or s.gone_ns > time_ns)
        tops = (next((t for t in reversed(s.tops) if t.time_ns < time_ns), None) for s in there)
        return list(filter(None, tops))

    def _look_afresh(self, last: Snapshot, seen: Snapshot) -> None:
        for spot in self.spots:
            spot.at, spot.start, spot.furthest = (
                last.camera.in_picture(at) * seen.size[0] / last.size[0]
                for at in (spot.at, spot.start, spot.furthest)
            )
            spot.missing_ns = seen.time_ns if spot.gone_ns is None else None

    def _nearest(self, at: complex) -> Spot | None:
        there = (spot for spot in self.spots if spot.gone_ns is None or spot.is_own)
        about = (s for s in there if abs(at - s.at) < abs(s.at - s.start) + 2 * s.tops[-1].length)
        near = [(far, spot) for spot in about if (far := spot.lengths_to(at)) < SAME_PILE]
        return min(near, key=lambda one: one[0])[1] if near else None

    def _add(self, reading: Reading, seen: Snapshot) -> None:
        if (spot := self._nearest(reading.at)) is None:
            if reading.alone and reading.confidence > PLAIN:
                self._found(reading, seen.deck)
            return
        spot.missing_ns = None
        spot.faces.add(reading, stirs=reading.time_ns < seen.time_ns)
        if reading.confidence <= PLAIN:
            return
        if spot.faces.shown and spot.faces.shown[-1].name == reading.name:
            spot.gone_ns = None
        spot.move_to(reading.at)
        if reading.name == spot.tops[-1].name:
            spot.coming = None
            return
        if spot.coming is None or spot.coming.name != reading.name:
            spot.coming = reading
        if reading.alone or reading.time_ns - spot.coming.time_ns >= HELD_DOWN_NS:
            spot.show(replace(reading, time_ns=spot.coming.time_ns))
            spot.coming = None

    def _found(self, reading: Reading, deck: Deck) -> None:
        for old in (spot for spot in self.spots if _has_moved(spot, reading)):
            old.at, old.gone_ns = reading.at, None
            old.tops.append(reading)
            return
        (spot := Spot(reading.at, reading, deck)).show(reading)
        spot.faces.add(reading)
        for other in self.spots:
            is_near = abs(other.at - spot.at) < BESIDE * reading.length and other.gone_ns is None
            is_new = reading.time_ns - other.since_ns < TOGETHER_NS and not other.first.was_there
            if is_near and is_new:
                spot.is_dealt |= not (other.is_own or _may_start_a_pile(other))
                other.is_dealt |= not _may_start_a_pile(spot)
        self.spots.append(spot)

    def _note_gone(self, spot: Spot, seen: Snapshot) -> None:
        spot.gone_ns, spot.missing_ns = seen.time_ns, None
        spot.faces.note_bare(seen.time_ns)
        for new in self.spots:
            is_new = new.gone_ns is None and seen.time_ns - new.since_ns < MOVED_NS
            if is_new and len(new.tops) == 1 and _has_moved(spot, new.first):
                spot.at, spot.gone_ns = new.at, None
                spot.tops.append(new.first)
                self.spots.remove(new)
                return


def _may_start_a_pile(spot: Spot) -> bool:
    """A 2 counts too, since its Ace may have been covered before it could be read."""
    return spot.is_founded or (spot.first_height <= 2 and not spot.is_dealt)


def _has_moved(spot: Spot, reading: Reading) -> bool:
    """Whether this is a foundation that had gone: it was pushed, or only hidden."""
    if spot.gone_ns is None or not spot.is_foundation or spot.tops[-1].name != reading.name:
        return False
    is_soon = reading.time_ns - spot.gone_ns < (HIDDEN_NS if spot.is_founded else MOVED_NS)
    return is_soon and abs(spot.at - reading.at) < MOST_PUSHED * reading.length


class FreshStart:
    """Makes snapshots from the middle of a watch into those of one that began there. `lying` are
    the cards that lay on the table then."""

    def __init__(self, lying: Iterable[Reading]) -> None:
        self._lying, self._has_begun, self._has_restarted = list(lying), False, False

    def __call__(self, seen: Snapshot) -> Snapshot:
        is_first, self._has_begun = not self._has_begun, True
        self._has_restarted |= seen.begins
        if self._has_restarted:
            return seen
        readings = [replace(r, was_there=self._was_there(r)) for r in seen.readings]
        if is_first:  # Twice, as a card that lies still is always read.
            there = [
                replace(r, time_ns=seen.time_ns, alone=True, was_there=True) for r in self._lying
            ]
            readings = [*there, *there, *readings]
        return replace(seen, readings=tuple(readings), begins=is_first)

    def _was_there(self, reading: Reading) -> bool:
        return any(
            old.name == reading.name
            and abs(old.at - reading.at) < 0.1 * old.length
            and turn_between(old.angle, reading.angle) < 0.15
            for old in self._lying
        )
