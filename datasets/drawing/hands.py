"""Hands and forearms as sprites that point up the picture. Units are card lengths."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.drawing.canvas import place
from datasets.drawing.random_choices import Colour, Rng, as_colour, clouds, colour, heading, pick
from referee.vision.geometry import Picture, Quad

PALEST, DARKEST = np.array([190, 208, 242]), np.array([30, 42, 68])
HAND_BOX = (2.0, 2.5)
WRIST = np.array([1.0, 2.2])
"""Where the wrist lies in the hand's box."""
ARM_BOX = (1.2, 9.0)
_FINGERS = ((-0.33, 1.0, 0.82), (-0.11, 1.06, 0.92), (0.11, 1.02, 0.85), (0.32, 0.93, 0.66))
"""Each knuckle's place across and along the hand, and its finger's length."""


@dataclass(frozen=True)
class ArmStyle:
    """`tone` runs from 0, the palest skin, to 1. `cuff` is the sleeve's distance from the wrist."""

    tone: float
    sleeve: Colour
    stripe: Colour
    cuff: float
    size: float
    seed: int

    @classmethod
    def random(cls, rng: Rng) -> ArmStyle:
        sleeve = colour(rng)
        stripe = colour(rng) if rng.random() < 0.25 else sleeve
        cuff = rng.uniform(0.1, 1.2) if rng.random() < 0.65 else ARM_BOX[1]
        return cls(
            rng.random(), sleeve, stripe, cuff, rng.uniform(0.8, 1.15), int(rng.integers(10**9))
        )

    @property
    def skin(self) -> Colour:
        blush = np.random.default_rng(self.seed).uniform(0.94, 1.06, 3)
        return as_colour((PALEST + (DARKEST - PALEST) * self.tone) * blush)


