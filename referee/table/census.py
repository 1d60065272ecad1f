"""Counting the cards that players deal out under the camera, and learning their backs."""

from __future__ import annotations

import base64
import math
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from referee.capture.frame import Frame
from referee.counting.shares import Lying, Share, lying_in, shares
from referee.errors import RefereeError
from referee.game.record import Record
from referee.game.rules import SECOND_NS
from referee.game.seats import Seat
from referee.table.match import Match
from referee.vision.backs import SAME_BACK, Back
from referee.vision.geometry import Picture, Quad, contains, homography, rectangle
from referee.vision.models import Models

KEPT_AFTER_CALL = 3
"""Frames, a second apart: at the call itself, hands still hide some of the table."""
UNMOVED = 0.85
"""The correlation between a card's patch then and now."""
_PATCH = (30, 42)


def _patch(frame: Frame, corners: Quad) -> Picture:
    onto = homography(corners / frame.shrink, rectangle(0, 0, *_PATCH) * 2)
    fine = cv2.warpPerspective(frame.preview, onto, (2 * _PATCH[0], 2 * _PATCH[1]))
    return cv2.resize(fine, _PATCH, interpolation=cv2.INTER_AREA)


def _unpacked(backs: Mapping[str, str]) -> dict[str, Back]:
    pictures = {
        player: cv2.imdecode(np.frombuffer(base64.b64decode(png), np.uint8), cv2.IMREAD_COLOR)
        for player, png in backs.items()
    }
    return {player: Back.whole(p) for player, p in pictures.items() if p is not None}


class Census:
    """`backs` are as the set-up stores them."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._at_call: list[Frame] = []

    def forget(self) -> None:
        self._at_call = []

    def notice(self, frame: Frame, match: Match) -> None:
        """Keeps the table as it was when play stopped."""
        end_ns = match.rounds[-1].record.end_ns if match.rounds else None
        if end_ns is None:
            self.forget()
        elif len(self._at_call) <= (frame.time_ns - end_ns) // SECOND_NS < KEPT_AFTER_CALL:
            self._at_call = [*self._at_call, frame]

    def _lay_at_call(self, card: Lying, now: Frame) -> bool:
        patch = _patch(now, card.corners)
        return any(
            cv2.matchTemplate(_patch(then, card.corners), patch, cv2.TM_CCOEFF_NORMED).max()
            > UNMOVED
            for then in self._at_call
            if then.size == now.size
        )

    def leftovers(
        self, frame: Frame, record: Record, backs: Mapping[str, str], only_new: bool
    ) -> list[Share]:
        """For all but the caller. With `only_new`, what lay there at the call is left out."""
        cards = lying_in(frame.picture, self._models)
        cards = [card for card in cards if not (only_new and self._lay_at_call(card, frame))]
        seats = [seat for seat in record.start.seats if seat.name != record.caller]
        return [
            Share(s.player, s.cards, s.sure and 0 < len(s.cards) <= record.demon_pile(s.player))
            for s in shares(cards, frame.size, seats, _unpacked(backs))
        ]

    def centre(self, frame: Frame, seats: Sequence[Seat], backs: Mapping[str, str]) -> list[Share]:
        """The foundation cards, dealt out face down. Those face up are not counted."""
        cards = [card for card in lying_in(frame.picture, self._models) if card.back]
        return shares(cards, frame.size, seats, _unpacked(backs))

    def back_of(self, player: str, frame: Frame, backs: Mapping[str, str]) -> str:
        """Of the face-down card nearest the middle that is nobody else's."""
        others = _unpacked({name: png for name, png in backs.items() if name != player})
        middle, picture = np.divide(frame.size, 2), rectangle(0, 0, *frame.size)
        shown = [
            (math.dist(card.corners.mean(0), middle), card.back)
            for card in lying_in(frame.picture, self._models)
            if card.back and card.dealt.is_certain and card.back.shown.mean() > 0.95
            if all(contains(picture, corner) for corner in card.corners)
        ]
        if not shown:
            raise RefereeError("No card lies face down in view. Lay one by itself in the middle.")
        _, back = min(shown, key=lambda pair: pair[0])
        for name in (name for name, other in others.items() if back.unlike(other) < SAME_BACK):
            raise RefereeError(
                f"The back nearest the middle looks like {name}'s. Lay {player}'s there instead, "
                "or do without: cards are then counted by where they lie."
            )
        return base64.b64encode(cv2.imencode(".png", back.picture)[1].tobytes()).decode()
