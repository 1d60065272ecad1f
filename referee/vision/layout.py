"""What the models take and give. Training and reading share these numbers."""

from enum import IntEnum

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

HANDS_CARD_PX = 20
"""The length of card that the hand finder is shown."""
HANDS_CELL_PX, HANDS_STRIDE = 4, 16
"""It answers for each cell, and its input sides are multiples of the stride."""
HAND_STEP_PX = 8
"""The unit of its distances."""
HEAT, CARRYING, TIPS, ARM = 0, 1, slice(2, 4), slice(4, 6)
"""Its channels: two logits, then two pairs of x and y."""

COUNTER_CARD_PX = (54, 96)
"""The lengths of card that the counter was trained on."""
COUNTER_CELL_PX, COUNTER_STRIDE, COUNTER_STEP_PX = 8, 32, 32
FACE_DOWN, MIDDLE, ALONG, ACROSS = 1, slice(2, 4), slice(4, 6), slice(6, 8)
"""Its channels after HEAT: a logit, the way to the card's middle, and the card's two sides, each at
twice its angle."""


class Kind(IntEnum):
    """What a crop shows."""

    FACE = 0
    BACK = 1
    NOTHING = 2
    SIDEWAYS = 3
    MIRRORED = 4
