"""What light and a cheap camera do to a clean picture."""

from __future__ import annotations

import cv2
import numpy as np

from datasets.drawing.random_choices import Rng, clouds, log_uniform, pick
from referee.vision.geometry import Picture


def bend(rng: Rng, picture: Picture, px: float) -> Picture:
    """Moves pixels smoothly by about `px`, as a bowed card does."""
    size = picture.shape[1], picture.shape[0]
    y, x = np.indices(picture.shape[:2], np.float32)
    x, y = x + px * clouds(rng, size, (3, 3)), y + px * clouds(rng, size, (3, 3))
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def under_lamp(picture: Picture, warmth: float) -> Picture:
    """As a camera that does not correct for it sees a warm lamp (0.4) or blue daylight (-0.35)."""
    tint = np.array([1 - warmth, 1, 1 + 0.6 * warmth])
    return cv2.transform(picture, np.diag(tint / tint.max()))


def light(rng: Rng, picture: Picture) -> Picture:
    """Uneven light, a cast shadow, glare, the lamp's colour and the exposure."""
    size = picture.shape[1], picture.shape[0]
    gain = 1 + rng.uniform(0, 0.12) * clouds(rng, size, (2, 2))
    if rng.random() < 0.25:
        edge = np.clip(clouds(rng, size, (3, 3)) * log_uniform(rng, 1, 20), 0, 1)
        gain *= 1 - rng.uniform(0.15, 0.55) * edge
    lit: Picture = picture.astype(np.float32)
    if rng.random() < 0.2:
        spot = np.clip((clouds(rng, size, (4, 4)) - rng.uniform(-0.3, 1)) * 0.6, 0, 1)
        lit += (270 - lit) * cv2.merge([spot * np.float32(rng.uniform(0.3, 0.9))] * 3)
    lit *= cv2.merge([gain] * 3)
    warmth, fade, haze = rng.normal(0.02, 0.1), rng.uniform(-0.2, 0.4), rng.uniform(0, 0.3) ** 2
    exposure = log_uniform(rng, 0.18, 0.7) if rng.random() < 0.25 else rng.uniform(0.7, 1.25)
    if rng.random() < 0.05:  # A flash burns out the paper and bleaches the ink.
        exposure, haze = rng.uniform(1.2, 2), rng.uniform(0.1, 0.3)
    tint = np.array([1 - warmth, 1 + rng.normal(0, 0.025), 1 + warmth * 0.6]) * exposure
    if rng.random() < 0.12:  # A coloured lamp, or a camera whose white is set wrong.
        tint *= rng.permutation([1, rng.uniform(0.7, 1), rng.uniform(0.5, 0.9)])
    mix = tint[:, None] * (np.eye(3) * (1 - fade) + fade / 3) * (1 - haze)
    lit = cv2.transform(lit, np.c_[mix, np.full(3, 255 * haze * exposure)].astype(np.float32))
    curve = 255 * np.linspace(0, 1, 256) ** log_uniform(rng, 0.7, 1.4)
    return cv2.LUT(np.clip(lit, 0, 255).astype(np.uint8), curve.astype(np.uint8))


def capture(rng: Rng, picture: Picture, detail: float) -> Picture:
    """Blur, noise, sharpening and compression, with `detail` times the pixels a side."""
    size = picture.shape[1], picture.shape[0]
    if detail < 1:
        squash = pick(rng, (1, 1, rng.uniform(0.7, 1.3)))
        sensor = round(size[0] * detail / squash**0.5), round(size[1] * detail * squash**0.5)
        picture = cv2.resize(picture, sensor, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.5:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 0.4 + 0.8 * detail**2))
    if rng.random() < 0.1 * detail:
        streak = np.zeros((5, 5), np.float32)
        x, y = rng.integers(0, 5, 2).tolist()
        cv2.line(streak, (x, y), (4 - x, 4 - y), 1)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    if rng.random() < 0.3:
        boost = rng.uniform(0.3, 1.3)
        picture = cv2.addWeighted(
            picture, 1 + boost, cv2.GaussianBlur(picture, (0, 0), 1.2), -boost, 0
        )
    noise = rng.standard_normal((*picture.shape[:2], 1), dtype=np.float32) * log_uniform(
        rng, 0.4, 6
    )
    if rng.random() < 0.1:  # Crumbs, dust and hot pixels.
        noise += (rng.random(noise.shape) < 0.003) * rng.normal(0, 80, noise.shape)
    picture = np.clip(picture + noise, 0, 255).astype(np.uint8)
    if rng.random() < 0.7:
        packed = cv2.imencode(
            ".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 96))]
        )
        picture = np.asarray(cv2.imdecode(packed[1], cv2.IMREAD_COLOR))
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
