"""Numbered decks in colours, of invented designs. No publisher's artwork is followed."""

from __future__ import annotations

import colorsys
import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

import cv2
import numpy as np

from datasets.drawing import ornaments
from datasets.drawing.artwork import FACE_SIZE, DeckArt
from datasets.drawing.glyphs import digit_fonts, flood, lettering, scribble, stamp
from datasets.drawing.ornaments import GROUNDS, PANELS, Box
from datasets.drawing.random_choices import Colour, Rng, as_colour, colour, log_uniform, pick
from referee.game.cards import NUMBERED, Card, CardColour, Deck
from referee.vision.geometry import Picture

WHITE, BLACK = (255.0, 255.0, 255.0), (22.0, 20.0, 20.0)
ASPECT = FACE_SIZE[0] / FACE_SIZE[1]
PRINTED_AS = {
    CardColour.BLUE: ((194, 234), (0.45, 1), (0.5, 1)),
    CardColour.RED: ((346, 372), (0.62, 1), (0.62, 1)),
    CardColour.YELLOW: ((40, 59), (0.55, 1), (0.8, 1)),
    CardColour.GREEN: ((86, 158), (0.48, 1), (0.42, 0.86)),
    CardColour.ORANGE: ((21, 33), (0.75, 1), (0.88, 1)),
    CardColour.PURPLE: ((264, 296), (0.45, 0.9), (0.42, 0.8)),
    CardColour.PINK: ((312, 336), (0.35, 0.8), (0.85, 1)),
    CardColour.TEAL: ((172, 186), (0.6, 1), (0.5, 0.85)),
    CardColour.BROWN: ((18, 32), (0.55, 0.85), (0.35, 0.55)),
    CardColour.BLACK: ((0, 360), (0, 0.15), (0.1, 0.3)),
}
"""The ranges of hue in degrees, saturation and value."""
HELD_OUT_PANELS, HELD_OUT_GROUNDS = ("star", "shield"), ("rays", "checks")
"""With one font family in five, these are kept from training, to validate on."""


@cache
def _fonts(held_out: bool) -> tuple[tuple[str, ...], ...]:
    """By family. A machine with few fonts has too few to hold any out."""
    families = digit_fonts()
    kept = [f for name, f in families.items() if (zlib.crc32(name.encode()) % 5 == 0) == held_out]
    return tuple(kept or families.values())


def _mixed(a: Colour, b: Colour, share: float) -> Colour:
    return as_colour(np.add(a, np.subtract(b, a) * share))


def _brightness(ink: Colour) -> float:
    return float(np.dot(ink, (0.114, 0.587, 0.299)))


