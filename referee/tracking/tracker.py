"""The second half of tracking: reading cards, and joining their points into tracks."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from referee.capture.frame import Frame
from referee.capture.frame_filter import has_changed
from referee.errors import RefereeError
from referee.inference.observations import MS, Snapshot, TrackPoint
from referee.tracking.background import Mask, MotionFrame
from referee.tracking.card_reader import CardReader
from referee.tracking.linking import Linker
from referee.tracking.movement import Found, Movement, find
from referee.tracking.moving_cards import MovingCards
from referee.tracking.pile_scanner import PileScanner
from referee.vision.geometry import Picture, rectangle, shared_area
from referee.vision.models import Models

BACKLOG_NS = 2000 * MS
"""Until a card has been seen its size is unknown, so this much film is kept to go back over."""
STUTTER_NS = 210 * MS
"""Between two frames further apart than this, one hand can be taken for another."""
Centre = Sequence[tuple[float, float]]


def _check_centre(centre: Centre, size: tuple[int, int]) -> None:
    zone = np.array(centre, np.float32)
    if len(zone) < 3 or shared_area(cv2.convexHull(zone), rectangle(0, 0, *size)) < 1:
        raise RefereeError(
            f"The centre has no area, or lies outside the {size[0]}x{size[1]} picture. "
            "Give its corners in the picture's own pixels."
        )


def _has_colour(picture: Picture) -> bool:
    planes = cv2.split(np.ascontiguousarray(picture[::6, ::6]))
    return any(cv2.norm(planes[n - 1], planes[n], cv2.NORM_INF) > 3 for n in range(3))


class Tracker:
    """Give it frames that follow on, from `first`, each with its movement. `centre` is the zone's
    corners in pixels."""

    def __init__(
        self, first: Frame, seen: MotionFrame, models: Models, centre: Centre | None = None
    ) -> None:
        if centre is not None:
            _check_centre(centre, first.size)
        zone = None if centre is None else np.array(centre, np.float32)
        self._models, self._scanner = models, PileScanner(seen, zone)
        self._last, self._moving = first, MovingCards(first.time_ns, self._scanner)
        self._is_zoned = centre is not None
        self._cards, self._hands = Linker(), Linker()
        self._backlog: deque[MotionFrame] = deque()

    def see(self, frame: Frame, moved: Movement) -> Snapshot:
        last, self._last, seen, card_px = self._last, frame, moved.seen, self._scanner.card_px
        stutters = frame.time_ns - last.time_ns > STUTTER_NS and has_changed(last, frame)
        reader = CardReader(self._models, frame, seen.camera)
        if card_px:
            found = moved.found or find(self._models.motion, seen, card_px, moved.watched)
        else:
            found = Found(np.zeros_like(seen.changed))
        cards = self._moving.read(found.cards, reader, moved, found.covered)
        cards, hands = self._cards.link(cards, card_px), self._hands.link(found.hands, card_px)
        scan = self._scanner.scan(reader, moved, found.covered, cards)
        if not card_px:
            cards, hands = self._catch_up(seen, moved.watched)
        return Snapshot(
            frame.time_ns, frame.size, self._scanner.card_px, tuple(cards), tuple(hands),
            tuple(scan.readings), tuple(scan.bare), seen.camera, frame.doubt_ns, last is frame,
            stutters, int(np.count_nonzero(seen.moving)) > 0.005 * seen.moving.size,
            _has_colour(seen.now), self._is_zoned, seen.is_lost, frame.frozen_ns,
            frame.was_repeated, deck=self._models.deck,
        )  # fmt: skip

    def _catch_up(
        self, seen: MotionFrame, watched: Mask
    ) -> tuple[list[TrackPoint], list[TrackPoint]]:
        """The cards and hands of the frames that waited, once a card's size is known."""
        self._backlog.append(seen)
        while seen.time_ns - self._backlog[0].time_ns > BACKLOG_NS:
            self._backlog.popleft()
        if not (card_px := self._scanner.card_px):
            return [], []
        every = [find(self._models.motion, waiting, card_px, watched) for waiting in self._backlog]
        self._backlog.clear()
        return (
            [point for found in every for point in self._cards.link(found.cards, card_px)],
            [point for found in every for point in self._hands.link(found.hands, card_px)],
        )
