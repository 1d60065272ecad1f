"""Films the end of the demo's round, on the demo clip's last frame: the call, and the leftovers.

python -m datasets.simulator.demo_ending VOICES.npz
"""

from __future__ import annotations

import argparse
import math
from collections import deque
from pathlib import Path

import cv2
import numpy as np

from datasets.drawing.canvas import Canvas, camera
from datasets.drawing.random_choices import heading
from datasets.simulator.evening import lay_row
from datasets.simulator.film import FilmSpec, seat_players, write_film
from datasets.simulator.play import Round
from datasets.simulator.renderer import Light, Renderer
from datasets.speech import room, voices
from referee.bundled import DEMO_CLIP, DEMO_ENDING, DEMO_SEATS
from referee.capture.sound import RATE
from referee.capture.video_file import VideoFile

SHOUT_S, LAMP = 0.3, 0.8
LEFT = {
    "West": (3, (-4.15, -0.45), math.pi),
    "North": (5, (0.9, -2.1), -math.pi / 2),
    "East": (2, (4.1, 0.3), 0),
}
"""Each one's cards, where they go, and the way to their seat. South calls."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", type=Path, help="held-out ones, from datasets.speech.voices")
    calls, _ = voices.load(parser.parse_args().voices)
    shout = next(said for word, said in calls if word == 0 and 0.5 < len(said) / RATE < 0.8)
    rng, spec = np.random.default_rng(8), FilmSpec(8, DEMO_SEATS, seconds=9)
    (last,) = deque(VideoFile(DEMO_CLIP).frames(), 1)
    view = camera(spec.size, spec.card_px, 0, 0, 14)
    table = Canvas(cv2.convertScaleAbs(last.picture, alpha=1 / LAMP), view)
    players = seat_players(rng, spec)
    played = Round(rng, len(players), 0, np.ones(2), spec.style)
    for turn, (name, (count, at, facing)) in enumerate(LEFT.items()):
        lay_row(
            rng, played, list(DEMO_SEATS).index(name), np.array(at), facing, count, 3.4 + turn / 2
        )
    stage = Renderer(table, players, played, Light(heading(1)), spec.disturbances)
    sound = np.zeros(round(spec.seconds * RATE))
    room.add(sound, shout / np.abs(shout).max() / 2, round(SHOUT_S * RATE))
    pictures = (stage.draw(index / spec.fps) for index in range(round(spec.seconds * spec.fps)))
    lit = (cv2.convertScaleAbs(picture, alpha=LAMP) for picture in pictures)
    write_film(DEMO_ENDING, spec, enumerate(lit), sound)


if __name__ == "__main__":
    main()
