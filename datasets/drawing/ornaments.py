"""Panels, patterns, borders and little pictures for numbered cards, as masks."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from datasets.drawing.artwork import FACE_SIZE
from datasets.drawing.glyphs import font_files, stamp, trimmed
from datasets.drawing.random_choices import Rng, clouds, colour, log_uniform
from referee.vision.geometry import Picture

Box = tuple[float, float, float, float]
"""The middle's x and y, the width and the height, as shares of the paper."""
_Y, _X = np.indices(FACE_SIZE[::-1], np.float32) - np.array([[[139.5]], [[99.5]]], np.float32)
_TURN = np.linspace(0, 2 * math.pi, 240, endpoint=False)
EMOJI_PX = 109
"""The one size that the colour emoji font has."""


def _polygon(sides: int, turn: float = 0) -> NDArray[Any]:
    return np.asarray(np.exp(1j * (np.arange(sides) * 2 * math.pi / sides + turn)))


def _rounded_box(rng: Rng) -> NDArray[Any]:
    power, cos, sin = rng.uniform(0.05, 0.5), np.cos(_TURN), np.sin(_TURN)
    return np.asarray(np.sign(cos) * abs(cos) ** power + 1j * np.sign(sin) * abs(sin) ** power)


def _star(rng: Rng) -> NDArray[Any]:
    points = 2 * int(rng.integers(5, 13))
    return np.asarray(_polygon(points, -math.pi / 2) * np.resize([1, 0.68], points))


PANELS: dict[str, Callable[[Rng], NDArray[Any]]] = {
    "circle": lambda rng: _polygon(90),
    "oval": lambda rng: (
        (np.cos(_TURN) * 0.6 + 1j * np.sin(_TURN)) * np.exp(1j * rng.normal(0, 0.5))
    ),
    "box": _rounded_box,
    "frame": _rounded_box,
    "diamond": lambda rng: _polygon(4),
    "polygon": lambda rng: _polygon(int(rng.integers(5, 9)), math.pi / 2),
    "flower": lambda rng: _polygon(240) * (0.9 + 0.1 * np.cos(_TURN * int(rng.integers(4, 14)))),
    "splash": lambda rng: _polygon(24) * rng.uniform(0.72, 1, 24),
    "band": lambda rng: _polygon(4, math.pi / 4),
    "half": lambda rng: np.array([-1 - 0.3j, 1 - 1j, 1 + 0.3j, -1 + 1j]),
    "star": _star,
    "shield": lambda rng: np.array([-1 - 1j, -0.8j, 1 - 1j, 1 + 0.3j, 1j, -1 + 0.3j]),
}
"""Outlines, as points within the unit square."""


@cache
def panel(name: str, seed: int) -> Picture:
    outline, mask = PANELS[name](np.random.default_rng(seed)), np.zeros((204, 204), np.uint8)
    points = np.stack([outline.real, outline.imag], 1) * 100 + 102
    return trimmed(cv2.fillPoly(mask, [points.astype(np.int32)], 255, cv2.LINE_AA))


def _mask(share: NDArray[Any]) -> Picture:
    return np.asarray(np.clip(share * 255, 0, 255), np.uint8)


def _along(rng: Rng) -> NDArray[Any]:
    way = rng.uniform(0, math.pi)
    return np.asarray(_X * math.cos(way) + _Y * math.sin(way))


def _waves(rng: Rng) -> Picture:
    bent = _along(rng) + rng.uniform(0, 12) * np.sin(_Y / rng.uniform(8, 30))
    return _mask(np.sin(bent / log_uniform(rng, 1, 10)) * 3)


def _spots(rng: Rng) -> Picture:
    step = rng.uniform(1.5, 7)
    return _mask((np.cos(_X / step) + np.cos(_Y / step) - rng.uniform(0.4, 1.4)) * 4)


GROUNDS: dict[str, Callable[[Rng], Picture]] = {
    "fade": lambda rng: _mask(_along(rng) / 260 + 0.5),
    "glow": lambda rng: _mask(abs(rng.integers(2) - np.hypot(_X, _Y) / 160)),
    "waves": _waves,
    "spots": _spots,
    "rings": lambda rng: _mask(np.sin(np.hypot(_X, _Y) / rng.uniform(2, 10)) * 3),
    "clouds": lambda rng: _mask(clouds(rng, FACE_SIZE, (5, 7)) * log_uniform(rng, 0.4, 9)),
    "rays": lambda rng: _mask(np.sin(np.arctan2(_Y, _X) * rng.integers(6, 20)) * 6),
    "checks": lambda rng: _mask(np.sin(_X / (step := rng.uniform(3, 9))) * np.sin(_Y / step) * 9),
}