def _rounded_off(paint: Picture, mask: Picture, px: int, rng: Rng) -> Picture:
    """Shades a flat shape as if it were round."""
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3) / px
    light = 0.62 + 0.38 * np.sqrt(np.minimum(depth / 0.13, 1))
    size = mask.shape[1], mask.shape[0]
    light += 0.03 * clouds(rng, size, (size[0] // 12, size[1] // 12))
    return np.dstack([np.clip(paint * light[..., None], 0, 255).astype(np.uint8), mask])


def draw_hand(look: ArmStyle, curl: float, spread: float, left: bool, px: int = 80) -> Picture:
    """`curl` runs from 0 (flat) to 1 (a loose fist), and `spread` from 0 to 1."""
    rng = np.random.default_rng(look.seed)
    mask = np.zeros((int(HAND_BOX[1] * px), int(HAND_BOX[0] * px)), np.uint8)
    paint = np.full((*mask.shape, 3), look.skin, np.uint8)

    def spot(point: Any) -> list[int]:
        return [int((WRIST[0] + point[0]) * px), int((WRIST[1] - point[1]) * px)]

    def digit(root: NDArray[Any], angle: float, reach: float, bend: float, width: float) -> None:
        for joint, share in enumerate((0.45, 0.3, 0.25)):
            step = heading(math.pi / 2 - angle + 0.12 * bend * joint)
            tip = root + step * reach * share * math.cos(min(1.5, bend * 0.55 * (joint + 1)))
            cv2.line(mask, spot(root), spot(tip), 255, int((width - 0.018 * joint) * px))
            crease = as_colour(np.array(look.skin) * 0.85)
            cv2.ellipse(paint, spot(root), (px // 18, 1), 0, 0, 360, crease, 1, cv2.LINE_AA)
            root = tip
        nail = as_colour(np.array(look.skin) * 0.7 + (60, 58, 72))
        cv2.ellipse(paint, spot(root), (px // 22, px // 17), 0, 0, 360, nail, -1, cv2.LINE_AA)

    palm = [(-0.28, -0.25), (-0.3, 0.1), (-0.46, 0.45), (-0.42, 1.02), (0, 1.08), (0.41, 0.93)]
    outline = [spot(p) for p in (*palm, (0.43, 0.45), (0.3, 0.05), (0.28, -0.25))]
    cv2.fillPoly(mask, [np.array(outline)], 255)
    for x, y, reach in _FINGERS:
        digit(np.array([x, y]), x * spread * 0.9, reach, curl * rng.uniform(0.6, 1.3), 0.2)
    digit(np.array([-0.3, 0.3]), -0.4 - 0.4 * spread, 0.85, curl * 0.5, 0.26)
    sprite = _rounded_off(paint, mask, px, rng)
    return np.ascontiguousarray(sprite[:, ::-1]) if left else sprite


def draw_arm(look: ArmStyle, px: int = 40) -> Picture:
    """The wrist is at the top."""
    rng = np.random.default_rng(look.seed)
    along = np.arange(int(ARM_BOX[1] * px))[:, None] / px
    across = np.abs(np.arange(int(ARM_BOX[0] * px)) / px - ARM_BOX[0] / 2)
    clothed = along > look.cuff
    half_width = 0.29 + 0.19 * np.minimum(along / 2.5, 1) + 0.07 * clothed
    mask = (across < half_width).astype(np.uint8) * 255
    cloth = np.where((along * 3 % 1 < 0.5)[..., None], look.sleeve, look.stripe)
    folds = 1 + 0.08 * clouds(rng, (mask.shape[1], mask.shape[0]), (3, 30))
    paint = np.where(clothed[..., None], cloth * folds[..., None], look.skin)
    sprite = _rounded_off(paint, mask, px, rng)
    sprite[..., 3] = mask * np.minimum(along / 0.2, 1)  # It fades into the hand.
    return sprite


def retoned(photo: Picture, look: ArmStyle) -> Picture:
    """A photographed hand, with its own shading and the look's skin."""
    colours = photo[..., :3].astype(np.float32) + 10
    shading = colours / np.median(colours[photo[..., 3] > 200], axis=0)
    paint = np.clip(shading**0.8 * look.skin * 0.92, 0, 255).astype(np.uint8)
    return np.dstack([paint, photo[..., 3]])


@dataclass(frozen=True, eq=False)
class ArmSprite:
    """A hand and its forearm. `tip` is where the fingers end in the hand's box."""

    hand: Picture
    arm: Picture
    tip: NDArray[Any]
    size: float

    @classmethod
    def of(cls, look: ArmStyle, hand: Picture) -> ArmSprite:
        solid = hand[..., 3] > 127
        top, px = int(solid.any(1).argmax()), len(hand) / HAND_BOX[1]
        across = np.nonzero(solid[top : top + round(0.15 * px)])[1].mean()
        return cls(hand, draw_arm(look), np.array([across / px, top / px + 0.1]), look.size)

    @classmethod
    def random(cls, rng: Rng, look: ArmStyle, photos: Sequence[Picture], left: bool) -> ArmSprite:
        """Mostly from one of the photos, if there are any."""
        if photos and rng.random() < 0.75:
            return cls.of(look, retoned(pick(rng, photos)[:, :: -1 if left else 1], look))
        return cls.of(look, draw_hand(look, rng.random(), rng.random(), left))

    @cached_property
    def coarse(self) -> ArmSprite:
        """Quicker to draw, where cards are under 30 px long."""
        hand, arm = (
            cv2.resize(sprite, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            for sprite, scale in ((self.hand, 0.375), (self.arm, 0.5))
        )
        return replace(self, hand=hand, arm=arm)

    def resized(self, size: float) -> ArmSprite:
        return replace(self, size=size)

    def places(self, tips: NDArray[Any], pointing: float, arm: float) -> tuple[Quad, Quad]:
        """The hand's and the arm's place, for fingertips at `tips`. Angles point from the body."""
        axes = np.array([heading(pointing + math.pi / 2), -heading(pointing)]) * self.size
        wrist = tips + (WRIST - self.tip) @ axes
        hand_at = tips + (np.divide(HAND_BOX, 2) - self.tip) @ axes
        arm_at = wrist - heading(arm) * (ARM_BOX[1] / 2 - 0.15) * self.size
        return (
            place(hand_at, pointing + math.pi / 2, *np.multiply(HAND_BOX, self.size)),
            place(arm_at, arm + math.pi / 2, *np.multiply(ARM_BOX, self.size)),
        )


def grip(rng: Rng, pointing: float, pinch: float = 0.5) -> NDArray[Any]:
    """From a card's middle to the fingertips on it. `pinch` is the chance that they hold it by a
    corner or an edge, so that it lies beside the hand."""
    if rng.random() < pinch:
        return np.asarray(-heading(pointing + rng.normal(0, 0.8)) * rng.uniform(0.25, 0.55))
    return np.asarray(rng.normal(0, 0.1, 2) + heading(pointing) * rng.uniform(-0.25, 0.35))
