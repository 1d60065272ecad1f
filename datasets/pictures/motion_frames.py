"""Training pictures for the motion model: a patch of table at rest, and two frames of reaching."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.drawing import camera_effects
from datasets.drawing.assets import Assets
from datasets.drawing.canvas import Canvas, Shadow, camera, cut_out, place
from datasets.drawing.hands import grip
from datasets.drawing.random_choices import Rng, heading, log_uniform, pick
from referee.vision.geometry import Picture, Quad, is_sound, project
from referee.vision.model_io import MOTION_CARD_PX

SIDE_PX = 112
KNUCKLES = 0.6
"""From the fingertips back to the point by which a hand is found, in hand sizes."""
_HAND, _ARM, _THING = 100, 150, 200
"""Layers. Each reach adds its own number; those under 100 are cards."""


@dataclass(frozen=True)
class CardMark:
    """A card that the table at rest does not show there. In pixels: `along` is its long side, and
    `moved` is since the last frame. `arm` is a unit step towards the shoulder of whoever holds it,
    or zero."""

    at: NDArray[Any]
    along: NDArray[Any]
    moved: NDArray[Any]
    arm: NDArray[Any]
    shown: float


@dataclass(frozen=True)
class HandMark:
    knuckles: NDArray[Any]
    tips: NDArray[Any]
    arm: NDArray[Any]
    shown: float


@dataclass(frozen=True)
class MotionExample:
    """`pictures` has nine channels: this frame, the last one, and the table at rest. `covered`
    marks arms and heads."""

    pictures: Picture
    cards: list[CardMark]
    hands: list[HandMark]
    covered: Picture


@dataclass(frozen=True)
class _Sprite:
    """Something that lies at `where` now, having `moved` and `turned` since the last frame."""

    art: Picture
    where: Quad
    shadow: Shadow
    layer: int
    moved: NDArray[Any]
    turned: float = 0
    arm: float | None = None

    def lay(self, canvas: Canvas, frames_ago: int, shutter: float) -> None:
        middle, turn = self.where.mean(0), self.turned * frames_ago
        spun = (self.where - middle) @ np.array([heading(turn), heading(turn + math.pi / 2)])
        where = spun + middle - self.moved * frames_ago
        if is_sound(project(where, canvas.view)):
            canvas.lay(self.art, where, self.shadow, self.layer, self.moved * shutter)


class _Table:
    def __init__(self, rng: Rng, assets: Assets) -> None:
        self.rng, self.assets = rng, assets
        card_px, size = MOTION_CARD_PX * log_uniform(rng, 0.75, 1.3), (SIDE_PX, SIDE_PX)
        self.span = SIDE_PX / card_px / 2
        self.view = camera(size, card_px, rng.uniform(0, 0.6), rng.uniform(0, 7), 14)
        side = log_uniform(rng, 3, 12)
        where = place(rng.uniform(-side, side, 2) / 3, rng.uniform(0, 7), side, side)
        self.canvas = Canvas.covered(pick(rng, assets.surfaces), where, size, self.view)
        self.stock = pick(rng, (1, 1, 0.8, 0.65)) * (rng.uniform(0.85, 1) - rng.uniform(0, 0.08, 3))
        if self.stock.max() < 0.8:  # A hand is nearer the lamp, and can outshine the cards.
            self.canvas.picture = cv2.convertScaleAbs(
                self.canvas.picture, alpha=rng.uniform(0.1, 0.8)
            )
        self.sun, self.shade = heading(rng.uniform(0, 7)), rng.uniform(0.05, 0.6)
        self.slant, self.softness = pick(rng, (1, 1, 2, 4)), pick(rng, (0.1, 0.3, 0.6, 0.6))
        self.suit, self.mess = pick(rng, assets.decks[0].deck.suits), pick(rng, (0.1, 0.3, 0.3, 2))
        for _ in range(pick(rng, (0, 0, 0, 1, 2))):
            length = log_uniform(rng, 0.4, 3)
            where = place(self.anywhere(), rng.uniform(0, 7), length * rng.uniform(0.4, 1), length)
            self.canvas.lay(self.thing(), where, self.shadow(0.04))
        self.piles = [(self.anywhere() * 0.45, rng.uniform(0, 7))]
        for _ in range(int(rng.integers(10))):
            if self.is_free(spot := self.anywhere()):
                self.piles.append((spot, rng.uniform(0, 7)))
        for pile in self.piles[rng.random() < 0.2 :]:
            for _ in range(pick(rng, (1, 1, 2, 3))):
                self.on_pile(pile, 0).lay(self.canvas, 0, 0)

    def anywhere(self) -> NDArray[Any]:
        return self.rng.uniform(-self.span, self.span, 2)

    def is_free(self, spot: NDArray[Any]) -> bool:
        return all(math.dist(at, spot) > 0.85 for at, _ in self.piles)

    def card(self, height: float = 0) -> Picture:
        rng, assets = self.rng, self.assets
        face = pick(rng, assets.decks).any_face(rng, pick(rng, (None, self.suit)))
        art = pick(rng, assets.backs) if rng.random() < 0.06 else face
        small = cv2.resize(art[::4, ::4], (25, 35), interpolation=cv2.INTER_AREA)
        return cut_out(
            small,
            tuple(self.stock * rng.uniform(0.92, 1.02) * rng.uniform(1 - height / 2, 1 + height)),
        )

    def thing(self) -> Picture:
        art = pick(self.rng, pick(self.rng, (self.assets.things, self.assets.surfaces)))
        return cut_out(np.ascontiguousarray(art[::4, ::4]), radius=pick(self.rng, (1, 30, 99, 99)))

    def shadow(self, height: float) -> Shadow:
        x, y = self.sun * height * self.slant
        return Shadow((x, y), height * self.softness, self.shade)

    def on_pile(self, pile: tuple[NDArray[Any], float], layer: int) -> _Sprite:
        at, angle = pile[0] + self.rng.normal(0, 0.09, 2), pile[1] + self.rng.normal(0, self.mess)
        return _Sprite(self.card(), place(at, angle), self.shadow(0.008), layer, np.zeros(2))

    def step(self, at: NDArray[Any], by: NDArray[Any]) -> NDArray[Any]:
        """A step on the table, in pixels."""
        start, end = project(np.array([at, at + by]), self.view)
        return np.asarray(end - start)

    def towards_shoulder(self, at: NDArray[Any], arm: float) -> NDArray[Any]:
        back = self.step(at, -heading(arm))
        return np.asarray(back / np.hypot(*back))


def _reach(
    table: _Table, pile: tuple[NDArray[Any], float], number: int
) -> tuple[list[_Sprite], HandMark]:
    """An arm at a pile, on its way there or back, or stretched past it."""
    rng = table.rng
    limb = pick(rng, table.assets.limbs).coarse.resized(log_uniform(rng, 0.75, 1.6))
    if rng.random() < 0.2:  # Skin that the light has burnt out.
        glow = np.diag([*rng.uniform(1.2, 1.9) * rng.uniform(0.95, 1.05, 3), 1])
        limb = replace(limb, hand=cv2.transform(limb.hand, glow), arm=cv2.transform(limb.arm, glow))
    arm, short = rng.uniform(0, 7), pick(rng, (0, 0.3, 0.6, 1, 1.5, -1.5)) * rng.exponential()
    pointing = arm + rng.normal(0, pick(rng, (0.1, 0.3)))
    at = pile[0] + rng.normal(0, 0.12, 2) - heading(arm) * short
    speed = 0 if rng.random() < (0.05 if short else 0.3) else log_uniform(rng, 0.02, 0.4)
    speed = rng.uniform(0.2, 1.1) if abs(short) > 0.5 and rng.random() < 0.6 else speed
    moved = heading(arm + rng.normal(0, pick(rng, (0.2, 0.8)))) * speed * pick(rng, (1, 1, -1))
    height, turned = rng.uniform(0, 0.03 + min(0.35, abs(short))), rng.normal(0, 0.15) * speed
    tips, luck, held = at + grip(rng, pointing), rng.random(), []
    if luck < 0.72:
        size = 1 + height * rng.uniform(0, 0.8)
        width, length = np.array([0.7, 1]) * size * np.minimum(1, rng.uniform(0.45, 4, 2))
        where = place(at, pile[1] + rng.normal(0, table.mess + 0.3 * abs(short)), width, length)
        held = [
            _Sprite(table.card(height), where, table.shadow(height), number, moved, 2 * turned, arm)
        ]
    if luck < 0.12:  # It has been let go: tossed, or left lying as the hand goes home.
        tips = at - heading(arm) * rng.uniform(0.75, 1.5) + rng.normal(0, 0.15, 2)
        held = [replace(held[0], moved=moved * (luck < 0.06), turned=0, arm=None)]
        moved = moved * rng.uniform(0, 1)
    elif luck < 0.22:  # The hand slides off it.
        held = [replace(held[0], moved=np.zeros(2), turned=0, shadow=table.shadow(0.008))]
    shadow = table.shadow(height + 0.06)
    hand_at, arm_at = limb.places(tips, pointing, arm)
    limbs = [
        _Sprite(limb.hand, hand_at, shadow, _HAND + number, moved, turned),
        _Sprite(limb.arm, arm_at, shadow, _ARM + number, moved * rng.uniform(0.85, 1)),
    ]
    points = project(np.array([tips - heading(pointing) * KNUCKLES * limb.size, tips]), table.view)
    return held + limbs, HandMark(points[0], points[1], table.towards_shoulder(tips, arm), 0)


def _hand_shown(canvas: Canvas, mark: HandMark, layer: int) -> float:
    """How much of a hand no other arm covers, from its wrist to its fingers."""
    along = mark.knuckles + np.linspace(-1.2, 0.8, 7)[:, None] * (mark.tips - mark.knuckles)
    x, y = along.round().astype(int).clip(0, SIDE_PX - 1).T
    return float((canvas.top[y, x] == layer).mean())


def _card_mark(table: _Table, canvas: Canvas, card: _Sprite) -> CardMark:
    at = card.where.mean(0)
    return CardMark(
        project(at[None], table.view)[0],
        table.step(at, card.where[3] - card.where[0]),
        -table.step(at, -card.moved),
        np.zeros(2) if card.arm is None else table.towards_shoulder(at, card.arm),
        float((canvas.layers_over(card.where) == card.layer).mean()),
    )


def _at_rest(table: _Table) -> Picture:
    """The picture of the table at rest is never quite right."""
    rng, rest = table.rng, Canvas(table.canvas.picture.copy(), table.view)
    if rng.random() < 0.1:
        for sprite in _reach(table, (table.anywhere(), 0), 1)[0][-2:]:
            sprite.lay(rest, 0, 0)
    if rng.random() < 0.2 and table.is_free(spot := table.anywhere()):
        table.on_pile((spot, rng.uniform(0, 7)), 0).lay(rest, 0, 0)
    if rng.random() < 0.3:
        shift = np.c_[np.eye(2), rng.normal(0, 0.5, 2)]
        return cv2.warpAffine(rest.picture, shift, rest.top.shape, borderMode=1)
    return rest.picture


def _filmed(rng: Rng, pictures: list[Picture]) -> Picture:
    """One light and lens for all three; the exposure and the noise differ."""
    seed, blur, noise = int(rng.integers(10**9)), rng.uniform(0.2, 0.7), log_uniform(rng, 0.3, 3)
    lit = np.dstack(
        [camera_effects.light(np.random.default_rng(seed), picture) for picture in pictures]
    )
    gain = np.repeat(1 + rng.normal(0, (0.02, 0.02, 0.05)), 3).astype(np.float32)
    grain = (rng.random(lit.shape, dtype=np.float32) - 0.5) * (3.5 * noise)
    return np.asarray(np.clip(cv2.GaussianBlur(lit, (3, 3), blur) * gain + grain, 0, 255), np.uint8)


def reaching(rng: Rng, assets: Assets) -> MotionExample:
    table = _Table(rng, assets)
    rest, piles = _at_rest(table), table.piles
    lying = [table.on_pile(pick(rng, piles), 50 + n) for n in range(pick(rng, (0, 0, 1, 1, 2)))]
    reaches = [
        _reach(table, piles[0] if rng.random() < 0.55 else pick(rng, piles), number)
        for number in range(1, pick(rng, (1, 2, 2, 3, 3, 3, 3, 4, 4, 5)))
    ]
    sprites = lying + [sprite for parts, _ in reaches for sprite in parts]
    if rng.random() < 0.4:
        sprites.sort(key=lambda sprite: sprite.layer >= _HAND)
    if rng.random() < 0.12:  # A head, or a mug.
        size = log_uniform(rng, 1, 4)
        where = place(table.anywhere() * 1.3, rng.uniform(0, 7), size * 0.8, size)
        art = cut_out(pick(rng, assets.surfaces)[::8, ::8] // 2, radius=99)
        sprites.append(_Sprite(art, where, table.shadow(0.3), _THING, rng.normal(0, 0.1, 2)))
    now, last = (Canvas(table.canvas.picture.copy(), table.view) for _ in range(2))
    shutter = rng.uniform(0.1, 1)
    for sprite in sprites:
        sprite.lay(now, 0, shutter)
        sprite.lay(last, 1, shutter)
    return MotionExample(
        _filmed(rng, [now.picture, last.picture, rest]),
        [_card_mark(table, now, sprite) for sprite in sprites if sprite.layer < _HAND],
        [replace(m, shown=_hand_shown(now, m, _HAND + n)) for n, (_, m) in enumerate(reaches, 1)],
        now.top >= _HAND,
    )