class NumberedDesign(Mapping[Card, Picture]):
    """One deck's look, which draws each face when it is asked for. Places and sizes are shares of
    the card's width and length. Inks are named, since most change with the card's colour."""

    def __init__(self, rng: Rng, deck: Deck, held_out: bool = False) -> None:
        self._deck, self._seed = deck, int(rng.integers(2**31))
        self._hues = {c: [rng.uniform(*span) for span in PRINTED_AS[c]] for c in CardColour}
        self._font = pick(rng, pick(rng, _fonts(held_out)))
        self._stroke = pick(rng, (0, 0, 0, 1, 1, 2, 3))
        self._narrow = log_uniform(rng, 0.72, 1.3)
        self._pale, self._deep = rng.uniform(0.3, 0.7), rng.uniform(0.25, 0.6)
        self._white = WHITE if rng.random() < 0.8 else as_colour(rng.uniform((195, 230, 238), 255))
        self._choose_ground(rng, held_out)
        self._choose_numbers(rng)
        self._choose_extras(rng)

    def _choose_ground(self, rng: Rng, held_out: bool) -> None:
        self._ground = pick(rng, ("own",) * 10 + ("white",) * 8 + ("black", "pale"))
        grounds = [name for name in GROUNDS if (name in HELD_OUT_GROUNDS) == held_out]
        panels = [name for name in PANELS if (name in HELD_OUT_PANELS) == held_out]
        is_patterned = rng.random() < (0.45 if self._ground == "own" else 0.2)
        self._pattern = pick(rng, grounds) if is_patterned or held_out else None
        self._pattern_ink = pick(rng, ("pale", "deep") if self._ground == "own" else ("pale",))
        self._pattern_strength = rng.uniform(0.2, 1 if self._ground == "own" else 0.6)
        self._panel = pick(rng, panels) if rng.random() < 0.5 else None
        others = {"own": ("white",) * 5 + ("pale", "deep", "black"), "pale": ("own", "white")}
        self._panel_ink = pick(rng, others.get(self._ground, ("own", "own", "own", "pale")))
        self._panel_size = rng.uniform(0.5, 0.95), rng.uniform(0.85, 1.5)
        self._panel_rim = pick(rng, (None, None, "white", "black", "deep"))
        self._is_ring = rng.random() < 0.15
        borders = (None, "own", "own") if self._ground == "white" else ("white",) * 5 + ("black",)
        self._border = pick(rng, (None, None, None, *borders))
        self._border_px, self._border_round = int(rng.integers(5, 20)), int(rng.integers(0, 16))
        self._line = pick(rng, (None, None, None, "black", "white", "own"))

    def _choose_numbers(self, rng: Rng) -> None:
        self._middle = pick(rng, ("number",) * 9 + ("two numbers", "two numbers", "picture",
                                  "picture", "dots", "number and picture", "blank"))  # fmt: skip
        has_number = "number" in self._middle
        corners = ((), (), (0, 2), (0, 2), (0, 2), (0, 1, 2, 3), (0, 1, 2, 3), (1, 3), (4, 5))
        self._corners = pick(rng, corners if has_number else corners[2:])
        self._height = rng.uniform(0.22, 0.62 if not self._corners else 0.52)
        self._small = rng.uniform(0.075, 0.16) if has_number else rng.uniform(0.11, 0.25)
        self._margin = rng.uniform(0.035, 0.07) + bool(self._border) * self._border_px / 230
        self._badge = pick(rng, ("circle", "box")) if rng.random() < 0.2 else None
        self._is_one_way = rng.random() < 0.07
        self._slant = pick(rng, (0, 0, 0, 0, 0, rng.uniform(-0.3, 0.3)))
        self._mark = pick(rng, (None, None, None, "line", "line", "line", "line", "dot", "dot",
                                "dot below"))  # fmt: skip
        self._marked = pick(rng, ((6, 9),) * 8 + ((9,), (6,), tuple(range(21))))
        self._mark_size, self._mark_gap = rng.uniform(0.05, 0.13), rng.uniform(0.04, 0.14)
        self._marks_corners = rng.random() < 0.75
        self._outline = pick(rng, (0, 0, rng.uniform(0.02, 0.09)))
        self._shadow = rng.uniform(0.02, 0.06) * (rng.random() < 0.2)
        self._tastes = rng.random(2)
        if self._panel:  # The number stays on its panel, and the panel clear of the corners.
            width, stretch = self._panel_size
            self._panel_size = min(width, 0.74 if self._corners else 1), stretch
            self._height = min(self._height, 0.72 * self._panel_size[0] * ASPECT * stretch)

    def _choose_extras(self, rng: Rng) -> None:
        self._emblems = pick(rng, (None, None, None, "corners", "ends", "under numbers"))
        self._emblem_size, self._emblem_taste = rng.uniform(0.1, 0.24), rng.random()
        self._words = pick(rng, (None, None, None, "ends", "sides"))
        self._picture_by = pick(rng, ("suit", "rank", "card", "deck"))
        self._is_painted = rng.random() < 0.4
        self._has_watermark = rng.random() < 0.15

    def is_open(self, card: Card) -> bool:
        """Whether nothing printed on it tells a 6 from a 9."""
        is_marked = self._mark is not None and card.rank in self._marked
        return card.rank in (6, 9) and not is_marked and self.needs_marks

    @property
    def needs_marks(self) -> bool:
        """Whether the places of its numbers leave a 6 and a 9 alike."""
        is_told_by_corners = bool(self._corners) and not self._is_one_way
        return not is_told_by_corners and self._middle not in ("two numbers", "dots")

    @property
    def number_places(self) -> list[tuple[float, float, float]]:
        """Each printed number's x, y and height, as shares of the face."""
        corners = [c for c in self._corners if self._is_one_way or c in (0, 1, 4)]
        places = [(*self._corner(corner), self._small) for corner in corners]
        places += [] if self._is_one_way else [(1 - x, 1 - y, h) for x, y, h in places]
        upper = 0.45 - self._height * 0.33
        return places + {
            "number": [(0.5, 0.5, self._height)],
            "two numbers": [(0.5, y, self._height * 0.55) for y in (upper, 1 - upper)],
            "number and picture": [(0.5, 0.33, self._height * 0.6)],
        }.get(self._middle, [])

    def _corner(self, corner: int) -> tuple[float, float]:
        """0 to 3 go clockwise from the top left; 4 and 5 are the middles of the ends."""
        x = self._margin + min(0.4, self._small * 1.7) * 0.42
        y = self._margin * ASPECT + self._small / 2
        return ((x, y), (1 - x, y), (1 - x, 1 - y), (x, 1 - y), (0.5, y), (0.5, 1 - y))[corner]

    def __len__(self) -> int:
        return len(self._deck.cards)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._deck.cards)

    def _inks(self, card: Card) -> dict[str, Colour]:
        hue, saturation, value = self._hues[CardColour(card.suit)]
        own = as_colour(np.array(colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value))[::-1] * 255)
        pale, deep = _mixed(own, WHITE, self._pale), _mixed(own, BLACK, self._deep)
        return {"own": own, "pale": pale, "deep": deep, "white": self._white, "black": BLACK}

    def _ink_on(self, under: str, inks: dict[str, Colour], taste: float) -> tuple[Colour, Colour]:
        """An ink that shows on that ground, and one for its outline."""
        is_only_colour = self._ground in ("white", "black") and not self._panel
        choices = {
            "own": ("white", "white", "white", "black", "black", "own"),
            "white": ("own",) if is_only_colour else ("own", "own", "own", "black"),
            "pale": ("own", "deep", "black"),
            "deep": ("white", "pale"),
            "black": ("own",) if is_only_colour else ("own", "white"),
        }[under]
        name = choices[int(taste * len(choices))]
        name = "white" if name == under and not self._outline else name
        if _brightness(inks[under]) < 70 and _brightness(inks[name]) < 70:
            name = "white"
        is_light = _brightness(inks[name]) > 90 and (name != "own" or under != "black")
        return inks[name], BLACK if is_light or under == "white" else WHITE

    def __getitem__(self, card: Card) -> Picture:
        inks, rng = self._inks(card), np.random.default_rng(self._seed)
        paper: Picture = np.empty((FACE_SIZE[1], FACE_SIZE[0], 3), np.uint8)
        cv2.rectangle(paper, (0, 0), FACE_SIZE, inks[self._ground], -1)
        if self._pattern:
            flood(paper, self._pattern_mask, inks[self._pattern_ink])
        under = self._draw_panel(paper, inks)
        if self._border:
            edge = ornaments.border(self._border_px, self._border_round)
            flood(paper, edge, inks[self._border])
        if self._line:
            x, y = self._border_px, self._border_px
            cv2.rectangle(paper, (x, y), (199 - x, 279 - y), inks[self._line], 2)
        self._draw_middle(paper, card, under, inks)
        for turn in range(2):
            self._draw_end(paper, card, inks, turn, np.random.default_rng(self._seed))
            paper = cv2.flip(paper, -1)
        if self._is_one_way and self._corners:
            self._draw_corners(paper, card, inks, self._corners)
        if self._words == "sides":
            sideways = np.ascontiguousarray(np.rot90(paper))
            ink = self._ink_on(self._ground, inks, self._tastes[1])[0]
            scribble(rng, sideways, (0.5, 0.12, 0.35, 0.07), ink)
            paper = np.ascontiguousarray(np.rot90(sideways, -1))
        return paper

    @cached_property
    def _pattern_mask(self) -> Picture:
        mask = GROUNDS[str(self._pattern)](np.random.default_rng(self._seed))
        return cv2.convertScaleAbs(mask, alpha=self._pattern_strength)

    def _draw_panel(self, paper: Picture, inks: dict[str, Colour]) -> str:
        """Returns the ink that the middle of the card is left with."""
        if not self._panel:
            return self._ground
        shape = ornaments.panel(self._panel, self._seed % 16)
        width = 1 if self._panel in ("band", "half") else self._panel_size[0]
        height = min(0.9, self._panel_size[0] * ASPECT * self._panel_size[1])
        if self._panel_rim:
            stamp(paper, shape, (0.5, 0.5, width + 0.05, height + 0.036), inks[self._panel_rim])
        stamp(paper, shape, (0.5, 0.5, width, height), inks[self._panel_ink])
        if not self._is_ring:
            return self._panel_ink
        stamp(paper, shape, (0.5, 0.5, width - 0.11, height - 0.08), inks[self._ground])
        return self._ground

    def _emblem(self, card: Card) -> int:
        by = {"suit": ord(card.suit), "rank": card.rank, "card": ord(card.suit) * 21 + card.rank}
        return self._seed + by.get(self._picture_by, 0)

    def _draw_middle(self, paper: Picture, card: Card, under: str, inks: dict[str, Colour]) -> None:
        pair, height = self._ink_on(under, inks, self._tastes[0]), self._height
        if self._has_watermark:
            faint = _mixed(inks[under], pair[0], 0.3)
            stamp(paper, ornaments.emblem(self._emblem(card)), (0.5, 0.5, 0.7, 0.5), faint)
        if self._middle == "number":
            self._draw_number(paper, card, (0.5, 0.5, 0.8, height), pair, self._slant)
        elif self._middle == "two numbers":
            for way_up in (paper, paper[::-1, ::-1]):
                box = 0.5, 0.45 - height * 0.33, 0.5, height * 0.55
                self._draw_number(way_up, card, box, pair)
        elif self._middle == "number and picture":
            self._draw_number(paper, card, (0.5, 0.33, 0.6, height * 0.6), pair)
            self._draw_picture(paper, card, (0.5, 0.68, 0.4, 0.28), pair[0])
        elif self._middle == "picture":
            side = min(0.7, 0.3 + height)
            self._draw_picture(paper, card, (0.5, 0.5, side, side * ASPECT), pair[0])
        elif self._middle == "dots":
            across = math.ceil(math.sqrt(card.rank * 0.7)) or 1
            rows = math.ceil(card.rank / across)
            for n in range(card.rank):
                x, y = n % across - (across - 1) / 2, n // across - (rows - 1) / 2
                box = 0.5 + x * 0.17, 0.5 + y * 0.125, 0.14, 0.1
                stamp(paper, ornaments.emblem(self._emblem(card)), box, pair[0])

    def _draw_picture(self, paper: Picture, card: Card, box: Box, ink: Colour) -> None:
        is_only_colour = self._ground in ("white", "black") and not self._panel
        if self._is_painted and not (is_only_colour and self._small < 0.14):
            ornaments.paint(paper, self._emblem(card), box)
        else:
            stamp(paper, ornaments.emblem(self._emblem(card)), box, ink)

    def _draw_end(
        self, paper: Picture, card: Card, inks: dict[str, Colour], turn: int, rng: Rng
    ) -> None:
        """What is printed along the top, which the bottom repeats upside down."""
        ink = self._ink_on(self._ground, inks, self._emblem_taste)[0]
        size, top = self._emblem_size, self._margin * ASPECT
        places = {
            "corners": (1 - self._margin - size / 2, top + size * 0.4),
            "ends": (0.5, top + size * 0.4),
            "under numbers": (self._margin + size / 2, top + self._small * 1.25 + size * 0.4),
        }
        taken = {"corners": 1, "ends": 4}.get(str(self._emblems))
        if self._emblems and taken not in self._corners:
            box = *places[self._emblems], size, size * 0.8
            stamp(paper, ornaments.emblem(self._emblem(card) + 1), box, ink)
        if self._words == "ends" and 4 not in self._corners and self._emblems != "ends":
            scribble(rng, paper, (0.5, top + 0.04, 0.36, 0.045), ink)
        if not self._is_one_way:
            self._draw_corners(paper, card, inks, [c for c in self._corners if c in (0, 1, 4)])

    def _draw_corners(
        self, paper: Picture, card: Card, inks: dict[str, Colour], corners: Sequence[int]
    ) -> None:
        width, under = min(0.4, self._small * 1.7), self._ground
        for at in map(self._corner, corners):
            if self._badge:
                under = "white" if self._ground == "own" else "own"
                box = *at, width * 1.25, self._small * 1.5
                stamp(paper, ornaments.panel(self._badge, 0), box, inks[under])
            pair = self._ink_on(under, inks, self._tastes[1])
            is_marked = self._marks_corners or "number" not in self._middle
            self._draw_number(paper, card, (*at, width, self._small), pair, 0, is_marked)

    def _draw_number(
        self, paper: Picture, card: Card, box: Box, inks: tuple[Colour, Colour], slant: float = 0,
        may_mark: bool = True,
    ) -> None:  # fmt: skip
        """`box` gives the most width that it may have."""
        mask = lettering(str(card.rank), self._font, self._stroke)
        x, y, widest, height = box
        width = min(widest, height / ASPECT * mask.shape[1] / mask.shape[0] * self._narrow)
        if may_mark and self._mark and card.rank in self._marked:
            marked = ornaments.with_mark(mask, self._mark, self._mark_size, self._mark_gap)
            grown = np.divide(marked.shape, mask.shape)
            y += height * (grown[0] - 1) / 2 * (self._seed % 2)
            mask, width, height = marked, width * grown[1], height * grown[0]
        if slant:
            tilted = ornaments.slanted(mask, slant)
            mask, width = tilted, width * tilted.shape[1] / mask.shape[1]
        if self._shadow:
            drop = self._shadow * height
            stamp(paper, mask, (x + drop / ASPECT, y + drop, width, height), inks[1])
        if self._outline:
            rim = ornaments.thickened(mask, self._outline)
            grown = np.divide(rim.shape, mask.shape)
            stamp(paper, rim, (x, y, width * grown[1], height * grown[0]), inks[1])
        stamp(paper, mask, (x, y, width, height), inks[0])


