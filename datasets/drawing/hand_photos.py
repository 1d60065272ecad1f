"""Cutting hands out of photos with a plain green or white ground, as sprites like drawn hands."""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from datasets.drawing.hands import HAND_BOX, WRIST
from referee.vision.geometry import Picture

SPRITE_PX = 80
"""To a card length."""
WRIST_WIDTH = 0.6
LEAST_AREA_PX, LEAST_ELONGATION = 4000, 2.0
UPRIGHT_PX, EDGE_PX = 900, 70
SHORTEST_HAND = 1.0


def _on_green(photo: Picture) -> Iterator[tuple[Picture, float]]:
    """The one hand's mask, and the angle at which it points. It comes in from the right."""
    _, green, red = cv2.split(photo.astype(np.int16))
    mask = cv2.morphologyEx((green < red + 8).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5)))
    _, parts, stats, _ = cv2.connectedComponentsWithStats(mask)
    if len(stats) > 1:
        yield (parts == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()).astype(np.uint8), math.pi


def _on_white(photo: Picture) -> Iterator[tuple[Picture, float]]:
    """Each long, warm shape that ends over the white table."""
    blue, green, red = cv2.split(cv2.GaussianBlur(photo, (5, 5), 0).astype(np.float32) + 6)
    warm: Picture = ((red > 1.22 * green) & (red > 1.3 * blue)).astype(np.uint8)
    warm = cv2.morphologyEx(warm, cv2.MORPH_CLOSE, np.ones((7, 7)))
    _, parts, stats, _ = cv2.connectedComponentsWithStats(warm)
    for part in 1 + np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > LEAST_AREA_PX):
        points = np.argwhere(parts == part)[:, ::-1]
        middle, (photos, axes) = points.mean(0), np.linalg.eigh(np.cov(points.T))
        way = axes[:, 1] * np.sign(axes[:, 1] @ (np.divide(photo.shape[1::-1], 2) - middle))
        is_solid = len(points) > 0.68 * cv2.contourArea(cv2.convexHull(points))
        tip = points[(points @ way).argmax()]
        is_inside = min(*tip, *(photo.shape[1::-1] - tip)) > EDGE_PX
        if is_solid and is_inside and photos[1] > LEAST_ELONGATION**2 * photos[0]:
            yield (parts == part).astype(np.uint8), math.atan2(way[1], way[0])


def _sprite(photo: Picture, mask: Picture, pointing: float) -> Picture | None:
    """None if the shape has no wrist behind a wider hand."""
    middle = np.argwhere(mask).mean(0)[::-1]
    turn = cv2.getRotationMatrix2D(middle.tolist(), math.degrees(pointing) + 90, 1)
    turn[:, 2] += UPRIGHT_PX / 2 - middle
    alpha = cv2.GaussianBlur(cv2.erode(mask * 255, np.ones((3, 3))), (3, 3), 0)
    upright = cv2.warpAffine(np.dstack([photo, alpha]), turn, (UPRIGHT_PX, UPRIGHT_PX))
    widths = (upright[..., 3] > 127).sum(1)
    top, bottom = np.flatnonzero(widths)[[0, -1]]
    palm = widths[top : top + round(0.7 * min(bottom - top, 2.6 * widths.max()))].max()
    rows = np.arange(top + round(1.15 * palm), min(top + round(2.3 * palm), bottom - palm // 8))
    if not len(rows):
        return None
    row = rows[widths[rows].argmin()]
    if not 0.5 * palm < widths[row] < 0.88 * palm:
        return None
    wrist = np.array([np.flatnonzero(upright[row, :, 3] > 127).mean(), row])
    scale = min(WRIST_WIDTH / widths[row], (WRIST[1] - 0.05) / (row - top)) * SPRITE_PX
    if (row - top) * scale < SHORTEST_HAND * SPRITE_PX:
        return None
    onto = np.c_[np.eye(2) * scale, WRIST * SPRITE_PX - wrist * scale]
    size = round(HAND_BOX[0] * SPRITE_PX), round(HAND_BOX[1] * SPRITE_PX)
    return cv2.warpAffine(cv2.GaussianBlur(upright, (0, 0), 0.35 / scale), onto, size)


def load_hands(folder: Path) -> list[Picture]:
    """Every hand that can be cut from the JPEGs under the folder. Those on white pinch, and are
    few, so each is listed twice."""
    sprites = []
    for path in sorted(folder.rglob("*.jpg")):
        if (photo := cv2.imread(str(path))) is None:
            raise ValueError(f"{path} is not a picture.")
        _, green, red = np.median(photo[::8, ::8], axis=(0, 1))
        shapes, copies = (_on_green(photo), 1) if green > 1.2 * red else (_on_white(photo), 2)
        cut = (_sprite(photo, mask, pointing) for mask, pointing in shapes)
        sprites += [sprite for sprite in cut if sprite is not None] * copies
    return sprites
