"""Whole tables of fanned leftovers, to measure their counting."""

from __future__ import annotations

import math

import numpy as np

from datasets.drawing import camera_effects
from datasets.drawing.assets import Assets
from datasets.drawing.canvas import camera
from datasets.drawing.random_choices import Rng, heading
from datasets.pictures.fans import fanned, indexed_deck, lay
from datasets.pictures.leftovers import TABLE_SIZE, Layout, fairly_lit, moved
from datasets.pictures.scene_builder import SceneBuilder
from referee.vision.geometry import Quad, contains, project, rectangle

HOURS = (12.0, 3.0, 6.0, 9.0)


def fan_table(rng: Rng, assets: Assets) -> Layout:
    """Three players' fans or rows, with most of each index showing. The first player went out."""
    card_px = rng.uniform(130, 200)
    view = camera(TABLE_SIZE, card_px, math.radians(rng.uniform(0, 25)), rng.uniform(0, 7), 14)
    dealer, inside = SceneBuilder(rng, assets, TABLE_SIZE, view), rectangle(0, 0, *TABLE_SIZE)
    dealt: list[list[Quad]] = [[]]
    for hour in HOURS[1:]:
        deck, box = indexed_deck(rng, assets)
        at = heading((hour - 3) * math.pi / 6) * np.array(TABLE_SIZE) / card_px * 0.32
        seen = None
        while not seen or not all(contains(inside, corner) for card in seen for corner in card):
            cards = fanned(rng, int(rng.integers(2, 14)), box, dealer.width, 0.9)
            cards = moved(cards, (hour - 6) * math.pi / 6, at)
            seen = [project(card, view) for card in cards]
        drawn = rng.permutation(len(deck.deck.cards))[: len(cards)]
        lay(rng, dealer, cards, [deck.faces[deck.deck.cards[n]] for n in drawn])
        dealt.append(seen)
    picture = camera_effects.capture(rng, fairly_lit(rng, dealer.canvas.picture), 1)
    return Layout(picture, list(HOURS), dealt, [0] * len(HOURS))
