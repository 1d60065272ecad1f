"""The reader: a small network that names a straightened card and corrects its corners."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from datasets.drawing.assets import Assets
from datasets.drawing.random_choices import Rng
from datasets.pictures import scenes_and_crops
from referee.game.cards import CardColour, Suit
from referee.vision.model_io import CROP_CARD, CROP_SIZE, GLYPHS, NUMBERS, Kind
from scripts.training.loop import Batch, as_tensor, recolour

SHIFT_PX = 8
"""The unit in which corners are learned."""
INDEX_BOX = (6, 6, 42, 58)
MOST_NUMBERS, SMALL_NUMBER_PX = 6, 36
SHAPES = [NUMBERS.index(6 if number == 9 else number) for number in NUMBERS]
"""By itself, a 9 is a 6."""


def layer(inputs: int, outputs: int, stride: int = 1, side: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Indices(nn.Module):
    """Reads the two corner indices alone. The rest of the network leans on the artwork."""

    def __init__(self) -> None:
        super().__init__()
        self.marks = nn.Sequential(
            layer(3, 16), layer(16, 32, 2), layer(32, 48, 2), layer(48, 48), layer(48, 96, side=1)
        )
        self.names = nn.Linear(96, len(GLYPHS) + len(Suit))

    def forward(self, pixels: Tensor) -> Tensor:
        left, top, right, bottom = INDEX_BOX
        first, second = pixels[..., top:bottom, left:right], pixels[..., -bottom:-top, -right:-left]
        both = torch.cat([first, second.flip(2, 3)]).contiguous(memory_format=torch.channels_last)
        return self.names(self.marks(both).amax((2, 3))).view(2, -1, self.names.out_features).sum(0)


class _Digits(nn.Module):
    """Names the number at each place of the fine and the coarse maps. It is told where the numbers
    are, and so learns them from far fewer pictures than the card's name alone would take."""

    def __init__(self) -> None:
        super().__init__()
        self.scales = nn.ModuleList(
            nn.Sequential(layer(width, 96, side=1), nn.Conv2d(96, len(NUMBERS), 1))
            for width in (64, 96)
        )

    def forward(self, *maps: Tensor) -> tuple[Tensor, list[Tensor]]:
        named = [scale(own) for scale, own in zip(self.scales, maps, strict=True)]
        anywhere = torch.cat([own.flatten(2) for own in named], 2).logsumexp(2)
        return anywhere[:, SHAPES], named


def _digit_loss(named: Sequence[Tensor], numbers: Tensor, shapes: Tensor) -> Tensor:
    """`numbers` holds each card's x, y and height for them, or zeros."""
    losses = []
    for maps, most_px in zip(named, (SMALL_NUMBER_PX, CROP_SIZE[1]), strict=True):
        stride = CROP_SIZE[0] / maps.shape[3]
        grid = (numbers[..., :2] + stride / 2) / numbers.new_tensor(CROP_SIZE) * 2 - 1
        there = functional.grid_sample(maps, grid[:, None], "bilinear", "border", False)[:, :, 0]
        is_there = (numbers[..., 2] > 0) & (numbers[..., 2] <= most_px)
        wanted = shapes[:, None].expand_as(is_there)[is_there]
        surprise = functional.cross_entropy(there.mT[is_there], wanted, reduction="sum")
        losses.append(surprise / max(1, len(wanted)))
    return losses[0] + losses[1]


