"""One frame in, one snapshot out. The same frames always give the same snapshots."""

from __future__ import annotations

import cmath
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from referee.capture.frame import Frame
from referee.capture.frame_filter import has_changed
from referee.errors import RefereeError
from referee.inference.observations import (
    GAP_NS,
    MS,
    Colour,
    Snapshot,
    TrackPoint,
)
from referee.tracking.background import BackgroundModel, Mask, MotionFrame
from referee.tracking.card_reader import CardReader, rounded
from referee.tracking.linking import Linker
from referee.tracking.moving_cards import MovingCards
from referee.tracking.pile_scanner import PileScanner
from referee.vision.geometry import Picture, rectangle, shared_area
from referee.vision.models import Models
from referee.vision.motion import Hand, MovedCard

STUTTER_NS = 210 * MS
"""Between two frames further apart than this, one hand can be taken for another."""
BACKLOG_NS = 2000 * MS
"""Until a card has been seen its size is unknown, so this much film is kept to go back over."""
LEAST_CHANGED = 0.03
"""In square card lengths: less than this needs no model."""
SLEEVE_AT = (0.25, 1.3, 2.6)
"""In card lengths up the arm from the knuckles."""
Centre = Sequence[tuple[float, float]]


def _check_centre(centre: Centre, size: tuple[int, int]) -> None:
    zone = np.array(centre, np.float32)
    if len(zone) < 3 or shared_area(cv2.convexHull(zone), rectangle(0, 0, *size)) < 1:
        raise RefereeError(
            f"The centre has no area, or lies outside the {size[0]}x{size[1]} picture. "
            "Give its corners in the picture's own pixels."
        )


def _sleeve(hand: Hand, seen: MotionFrame, covered: Mask, px: float) -> tuple[Colour | None, ...]:
    """`hand` and `px` are in the small picture's pixels."""

    def colour(at: complex) -> Colour | None:
        x, y, reach = round(at.real), round(at.imag), max(1, round(0.15 * px))
        spot = np.s_[max(0, y - reach) : max(0, y + reach), max(0, x - reach) : max(0, x + reach)]
        if np.count_nonzero(covered[spot]) < 3 * reach**2:
            return None
        mean = cv2.mean(seen.now[spot], covered[spot].view(np.uint8))
        blue, green, red = (round(math.log(level + 8), 2) for level in mean[:3])
        return blue, green, red

    way = hand.arm / (abs(hand.arm) or 1) * px
    return tuple(colour(hand.knuckles + way * along) for along in SLEEVE_AT)


def _has_colour(picture: Picture) -> bool:
    planes = cv2.split(cv2.resize(picture, None, None, 1 / 6, 1 / 6, cv2.INTER_NEAREST))
    return any(cv2.norm(planes[n - 1], planes[n], cv2.NORM_INF) > 3 for n in range(3))


