"""The finder: an Ultralytics YOLO pose model whose keypoints are a card's corners.

A card has no first corner, so any rule that picks one jumps at some angle, and there the model's
corners collapse. It therefore gives them twice, by two rules that jump 45 degrees apart, and each
keypoint's visibility says whether its rule is safely away from the jump.
"""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from datasets.drawing.assets import Assets
from datasets.drawing.random_choices import Rng
from datasets.pictures import scenes_and_crops
from referee.vision.geometry import Quad
from scripts.training.loop import Batch, as_tensor, recolour

os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")

from ultralytics.nn.tasks import PoseModel
from ultralytics.utils.loss import v8PoseLoss

SAFE_TURN = math.radians(33)
"""A rule jumps at 45 degrees from its own directions."""
GAINS = SimpleNamespace(box=2.0, cls=1.0, dfl=1.0, pose=12.0, kobj=1.0)


def keypoints(quad: Quad) -> Any:
    """Shaped (8, 3): the corners from the rightmost, then from the bottom right one."""
    offsets = (quad - quad.mean(0)) @ np.array([1, 1j])
    turn = float(np.angle((offsets / np.abs(offsets) / 1j ** np.arange(4)).sum()))
    rules = []
    for first in (0, math.pi / 4):
        quarters = round((turn - first) / (math.pi / 2))
        safe = abs(turn - first - quarters * math.pi / 2) < SAFE_TURN
        rules.append(np.c_[np.roll(quad, quarters, axis=0), np.full(4, safe)])
    return np.vstack(rules)


class _CornerLoss(nn.Module):
    """Distance in card sizes. Ultralytics' own loss goes flat before corners are exact."""

    def forward(self, found: Tensor, true: Tensor, counted: Tensor, area: Tensor) -> Tensor:
        distance = (found[..., :2] - true[..., :2]).abs().sum(-1) / area.sqrt()
        return (distance * counted).sum() / counted.sum()


class _Finder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.yolo: Any = PoseModel(str(Path(__file__).with_suffix(".yaml")), verbose=False)
        head = self.yolo.model[-1]
        # The stock head's three towers would cost a third of the whole model.
        for towers in (head.cv2, head.cv3, head.cv4):
            towers[0] = nn.Sequential(nn.Conv2d(128, towers[0][-1].out_channels, 1))
        head.bias_init()
        head.export = head.dynamic = True
        self.yolo.args = GAINS

    def forward(self, pictures: Tensor) -> Any:
        pixels = pictures.permute(0, 3, 1, 2).float()
        brightest = nn.functional.avg_pool2d(pixels, 4).amax((1, 2, 3), keepdim=True)
        pixels = pixels / (brightest + 8)
        if self.training:
            # In a whole picture, something is often brighter than the cards.
            dimmed = 1 - 0.55 * torch.rand_like(brightest) ** 2
            pixels = recolour(pixels) * dimmed
        return self.yolo.predict(pixels - 0.4)


class FinderTask:
    batch_size = 32
    outputs: tuple[str, ...] = ("finds",)

    def __init__(self) -> None:
        self.free_axes = {0: "n", 1: "height", 2: "width"}
        self._finder = _Finder()
        self.net: nn.Module = self._finder
        self._criterion: Any = None

    def example(self, rng: Rng, assets: Assets) -> scenes_and_crops.Scene:
        return scenes_and_crops.scene(rng, assets)

    def batch(self, rng: Rng, examples: Sequence[scenes_and_crops.Scene]) -> Batch:
        pictures, owners, points = [], [], []
        last = scenes_and_crops.SCENE_PX - 1
        for index, scene in enumerate(examples):
            picture, quads = scene.picture, np.array(scene.cards).reshape(-1, 4, 2)
            if rng.random() < 0.5:
                picture, quads = picture.transpose(1, 0, 2), quads[:, ::-1, ::-1]
            for _ in range(int(rng.integers(4))):
                picture = np.rot90(picture)
                quads = np.stack([quads[..., 1], last - quads[..., 0]], -1)
            pictures.append(picture)
            owners += [index] * len(quads)
            points += [keypoints(quad + 0.5) for quad in quads]
        scale = (scenes_and_crops.SCENE_PX, scenes_and_crops.SCENE_PX, 1)
        marks = torch.from_numpy(np.array(points).reshape(-1, 8, 3) / scale).float()
        low, high = marks[..., :2].amin(1), marks[..., :2].amax(1)
        return {
            "pictures": as_tensor(pictures),
            "batch_idx": torch.tensor(owners).float(),
            "cls": torch.zeros(len(owners)),
            "bboxes": torch.cat([(low + high) / 2, high - low], 1),
            "keypoints": marks,
        }

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        if self._criterion is None:  # It takes its device from the model, so it cannot come sooner.
            self._criterion = v8PoseLoss(self._finder.yolo, tal_topk=6)
            self._criterion.keypoint_loss = _CornerLoss()
        sums = self._criterion(self.net(batch["pictures"]), batch)[0]
        return dict(zip(self._criterion.loss_names, sums / len(batch["pictures"]), strict=True))
