"""The motion model: heat maps of fresh cards and of hands, and a mask of what hides the table."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from datasets.drawing.assets import Assets
from datasets.drawing.random_choices import Rng
from datasets.pictures.motion_frames import SIDE_PX, MotionExample, reaching
from referee.vision import model_io
from referee.vision.model_io import MOTION_CELL_PX, MOTION_STEP_PX, SPEED_GAIN, Map
from scripts.training.loop import Batch, as_tensor
from scripts.training.reader import layer

CARD_SPREAD_PX, HAND_SPREAD_PX = 3.2, 4.5
LEAST_CARD_SHOWN, LEAST_HAND_SHOWN = 0.12, 0.4
_SIDE = SIDE_PX // MOTION_CELL_PX
_CELLS = (np.indices((_SIDE, _SIDE), np.float32)[::-1] + 0.5) * MOTION_CELL_PX - 0.5
_CARD_COUNTS, _HAND_COUNTS = len(Map), len(Map) + 1
"""Two more channels of a target: where each heat is known."""
_STEPS = (Map.MIDDLE_X, Map.MOVED_X, Map.HOLDER_X, Map.TIPS_X, Map.ARM_X)


class _Motion(nn.Module):
    """It takes logarithms, so that a change is the same in any light."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(9, 16, 2), layer(16, 32, 2), layer(32, 32))
        self.middle = nn.Sequential(layer(32, 64, 2), layer(64, 64))
        self.shrink = layer(64, 96, 2)
        self.coarse = nn.Sequential(layer(96, 96), layer(96, 96))
        self.to_middle, self.mixed = layer(96, 64, side=1), layer(64, 64)
        self.to_fine = layer(64, 32, side=1)
        self.head = nn.Sequential(layer(32, 48), nn.Conv2d(48, len(Map), 1))
        with torch.no_grad():
            self.head[1].bias[[Map.CARD, Map.HAND]] = -4

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        middle = self.middle(fine)
        coarse = self.shrink(middle)
        coarse = self.to_middle(coarse + self.coarse(coarse))
        middle = self.to_fine(self.mixed(middle + functional.interpolate(coarse, scale_factor=2)))
        return self.head(fine + functional.interpolate(middle, scale_factor=2))


def _claim(maps: Any, channel: int, counts: int, at: Any, spread: float, is_shown: bool) -> Any:
    """Raises a peak of heat, and returns the cells that answer for it."""
    heat = np.exp(-((_CELLS - at[:, None, None]) ** 2).sum(0) / (2 * spread**2))
    own = heat > maps[channel]
    if not is_shown or not 0 <= at.min() <= at.max() < SIDE_PX:
        maps[counts][own & (heat > 0.05)] = 0
        return own & False
    maps[channel][own] = heat[own]
    return own


