"""What the models take and give. Training and reading share these numbers."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.game.cards import HIGHEST_NUMBER
from referee.vision.geometry import rectangle

FINDER_STRIDE = 32
"""The finder's input sides are multiples of this."""
FINDER_CARD_PX = (34, 104)
"""The lengths of card that the finder was trained on."""

CROP_SIZE = (112, 144)
"""Width and height of the reader's input."""
CROP_CARD = rectangle(11.5, 11.5, 99.5, 131.5)
"""Where the card lies in it. The margin shows the card's edges and what lies over them."""

GLYPHS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "V", "D", "R", "B", "H")
"""The reader names the printed index, not the rank: a V is a French Jack but a Dutch Queen."""
COURT_LETTERS = {"english": "JQK", "french": "VDR", "german": "BDK", "dutch": "BVH"}
NUMBERS = range(1, HIGHEST_NUMBER + 1)
"""What the reader of numbered cards names in their place. Its suits are those of CardColour."""

MOTION_CARD_PX = 24
"""The length of card that the motion model is shown."""
MOTION_CELL_PX, MOTION_STRIDE, MOTION_STEP_PX = 4, 16, 8
"""It answers for each cell, its input sides are multiples of the stride, and its distances are in
steps."""
SPEED_GAIN = 5
LOGS = np.log(np.arange(256, dtype=np.float32) + 12)


class Map(IntEnum):
    """The motion model's channels. A card's axis is given at twice its angle. HOLDER and ARM are
    unit steps towards a shoulder. SPEED is log(1 + SPEED_GAIN * steps). Others that are not x or y
    are logits. EARLIER marks where the cards were in the last frame, which helps it learn MOVED."""

    CARD, HELD, SHOWN, HAND, COVERED = range(5)
    MIDDLE_X, MIDDLE_Y, AXIS_X, AXIS_Y, MOVED_X, MOVED_Y, HOLDER_X, HOLDER_Y = range(5, 13)
    TIPS_X, TIPS_Y, ARM_X, ARM_Y = range(13, 17)
    SPEED, EARLIER = range(17, 19)


def pair(x: Map) -> slice:
    return slice(x, x + 2)


def motion_input(planes: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """From the colour planes of this frame, the last and the table at rest: the frame against its
    own brightness, and how it differs from the other two. Shaped (9, height, width)."""
    logs = cv2.LUT(np.concatenate(planes), LOGS).reshape(3, 3, *planes[0].shape)
    np.subtract(logs[0], logs[1:], out=logs[1:])
    logs[0] -= logs[0, :, ::4, ::4].mean()
    logs[1:] *= 2
    return logs.reshape(9, *planes[0].shape)


COUNTER_CARD_PX = (54, 96)
"""The lengths of card that the counter was trained on."""
COUNTER_CELL_PX, COUNTER_STRIDE, COUNTER_STEP_PX = 8, 32, 32
HEAT, FACE_DOWN, MIDDLE, ALONG, ACROSS = 0, 1, slice(2, 4), slice(4, 6), slice(6, 8)
"""Its channels: two logits, the way to the card's middle, and the card's two sides, each at
twice its angle."""


INDEX_PX, INDEX_CELL_PX, INDEX_STRIDE = (21, 42), 4, 16
"""The heights of corner index, rank and suit together, that the index finder was trained on."""
INDEX_HEAT, INDEX_SHIFT, INDEX_DOWN, INDEX_SIZE = 0, slice(1, 3), slice(3, 5), 5
"""Its channels: a logit, the way to the index in cells, a unit step from rank to suit, and the log
of its height over INDEX_CROP_PX."""
INDEX_CROP, INDEX_CROP_PX = (40, 48), 28
"""The width and height of the index reader's input, and the index's height in it."""


def index_crop(picture: NDArray[Any], at: complex, down: complex) -> NDArray[Any]:
    """The index reader's input. `down` runs from the top of the rank to the foot of the suit."""
    fine = int(np.clip(round(abs(down) / INDEX_CROP_PX + 0.2), 1, 6))
    size = INDEX_CROP[0] * fine, INDEX_CROP[1] * fine
    step = down / INDEX_CROP_PX / fine
    across = step * -1j
    corner = at - across * (size[0] - 1) / 2 - step * (size[1] - 1) / 2
    onto = np.array([[across.real, step.real, corner.real], [across.imag, step.imag, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, onto, size, None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(crop, INDEX_CROP, interpolation=cv2.INTER_AREA)


class Kind(IntEnum):
    """What a crop shows."""

    FACE = 0
    BACK = 1
    NOTHING = 2
    SIDEWAYS = 3
    MIRRORED = 4