class Tracker:
    """Give it frames of one size, in order and with no gap: `follows` says whether one will do.
    `centre` is the zone's corners in pixels."""

    def __init__(self, first: Frame, models: Models, centre: Centre | None = None) -> None:
        if centre is not None:
            _check_centre(centre, first.size)
        self._models, self._last, self._background = models, first, BackgroundModel(first)
        zone = None if centre is None else np.array(centre, np.float32)
        self._scanner = PileScanner(self._background.see(first), zone)
        self._is_zoned = centre is not None
        self._cards, self._hands = Linker(), Linker()
        self._backlog: deque[MotionFrame] = deque()
        self._moving = MovingCards(first.time_ns, self._scanner)

    def follows(self, frame: Frame) -> bool:
        is_soon = frame.time_ns - self._last.time_ns <= GAP_NS and frame.frozen_ns is None
        return is_soon and frame.size == self._last.size

    def see(self, frame: Frame) -> Snapshot:
        last, self._last, seen = self._last, frame, self._background.see(frame)
        reader, card_px = CardReader(self._models, frame, seen.camera), self._scanner.card_px
        cards, hands, covered = self._detect(seen, card_px)
        cards = self._cards.link(self._moving.read(cards, reader, seen, covered), card_px)
        scan = self._scanner.scan(reader, seen, covered, cards)
        self._background.learn(seen, self._with_held_cards(seen, covered, cards, card_px))
        if not card_px:
            cards, hands = self._catch_up(seen)
        return Snapshot(
            frame.time_ns, frame.size, self._scanner.card_px, tuple(cards), tuple(hands),
            tuple(scan.readings), tuple(scan.bare), seen.camera, frame.doubt_ns, last is frame,
            frame.time_ns - last.time_ns > STUTTER_NS and has_changed(last, frame),
            int(np.count_nonzero(seen.moving)) > 0.005 * seen.moving.size, _has_colour(seen.now),
            self._is_zoned, seen.is_lost, frame.frozen_ns, frame.was_repeated,
            deck=self._models.deck,
        )  # fmt: skip

    def _catch_up(self, seen: MotionFrame) -> tuple[list[TrackPoint], list[TrackPoint]]:
        """The cards and hands of the frames that waited, once a card's size is known."""
        self._backlog.append(seen)
        while seen.time_ns - self._backlog[0].time_ns > BACKLOG_NS:
            self._backlog.popleft()
        if not (card_px := self._scanner.card_px):
            return [], []
        found = [self._detect(waiting, card_px) for waiting in self._backlog]
        self._backlog.clear()
        cards = [point for cards, *_ in found for point in self._cards.link(cards, card_px)]
        return cards, [point for _, hands, _ in found for point in hands]

    def _detect(
        self, seen: MotionFrame, card_px: float
    ) -> tuple[list[TrackPoint], list[TrackPoint], Mask]:
        """The cards, the hands, and what arms hide."""
        px, covered = card_px / seen.shrink, np.zeros_like(seen.changed)
        changed = cv2.medianBlur((seen.changed | seen.moving).view(np.uint8), 3)
        if not px or cv2.countNonZero(changed) < LEAST_CHANGED * px**2:
            return [], [], covered
        x, y, width, height = cv2.boundingRect(changed)
        left, top = max(0, round(x - px)), max(0, round(y - px))
        box = np.s_[top : round(y + height + px), left : round(x + width + px)]
        motion = self._models.motion.find(seen.now[box], seen.earlier[box], seen.rest[box], px)
        covered[box], corner = motion.covered > 0.5, complex(left, top)
        turn = seen.origin.turn / seen.shrink

        def of_hand(hand: Hand) -> TrackPoint:
            sleeve = _sleeve(replace(hand, knuckles=hand.knuckles + corner), seen, covered, px)
            at, arm = rounded(seen.on_table(hand.tips + corner)), rounded(hand.arm * turn, 3)
            return TrackPoint(seen.time_ns, 0, at, round(hand.score, 2), arm, sleeve)

        def of_card(card: MovedCard) -> TrackPoint:
            return TrackPoint(
                seen.time_ns, 0, rounded(seen.on_table(card.at + corner)), round(card.score, 2),
                rounded(card.arm * turn, 3), (),
                rounded(card.moved * seen.origin.turn / seen.step_ns * 1e9, 0),
                round(card.angle + cmath.phase(turn), 3), round(card.held, 2), round(card.shown, 2),
            )  # fmt: skip

        hands = self._hands.link([of_hand(hand) for hand in motion.hands], card_px)
        return [of_card(card) for card in motion.cards], hands, covered

    @staticmethod
    def _with_held_cards(
        seen: MotionFrame, covered: Mask, cards: Sequence[TrackPoint], card_px: float
    ) -> Mask:
        """A card that is held still is not yet part of the table."""
        marked = covered.astype(np.uint8)
        for at in (seen.in_small(card.at) for card in cards if card.held > 0.5):
            radius = round(0.65 * card_px / seen.shrink)
            cv2.circle(marked, (round(at.real), round(at.imag)), radius, 1, -1)
        return marked.view(bool)
