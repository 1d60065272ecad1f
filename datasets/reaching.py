"""Training pictures for the hand finder: a patch of table at rest, and two frames of reaching."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets import lens
from datasets.canvas import Canvas, Shadow, camera, cut_out, place
from datasets.chance import Rng, heading, log_uniform, pick
from datasets.hands import GRIP, HAND_BOX, WRIST, limb_places
from datasets.props import Props
from referee.game.cards import DECK
from referee.vision.geometry import Picture, Quad, is_sound, project
from referee.vision.layout import HANDS_CARD_PX

SIDE_PX = 96
KNUCKLES = 0.7
"""From the fingertips back to the point by which a hand is found, in hand sizes."""
_CARD = 200
"""The layer of a carried card. Each hand has its own number."""


@dataclass(frozen=True)
class HandMark:
    """In pixels. `arm` is a unit step towards the shoulder, and `moved` is since the last frame."""

    knuckles: NDArray[Any]
    tips: NDArray[Any]
    arm: NDArray[Any]
    moved: NDArray[Any]
    carrying: bool
    shown: float


@dataclass(frozen=True)
class Reaching:
    """`pictures` has nine channels: this frame, the last one, and the table at rest."""

    pictures: Picture
    hands: list[HandMark]


class _Table:
    def __init__(self, rng: Rng, props: Props) -> None:
        self.rng, self.props = rng, props
        card_px, size = HANDS_CARD_PX * log_uniform(rng, 0.72, 1.35), (SIDE_PX, SIDE_PX)
        self.span = SIDE_PX / card_px / 2
        self.view = camera(size, card_px, rng.uniform(0, 0.6), rng.uniform(0, 7), 14)
        side = log_uniform(rng, 3, 12)
        where = place(rng.uniform(-side, side, 2) / 3, rng.uniform(0, 7), side, side)
        self.canvas = Canvas.covered(pick(rng, props.surfaces), where, size, self.view)
        self.stock = rng.uniform(0.82, 1) - rng.uniform(0, (0.1, 0.04, 0.03))
        self.sun, self.shade = heading(rng.uniform(0, 7)), rng.uniform(0.05, 0.55)

    def anywhere(self) -> NDArray[Any]:
        return self.rng.uniform(-self.span, self.span, 2)

    def card(self) -> Picture:
        rng, props = self.rng, self.props
        face = pick(rng, props.decks).faces[pick(rng, DECK)]
        art = pick(rng, props.backs) if rng.random() < 0.06 else face
        small = cv2.resize(art[::2, ::2], (25, 35), interpolation=cv2.INTER_AREA)
        return cut_out(small, tuple(self.stock * rng.uniform(0.94, 1.02)))

    def thing(self) -> Picture:
        art = pick(self.rng, pick(self.rng, (self.props.things, self.props.surfaces)))
        return cut_out(np.ascontiguousarray(art[::4, ::4]), radius=pick(self.rng, (1, 30, 99, 99)))

    def shadow(self, height: float) -> Shadow:
        x, y = self.sun * height
        return Shadow((x, y), height * 0.6, self.shade)

    def drop(self, at: NDArray[Any], mess: float = 0.1) -> None:
        where = place(at + self.rng.normal(0, mess, 2), self.rng.uniform(0, 7))
        self.canvas.lay(self.card(), where, self.shadow(0.012))


@dataclass(frozen=True)
class _Sprite:
    """Something that lies at `where` now, having `moved` and `turned` since the last frame."""

    art: Picture
    where: Quad
    shadow: Shadow
    layer: int
    moved: NDArray[Any]
    turned: float = 0

    def lay(self, canvas: Canvas, frames_ago: int, shutter: float) -> None:
        middle, turn = self.where.mean(0), self.turned * frames_ago
        spun = (self.where - middle) @ np.array([heading(turn), heading(turn + math.pi / 2)])
        where = spun + middle - self.moved * frames_ago
        if is_sound(project(where, canvas.view)):
            canvas.lay(self.art, where, self.shadow, self.layer, self.moved * shutter)


def _reach(table: _Table, goal: NDArray[Any], layer: int) -> tuple[list[_Sprite], HandMark]:
    """An arm at `goal`, on its way there or back, or stretched past it."""
    rng = table.rng
    look, hand, arm = pick(rng, table.props.limbs)
    look = replace(look, size=log_uniform(rng, 0.72, 1.45))
    pointing, short = rng.uniform(0, 7), pick(rng, (0, 0, 0.3, 1, 1.5, -1.5)) * rng.exponential()
    bend = pointing + rng.normal(0, 0.17)
    at = goal + rng.normal(0, 0.15, 2) - heading(pointing) * short
    speed = 0 if rng.random() < (0.1 if short else 0.45) else log_uniform(rng, 0.02, 0.9)
    moved = heading(pointing + rng.normal(0, pick(rng, (0.2, 0.8)))) * speed * pick(rng, (1, 1, -1))
    height, turned = rng.uniform(0, 0.05 + min(0.35, abs(short))), rng.normal(0, 0.15) * speed
    tips = at + rng.normal(0, 0.12, 2) - heading(pointing) * rng.uniform(-0.2, 0.35)
    fingers = WRIST[1] - np.argmax(hand[..., 3].any(1)) / len(hand) * HAND_BOX[1] - 0.1
    grip = tips - heading(pointing) * (fingers - GRIP) * look.size
    hand_at, arm_at = limb_places(look, grip, pointing, bend)
    across = heading(pointing + math.pi / 2)
    hand_at = hand_at + np.outer((hand_at - grip) @ across, across) * rng.uniform(-0.2, 0.15)
    shadow, luck, held = table.shadow(height + 0.06), rng.random(), []
    if carrying := luck < 0.5:
        size = 1 + height * rng.uniform(0, 0.6)
        width = 0.7 * size * pick(rng, (1, 1, 1, rng.uniform(0.5, 1)))
        where = place(at, rng.uniform(0, 7), width, size)
        held = [_Sprite(table.card(), where, table.shadow(height), _CARD, moved, 2 * turned)]
    elif luck < 0.7 and abs(short) < 1:
        table.drop(goal)
    limbs = [
        _Sprite(hand, hand_at, shadow, layer, moved, turned),
        _Sprite(arm, arm_at, shadow, layer + 100, moved * rng.uniform(0.85, 1)),
    ]
    knuckles = tips - heading(pointing) * KNUCKLES * look.size
    points = project(np.array([knuckles, tips, tips - heading(bend), tips - moved]), table.view)
    back = points[2] - points[1]
    mark = HandMark(
        points[0], points[1], back / np.hypot(*back), points[1] - points[3], carrying, 0
    )
    return held + limbs, mark


def _set_the_table(table: _Table) -> list[NDArray[Any]]:
    rng = table.rng
    for _ in range(pick(rng, (0, 0, 0, 1, 2))):
        size = log_uniform(rng, 0.4, 3)
        where = place(table.anywhere(), rng.uniform(0, 7), size * rng.uniform(0.4, 1), size)
        table.canvas.lay(table.thing(), where, table.shadow(0.04))
    piles = [table.anywhere() * 0.45] + [table.anywhere() for _ in range(int(rng.integers(8)))]
    for at in piles[rng.random() < 0.2 :]:
        for _ in range(pick(rng, (1, 1, 2, 3))):
            table.drop(at)
    return piles


def _shown(canvas: Canvas, mark: HandMark, layer: int) -> float:
    """How much of a hand nothing covers, from its wrist to its fingers."""
    along = mark.knuckles + np.linspace(-1.2, 0.8, 7)[:, None] * (mark.tips - mark.knuckles)
    x, y = along.round().astype(int).clip(0, SIDE_PX - 1).T
    return float((canvas.top[y, x] == layer).mean())


def _filmed(rng: Rng, pictures: list[Picture]) -> Picture:
    """One light and lens for all three; the exposure and the noise differ."""
    seed, blur, noise = int(rng.integers(10**9)), rng.uniform(0.2, 0.8), log_uniform(rng, 0.3, 3)
    lit = np.dstack([lens.light(np.random.default_rng(seed), picture) for picture in pictures])
    gain = np.repeat(1 + rng.normal(0, (0.02, 0.02, 0.05)), 3).astype(np.float32)
    grain = rng.standard_normal(lit.shape, dtype=np.float32) * noise
    return np.asarray(np.clip(cv2.GaussianBlur(lit, (3, 3), blur) * gain + grain, 0, 255), np.uint8)


def reaching(rng: Rng, props: Props) -> Reaching:
    table = _Table(rng, props)
    piles = _set_the_table(table)
    # The picture of the table at rest is never quite right.
    rest = Canvas(table.canvas.picture.copy(), table.view)
    if rng.random() < 0.06:
        for sprite in _reach(table, table.anywhere(), 1)[0]:
            sprite.lay(rest, 0, 0)
    if rng.random() < 0.15:
        rest.lay(table.card(), place(pick(rng, piles), rng.uniform(0, 7)), table.shadow(0.012))
    if rng.random() < 0.15:
        shift = np.c_[np.eye(2), rng.normal(0, 0.7, 2)]
        rest.picture = cv2.warpAffine(rest.picture, shift, rest.top.shape, borderMode=1)
    for _ in range(pick(rng, (0, 0, 1, 2))):
        table.drop(pick(rng, piles))
    reaches = [
        _reach(table, piles[0] if rng.random() < 0.65 else pick(rng, piles), layer)
        for layer in range(1, pick(rng, (1, 2, 2, 3, 3, 3, 4, 4, 5)))
    ]
    sprites = [sprite for parts, _ in reaches for sprite in parts]
    if rng.random() < 0.3:
        sprites.sort(key=lambda sprite: sprite.layer != _CARD)
    if rng.random() < 0.1:  # A head, or a mug.
        size = log_uniform(rng, 1, 4)
        where = place(table.anywhere() * 1.3, rng.uniform(0, 7), size * 0.8, size)
        sprites.append(
            _Sprite(table.thing(), where, table.shadow(0.2), _CARD + 1, rng.normal(0, 0.1, 2))
        )
    frames = [Canvas(table.canvas.picture.copy(), table.view) for _ in range(2)]
    shutter = rng.uniform(0.1, 1)
    for frames_ago, canvas in enumerate(frames):
        for sprite in sprites:
            sprite.lay(canvas, frames_ago, shutter)
    marks = [replace(m, shown=_shown(frames[0], m, n)) for n, (_, m) in enumerate(reaches, 1)]
    return Reaching(_filmed(rng, [frames[0].picture, frames[1].picture, rest.picture]), marks)
