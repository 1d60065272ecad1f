"""Table tops, and the things on them that are not cards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np

from datasets.drawing.glyphs import scribble
from datasets.drawing.random_choices import Rng, clouds, colour, log_uniform, pick
from referee.vision.geometry import Picture

Size = tuple[int, int]


def _blend(share: Picture, a: Sequence[float], b: Sequence[float]) -> Picture:
    low, high = np.array(a, np.float32), np.array(b, np.float32)
    return np.asarray(np.clip(low + (high - low) * share[..., None], 0, 255), np.uint8)


def _grain(rng: Rng, size: Size, px: float) -> Picture:
    return clouds(rng, size, (max(2, int(size[0] / px)), max(2, int(size[1] / px))))


def wood(rng: Rng, size: Size) -> Picture:
    rows = np.arange(size[1], dtype=np.float32)[:, None]
    rings = np.sin(rows / rng.uniform(1.5, 9) + rng.uniform(1, 7) * clouds(rng, size, (4, 9)))
    fibres = clouds(rng, size, (14, size[1] // 2))
    light = np.array([rng.uniform(0.25, 0.65), rng.uniform(0.6, 0.82), 1]) * rng.uniform(60, 235)
    share = 0.5 + rng.uniform(0.05, 0.4) * rings + 0.2 * fibres
    return _blend(share, (light * rng.uniform(0.3, 0.85)).tolist(), light.tolist())


def plain(rng: Rng, size: Size) -> Picture:
    """Felt, carpet or stone."""
    base = np.array(colour(rng))
    share = _grain(rng, size, log_uniform(rng, 1, 7)) + 0.5 * _grain(rng, size, 60)
    return _blend(share * log_uniform(rng, 0.02, 0.45), base.tolist(), (base * 1.8).tolist())


def white(rng: Rng, size: Size) -> Picture:
    base = rng.uniform(185, 248) - rng.uniform(0, 14, 3)
    share = _grain(rng, size, log_uniform(rng, 1, 40)) * rng.uniform(0, 4)
    return _blend(share, base.tolist(), (base + 1).tolist())


def checks(rng: Rng, size: Size) -> Picture:
    period = log_uniform(rng, 8, 140)
    across = (np.arange(size[0]) / period % 1 < rng.uniform(0.15, 0.6)) * pick(rng, (0, 0.5, 0.5))
    down = (np.arange(size[1]) / period % 1 < 0.5) * 0.5
    share = (across + down[:, None]).astype(np.float32) + 0.03 * _grain(rng, size, 2)
    return _blend(share, pick(rng, (colour(rng), (235, 238, 240))), colour(rng))


def printed(rng: Rng, size: Size) -> Picture:
    """A cloth with a repeating pattern."""
    side = int(log_uniform(rng, 16, 200))
    tile = np.full((side, side, 3), colour(rng), np.uint8)
    inks = [colour(rng), colour(rng), (240, 240, 240)]
    for _ in range(int(rng.integers(2, 12))):
        points = rng.integers(0, side, (int(rng.integers(2, 6)), 2))
        if rng.random() < 0.3:
            cv2.circle(tile, points[0].tolist(), side // 8, pick(rng, inks), -1, cv2.LINE_AA)
        elif rng.random() < 0.4:
            cv2.fillPoly(tile, [points], pick(rng, inks), cv2.LINE_AA)
        else:
            cv2.polylines(tile, [points], False, pick(rng, inks), 1 + side // 60, cv2.LINE_AA)
    return cv2.copyMakeBorder(tile, 0, size[1], 0, size[0], cv2.BORDER_REFLECT)[side:, side:].copy()


def lettered(rng: Rng, size: Size) -> Picture:
    """A gaming mat, with words and ruled lines."""
    mat, ink = plain(rng, size), pick(rng, (colour(rng), (240, 240, 240)))
    for _ in range(int(rng.integers(2, 7))):
        box = *rng.uniform(0.2, 0.8, 2), rng.uniform(0.15, 0.6), rng.uniform(0.04, 0.14)
        scribble(rng, mat, box, ink)
    cv2.polylines(mat, [rng.integers(0, size, (3, 2))], False, ink, 2, cv2.LINE_AA)
    return mat


def blotched(rng: Rng, size: Size) -> Picture:
    share = _grain(rng, size, log_uniform(rng, 10, 120)) + 0.3 * _grain(rng, size, 8)
    return _blend(np.clip(share * log_uniform(rng, 0.5, 20), 0, 1), colour(rng), colour(rng))


def blocks(rng: Rng, size: Size) -> Picture:
    """Parquet, boards, tiles or bricks: a floor of pieces, many of them with a card's shape."""
    long = int(log_uniform(rng, 40, 190))
    short = round(long * pick(rng, (rng.uniform(0.55, 0.85), rng.uniform(0.1, 1))))
    stock = pick(rng, (wood, wood, wood, wood, plain, white))(rng, (2 * long, 2 * long))
    strips, shade = pick(rng, (1, 1, 2, 3, 5, 8)), rng.uniform(0.03, 0.25)
    stagger, joint = pick(rng, (0, 0, 0.5, rng.random())), rng.uniform(0.35, 1.2)
    floor = np.zeros((size[1] + 2 * long, size[0] + 3 * long, 3), np.float32)
    for row, top in enumerate(range(0, size[1], short)):
        for left in range(round(row * stagger % 1 * long), size[0] + long, long):
            piece = floor[top : top + short, left : left + long]
            for strip in np.array_split(piece, min(strips, short)):
                x, y = rng.integers(0, long, 2)
                strip[:] = stock[y : y + len(strip), x : x + long] * rng.normal(1, shade * 0.6)
            piece *= rng.normal(1, shade) + rng.normal(0, shade / 8, 3)
            piece[0] *= joint
            piece[:, 0] *= joint
    floor = floor[: size[1], long : long + size[0]].clip(0, 255).astype(np.uint8)
    return floor if rng.random() < 0.5 else cv2.resize(cv2.transpose(floor), size)


