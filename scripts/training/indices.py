"""Two small models for fanned cards: one marks corner indices, and one reads each, straightened."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from datasets.drawing.assets import Assets
from datasets.drawing.random_choices import Rng, log_uniform, pick
from datasets.pictures.fans import PATCH_PX, FanPatch, MarkedIndex, fan_patch
from referee.game.cards import Suit
from referee.vision import model_io as io
from scripts.training.loop import Batch, as_tensor, recolour
from scripts.training.reader import layer

LEAST_SHOWN, MOST_IGNORED = 0.42, 0.15
"""An index with a share in view between these may be found or missed, at no cost."""
SPREAD = 0.12
"""Of the heat around an index, in its heights."""
CROPS_A_PATCH, UNSET = 8, -100
_SIDE = PATCH_PX // io.INDEX_CELL_PX
_CELLS = (np.arange(_SIDE) + 0.5) * io.INDEX_CELL_PX - 0.5
_CELLS = _CELLS + 1j * _CELLS[:, None]


class _Finder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(3, 16, 2), layer(16, 32, 2), layer(32, 32))
        self.middle = nn.Sequential(layer(32, 64, 2), layer(64, 64))
        self.coarse = nn.Sequential(layer(64, 96, 2), layer(96, 64))
        self.mixed = nn.Sequential(layer(64, 64), layer(64, 32, side=1))
        self.last, self.head = layer(32, 32), nn.Conv2d(32, io.INDEX_SIZE + 1, 1)
        nn.init.constant_(self.head.bias[io.INDEX_HEAT], -4)

    def forward(self, pictures: Tensor) -> Tensor:
        pixels = pictures.permute(0, 3, 1, 2).float()
        brightest = functional.max_pool2d(functional.avg_pool2d(pixels, 4).amax(1, True), 4)
        brightest = functional.max_pool2d(brightest, 3, 1, 1)
        pixels = pixels / (functional.interpolate(brightest, scale_factor=16, mode="bilinear") + 8)
        fine = self.fine((recolour(pixels) if self.training else pixels) - 0.6)
        middle = self.middle(fine)
        middle = self.mixed(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        return self.head(self.last(fine + functional.interpolate(middle, scale_factor=2))).float()


def _turned(patch: FanPatch, turns: int) -> tuple[Any, list[tuple[complex, complex, float]]]:
    middle, by = (PATCH_PX - 1) / 2 * (1 + 1j), (-1j) ** turns
    marks = [((i.at - middle) * by + middle, i.down * by, i.shown) for i in patch.indices]
    return np.rot90(patch.picture, turns), marks


def _targets(marks: Sequence[tuple[complex, complex, float]]) -> Any:
    """The finder's channels, then the weight of the heat."""
    maps = np.zeros((io.INDEX_SIZE + 2, _SIDE, _SIDE), np.float32)
    maps[-1] = 1
    for at, down, shown in sorted(marks, key=lambda mark: -mark[2]):
        heat = np.exp(-((np.abs(at - _CELLS) / (SPREAD * abs(down))) ** 2) / 2)
        own = (heat > maps[io.INDEX_HEAT]) & (heat > 0.02)
        if shown >= LEAST_SHOWN:
            shift, way = (at - _CELLS[own]) / io.INDEX_CELL_PX, down / abs(down)
            maps[io.INDEX_HEAT][own] = heat[own]
            maps[io.INDEX_SHIFT][:, own] = shift.real, shift.imag
            maps[io.INDEX_DOWN][:, own] = [[way.real], [way.imag]]
            maps[io.INDEX_SIZE][own] = math.log(abs(down) / io.INDEX_CROP_PX)
        elif shown > MOST_IGNORED:
            maps[-1][own] = 0
    return maps


class IndexFinderTask:
    batch_size = 16
    outputs: tuple[str, ...] = ("maps",)

    def __init__(self) -> None:
        self.free_axes = {0: "n", 1: "height", 2: "width"}
        self.net: nn.Module = _Finder()

    def example(self, rng: Rng, assets: Assets) -> FanPatch:
        return fan_patch(rng, assets)

    def batch(self, rng: Rng, examples: Sequence[FanPatch]) -> Batch:
        turned = [_turned(patch, int(rng.integers(4))) for patch in examples]
        return {
            "pictures": as_tensor([picture for picture, _ in turned]),
            "targets": as_tensor([_targets(marks) for _, marks in turned]),
        }

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        found, true = self.net(batch["pictures"]), batch["targets"]
        logits, heat = found[:, io.INDEX_HEAT], true[:, io.INDEX_HEAT]
        counted = true[:, -1] * (0.05 + (logits.sigmoid() - heat).abs()).detach()
        surprise = functional.binary_cross_entropy_with_logits(
            logits, heat, counted, reduction="sum"
        )
        misses = (found - true[:, :-1]).abs() * heat[:, None]
        sums = {
            "heat": 6 * surprise,
            "shift": 0.3 * misses[:, io.INDEX_SHIFT].sum(),
            "pose": misses[:, io.INDEX_DOWN.start :].sum(),
        }
        return {name: total / (heat.sum() + 1) for name, total in sums.items()}


