"""Jointed people who lean and reach, made of tapered limbs with round ends. Lengths are metres."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from datasets.drawing.hands import DARKEST, PALEST, WRIST, ArmSprite, ArmStyle, retoned
from datasets.drawing.random_choices import Colour, Rng, as_colour, pick
from datasets.simulator.layout import CARD_LENGTH, Seat, Vector
from datasets.simulator.motion import HandPose
from referee.vision.geometry import Picture

START, END, ACROSS, RADII, PAINT, STRIPE = (
    slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 13), slice(13, 16), slice(16, 19),
)  # fmt: skip
"""A limb is a row of 19 numbers. Its radii are the half width, which lies along `ACROSS`, and the
half depth at its start, then those at its end. Colours are blue, green and red, up to 255."""

UP = np.array([0.0, 0.0, 1.0])
UPPER_ARM, FOREARM = 0.3, 0.26
HAIR = ((22, 22, 26), (30, 45, 70), (45, 75, 120), (105, 160, 195), (175, 175, 180), (35, 70, 150))
_UPPER_ARM_RADII, _FOREARM_RADII, _SLEEVE_RADII, _PALM_RADII = np.array([
    (0.053, 0.053, 0.046, 0.046), (0.037, 0.035, 0.027, 0.019), (0.046, 0.046, 0.037, 0.032),
    (0.03, 0.019, 0.041, 0.014),
])  # fmt: skip

# A right hand with its palm down and its wrist at 0: x to the right, y ahead and z up.
# The rows are the thumb, and then the fingers from the index to the little one.
_KNUCKLES = np.array([
    (-0.017, 0.018, -0.006), (-0.028, 0.088, 0), (-0.008, 0.093, 0.002), (0.011, 0.089, 0),
    (0.028, 0.08, -0.003),
])  # fmt: skip
_BONES = np.array([
    (0.044, 0.032, 0.023), (0.04, 0.024, 0.016), (0.044, 0.028, 0.017), (0.041, 0.026, 0.016),
    (0.032, 0.019, 0.015),
])  # fmt: skip
_THICKNESS = np.array([
    (0.019, 0.0125, 0.0105, 0.009), (0.0118, 0.0098, 0.0085, 0.0075),
    (0.012, 0.01, 0.0087, 0.0077), (0.0113, 0.0094, 0.0082, 0.0072),
    (0.0105, 0.0084, 0.0074, 0.0066),
])  # fmt: skip
# For each digit, degrees: its splay to the right, and then how far each bone points down.
_FLAT = np.array([
    (-42, 14, 18, 18), (-7, 6, 16, 22), (0, 4, 15, 22), (7, 4, 14, 20), (17, 2, 12, 18),
])  # fmt: skip
_PINCH = np.array([
    (-24, 32, 30, 22), (-5, 24, 54, 64), (-2, 20, 52, 64), (5, 12, 46, 60), (14, 4, 34, 48),
])  # fmt: skip
_CUPPED = np.array([
    (-48, 18, 40, 62), (-3, 2, 30, 70), (2, 0, 32, 76), (7, 0, 34, 78), (14, 2, 32, 72),
])  # fmt: skip


def _unit(vector: Vector) -> Vector:
    return np.asarray(vector / math.sqrt(vector @ vector))


def _level(angle: float) -> Vector:
    return np.array([math.cos(angle), math.sin(angle), 0])


def _limb(
    start: Vector,
    end: Vector,
    across: Vector,
    radii: tuple[float, ...] | Vector,
    paint: Colour,
    stripe: Colour | None = None,
) -> Vector:
    return np.concatenate([start, end, across, radii, paint, stripe or paint])


def _joints(angles: Vector) -> Vector:
    """Of a right hand: 5 digits x 4 joints x 3."""
    splay, down = np.radians(angles[:, :1]).repeat(3, 1), np.radians(angles[:, 1:])
    splay[0] += (0, 0.4, 0.7)  # The thumb curves in towards the fingers.
    ways = np.dstack([np.sin(splay) * np.cos(down), np.cos(splay) * np.cos(down), -np.sin(down)])
    steps = np.concatenate([_KNUCKLES[:, None], ways * _BONES[..., None]], axis=1)
    return np.cumsum(steps, axis=1)


def _hand_axes(pointing: float, pitch: float, roll: float, side: int) -> Vector:
    """Rows that take a right hand's x, y and z to the table's. A left hand is its mirror image."""
    ahead = _level(pointing) * math.cos(pitch) - UP * math.sin(pitch)
    up = _level(pointing) * math.sin(pitch) + UP * math.cos(pitch)
    out, cos, sin = _level(pointing - math.pi / 2) * side, math.cos(roll), math.sin(roll)
    return np.array([out * cos - up * sin, ahead, up * cos + out * sin])


@dataclass(frozen=True)
class Body:
    """`stoop` is how far forward the shoulders are at rest. With a `photo`, that is drawn in place
    of the playing hand."""

    seat: Seat
    look: ArmStyle
    skin: Colour
    hair: Colour
    stoop: float
    photo: ArmSprite | None

    @classmethod
    def random(cls, rng: Rng, seat: Seat, photos: Sequence[Picture]) -> Body:
        look = ArmStyle.random(rng)
        flush = rng.uniform((0.88, 0.95, 1.02), (0.98, 0.99, 1.05))
        skin = as_colour((PALEST + (DARKEST - PALEST) * look.tone) * flush)
        photo = None
        if photos:
            photo = ArmSprite.of(look, retoned(pick(rng, photos)[:, :: seat.side], look))
        return cls(seat, look, skin, pick(rng, HAIR), rng.uniform(0, 0.06), photo)

    @property
    def _size(self) -> float:
        return 0.4 + 0.6 * self.look.size

    def limbs(self, hand: HandPose, stock: Vector) -> Vector:
        """The whole person, with one hand at a card and the other under the stock."""
        seat, look, side = self.seat, self.look, self.seat.side
        hips = np.append(seat.on_table((0, -seat.edge - 0.2)), -0.22)
        upright = np.append(seat.on_table((0, self.stoop - seat.edge - 0.17)), 0.29 * self._size)
        way = (hand.at - upright) * (1, 1, 0)
        lean = 0.06 * math.log1p(math.exp((math.hypot(*way) - 0.62) / 0.06))
        neck = upright + _unit(way) * 0.85 * lean - UP * 0.22 * lean
        across = _level(seat.facing - math.pi / 2 + side * min(0.5, 1.6 * lean))
        spine, ahead = _unit(neck - hips), _level(seat.facing)
        head = neck + spine * 0.15 + ahead * 0.025
        shoulders = {s: neck + across * s * 0.165 * self._size - UP * 0.02 for s in (1, -1)}
        crown, clothes = head - ahead * 0.008 + UP * 0.03, (look.sleeve, look.stripe)
        chin = head + ahead * 0.02 - UP * 0.04
        return np.vstack([
            _limb(hips, neck - spine * 0.07, across, (0.17, 0.11, 0.17, 0.1), *clothes),
            _limb(shoulders[1], shoulders[-1], UP, (0.056, 0.06, 0.056, 0.06), look.sleeve),
            _limb(neck, head, across, (0.05, 0.05, 0.045, 0.045), self.skin),
            _limb(chin, head, across, (0.058, 0.07, 0.072, 0.086), self.skin),
            _limb(crown, crown + UP * 0.01, across, (0.082, 0.1, 0.082, 0.098), self.hair),
            *self._playing_arm(shoulders[side], hand),
            *self._stock_arm(shoulders[-side], stock),
        ])  # fmt: skip

    def _pointing(self, hand: HandPose) -> float:
        """The way of the playing hand's fingers, which turn inwards as the elbow bends."""
        x, y = hand.at[:2] - self.seat.shoulder
        bent = max(0, 0.6 - math.hypot(x, y))
        return math.atan2(y, x) + self.seat.side * (0.08 + 1.1 * bent) + hand.twist

    def on_photo(self, hand: HandPose, places: Vector) -> Vector:
        """Where places in the photo's box are in the room. It slopes up from the fingertips."""
        assert self.photo
        pointing = self._pointing(hand)
        axes = np.array([_level(pointing - math.pi / 2), 0.25 * UP - _level(pointing)])
        tips = hand.at + np.append(hand.grip, 0.008)
        return np.asarray(tips + (places - self.photo.tip) @ axes * CARD_LENGTH * self._size)

    def _playing_arm(self, shoulder: Vector, hand: HandPose) -> list[Vector]:
        side, pointing = self.seat.side, self._pointing(hand)
        if self.photo:
            wrist = self.on_photo(hand, WRIST)
            return self._arm(shoulder, wrist, _level(pointing - math.pi / 2), side)
        axes = _hand_axes(pointing, 0.16 - 0.16 * hand.pinch, 0.1 + 0.15 * hand.pinch, side)
        joints = _joints(_FLAT + (_PINCH - _FLAT) * hand.pinch) * self._size @ axes
        wrist = hand.at + np.append(hand.grip, 0.008) - joints[1, 3]
        wrist[2] += joints[1, 3, 2] - joints[..., 2].min()
        return [*self._arm(shoulder, wrist, axes[0], side), *self._hand(wrist, joints, axes)]

    def _stock_arm(self, shoulder: Vector, stock: Vector) -> list[Vector]:
        wrist, across, hand = self._cupped_hand
        hand = hand.copy()
        hand[:, START] += stock
        hand[:, END] += stock
        return [*self._arm(shoulder, stock + wrist, across, -self.seat.side), hand]

    @cached_property
    def _cupped_hand(self) -> tuple[Vector, Vector, Vector]:
        """Under a stock at 0: its wrist, the way across that, and its limbs."""
        side = -self.seat.side
        axes = _hand_axes(self.seat.facing + side * 1.05, 0, math.pi - 0.1, side)
        wrist = np.array([0, -0.088, 0.019]) * self._size @ axes
        joints = _joints(_CUPPED) * self._size @ axes
        return wrist, axes[0], np.vstack(self._hand(wrist, joints, axes))

    def _arm(self, shoulder: Vector, wrist: Vector, across: Vector, side: int) -> list[Vector]:
        look, size, elbow = self.look, self._size, self._elbow(shoulder, wrist, side)
        limbs = [
            _limb(shoulder, elbow, across, _UPPER_ARM_RADII * size, look.sleeve, look.stripe),
            _limb(elbow, wrist, across, _FOREARM_RADII * size, self.skin),
        ]  # fmt: skip
        if (bare := 0.035 + look.cuff * 0.088) < FOREARM:
            cuff = wrist + _unit(elbow - wrist) * bare
            limbs.append(_limb(elbow, cuff, across, _SLEEVE_RADII * size, look.sleeve, look.stripe))
        return limbs

    def _hand(self, wrist: Vector, joints: Vector, axes: Vector) -> list[Vector]:
        """`joints` are measured from the wrist."""
        inset, knuckles = axes[1] * 0.012, wrist + joints[1:, 0].mean(0)
        palm = _limb(wrist + inset, knuckles - inset, axes[0], _PALM_RADII * self._size, self.skin)
        return [palm, self._digits(wrist + joints, axes)]

    def _digits(self, joints: Vector, axes: Vector) -> Vector:
        """Three bones and a nail for each."""
        limbs = np.empty((5, 4, STRIPE.stop))
        limbs[:, :3, START], limbs[:, :3, END] = joints[:, :-1], joints[:, 1:]
        ends = np.dstack([_THICKNESS[:, :-1], _THICKNESS[:, 1:]]) * self._size
        limbs[:, :3, RADII] = ends.repeat(2, axis=2)
        limbs[..., ACROSS], limbs[..., PAINT] = axes[0], self.skin
        last = joints[:, 3] - joints[:, 2]
        back = np.cross(axes[0], last) * np.sign(np.linalg.det(axes))
        back *= (_THICKNESS[:, 3:] * 0.8 * self._size) / np.linalg.norm(back, axis=1)[:, None]
        limbs[:, 3, START], limbs[:, 3, END] = (
            joints[:, 3] - 0.25 * last + back,
            joints[:, 3] + back,
        )
        limbs[:, 3, RADII] = (0.005, 0.0024, 0.005, 0.002)
        limbs[:, 3, PAINT] = np.array(self.skin) * 0.6 + (78, 76, 96)
        limbs[..., STRIPE] = limbs[..., PAINT]
        return limbs.reshape(20, -1)

    def _elbow(self, shoulder: Vector, wrist: Vector, side: int) -> Vector:
        """It hangs down and outwards, but stays above the table."""
        upper, lower, length = (
            UPPER_ARM * self._size,
            FOREARM * self._size,
            math.dist(shoulder, wrist),
        )
        line = (wrist - shoulder) / length
        along = (upper**2 - lower**2 + length**2) / (2 * length)
        hang = (
            _level(self.seat.facing - math.pi / 2) * side * 0.45
            - UP
            - _level(self.seat.facing) * 0.3
        )
        hang = _unit(hang - line * (hang @ line))
        elbow = shoulder + line * along + hang * math.sqrt(max(0, upper**2 - along**2))
        elbow[2] = max(elbow[2], 0.05)
        return np.asarray(elbow)
