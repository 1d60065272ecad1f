"""The counter: marks the middle of every card, covered or not, with its shape and its side.

The finder's boxes blur together where cards overlap, but their middles stay apart. The counter
starts from the finder's layers, and adds a wider view and a finer answer.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from datasets.drawing.assets import Assets
from datasets.drawing.random_choices import Rng
from datasets.pictures.leftovers import SCENE_PX, Patch, patch
from referee.bundled import MODELS
from referee.vision.model_io import (
    ACROSS,
    ALONG,
    COUNTER_CELL_PX,
    COUNTER_STEP_PX,
    FACE_DOWN,
    HEAT,
    MIDDLE,
)
from scripts.training.finder import FinderTask
from scripts.training.loop import Batch, as_tensor, recolour, start_from
from scripts.training.reader import layer

SPREAD = 0.11
"""Of the heat around a card's middle, in card lengths."""
LEAST_SHOWN = 0.42
"""A card with less in view may be found or missed, at no cost."""
HARDEST, SHOWN_AGAIN = 2, 7
"""Of each batch: how many are kept for being counted worst, and how many are such ones."""
_CELLS = (np.indices((SCENE_PX // COUNTER_CELL_PX,) * 2)[::-1] + 0.5) * COUNTER_CELL_PX - 0.5


def _evened(pictures: Tensor) -> Tensor:
    """Each part beside the brightest thing near it, so that a shadow hides nothing."""
    pixels = pictures.permute(0, 3, 1, 2).float()
    brightest = functional.max_pool2d(functional.avg_pool2d(pixels, 4).amax(1, True), 8)
    brightest = functional.max_pool2d(brightest, 3, 1, 1)
    brightest = functional.avg_pool2d(brightest, 3, 1, 1, count_include_pad=False)
    return pixels / (functional.interpolate(brightest, scale_factor=32, mode="bilinear") + 8)


class _Counter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        finder: Any = FinderTask().net
        start_from(finder, MODELS / "finder.onnx")
        self.fine, self.middle = finder.yolo.model[:5], finder.yolo.model[5:9]
        self.coarse = nn.Sequential(layer(128, 96, 2), layer(96, 96), layer(96, 128, side=1))
        self.mixed, self.detail = layer(128, 96), layer(64, 48, side=1)
        self.to_fine, self.last = layer(96, 48, side=1), layer(48, 48)
        self.head = nn.Conv2d(48, ACROSS.stop, 1)
        nn.init.constant_(self.head.bias[HEAT], -4)

    def forward(self, pictures: Tensor) -> Tensor:
        pixels = _evened(pictures)
        is_quick = self.training and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        with torch.autocast("cpu", enabled=is_quick):
            fine = self.fine((recolour(pixels) if self.training else pixels) - 0.4)
            middle = self.middle(fine)
            middle = self.mixed(
                middle + functional.interpolate(self.coarse(middle), scale_factor=2)
            )
            middle = functional.interpolate(self.to_fine(middle), scale_factor=2, mode="bilinear")
            last = self.last(middle + self.detail(fine))
        return self.head(last.float())


def _doubled(side: Any) -> Any:
    """A side at twice its angle, which is the same whichever way round the card lies."""
    step = complex(*side) / COUNTER_STEP_PX
    return np.array([(step**2).real, (step**2).imag])[:, None] / abs(step)


def _targets(example: Patch, flips: Any, swap: bool) -> Any:
    """The model's channels, then the weights of the heat and of the rest."""
    maps = np.zeros((ACROSS.stop + 2, *_CELLS.shape[1:]), np.float32)
    maps[-2] = 1
    for card in sorted(example.cards, key=lambda card: -card.shown):
        a, b, c, d = np.where(flips < 0, SCENE_PX - 1 - card.corners, card.corners)[
            :, :: -1 if swap else 1
        ]
        along, across, middle = (d - a + c - b) / 2, (b - a + c - d) / 2, (a + b + c + d) / 4
        away = middle[:, None, None] - _CELLS
        heat = np.exp(-(away**2).sum(0) / (2 * (SPREAD * np.hypot(*along)) ** 2))
        if card.shown < LEAST_SHOWN:
            maps[-2][(heat > 0.05) & (heat > maps[HEAT])] = 0
            continue
        own = heat > maps[HEAT]
        maps[HEAT][own], maps[FACE_DOWN][own], maps[-1][own] = heat[own], card.face_down, heat[own]
        maps[MIDDLE][:, own] = away[:, own] / COUNTER_STEP_PX
        maps[ALONG][:, own], maps[ACROSS][:, own] = _doubled(along), _doubled(across)
    return maps


class CounterTask:
    batch_size = 24
    outputs: tuple[str, ...] = ("maps",)

    def __init__(self) -> None:
        self.free_axes = {0: "n", 1: "height", 2: "width"}
        self.net: nn.Module = _Counter()
        self._hard: deque[Patch] = deque(maxlen=3000)
        self._ordinary: Sequence[Patch] = ()

    def example(self, rng: Rng, assets: Assets) -> Patch:
        return patch(rng, assets)

    def batch(self, rng: Rng, examples: Sequence[Patch]) -> Batch:
        """One card in hundreds is hard, so those come round again. Workers do not hear of them."""
        again = rng.integers(len(self._hard), size=SHOWN_AGAIN) if len(self._hard) > 100 else ()
        self._ordinary = examples[: len(examples) - len(again)]
        pictures, targets = [], []
        for example in [*self._ordinary, *(self._hard[index] for index in again)]:
            flips, swap = rng.choice((1, -1), 2), rng.random() < 0.5
            picture = example.picture[:: flips[1], :: flips[0]]
            picture = picture[..., rng.permutation(3)] if rng.random() < 0.2 else picture
            pictures.append(picture.transpose(1, 0, 2) if swap else picture)
            targets.append(_targets(example, flips, swap))
        return {"pictures": as_tensor(pictures), "targets": as_tensor(targets)}

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        found, true = self.net(batch["pictures"]), batch["targets"]
        counted, near = true[:, -2], true[:, -1]
        surprise = functional.binary_cross_entropy_with_logits
        # Nearly every cell is easy, so each counts by how wrong it is.
        counted = counted * (0.05 + (found[:, HEAT].sigmoid() - true[:, HEAT]).abs())
        heat = surprise(found[:, HEAT], true[:, HEAT], reduction="none") * counted
        miss = ((found[:, HEAT].sigmoid() - true[:, HEAT]).abs() * true[:, -2]).amax((1, 2))
        worst = miss[: len(self._ordinary)].argsort(descending=True)[:HARDEST]
        self._hard.extend(self._ordinary[index] for index in worst.tolist())
        side = surprise(found[:, FACE_DOWN], true[:, FACE_DOWN], near, reduction="sum")
        shape = ((found - true[:, :-2])[:, MIDDLE.start :].abs().sum(1) * near).sum()
        sums = {"heat": 6 * heat.sum(), "side": 0.5 * side, "shape": 0.5 * shape}
        return {name: total / near.sum() for name, total in sums.items()}