class _Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.marks = nn.Sequential(
            layer(3, 24, 2), layer(24, 32), layer(32, 64, 2), layer(64, 64), layer(64, 96, 2),
            layer(96, 48), nn.Flatten(), nn.Linear(48 * 30, 160), nn.BatchNorm1d(160), nn.ReLU(),
        )  # fmt: skip
        self.sizes = [2, len(io.GLYPHS), len(Suit), 4, 3]
        self.head = nn.Linear(160, sum(self.sizes))

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        pixels = pictures.permute(0, 3, 1, 2).float()
        pixels = pixels / (functional.avg_pool2d(pixels, 4).amax((2, 3), keepdim=True) + 4)
        features = self.marks((recolour(pixels) if self.training else pixels) - 0.65)
        return tuple(self.head(features).float().split(self.sizes, 1))


def _crop(rng: Rng, patch: FanPatch) -> tuple[Any, list[float]]:
    """With its labels: whether it is an index, the share shown, glyph, suit, pose and card."""
    shown = [index for index in patch.indices if index.shown >= LEAST_SHOWN]
    if shown and rng.random() < 0.55:
        index: MarkedIndex = pick(rng, shown)
        slack = pick(rng, (0.4, 1, 1))
        down = index.down * cmath.exp(complex(*rng.normal(0, (0.11, 0.16))) * slack)
        at = index.at + complex(*rng.normal(0, 0.05 * slack, 2)) * down
        shift, turn = (index.at - at) / down, cmath.log(index.down / down)
        middle = (index.middle - index.at) / index.down
        pose = [shift.real, shift.imag, turn.real, turn.imag]
        card = [middle.real, middle.imag, index.length / abs(index.down)]
        labels = [1, index.shown, index.glyph, index.suit, *pose, *card]
        return io.index_crop(patch.picture, at, down), labels
    while True:  # Ink is likelier to be taken for an index than bare card is.
        spots = rng.integers(12, PATCH_PX - 12, (5, 2)).tolist()
        inks = [np.ptp(patch.picture[y - 6 : y + 6, x - 6 : x + 6, 1]) for x, y in spots]
        at = complex(*spots[np.argmax(inks)])
        down = cmath.rect(log_uniform(rng, 16, 50), rng.uniform(0, 7))
        if shown and (luck := rng.random()) < 0.5:  # A pip that the next card cuts in half.
            down = (
                pick(rng, shown).down
                * cmath.exp(complex(*rng.normal(-0.1, (0.2, 0.25))))
                * pick(rng, (1, 1, 1, -1))
            )
        elif shown and luck < 0.75:  # A pip beside one, or half of two, or one upside down.
            near = pick(rng, shown)
            at = near.at + near.down * complex(*rng.normal(0, 0.5, 2))
            down = near.down * pick(rng, (1, 1, -1, 1j, -1j)) * log_uniform(rng, 0.6, 1.7)
        if not any(
            abs(at - i.at) < 0.24 * abs(i.down) and abs(cmath.log(i.down / down)) < 0.6
            for i in patch.indices
            if i.shown > MOST_IGNORED
        ):
            return io.index_crop(patch.picture, at, down), [0, 0, UNSET, UNSET, *[0] * 7]


class IndexReaderTask:
    batch_size = 16
    outputs: tuple[str, ...] = ("kind", "glyph", "suit", "pose", "card")

    def __init__(self) -> None:
        self.free_axes = {0: "n"}
        self.net: nn.Module = _Reader()

    def example(self, rng: Rng, assets: Assets) -> FanPatch:
        return fan_patch(rng, assets)

    def batch(self, rng: Rng, examples: Sequence[FanPatch]) -> Batch:
        crops = [_crop(rng, patch) for patch in examples for _ in range(CROPS_A_PATCH)]
        labels = torch.tensor([label for _, label in crops], dtype=torch.float32)
        return {"pictures": as_tensor([crop for crop, _ in crops]), "labels": labels}

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        (kind, glyph, suit, pose, card), true = self.net(batch["pictures"]), batch["labels"]
        real, surprise = true[:, 0] > 0, functional.binary_cross_entropy_with_logits
        return {
            "kind": 2 * surprise(kind[:, 0], true[:, 0]),
            "shown": surprise(kind[real, 1], true[real, 1]),
            "glyph": 0.5 * functional.cross_entropy(glyph, true[:, 2].long()),
            "suit": 0.5 * functional.cross_entropy(suit, true[:, 3].long()),
            "pose": 6 * functional.l1_loss(pose[real], true[real, 4:8]),
            "card": 0.5 * functional.l1_loss(card[real], true[real, 8:]),
        }
