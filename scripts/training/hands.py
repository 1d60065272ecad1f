"""The hand finder: marks each hand, and says where it points and whether it has a card."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from datasets.chance import Rng
from datasets.props import Props
from datasets.reaching import SIDE_PX, Reaching, reaching
from referee.vision.hands import log_planes
from referee.vision.layout import ARM, CARRYING, HAND_STEP_PX, HANDS_CELL_PX, HEAT, TIPS
from scripts.training.loop import Batch, as_tensor
from scripts.training.reader import layer

SPREAD_PX = 3.5
LEAST_SHOWN = 0.4
"""A hand with less in view may be found or missed, at no cost."""
LEAST_MOVE_PX = 0.8
"""A card under a still hand may be held or just lying there."""
_CELLS = (np.indices((SIDE_PX // HANDS_CELL_PX,) * 2)[::-1] + 0.5) * HANDS_CELL_PX - 0.5


def _across(pick: Callable[[Tensor, Tensor], Tensor], colours: Tensor) -> Tensor:
    """ONNX Runtime does this several times quicker than a reduction over the channels."""
    return reduce(pick, colours.split(1, 1))


def _cues(pictures: Tensor) -> Tensor:
    """Colours, changes, outlines and flow. Left to find these alone, it learns them very slowly."""
    now, last, rest = pictures.split(3, 1)
    level = functional.avg_pool2d(now, 4).amax((1, 2, 3), keepdim=True)
    step, change = now - last, now - rest
    outlines = [(3 * _across(torch.maximum, d.abs())).tanh() for d in (change, last - rest, step)]
    paleness = [(2 * (_across(torch.minimum, frame) - level) + 1.5).relu() for frame in (now, last)]
    green = functional.pad(now[:, 1:2] + last[:, 1:2], (1, 1, 1, 1), "replicate")
    dx, dy = (
        green[..., 1:-1, 2:] - green[..., 1:-1, :-2],
        green[..., 2:, 1:-1] - green[..., :-2, 1:-1],
    )
    flow = 4 * step[:, 1:2] / (dx * dx + dy * dy + 0.03)
    flows = [(flow * dx).tanh(), (flow * dy).tanh()]
    return torch.cat([now - level + 0.7, 2 * step, 1.5 * change, *outlines, *paleness, *flows], 1)


class _Hands(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(16, 16, 2), layer(16, 32, 2), layer(32, 24))
        self.middle = nn.Sequential(layer(24, 48, 2), layer(48, 48))
        self.shrink = layer(48, 64, 2)
        self.coarse = nn.Sequential(layer(64, 64), layer(64, 64))
        self.to_middle, self.mixed = layer(64, 48, side=1), layer(48, 64)
        self.to_fine, self.detail = layer(64, 48, side=1), layer(24, 48, side=1)
        self.head = nn.Sequential(layer(48, 48, side=1), nn.Conv2d(48, ARM.stop, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(_cues(pictures).contiguous(memory_format=torch.channels_last))
        middle = self.middle(fine)
        coarse = self.shrink(middle)
        coarse = self.to_middle(coarse + self.coarse(coarse))
        middle = self.to_fine(self.mixed(middle + functional.interpolate(coarse, scale_factor=2)))
        middle = functional.interpolate(middle, scale_factor=2, mode="bilinear")
        return self.head(middle + self.detail(fine))


def _targets(example: Reaching, flips: Any, swap: bool) -> Any:
    """The model's channels, then the weights of the heat, of `carrying` and of the rest."""
    maps = np.zeros((ARM.stop + 3, *_CELLS.shape[1:]), np.float32)
    maps[-3], order = 1, slice(None, None, -1 if swap else 1)
    for hand in example.hands:
        knuckles, tips = (
            (np.where(flips < 0, SIDE_PX - 1 - at, at))[order, None, None]
            for at in (hand.knuckles, hand.tips)
        )
        heat = np.exp(-((_CELLS - knuckles) ** 2).sum(0) / (2 * SPREAD_PX**2))
        if hand.shown < LEAST_SHOWN or not (0 <= knuckles.min() <= knuckles.max() < SIDE_PX):
            maps[-3][(heat > 0.05) & (heat > maps[HEAT])] = 0
            continue
        own = heat > maps[HEAT]
        maps[HEAT][own], maps[CARRYING][own] = heat[own], hand.carrying
        maps[TIPS][:, own] = (tips - _CELLS)[:, own] / HAND_STEP_PX
        maps[ARM][:, own] = (hand.arm * flips)[order, None]
        maps[-1][own] = heat[own]
        maps[-2][own] = heat[own] * (np.hypot(*hand.moved) > LEAST_MOVE_PX)
    return maps


class HandsTask:
    batch_size = 32
    outputs: tuple[str, ...] = ("maps",)

    def __init__(self) -> None:
        self.free_axes = {0: "n", 2: "height", 3: "width"}
        self.net: nn.Module = _Hands()

    def example(self, rng: Rng, props: Props) -> Reaching:
        return reaching(rng, props)

    def batch(self, rng: Rng, examples: Sequence[Reaching]) -> Batch:
        pictures, targets = [], []
        for example in examples:
            flips, swap = rng.choice((1, -1), 2), rng.random() < 0.5
            picture = example.pictures[:: flips[1], :: flips[0]]
            if rng.random() < 0.25:  # No colour is the colour of a hand.
                picture = picture[..., np.arange(9).reshape(3, 3)[:, rng.permutation(3)].ravel()]
            pictures.append(log_planes([picture.transpose(1, 0, 2) if swap else picture]))
            targets.append(_targets(example, flips, swap))
        return {"pictures": as_tensor(pictures), "targets": as_tensor(targets)}

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        found, true = self.net(batch["pictures"]), batch["targets"]
        counted, moving, near = true[:, -3], true[:, -2], true[:, -1]

        def surprise(channel: int, weights: Tensor) -> Tensor:
            loss = functional.binary_cross_entropy_with_logits
            return loss(found[:, channel], true[:, channel], weights, reduction="sum") / near.sum()

        def miss(pair: slice) -> Tensor:
            return ((found[:, pair] - true[:, pair]).abs().sum(1) * near).sum() / near.sum()

        return {
            "heat": surprise(HEAT, counted),
            "carrying": 3 * surprise(CARRYING, moving),
            "tips": 0.7 * miss(TIPS),
            "arm": miss(ARM),
        }
