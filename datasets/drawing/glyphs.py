"""Letters and suit marks as masks, and printing them on paper."""

from __future__ import annotations

import math
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from datasets.drawing.random_choices import Colour, Rng, pick
from referee.game.cards import Suit
from referee.vision.geometry import Picture

FONT_FOLDERS = ("/usr/share/fonts", "/usr/share/texmf/fonts", "/Library/Fonts", "C:/Windows/Fonts")
FONT_FAMILIES = (
    "dejavu", "liberation", "freeserif", "freesans", "roboto", "texgyre", "century",
    "leaguespartan", "quicksand", "comfortaa",
)  # fmt: skip
"""The last three are geometric: their 6 and 9 have straight stems, as some decks' do."""
FONT_STYLES_LEFT_OUT = ("italic", "oblique", "math", "thin", "light", "chorus")
NO_PLAIN_DIGITS = (
    "emoji",
    "awesome",
    "icons",
    "symbol",
    "d050000l",
    "math",
    "hair",
    "thin",
    "light",
)


@cache
def font_files() -> tuple[Path, ...]:
    return tuple(sorted(f for folder in FONT_FOLDERS for f in Path(folder).rglob("*.[ot]tf")))


@cache
def digit_fonts() -> dict[str, tuple[str, ...]]:
    """Every family on the system whose digits all stand on one line, and Pillow's own."""
    families: dict[str, tuple[str, ...]] = {"pillow": ("",)}
    for file in font_files():
        if not any(word in file.name.lower() for word in NO_PLAIN_DIGITS):
            font = ImageFont.truetype(file, 72)
            boxes = np.array([font.getbbox(digit) for digit in "01679"])
            has_digits = bytes(font.getmask("0")) != bytes(font.getmask("1"))
            if has_digits and np.ptp(boxes[:, [1, 3]], axis=0).max() < 6:
                family = str(font.getname()[0]).split()[0].lower()
                families[family] = (*families.get(family, ()), str(file))
    return families


@cache
def fonts() -> tuple[str, ...]:
    """The system's upright text fonts, and "" for the one that comes with Pillow."""
    usable = [
        str(f)
        for f in font_files()
        if f.name.lower().startswith(FONT_FAMILIES)
        and not any(style in f.name.lower() for style in FONT_STYLES_LEFT_OUT)
    ]
    return ("", *sorted(usable))


def trimmed(mask: Picture) -> Picture:
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width]


@cache
def lettering(text: str, font: str, stroke: int = 0) -> Picture:
    face = ImageFont.truetype(font, 72) if font else ImageFont.load_default(72)
    sheet = Image.new("L", (80 * len(text) + 40, 140))
    ImageDraw.Draw(sheet).text((20, 20), text, 255, face, stroke_width=stroke, stroke_fill=255)
    return trimmed(np.array(sheet))


def suit_mark(rng: Rng, suit: Suit) -> Picture:
    """A pip of a new shape."""
    mask = np.zeros((200, 200), np.uint8)

    def fill(x: Picture, y: Picture) -> None:
        cv2.fillPoly(mask, [(np.stack([x, y], 1) * 70 + 100).astype(np.int32)], 255, cv2.LINE_AA)

    turn = np.linspace(0, 2 * math.pi, 121)
    sin, cos = np.sin(turn), np.cos(turn)
    if suit is Suit.DIAMONDS:
        hollow = rng.uniform(1.9, 2.6)
        fill(np.sign(sin) * abs(sin) ** hollow, np.sign(cos) * abs(cos) ** hollow)
    elif suit is Suit.CLUBS:
        leaf, apart = rng.uniform(0.38, 0.6), rng.uniform(0.82, 1)
        for across, along in ((0, -0.55), (-0.52 * apart, 0.2), (0.52 * apart, 0.2)):
            fill(across + leaf * sin, along + leaf * cos * rng.uniform(0.95, 1.05))
        fill(0.24 * sin, 0.3 * cos)
    else:
        x = np.sign(sin) * abs(sin) ** rng.uniform(2.0, 3.0)
        y = (13 * cos - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)) / 16
        fill(x, -y) if suit is Suit.HEARTS else fill(x * 0.9, y * 0.92 - 0.05)
    if not suit.red:
        down = np.linspace(0, 1, 20)
        flare = 0.05 + rng.uniform(0.15, 0.38) * down ** rng.uniform(1.5, 4)
        fill(np.r_[flare, -flare[::-1]], np.r_[down, down[::-1]] * rng.uniform(0.95, 1.1))
    return trimmed(mask)


def spread(mask: Picture, share: float) -> Picture:
    """The mark as it prints when the ink runs, by a share of its width."""
    px = round(share * mask.shape[1])
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * px + 1, 2 * px + 1))
    return cv2.dilate(cv2.copyMakeBorder(mask, px, px, px, px, cv2.BORDER_CONSTANT), disc)


def engraving(rng: Rng, mask: Picture) -> Picture:
    """Fine lines and a crest to cut out of a mark, leaving its rim."""
    inside = cv2.resize(mask, (120, 120), interpolation=cv2.INTER_AREA)
    rim = np.ones((side := int(rng.integers(3, 12)), side))
    inside = cv2.erode(inside, rim, borderValue=0)
    y, x = np.indices(inside.shape)
    waves = np.sin((y + abs(x - 60) * rng.normal(0, 0.7)) * rng.uniform(0.6, 2.5))
    cut = np.clip(waves * 200 + rng.uniform(0, 200), 0, 255).astype(np.uint8)
    for _ in range(int(rng.integers(0, 30))):
        at, axes = rng.normal(60, (10, 20)).astype(int).tolist(), rng.integers(2, 12, 2).tolist()
        cv2.ellipse(cut, at, axes, rng.uniform(0, 360), 0, 360, pick(rng, (0, 255)), -1)
    return cv2.min(cut, inside)


def stamp(paper: Picture, mask: Picture, box: tuple[float, ...], ink: Colour) -> None:
    """Prints a mask in a box: centre x and y, width and height, all as shares of the paper."""
    rows, columns = paper.shape[:2]
    width, height = max(1, round(box[2] * columns)), max(1, round(box[3] * rows))
    left = max(0, round(box[0] * columns - width / 2))
    top = max(0, round(box[1] * rows - height / 2))
    under = paper[top : top + height, left : left + width]
    cover = cv2.resize(np.ascontiguousarray(mask), (width, height), interpolation=cv2.INTER_AREA)
    if under.size:
        flood(under, cover[: under.shape[0], : under.shape[1]], ink)


def flood(paper: Picture, mask: Picture, ink: Colour) -> None:
    """Prints a mask that is as large as the paper."""
    inked = cv2.rectangle(np.empty(paper.shape, np.uint8), (0, 0), paper.shape[1::-1], ink, -1)
    share = mask * np.float32(1 / 255)
    paper[:] = cv2.blendLinear(inked, paper, share, 1 - share)


def scribble(rng: Rng, paper: Picture, box: tuple[float, ...], ink: Colour) -> None:
    """Prints a line of nonsense."""
    words = ("PLAYING CARD CO", "Made in 1987", "No 808", "quick brown fox", "JOKER", "A4 K 25",
             "Lorem ipsum dolor sit amet", "SALE", "$12", "8", "Q", "the 7 of 10")  # fmt: skip
    stamp(paper, lettering(pick(rng, words), pick(rng, fonts())), box, ink)