class _Reader(nn.Module):
    """Numbers and colours are as many as glyphs and suits, so either reader can start the other."""

    def __init__(self, is_numbered: bool) -> None:
        super().__init__()
        self.is_numbered = is_numbered
        self.counts = [len(NUMBERS), len(CardColour)] if is_numbered else [len(GLYPHS), len(Suit)]
        self.fine = nn.Sequential(
            layer(3, 16, 2), layer(16, 32, 2), layer(32, 32), layer(32, 64, 2)
        )
        self.middle = layer(64, 64)
        self.shrink = layer(64, 96, 2)
        self.coarse = nn.Sequential(layer(96, 96), layer(96, 96))
        # An index means the same wherever it is; pips and edges mean something by their place.
        self.anywhere = nn.Sequential(layer(96, 160, side=1), nn.AdaptiveMaxPool2d(1), nn.Flatten())
        self.placed = nn.Sequential(layer(96, 32, side=1), nn.Flatten(), nn.Linear(32 * 63, 128))
        self.mix = nn.Sequential(nn.Linear(288, 192), nn.BatchNorm1d(192), nn.ReLU())
        self.names = nn.Linear(192, len(Kind) + len(GLYPHS) + len(Suit) + 2)
        self.shifts = nn.Linear(128 + 192, 8)
        self.indices = _Indices()
        self.digits = _Digits() if is_numbered else None

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        pixels = pictures.permute(0, 3, 1, 2).float()
        # Red is judged against the card's own white, whatever the lamp.
        white = functional.avg_pool2d(pixels, 4)[..., 3:-3, 3:-3].amax((2, 3), keepdim=True)
        if self.is_numbered:  # It may have no white, and would lose its colour.
            white = white.amax(1, keepdim=True)
        pixels = pixels / (white + 4)
        pixels = (recolour(pixels) if self.training else pixels) - 0.65
        maps = self.fine(pixels)
        maps = self.shrink(fine := maps + self.middle(maps))
        maps = maps + self.coarse(maps)
        placed = self.placed(maps)
        features = self.mix(torch.cat([self.anywhere(maps), placed], 1))
        kind, glyph, suit, hidden = self.names(features).split([len(Kind), *self.counts, 2], 1)
        shifts = self.shifts(torch.cat([placed, features], 1)).view(-1, 4, 2) * SHIFT_PX
        by_index = self.indices(pixels).split(self.counts, 1)
        glyph, suit, by_place = glyph + by_index[0], suit + by_index[1], []
        if self.digits:
            anywhere, by_place = self.digits(fine, maps)
            glyph = glyph + anywhere
        answers = kind, glyph, suit, hidden.sigmoid(), shifts
        return (*answers, *by_index, *by_place) if self.training else answers


class ReaderTask:
    batch_size = 64
    outputs: tuple[str, ...] = ("kind", "glyph", "suit", "hidden", "shifts")

    def __init__(self, is_numbered: bool = False) -> None:
        self.free_axes = {0: "n"}
        self.net: nn.Module = _Reader(is_numbered)
        self._index_weight = 0.3 if is_numbered else 0.5  # Many such cards have no index.

    def example(self, rng: Rng, assets: Assets) -> scenes_and_crops.Crop:
        return scenes_and_crops.crop(rng, assets)

    def batch(self, rng: Rng, examples: Sequence[scenes_and_crops.Crop]) -> Batch:
        pictures, shifts, numbers = [], [], np.zeros((len(examples), MOST_NUMBERS, 3), np.float32)
        for crop, own in zip(examples, numbers, strict=True):
            own[: len(crop.numbers)] = np.reshape(crop.numbers, (-1, 3))
            picture, corners = crop.picture, CROP_CARD if crop.corners is None else crop.corners
            if rng.random() < 0.5:
                picture, own[:, :2] = picture[::-1, ::-1], np.subtract(CROP_SIZE, 1) - own[:, :2]
                corners = np.roll(np.subtract(CROP_SIZE, 1) - corners, 2, axis=0)
            pictures.append(picture)
            shifts.append(corners - CROP_CARD)
        return {
            "pictures": as_tensor(pictures),
            "kind": torch.tensor([crop.kind for crop in examples]),
            "glyph": torch.tensor([crop.glyph for crop in examples]),
            "suit": torch.tensor([crop.suit for crop in examples]),
            "hidden": torch.tensor([(crop.buried, crop.masked) for crop in examples]).float(),
            "shifts": torch.from_numpy(np.stack(shifts)).float(),
            "numbers": torch.from_numpy(numbers),
        }

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        kind, glyph, suit, hidden, shifts, *parts = self.net(batch["pictures"])
        by_index, by_place = parts[:2], parts[2:]
        card = batch["kind"] != Kind.NOTHING
        miss = functional.smooth_l1_loss(shifts[card], batch["shifts"][card], beta=0.5)
        names = [batch["glyph"], batch["suit"]]
        surprise = partial(functional.cross_entropy, ignore_index=scenes_and_crops.UNSET)
        losses = {
            "kind": functional.cross_entropy(kind, batch["kind"]),
            "glyph": surprise(glyph, names[0]),
            "suit": surprise(suit, names[1]),
            "index": self._index_weight * sum(map(surprise, by_index, names)),
            "hidden": 3 * functional.binary_cross_entropy(hidden[card], batch["hidden"][card]),
            "corners": 0.4 * miss,
        }
        if by_place:
            shapes = batch["glyph"].new_tensor(SHAPES)[batch["glyph"].clamp(0)]
            losses["digits"] = 0.7 * _digit_loss(by_place, batch["numbers"], shapes)
        return losses
