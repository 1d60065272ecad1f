"""Everything that decides a simulated film."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from datasets.drawing.random_choices import Rng, pick
from datasets.drawing.surfaces import Size
from datasets.simulator.disturbances import Disturbances
from datasets.simulator.layout import Shape
from datasets.simulator.play import GameSpec
from datasets.simulator.player import PlayStyle
from referee.game.rules import Rules
from referee.vision.geometry import Picture

TILTS = (5, 35, 18, 50, 10, 42, 26, 58)
"""Degrees. Seeds take these in turn, and so too the numbers of players."""
PLAYERS = (4, 3, 2, 3, 6, 2, 5, 2, 4)
DEMON_CARD_S = 2.7
"""A lucky player needs this long for each Demon card, so a short round has smaller piles."""


@dataclass(frozen=True)
class FilmSpec:
    """`tilt` is the camera's, off vertical, and `lens` its angle of view across, both in degrees.

    The camera frames every player's row, and with `whole` their waste piles and cascades too. With
    `centre_px` it shows only the centre instead, with cards of that length. Without `shows_deal`
    the film starts just before play does.

    With no `artwork`, every deck is drawn. `held_out` allows the designs that training leaves out.
    With a folder of photos of `hands`, those are laid over the hands that play.
    `harsh` light has hard shadows and a slow shutter, and `lamp` tints blue, green and red. `noise`
    is the sensor's, in grey levels, and `quality` is H.264's rate factor.
    """

    seed: int
    players: int = 4
    shape: Shape = Shape.SQUARE
    game: GameSpec = field(default_factory=GameSpec)
    tilt: float = 10
    lens: float = 62
    whole: bool = True
    centre_px: float | None = None
    shows_deal: bool = True
    size: Size = (1280, 720)
    fps: int = 30
    surface: Callable[[Rng, Size], Picture] | None = None
    artwork: Path | None = None
    hands: Path | None = None
    held_out: bool = False
    harsh: bool = False
    lamp: tuple[float, float, float] = (1, 1, 1)
    disturbances: Disturbances = field(default_factory=Disturbances)
    noise: float = 2
    quality: int = 23
    preset: str = "ultrafast"
    """The encoder's. A slower one makes a smaller file."""

    @classmethod
    def random(
        cls, seed: int, play_s: float = 36, rules: Rules | None = None, artwork: Path | None = None
    ) -> FilmSpec:
        """Any table, camera and way of playing, in any of the simulator's troubles."""
        rng, rules = np.random.default_rng([seed, 1]), rules or Rules()
        players, tilt = PLAYERS[seed % len(PLAYERS)], TILTS[seed % len(TILTS)] + rng.uniform(-3, 2)
        style = PlayStyle(
            think_s=rng.uniform(0.15, 0.35), pace=rng.uniform(0.8, 1.05),
            skid=rng.uniform(0.001, 0.005), drift=pick(rng, (0.0003, 0.001, 0.002)),
            spacing=rng.uniform(0.095, 0.12), misplay=0.07, tall_piles=pick(rng, (0, 0.9)),
            throw=pick(rng, (0.03, 0.25)),
            false_call=pick(rng, (0, 0, 0.1)), face_up_demon=pick(rng, (0, 0.5, 1)),
            rest=0.04 * (seed % 3 == 0), holds_on=pick(rng, (0, 0.3, 0.8)),
        )  # fmt: skip
        sizes = [max(1, min(rules.demon_pile, int(play_s / DEMON_CARD_S)))]
        game = GameSpec(rules, style, play_s, demon_sizes=sizes, sweeps=rng.random() < 0.3)
        return cls(
            seed, players, pick(rng, list(Shape)[players > 4 :]), game, tilt, rng.uniform(52, 68),
            whole=rng.random() < 0.75, shows_deal=rng.random() < 0.7, artwork=artwork,
            harsh=rng.random() < 0.25, disturbances=Disturbances.random(rng, play_s),
            noise=rng.uniform(1, 3),
        )  # fmt: skip