def draw_numbered_deck(rng: Rng, deck: Deck = NUMBERED, held_out: bool = False) -> DeckArt:
    return DeckArt("numbered", NumberedDesign(rng, deck, held_out), deck=deck)


def draw_emblem_back(rng: Rng) -> Picture:
    """A back as boxed games have them: a picture or a name, on a colour or on white."""
    ground = pick(
        rng, (WHITE, colour(rng), as_colour(rng.permutation([250, 30, rng.uniform(0, 250)])))
    )
    ink = pick(rng, (BLACK, colour(rng))) if ground == WHITE else pick(rng, (WHITE, BLACK))
    back = np.full((FACE_SIZE[1], FACE_SIZE[0], 3), ground, np.uint8)
    if rng.random() < 0.4:
        pattern = pick(rng, list(GROUNDS.values()))(rng)
        flood(back, pattern, _mixed(ground, ink, rng.uniform(0.1, 0.6)))
    if rng.random() < 0.4:
        box = 0.5, 0.5, rng.uniform(0.6, 0.9), rng.uniform(0.3, 0.8)
        stamp(back, ornaments.panel(pick(rng, list(PANELS)), 0), box, ink)
        ink = ground
    size, luck = rng.uniform(0.4, 0.75), rng.random()
    if luck < 0.45:
        stamp(back, ornaments.emblem(int(rng.integers(10**6))), (0.5, 0.5, size, size * 0.8), ink)
    elif luck < 0.6:
        ornaments.paint(back, int(rng.integers(10**6)), (0.5, 0.5, size, size * 0.8))
    elif luck < 0.92 or ground == WHITE:
        word = lettering(
            pick(rng, ("Dash", "RUSH", "Quicko", "Zip!")), pick(rng, pick(rng, _fonts(False))), 2
        )
        if rng.random() < 0.6:
            stamp(back, np.rot90(word), (0.5, 0.5, size / 2, size + 0.1), ink)
        else:
            stamp(back, word, (0.5, 0.5, size + 0.1, size / 3), ink)
    if rng.random() < 0.6:
        edge = ornaments.border(int(rng.integers(6, 18)), int(rng.integers(0, 14)))
        flood(back, edge, WHITE if ground != WHITE else ink)
    return back
