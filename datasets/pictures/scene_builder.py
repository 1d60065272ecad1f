"""Laying cards, things and hands on the table of a training picture."""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.drawing.assets import Assets
from datasets.drawing.canvas import Canvas, Shadow, cut_out, place
from datasets.drawing.hands import grip
from datasets.drawing.random_choices import Rng, heading, log_uniform, pick
from referee.vision.geometry import Picture, Quad, is_sound, project

OTHER = 255
"""The layer of everything that lies over a card without being one."""


class SceneBuilder:
    """One table, under one light."""

    def __init__(self, rng: Rng, assets: Assets, size: tuple[int, int], view: NDArray[Any]) -> None:
        self.rng, self.assets = rng, assets
        side = log_uniform(rng, 2.5, 8)
        where = place(rng.uniform(-side, side, 2) / 3, rng.uniform(0, 7), side, side)
        self.canvas = Canvas.covered(pick(rng, assets.surfaces), where, size, view)
        self.deck, self.one_deck = pick(rng, assets.decks), rng.random() < 0.5
        self.suit = pick(rng, self.deck.deck.suits) if rng.random() < 0.5 else None
        self.width = rng.uniform(0.63, 0.73)
        self.stock = rng.uniform(0.86, 1) - rng.uniform(0, (0.07, 0.03, 0.03))
        self.sun = heading(rng.uniform(0, 7))
        self.edge = rng.uniform(0.08, 0.6)
        self.laid: list[Quad] = []

    def _shadow(self, height: float, depth: float) -> Shadow:
        x, y = self.sun * height
        return Shadow((x, y), height * self.rng.uniform(0.3, 1), depth)

    def card(self, where: Quad, art: Picture | None = None, moved: Any = (0, 0)) -> int:
        """Lays a card, any card if no art is given, and returns its layer."""
        rng = self.rng
        if art is None:
            deck = self.deck if self.one_deck else pick(rng, self.assets.decks)
            art = deck.any_face(rng, self.suit)
            art = pick(rng, self.assets.backs) if rng.random() < 0.08 else art
        if rng.random() < 0.4:
            x, y = rng.integers(0, 9, 2).tolist()
            art = cv2.copyMakeBorder(
                art, y, y, x, x, cv2.BORDER_CONSTANT, value=art[140, 1].tolist()
            )
        stock = self.stock * rng.uniform(0.97, 1.02) - (
            0 if self.one_deck else rng.uniform(0, 0.03, 3)
        )
        shadow = self._shadow(log_uniform(rng, 0.002, 0.02), self.edge * rng.uniform(0.7, 1.2))
        if np.any(moved) and rng.random() < 0.5:
            shadow = self._shadow(rng.uniform(0.02, 0.15), self.edge * 0.7)
        self.laid.append(where)
        self.canvas.lay(cut_out(art, tuple(stock)), where, shadow, len(self.laid), moved)
        return len(self.laid)

    def heap(self, at: NDArray[Any], angle: float, count: int) -> None:
        """A pile, tidy or not, or a fan, that ends beside `at`."""
        rng, mess = self.rng, log_uniform(self.rng, 0.03, 0.35)
        step = heading(rng.uniform(0, 7)) * rng.uniform(0.12, 0.5) * (rng.random() < 0.4)
        for below in range(count, 0, -1):
            spot = at + step * below + rng.normal(0, mess * 0.7, 2)
            self.card(place(spot, angle + rng.normal(0, mess * 2.5), self.width))

    def thing(self, at: NDArray[Any], angle: float, size: tuple[float, float]) -> None:
        rng = self.rng
        art = pick(rng, self.assets.things if rng.random() < 0.7 else self.assets.surfaces)
        sprite = cut_out(art, radius=pick(rng, (1, 1, 11, 30, 99)))
        self.canvas.lay(sprite, place(at, angle, *size), self._shadow(0.03, self.edge), OTHER)

    def clutter(self, at: NDArray[Any]) -> None:
        size = log_uniform(self.rng, 0.3, 4)
        self.thing(at, self.rng.uniform(0, 7), (size * self.rng.uniform(0.2, 1), size))

    def hand(self, tips: NDArray[Any], pointing: float) -> None:
        limb = pick(self.rng, self.assets.limbs)
        limb = limb.resized(limb.size * self.rng.uniform(0.9, 1.3))  # It is nearer the lens.
        hand_at, arm_at = limb.places(tips, pointing, pointing + self.rng.normal(0, 0.15))
        shadow = self._shadow(self.rng.uniform(0.03, 0.2), self.rng.uniform(0.1, 0.6))
        for sprite, where in ((limb.hand, hand_at), (limb.arm, arm_at)):
            if is_sound(project(where, self.canvas.view)):
                self.canvas.lay(sprite, where, shadow, OTHER)

    def hold(self, at: NDArray[Any]) -> None:
        pointing = self.rng.uniform(0, 7)
        self.hand(at + grip(self.rng, pointing), pointing)

    def reach_past(self, at: NDArray[Any]) -> None:
        """A palm or a forearm over one side of `at`, on its way to somewhere else."""
        pointing, aside = self.rng.uniform(0, 7), self.rng.uniform(0.3, 0.85)
        past = heading(pointing) * self.rng.uniform(0.5, 5)
        self.hand(at + past + heading(pointing + math.pi / 2) * aside, pointing)

    def carried(self) -> NDArray[Any]:
        """How far a card in a hand moves while the shutter is open."""
        return np.asarray(heading(self.rng.uniform(0, 7)) * log_uniform(self.rng, 0.01, 0.25))

    def shown(self, layer: int) -> float:
        return float((self.canvas.layers_over(self.laid[layer - 1]) == layer).mean())

    def buried(self, layer: int) -> float:
        """The share of a card under other cards. Ask before anything else is laid over them."""
        over = self.canvas.layers_over(self.laid[layer - 1])
        return float(((over > layer) & (over != OTHER)).mean())