def _targets(example: MotionExample) -> NDArray[Any]:
    maps = np.zeros((len(Map) + 2, _SIDE, _SIDE), np.float32)
    maps[_CARD_COUNTS:] = 1
    covered = example.covered.astype(np.float32)
    maps[Map.COVERED] = cv2.resize(covered, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    last_shown: list[NDArray[Any]] = []
    for card in sorted(example.cards, key=lambda card: -card.shown):
        is_apart = all(np.hypot(*(card.at - at)) > 2 * CARD_SPREAD_PX for at in last_shown)
        if not is_apart:
            continue
        is_shown = card.shown >= LEAST_CARD_SHOWN
        own = _claim(maps, Map.CARD, _CARD_COUNTS, card.at, CARD_SPREAD_PX, is_shown)
        last_shown.append(card.at)
        axis = (complex(*card.along) / np.hypot(*card.along)) ** 2
        maps[model_io.pair(Map.MIDDLE_X), own] = (
            card.at[:, None] - _CELLS[:, own]
        ) / MOTION_STEP_PX
        maps[model_io.pair(Map.AXIS_X), own] = [[axis.real], [axis.imag]]
        maps[model_io.pair(Map.MOVED_X), own] = card.moved[:, None] / MOTION_STEP_PX
        maps[model_io.pair(Map.HOLDER_X), own] = card.arm[:, None]
        maps[Map.SPEED, own] = np.log1p(np.hypot(*card.moved) / MOTION_STEP_PX * SPEED_GAIN)
        earlier = ((_CELLS - (card.at - card.moved)[:, None, None]) ** 2).sum(0)
        maps[Map.EARLIER] = np.maximum(maps[Map.EARLIER], np.exp(-earlier / 50) * own.any())
        maps[Map.HELD, own], maps[Map.SHOWN, own] = card.arm.any(), card.shown
    for hand in example.hands:
        is_shown = hand.shown >= LEAST_HAND_SHOWN
        own = _claim(maps, Map.HAND, _HAND_COUNTS, hand.knuckles, HAND_SPREAD_PX, is_shown)
        maps[model_io.pair(Map.TIPS_X), own] = (
            hand.tips[:, None] - _CELLS[:, own]
        ) / MOTION_STEP_PX
        maps[model_io.pair(Map.ARM_X), own] = hand.arm[:, None]
    return maps


def _turned(picture: Any, maps: Any, rng: Rng) -> tuple[Any, Any]:
    """Any of the eight ways to lay a square down."""
    maps = maps.copy()
    for axis in (0, 1):
        if rng.random() < 0.5:
            picture, maps = cv2.flip(picture, 1 - axis), np.flip(maps, 2 - axis)
            maps[[*(step + axis for step in _STEPS), Map.AXIS_Y]] *= -1
    if rng.random() < 0.5:
        order = np.arange(len(maps))
        order[[*_STEPS]] += 1
        order[[step + 1 for step in _STEPS]] -= 1
        picture, maps = picture.transpose(1, 0, 2), maps[order].transpose(0, 2, 1)
        maps[Map.AXIS_X] *= -1
    return picture, maps


class MotionTask:
    batch_size = 32
    outputs: tuple[str, ...] = ("maps",)

    def __init__(self) -> None:
        self.free_axes = {0: "n", 2: "height", 3: "width"}
        self.net: nn.Module = _Motion()

    def example(self, rng: Rng, assets: Assets) -> tuple[Any, Any]:
        drawn = reaching(rng, assets)
        return drawn.pictures, _targets(drawn)

    def batch(self, rng: Rng, examples: Sequence[tuple[Any, Any]]) -> Batch:
        pictures, targets = [], []
        for example in examples:
            picture, maps = _turned(*example, rng)
            planes = list(cv2.split(np.ascontiguousarray(picture)))
            if rng.random() < 0.3:  # No colour is the colour of a hand.
                order = rng.permutation(3)
                planes = [planes[first + colour] for first in (0, 3, 6) for colour in order]
            pictures.append(model_io.motion_input(planes))
            targets.append(maps)
        return {"pictures": as_tensor(pictures), "targets": as_tensor(targets)}

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        pictures = batch["pictures"].contiguous(memory_format=torch.channels_last)
        found, true = self.net(pictures).float().contiguous().unbind(1), batch["targets"]
        cards, hands = true[:, Map.CARD], true[:, Map.HAND]

        def surprise(channel: int, weights: Tensor, total: Tensor) -> Tensor:
            loss = functional.binary_cross_entropy_with_logits
            return loss(found[channel], true[:, channel], weights, reduction="sum") / total.sum()

        def miss(first: Map, weights: Tensor) -> Tensor:
            across, down = ((found[c] - true[:, c]).abs() for c in (first, first + 1))
            return ((across + down) * weights).sum() / weights.sum()

        def smooth_miss(*channels: Map) -> Tensor:
            """Most cards lie still, and a sharp loss would have the model say that all do."""
            loss = partial(functional.smooth_l1_loss, reduction="none", beta=0.5)
            gaps = torch.stack([loss(found[channel], true[:, channel]) for channel in channels])
            return (gaps.sum(0) * cards).sum() / cards.sum()

        everywhere = torch.ones_like(cards)
        return {
            "card": 2 * surprise(Map.CARD, true[:, _CARD_COUNTS], cards),
            "middle": 1.5 * miss(Map.MIDDLE_X, cards),
            "axis": 0.7 * miss(Map.AXIS_X, cards),
            "moved": 2.5 * smooth_miss(Map.MOVED_X, Map.MOVED_Y),
            "speed": 2 * smooth_miss(Map.SPEED),
            "earlier": 0.5 * surprise(Map.EARLIER, everywhere, cards),
            "holder": miss(Map.HOLDER_X, cards * true[:, Map.HELD]),
            "held": 0.5 * surprise(Map.HELD, cards, cards),
            "shown": surprise(Map.SHOWN, cards, cards),
            "hand": 0.7 * surprise(Map.HAND, true[:, _HAND_COUNTS], hands),
            "tips": 0.3 * miss(Map.TIPS_X, hands),
            "arm": 0.7 * miss(Map.ARM_X, hands),
            "covered": 3 * surprise(Map.COVERED, everywhere, everywhere),
        }