SURFACES: tuple[Callable[[Rng, Size], Picture], ...] = (
    wood, wood, plain, plain, plain, white, white, white, checks, printed, blotched, lettered,
)  # fmt: skip


def load_photos(folder: Path, side: int) -> list[Picture]:
    """A folder's pictures as squares. They must show no playing cards."""
    paths = sorted(p for p in folder.rglob("*") if p.suffix.lower() in (".jpg", ".png"))
    photos = [p for p in (cv2.imread(str(path)) for path in paths) if p is not None]
    return [cv2.resize(p, (side, side), interpolation=cv2.INTER_AREA) for p in photos]


def draw_thing(rng: Rng, prints: Sequence[Picture]) -> Picture:
    """A phone, a note, a leaflet, a box or a joker, with one of `prints` on it or not."""
    ground = pick(rng, ((245, 245, 245), (245, 245, 245), (25, 22, 22), colour(rng)))
    top = np.full((200, 150, 3), ground, np.uint8)
    if rng.random() < 0.5:
        x, y, lost = int(rng.integers(1, 40)), int(rng.integers(1, 50)), int(rng.integers(30, 100))
        inside = top[y : -y - lost, x:-x]
        inside[:] = cv2.resize(pick(rng, prints), inside.shape[1::-1], interpolation=cv2.INTER_AREA)
    ink, lines = pick(rng, ((20.0, 20.0, 20.0), colour(rng))), pick(rng, (0, 1, 2, 4, 8, 16))
    for line in range(lines):
        height = min(0.6 / lines, rng.uniform(0.03, 0.2))
        scribble(rng, top, (0.5, (line + 1) / (lines + 1), rng.uniform(0.3, 0.85), height), ink)
    return top