@cache
def border(px: int, radius: int) -> Picture:
    mask, inset = np.full(FACE_SIZE[::-1], 255, np.uint8), px + radius
    corners = (inset, inset), (FACE_SIZE[0] - 1 - inset, FACE_SIZE[1] - 1 - inset)
    cv2.rectangle(mask, *corners, 0, -1)
    return cv2.rectangle(mask, *corners, 0, 2 * radius + 1, cv2.LINE_AA)


def with_mark(number: Picture, mark: str, size: float, gap: float) -> Picture:
    """With the line or dot that tells a 6 from a 9. `size` and `gap` are shares of its height."""
    rows, columns = number.shape
    px, space = max(2, round(size * rows)), round(gap * rows)
    marked = cv2.copyMakeBorder(number, 0, 3 * px + space, 0, 3 * px + space, cv2.BORDER_CONSTANT)
    if mark == "line":
        marked[rows + space : rows + space + px, :columns] = 255
    else:
        at = (
            (columns + space + px, rows - px)
            if mark == "dot"
            else (columns // 2, rows + space + px)
        )
        cv2.circle(marked, at, px, 255, -1, cv2.LINE_AA)
    return trimmed(marked)


def slanted(mask: Picture, slope: float) -> Picture:
    lean = round(abs(slope) * len(mask))
    onto = np.array([[1, -slope, lean * (slope > 0)], [0, 1, 0]])
    return cv2.warpAffine(mask, onto, (mask.shape[1] + lean, len(mask)))


def thickened(mask: Picture, share: float) -> Picture:
    """By a share of its height."""
    px = max(1, round(share * len(mask)))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * px + 1, 2 * px + 1))
    return cv2.dilate(cv2.copyMakeBorder(mask, px, px, px, px, cv2.BORDER_CONSTANT), disc)


@cache
def _emoji_font() -> ImageFont.FreeTypeFont | None:
    files = [file for file in font_files() if file.name == "NotoColorEmoji.ttf"]
    return ImageFont.truetype(files[0], EMOJI_PX) if files else None


@lru_cache(512)
def _little_picture(number: int) -> Picture:
    """BGRA: a plant, an animal, food or a vehicle, or blots where the system has no emoji."""
    if font := _emoji_font():
        codes = [*range(0x1F330, 0x1F374), *range(0x1F400, 0x1F43E), *range(0x1F680, 0x1F6A5)]
        sheet = Image.new("RGBA", (140, 130))
        ImageDraw.Draw(sheet).text(
            (0, 0), chr(codes[number % len(codes)]), None, font, embedded_color=True
        )
        return cv2.cvtColor(np.array(sheet), cv2.COLOR_RGBA2BGRA)
    rng, picture = np.random.default_rng(number), np.zeros((130, 140, 4), np.uint8)
    for _ in range(9):
        at, axes = rng.integers(35, 100, 2).tolist(), rng.integers(6, 35, 2).tolist()
        cv2.ellipse(picture, at, axes, rng.uniform(0, 180), 0, 360, (*colour(rng), 255), -1)
    return picture


@lru_cache(1024)
def _emblem(number: int) -> Picture:
    picture = _little_picture(number // 3)
    shape = np.ascontiguousarray(picture[..., 3])
    lines = cv2.dilate(cv2.Canny(np.ascontiguousarray(picture[..., :3]), 80, 200), np.ones((3, 3)))
    return (shape, cv2.subtract(shape, lines), lines)[number % 3]


def emblem(seed: int) -> Picture:
    """A little picture in one ink: its shape, or a line drawing of it."""
    return _emblem(seed * 7 % 501)


def paint(paper: Picture, seed: int, box: Box) -> None:
    """Prints a little picture in its own colours."""
    picture = _little_picture(seed * 7 % 167)
    stamp(paper, picture[..., 3], box, (0, 0, 0))
    rows, columns = paper.shape[:2]
    size = max(1, round(box[2] * columns)), max(1, round(box[3] * rows))
    left, top = round(box[0] * columns - size[0] / 2), round(box[1] * rows - size[1] / 2)
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    under = paper[top : top + size[1], left : left + size[0]]
    under[:] = cv2.add(under, cv2.multiply(small[..., :3], small[..., [3, 3, 3]], scale=1 / 255))
