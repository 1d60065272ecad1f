"""The piles on the picture: what the camera took each for, as the table has corrected that."""

from __future__ import annotations

import math
from collections.abc import Sequence

from referee.game.events import PileRole
from referee.game.match_state import MatchState
from referee.game.record import Record
from referee.service.watch_worker import WatchWorker
from referee.web.page_states import FoundationView, PileRoleView

Corners = Sequence[Sequence[int]]


def _middle(corners: Corners) -> tuple[int, int]:
    x, y = (round(sum(axis) / len(corners)) for axis in zip(*corners, strict=True))
    return x, y


def _card_px(corners: Corners) -> int:
    return round(max(map(math.dist, corners, [*corners[1:], corners[0]])))


def foundations(worker: WatchWorker, state: MatchState) -> list[FoundationView]:
    """The foundations of the round in play."""
    if not state.rounds or (record := state.rounds[-1].record).call:
        return []
    return [
        {"pile": pile.number, "corners": pile.corners, "top": str(pile.top) if pile.top else None}
        for pile in worker.piles
        if record.role_at(_middle(pile.corners)) in (None, PileRole.FOUNDATION)
    ]


def _role_view(record: Record, corners: Corners, seen: PileRole, key: str | None) -> PileRoleView:
    named = record.role_at(at := _middle(corners))
    role: str = seen
    if named and (named is PileRole.FOUNDATION) != (seen is PileRole.FOUNDATION):
        role = named if named is PileRole.FOUNDATION else "own"
    owner = next((seat.name for seat in record.start.seats if seat.key == key), None)
    return {
        "role": role,
        "player": None if role == PileRole.FOUNDATION else owner,
        "corners": corners,
        "at": at,
        "card_px": _card_px(corners),
    }


def pile_roles(worker: WatchWorker, state: MatchState) -> list[PileRoleView]:
    """Every pile of the latest round. The role "own" is of one that only the table calls a
    player's own, so that neither its kind nor its owner is known."""
    if not state.rounds or state.restorable_slot or not state.rounds[-1].record.start.watched:
        return []
    record = state.rounds[-1].record
    piles = [(pile.corners, pile.role, pile.player) for pile in worker.own_piles]
    piles += [(pile.corners, PileRole.FOUNDATION, None) for pile in worker.piles]
    return [_role_view(record, *pile) for pile in piles]
