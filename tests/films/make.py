"""Films the tests' rounds again. They are stored, so that the tests need no OpenGL.

python -m tests.films.make [NAME...]
"""

import sys
from dataclasses import replace

from datasets.drawing.surfaces import white, wood
from datasets.simulator.disturbances import Disturbances
from datasets.simulator.film import film
from datasets.simulator.layout import Shape
from datasets.simulator.play import GameSpec
from datasets.simulator.player import PlayStyle
from datasets.simulator.spec import FilmSpec
from tests.films import FOLDER

CALM = PlayStyle(
    think_s=0.15, pace=0.9, race=0, misplay=0, feint=0, nudge=0, throw=0, late=0, left_lying=0,
    face_up_demon=1, pushes_together=0,
)  # fmt: skip
BUSY = PlayStyle(think_s=0.15, pace=0.9, misplay=0.04, late=0, face_up_demon=1)


def short(seed, players, shape, game, **look):
    """With no deal, a wooden table and only the centre in view, unless `look` says otherwise."""
    usual = {"tilt": 8, "centre_px": 125, "shows_deal": False, "surface": wood}
    small_file = {"noise": 0.8, "quality": 25, "preset": "veryfast"}
    return FilmSpec(seed, players, shape, game, **usual | small_file | look)


def busy(**changes):
    return replace(GameSpec(style=BUSY, play_s=12, demon_sizes=[6], pause_s=0), **changes)


NIGHT = GameSpec(style=CALM, play_s=6, demon_sizes=[3], pause_s=0)
EVENING = GameSpec(
    style=CALM, play_s=10, rounds=3, demon_sizes=(5, 7, 6), pause_s=3.5, spreads=True
)
SPECS = {
    "evening": short(52, 3, Shape.SQUARE, EVENING, size=(960, 720), centre_px=100, tilt=5),
    # In the first, one arm reaches in first and alone, to claim a seat. The second has no race.
    "night-1": short(90, 6, Shape.LONG, NIGHT),
    "night-2": short(6, 6, Shape.LONG, NIGHT),
    "knock-and-dip": short(
        202, 3, Shape.ROUND, busy(style=replace(BUSY, rest=0.2)), surface=white, size=(960, 720),
        disturbances=Disturbances(6, (0.02, -0.012, 1), dip_s=8, dropped=0.03),
    ),
}  # fmt: skip

if __name__ == "__main__":
    for name in sys.argv[1:] or SPECS:
        film(SPECS[name], FOLDER / f"{name}.mp4")
