"""How a table looks: its top, the floor, the light, the decks and the people."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from datasets.drawing.artwork import HELD_OUT, DeckArt, load_decks
from datasets.drawing.font_decks import draw_back, draw_deck
from datasets.drawing.hand_photos import load_hands
from datasets.drawing.numbered_decks import draw_emblem_back, draw_numbered_deck
from datasets.drawing.random_choices import Rng, heading, pick
from datasets.drawing.surfaces import SURFACES, plain, wood
from datasets.simulator.bodies import Body
from datasets.simulator.camera import Camera
from datasets.simulator.layout import Layout, Vector
from datasets.simulator.spec import FilmSpec
from referee.vision.geometry import Picture

TABLE_HEIGHT, TABLE_THICKNESS = 0.74, 0.03
_hand_photos, _artwork = cache(load_hands), cache(load_decks)


@dataclass(frozen=True)
class Light:
    """`way` points at the lamp. A shadow takes away `depth` of the light, and its edge is blurred
    by `softness` card lengths. `shutter_s` is how long the camera takes to gather a frame."""

    way: Vector
    depth: float
    softness: float
    shutter_s: float


@dataclass(frozen=True)
class Scenery:
    """`decks` holds each player's faces and back."""

    layout: Layout
    top: Picture
    floor: Picture
    light: Light
    decks: list[tuple[DeckArt, Picture]]
    bodies: list[Body]

    @classmethod
    def random(cls, rng: Rng, spec: FilmSpec, layout: Layout) -> Scenery:
        photos = _hand_photos(spec.hands) if spec.hands else []
        bodies = [Body.random(rng, seat, photos) for seat in layout.seats]
        slant = rng.uniform(0.2, 0.6)
        way = np.append(heading(rng.uniform(0, math.tau)) * math.sin(slant), math.cos(slant))
        light = (
            Light(way, 0.5, 0.025, 0.5 / spec.fps) if spec.harsh else Light(way, 0.33, 0.08, 0.008)
        )
        top = (spec.surface or pick(rng, SURFACES))(rng, (1280, 1280))
        floor = cv2.convertScaleAbs(pick(rng, (wood, plain))(rng, (512, 512)), alpha=0.5)
        return cls(layout, top, floor, light, _decks(rng, spec), bodies)

    def bare_table(self, camera: Camera) -> Picture:
        """The picture with no cards and no people."""

        def covered(texture: Picture, half: float, height: float) -> Picture:
            scale = 2 * half / len(texture)
            onto = camera.homography(height) @ [[scale, 0, -half], [0, scale, -half], [0, 0, 1]]
            return cv2.warpPerspective(texture, onto, camera.size, borderMode=cv2.BORDER_REFLECT)

        def within_outline(height: float) -> Picture:
            outline = np.column_stack(
                [self.layout.outline, np.full(len(self.layout.outline), height)]
            )
            corners = np.round(camera.pixels(outline) * 16).astype(np.int32)
            mask = np.zeros(camera.size[::-1], np.uint8)
            return cv2.fillConvexPoly(mask, corners, 255, cv2.LINE_AA, 4)[..., None] / 255

        picture = cv2.GaussianBlur(covered(self.floor, 1.2, -TABLE_HEIGHT), (0, 0), 2).astype(float)
        picture += (self.top.mean((0, 1)) * 0.5 - picture) * within_outline(-TABLE_THICKNESS)
        picture += (covered(self.top, self.layout.half_size.max(), 0) - picture) * within_outline(0)
        return picture.round().astype(np.uint8)


def _decks(rng: Rng, spec: FilmSpec) -> list[tuple[DeckArt, Picture]]:
    rules = spec.game.rules
    if rules.colours:
        boxed = draw_numbered_deck(rng, rules.deck, spec.held_out)
        return [(boxed, draw_emblem_back(rng)) for _ in range(spec.players)]
    loaded = [
        deck
        for deck in (_artwork(spec.artwork) if spec.artwork else [])
        if deck.language == "english" and (spec.held_out or deck.name not in HELD_OUT)
    ]
    return [
        (pick(rng, loaded) if loaded and rng.random() < 0.85 else draw_deck(rng), draw_back(rng))
        for _ in range(spec.players)
    ]
