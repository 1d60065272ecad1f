"""Films the demo clip, with drawn decks only. Its truth goes to the tests.

python -m datasets.simulator.demo
"""

import json
from pathlib import Path

import numpy as np

from datasets.drawing.random_choices import Rng, clouds
from datasets.drawing.surfaces import Size
from datasets.simulator.film import FilmSpec, film
from datasets.simulator.play import PlayStyle
from referee.bundled import DEMO_CLIP, DEMO_SEATS
from referee.vision.geometry import Picture

TRUTH = Path(__file__).resolve().parents[2] / "tests" / "data" / "demo.json"


def _felt(rng: Rng, size: Size) -> Picture:
    nap = 1 + 0.03 * clouds(rng, size, (size[0] // 3, size[1] // 3))
    return np.asarray(nap[..., None] * (85, 115, 35), np.uint8)


if __name__ == "__main__":
    style = PlayStyle(think_s=0.7, race=0.2, misplay=0.025)
    spec = FilmSpec(8, DEMO_SEATS, seconds=30, noise=1.5, style=style, surface=_felt)
    TRUTH.write_text(json.dumps(film(spec, DEMO_CLIP), indent=1) + "\n")
