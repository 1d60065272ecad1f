"""The first half of tracking: what has moved in each frame, with no card read."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from referee.inference.observations import CameraPose, Colour, TrackPoint
from referee.tracking.attention import EVERYWHERE, GLANCE_EVERY_NS, Attention
from referee.tracking.background import BackgroundModel, Mask, MotionFrame, SmallFrame
from referee.tracking.boxes import boxes_round
from referee.tracking.card_reader import rounded
from referee.vision.motion import Hand, Motion, MotionDetector, MovedCard

LEAST_CHANGED = 0.03
"""In square card lengths: less than this needs no model."""
MARGIN = 1.0
"""In card lengths: how much the model is shown round a change."""
SLEEVE_AT = (0.25, 1.3, 2.6)
"""In card lengths up the arm from the knuckles."""


@dataclass(frozen=True, eq=False)
class Found:
    """The points have no tracks yet. `covered` is what arms hide."""

    covered: Mask
    cards: list[TrackPoint] = field(default_factory=list)
    hands: list[TrackPoint] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Movement:
    """Nothing is `found` until a card's size is known. It tells of the `watched` part of the small
    picture: the `centre`, and at a glance players' own cards too."""

    seen: MotionFrame
    found: Found | None
    watched: Mask
    centre: Mask
    is_glance: bool

    def is_own(self, at: complex) -> bool:
        """Whether a card there is among a player's own, where it scores nothing."""
        return not self.seen.is_in(self.centre, at)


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


def find(model: MotionDetector, seen: MotionFrame, card_px: float, watched: Mask) -> Found:
    """The model is shown only the surroundings of each change."""
    px, found = card_px / seen.shrink, Found(np.zeros_like(seen.changed))
    changed = cv2.medianBlur(((seen.changed | seen.moving) & watched).view(np.uint8), 3)
    for box in boxes_round(changed, round(MARGIN * px), LEAST_CHANGED * px**2):
        motion = model.find(seen.now[box], seen.earlier[box], seen.rest[box], px)
        found.covered[box], corner = motion.covered > 0.5, complex(box[1].start, box[0].start)
        cards, hands = _points(motion, corner, seen, found.covered, px)
        found.cards.extend(card for card in cards if seen.is_in(watched, card.at))
        found.hands.extend(hands)
    return found


def _points(
    motion: Motion, corner: complex, seen: MotionFrame, covered: Mask, px: float
) -> tuple[Iterator[TrackPoint], Iterator[TrackPoint]]:
    """The cards and the hands of a box with this `corner`."""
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

    return map(of_card, motion.cards), map(of_hand, motion.hands)


def _with_held_cards(seen: MotionFrame, found: Found, card_px: float) -> Mask:
    """A card that is held still is not yet part of the table."""
    marked = found.covered.astype(np.uint8)
    for at in (seen.in_small(card.at) for card in found.cards if card.held > 0.5):
        radius = round(0.65 * card_px / seen.shrink)
        cv2.circle(marked, (round(at.real), round(at.imag)), radius, 1, -1)
    return marked.view(bool)


class MovementFinder:
    """Give it frames of one size, from `first` on, in order and with no gap."""

    def __init__(self, first: SmallFrame, model: MotionDetector) -> None:
        self._model, self._background = model, BackgroundModel(first)
        self._attended: tuple[Attention, CameraPose] | None = None
        self._glanced_ns = first.time_ns
        self._covered: Mask = np.zeros(first.small.shape[:2], bool)
        self._hidden: Mask = self._covered

    def see(self, frame: SmallFrame, card_px: float, attention: Attention = EVERYWHERE) -> Movement:
        seen = self._background.see(frame)
        if self._attended != (attention, seen.origin):
            self._attended, self._areas = (attention, seen.origin), attention.areas(seen)
        is_glance = bool(attention.rows) and frame.time_ns - self._glanced_ns >= GLANCE_EVERY_NS
        self._glanced_ns = frame.time_ns if is_glance else self._glanced_ns
        watched = self._areas.table if is_glance else self._areas.centre
        found = find(self._model, seen, card_px, watched) if card_px else None
        if found:  # Between glances, arms are taken to lie where they lay.
            hidden = _with_held_cards(seen, found, card_px)
            self._hidden = (hidden & watched) | (self._hidden & ~watched)
            self._covered = found.covered | (self._covered & self._areas.table & ~watched)
            found = replace(found, covered=self._covered)
        self._background.learn(seen, self._hidden | (seen.changed & ~self._areas.table))
        return Movement(seen, found, watched, self._areas.centre, is_glance)
