"""What each pile on the table is, and whose. Places are in card lengths, on the table's plane,
unless they are said to be in pixels."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from referee.game.events import PileRole, Window
from referee.inference.plane import Plane, dot

SAME_PILE, WITHIN_REACH = 0.58, 1.0
"""In card lengths: from a pile's middle to a card on it, and to fingers that lay one there."""
IN_FRONT, BEYOND_ENDS, TO_PLAYER = 0.6, 2.0, 2.5
"""In card lengths from a player's row: how far their own part of the table goes towards the centre
and past its ends, and how far behind it they sit."""


@dataclass(frozen=True, slots=True)
class Row:
    """The line on which a player's piles were dealt. `outward` is a unit step towards them."""

    middle: complex
    outward: complex
    half_length: float

    @property
    def player_at(self) -> complex:
        return self.middle + TO_PLAYER * self.outward

    def behind(self, at: complex) -> float:
        return dot(at - self.middle, self.outward)

    def along(self, at: complex) -> float:
        return dot(at - self.middle, self.outward * 1j)

    def beyond_ends(self, at: complex) -> float:
        return max(0, abs(self.along(at)) - self.half_length)

    def holds(self, at: complex, beyond_ends: float = BEYOND_ENDS) -> bool:
        """Whether a place is in that player's own part of the table."""
        return self.behind(at) > -IN_FRONT and self.beyond_ends(at) < beyond_ends

    def is_out_of_play(self, at: Any) -> Any:
        """Whether a place, or each of an array, is too far back for a new foundation."""
        behind, beyond_ends = self.behind(at), abs(self.along(at)) - self.half_length
        return (behind > -IN_FRONT / 3) & (beyond_ends < BEYOND_ENDS + behind)


@dataclass(frozen=True, slots=True)
class Departure:
    """A card that left the top of a pile for good."""

    name: str
    window: Window


@dataclass(frozen=True, slots=True)
class Followed:
    """A pile, taken as a Demon pile. From `lost_ns` on, cards may have left it unseen."""

    departures: tuple[Departure, ...] = ()
    lost_ns: int | None = None
    is_empty: bool = False


UNFOLLOWED = Followed(lost_ns=0)


@dataclass(frozen=True, slots=True)
class OwnPile:
    """`outline` is its top card's, in table pixels, and is empty while the place is bare."""

    role: PileRole
    at: complex
    outline: tuple[complex, ...]
    followed: Followed


@dataclass(frozen=True, slots=True)
class Layout:
    """One player's own cards. `shown` has the spells for which each card lay on top of a pile of
    theirs. It `knows_demon_pile` if no other pile could be that and give another count."""

    row: Row
    piles: tuple[OwnPile, ...]
    shown: Mapping[str, tuple[Window, ...]]
    knows_demon_pile: bool

    @property
    def demon_pile(self) -> OwnPile | None:
        named = (pile for pile in self.piles if pile.role is PileRole.DEMON)
        return next(named, None) if self.knows_demon_pile else None

    def with_role(self, pile: OwnPile, role: PileRole) -> Layout:
        """A player has one Demon pile."""
        swap = {PileRole.DEMON: PileRole.WORK} if role is PileRole.DEMON else {}
        piles = (
            replace(one, role=role if one is pile else swap.get(one.role, one.role))
            for one in self.piles
        )
        return replace(
            self,
            piles=tuple(one for one in piles if one.role is not PileRole.FOUNDATION),
            knows_demon_pile=self.knows_demon_pile or role is PileRole.DEMON,
        )


@dataclass(frozen=True, slots=True)
class TableMap:
    """`foundations` are those that the map is sure of, and `named` those that people are. The
    latest card was seen to be played to one at `played_ns`."""

    plane: Plane = field(default_factory=Plane)
    layouts: tuple[Layout, ...] = ()
    foundations: tuple[complex, ...] = ()
    played_ns: int = 0
    named: tuple[complex, ...] = ()

    def role_at(self, at_px: complex) -> PileRole | None:
        """The role of the pile at this place, or None if the map does not know."""
        at = self.plane.flat(at_px)
        if self.is_named_foundation(at_px):
            return PileRole.FOUNDATION
        known = [(place, PileRole.FOUNDATION) for place in self.foundations]
        known += [(pile.at, pile.role) for layout in self.layouts for pile in layout.piles]
        place, role = min(known, key=lambda one: abs(one[0] - at), default=(math.inf, None))
        if abs(place - at) < SAME_PILE:
            return role
        return PileRole.WORK if any(layout.row.holds(at) for layout in self.layouts) else None

    def is_far_from_play(self, at_px: complex) -> bool:
        """Whether a place is among a player's own cards, with no foundation within reach."""
        at = self.plane.flat(at_px)
        if not any(layout.row.is_out_of_play(at) for layout in self.layouts):
            return False
        return all(abs(place - at) > WITHIN_REACH for place in (*self.foundations, *self.named))

    def is_named_foundation(self, at_px: complex) -> bool:
        at = self.plane.flat(at_px)
        return any(abs(place - at) < SAME_PILE for place in self.named)

    def with_role(self, at_px: complex, role: PileRole) -> TableMap:
        """On people's word. What lands on a pile that they call a player's own is dropped by the
        rules, so that it comes back if they change their minds."""
        at, layouts = self.plane.flat(at_px), list(self.layouts)
        near = [
            (abs(pile.at - at), index, pile)
            for index, layout in enumerate(layouts)
            for pile in layout.piles
            if abs(pile.at - at) < SAME_PILE
        ]
        if near:
            _, index, pile = min(near, key=lambda one: one[0])
            layouts[index] = layouts[index].with_role(pile, role)
        named = [place for place in self.named if abs(place - at) >= SAME_PILE]
        named += [at] * (role is PileRole.FOUNDATION)
        return replace(self, layouts=tuple(layouts), named=tuple(named))


NO_MAP = TableMap()
