"""Films the demo clip, with drawn decks only. Its truth goes to the tests.

python -m datasets.demo
"""

import json
from pathlib import Path

import numpy as np

from datasets.chance import Rng, clouds
from datasets.film import Shoot, film
from datasets.play import Manner
from datasets.surfaces import Size
from referee.bundled import DEMO_CLIP, DEMO_SEATS
from referee.vision.geometry import Picture

TRUTH = Path(__file__).resolve().parents[1] / "tests" / "data" / "demo.json"


def _felt(rng: Rng, size: Size) -> Picture:
    nap = 1 + 0.03 * clouds(rng, size, (size[0] // 3, size[1] // 3))
    return np.asarray(nap[..., None] * (85, 115, 35), np.uint8)


if __name__ == "__main__":
    manner = Manner(think_s=0.7, race=0.2, misplay=0.025)
    shoot = Shoot(8, DEMO_SEATS, seconds=30, noise=1.5, manner=manner, surface=_felt)
    TRUTH.write_text(json.dumps(film(shoot, DEMO_CLIP), indent=1) + "\n")
