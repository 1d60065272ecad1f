"""Counting the cards that players deal out under the camera, and learning their backs."""

from __future__ import annotations

import base64
import math
import threading
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from referee.counting.by_player import DealtCard, PlayerCards, cards_by_player, dealt_cards
from referee.errors import RefereeError
from referee.game.record import Record
from referee.game.seats import Seat
from referee.vision.backs import SAME_BACK, Back
from referee.vision.geometry import Picture, Quad, contains, homography, rectangle
from referee.vision.models import Models

UNMOVED = 0.85
"""The correlation between a card's patch then and now."""
SAME = 12
"""In grey levels, in a picture so shrunk that noise is lost."""
_PATCH = (30, 42)


def _patch(picture: Picture, corners: Quad) -> Picture:
    onto = homography(corners, rectangle(0, 0, *_PATCH) * 2)
    fine = cv2.warpPerspective(picture, onto, (2 * _PATCH[0], 2 * _PATCH[1]))
    return cv2.resize(fine, _PATCH, interpolation=cv2.INTER_AREA)


def _moved(cards: Sequence[DealtCard], now: Picture, before: Sequence[Picture]) -> list[DealtCard]:
    """Those that lay there in none of the earlier pictures, which are grey and may be smaller."""
    for then in before:
        size, scale = then.shape[1::-1], np.divide(then.shape[1::-1], now.shape[1::-1])
        small = cv2.resize(
            cv2.cvtColor(now, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA
        )
        patches = ([_patch(p, card.corners * scale) for p in (then, small)] for card in cards)
        alike = [cv2.matchTemplate(a, b, cv2.TM_CCOEFF_NORMED).max() for a, b in patches]
        cards = [card for card, like in zip(cards, alike, strict=True) if like <= UNMOVED]
    return list(cards)


def _unpacked(backs: Mapping[str, str]) -> dict[str, Back]:
    pictures = {
        player: cv2.imdecode(np.frombuffer(base64.b64decode(png), np.uint8), cv2.IMREAD_COLOR)
        for player, png in backs.items()
    }
    return {player: Back.whole(p) for player, p in pictures.items() if p is not None}


class LeftoverCounter:
    """`backs` are as the set-up stores them. Any thread may use it."""

    def __init__(self, models: Models) -> None:
        self._models, self._lock = models, threading.Lock()
        self._last: tuple[Picture, list[DealtCard]] | None = None

    def _cards(self, picture: Picture) -> list[DealtCard]:
        """A look takes seconds, so a table on which nothing has changed is not looked at again."""
        small = cv2.resize(picture, None, None, 1 / 8, 1 / 8, cv2.INTER_AREA)
        with self._lock:
            last = self._last
            if not last or last[0].shape != small.shape or cv2.absdiff(last[0], small).max() > SAME:
                self._last = last = small, dealt_cards(picture, self._models)
        return [DealtCard(card.dealt, card.back) for card in last[1]]

    def leftovers(
        self, picture: Picture, record: Record, backs: Mapping[str, str], before: Sequence[Picture]
    ) -> list[PlayerCards]:
        """For all but a caller whom people have named. Cards that lay there `before` are left
        out."""
        cards = _moved(self._cards(picture), picture, before)
        out = {record.caller} - record.camera_counted
        seats = [seat for seat in record.start.seats if seat.name not in out]
        return [
            PlayerCards(
                s.player, s.cards, s.sure and 0 < len(s.cards) <= record.demon_pile(s.player)
            )
            for s in cards_by_player(cards, picture.shape[1::-1], seats, _unpacked(backs))
        ]

    def centre(
        self,
        picture: Picture,
        seats: Sequence[Seat],
        backs: Mapping[str, str],
        before: Sequence[Picture],
    ) -> list[PlayerCards]:
        """The foundation cards, dealt out face down. Any that lay there `before` are left out."""
        cards = [card for card in self._cards(picture) if card.back]
        cards = _moved(cards, picture, before)
        return cards_by_player(cards, picture.shape[1::-1], seats, _unpacked(backs))

    def back_of(self, player: str, picture: Picture, backs: Mapping[str, str]) -> str:
        """Of the face-down card nearest the middle that is nobody else's."""
        others = _unpacked({name: png for name, png in backs.items() if name != player})
        middle, whole = np.divide(picture.shape[1::-1], 2), rectangle(0, 0, *picture.shape[1::-1])
        shown = [
            (math.dist(card.corners.mean(0), middle), card.back)
            for card in dealt_cards(picture, self._models)
            if card.back and card.dealt.is_certain and card.back.shown.mean() > 0.95
            if all(contains(whole, corner) for corner in card.corners)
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
