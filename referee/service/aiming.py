"""What the referee makes of the table before play, and the one thing to do next about it."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from referee.game.names import listed
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.inference.layouts import piles_dealt
from referee.inference.observations import Snapshot
from referee.inference.own_cards import OwnCards, OwnPileView, layout_hours
from referee.inference.table_map import Layout
from referee.service.game_night import GameNight
from referee.service.seat_check import check_seats_apart
from referee.vision.picture_checks import (
    LEAST_CARD_PX,
    Check,
    SeenCard,
    cards_in,
    check_picture,
    check_rate,
)

FRESH_S, KEPT_S = 1.5, 8.0
"""A look takes a core for about a second, so the laptop and the phone share each one."""
ROOM_TO_STEP_BACK = 1.15
IN_TURN = ("Light", "Angle", "Card size", "Focus", "Glare", "Frame rate", "Seats")
SIDES = ("top", "right", "bottom", "left")
READY, DEAL = "Ready. Deal and play.", "Deal, or lay a few cards face up."
TURN, STEP_BACK = "Turn it on its side.", "Step back, until everyone's cards are in the picture."


@dataclass(frozen=True)
class Aim:
    """`cost` says whose Demon piles are out of view, and what follows from that."""

    instruction: str
    cost: str
    checks: list[Check]
    size: tuple[int, int]
    cards: list[SeenCard]
    piles: list[OwnPileView]

    @property
    def is_ready(self) -> bool:
        return self.instruction == READY


def out_of_view(seen: Snapshot, seats: Sequence[Seat]) -> list[str]:
    """The players whose Demon piles are not in the picture, once somebody has dealt."""

    def is_whole(layout: Layout) -> bool:
        return bool(layout.demon_pile) or len(layout.piles) >= min(piles_dealt(seen.deck))

    layouts, seated = seen.table.layouts, OwnCards(seen, seats).layouts
    named = [s.name for s in seats if s.name not in seated or not is_whole(seated[s.name])]
    unnamed = [
        f"the player at the {SIDES[round(hour / 3) % 4]}"
        for layout, hour in zip(layouts, layout_hours(seen), strict=True)
        if not is_whole(layout) and layout not in seated.values()
    ]
    return list(dict.fromkeys(named + unnamed)) if layouts else []


def cost_of(unseen: Sequence[str], rules: Rules) -> str:
    if not unseen:
        return ""
    return (
        f"Out of view: the {rules.call.pile} of {listed(unseen)}. "
        "After each round, what is left of it must be laid out or typed."
    )


def instruction_for(
    checks: Sequence[Check], cards: Sequence[SeenCard], size: tuple[int, int], is_cut_off: bool
) -> str:
    """The first thing to change. The picture `is_cut_off` if it lacks a Demon pile."""
    failed = {check.name: check.remedy for check in checks if check.ok is False}
    if size[0] < size[1] and (is_cut_off or not cards or "Card size" in failed):
        return TURN
    if remedy := next((failed[name] for name in IN_TURN if name in failed), None):
        return remedy
    if not cards:
        return DEAL
    has_room = min(card.length for card in cards) > ROOM_TO_STEP_BACK * LEAST_CARD_PX
    return STEP_BACK if is_cut_off and has_room else READY


class Aiming:
    """Looks at the table for whoever asks. Any thread may use it."""

    def __init__(self, night: GameNight) -> None:
        self._night, self._turn = night, threading.Lock()
        self._aim: Aim | None = None
        self._looked_s = -math.inf

    @property
    def latest(self) -> Aim | None:
        """If someone has lately looked."""
        return self._aim if time.monotonic() - self._looked_s < KEPT_S else None

    def look(self) -> Aim:
        with self._turn:
            if self._aim is None or time.monotonic() - self._looked_s > FRESH_S:
                self._aim, self._looked_s = self._looked(), time.monotonic()
            return self._aim

    def _looked(self) -> Aim:
        night, frame = self._night, self._night.frame_between_rounds()
        picture, models, setup = frame.picture, night.teacher.models, night.setup
        size, *others = check_picture(picture, models, cards := cards_in(picture, models))
        fps = night.feed.frames.faults.pictures_a_second or night.capture.fps
        rate = check_rate(fps, not frame.doubt_ns)
        checks = [size, rate, *others, *check_seats_apart(setup.seats)]
        with night.runner.turn() as game:
            seen = game.rounds.last_seen
        seen = seen if seen and seen.size == frame.size else None
        is_sound = seen and all(check.ok is not False for check in others)
        unseen = out_of_view(seen, setup.seats) if seen and is_sound else []
        return Aim(
            instruction_for(checks, cards, frame.size, bool(unseen)),
            cost_of(unseen, setup.rules),
            checks,
            frame.size,
            cards,
            OwnCards(seen, setup.seats).views() if seen else [],
        )
