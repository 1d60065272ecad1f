"""Films seeded rounds and keeps what the camera saw of each, with its truth, as SEED.observations
and SEED.json. Those that exist are not made again.

    python -m datasets.streams fitting choosing --artwork DECKS --hands HANDS
"""

from __future__ import annotations

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from datasets import GENERATED
from datasets.drawing.random_choices import pick
from datasets.evaluation.numbered import LAMPS
from datasets.simulator.layout import Shape
from datasets.simulator.play import GameSpec
from datasets.simulator.spec import FilmSpec
from referee.game.rules import PRESETS
from referee.game.seats import Seat
from referee.service.deck_teaching import DeckTeacher
from referee.service.file_scoring import RoundOptions, observations, read_round
from referee.tracking import stream

SEEDS = {
    "fitting": range(1000, 1100),
    "choosing": range(2000, 2024),
    "reporting": range(3000, 3060),
    "numbered": range(4000, 4008),
}
"""Weights are fitted on the first. Designs and levels are chosen on the second. The others are only
for the figures in the docs, and deal card designs that training leaves out."""
NUMBERED_RULES, PLAY_S = "dutch-blitz", 26


def is_numbered(seed: int) -> bool:
    return seed in SEEDS["numbered"] or (seed < SEEDS["reporting"].start and seed % 7 == 0)


def busy_round(seed: int, artwork: Path | None, hands: Path | None) -> FilmSpec:
    """Lucky players at a centre that fills a small picture, so that a play costs little film.
    There is no deal, no late card and no sweeping up."""
    rng, rules = np.random.default_rng([seed, 3]), PRESETS[NUMBERED_RULES]
    spec = FilmSpec.random(seed, PLAY_S, rules if is_numbered(seed) else None, artwork)
    style = replace(
        spec.game.style, late=0, false_call=0, waste_luck=0.9, race=rng.uniform(0.4, 0.9),
        waits_for_a_rival=rng.random() * (seed in SEEDS["fitting"]),
        think_s=rng.uniform(0.1, 0.3), pace=pick(rng, (0.6, 0.75, 0.9, 1.2)), misplay=0.15,
        feint=0.08, pat=0.06, nudge=0.03, left_lying=pick(rng, (0.1, 0.4)),
    )  # fmt: skip
    if seed % 50 >= 40:
        style = replace(style, detour=0.55, hides=0.5)
    sizes = [round(PLAY_S / (2.2 * style.pace + 0.8))]
    game = GameSpec(spec.game.rules, style, 2 * PLAY_S, demon_sizes=sizes, pause_s=0, luck=0.8)
    players = pick(rng, (3, 4, 4, 4, 5, 6, 6))
    card_px = rng.uniform(90, 105)
    spec = replace(
        spec, players=players, shape=pick(rng, list(Shape)[players > 4 :]), game=game,
        shows_deal=False, centre_px=card_px, size=(640, 480),
        tilt=spec.tilt * rng.uniform(0.5, 1), lens=rng.uniform(25, 45),
        fps=pick(rng, (30, 30, 30, 30, 25, 20)), hands=hands if seed % 5 < 3 else None,
        held_out=seed >= SEEDS["reporting"].start,
    )  # fmt: skip
    return replace(spec, lamp=pick(rng, [*LAMPS.values()])) if is_numbered(seed) else spec


def ensure(seed: int, folder: Path, artwork: Path | None, hands: Path | None) -> Path:
    path = folder / f"{seed}{stream.SUFFIX}"
    if not path.exists():
        from datasets.simulator.film import film  # Streams that exist need no OpenGL.

        spec = busy_round(seed, artwork, hands)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            truth = film(spec, video := Path(scratch) / "round.mp4")
            video.with_suffix(".json").replace(path.with_suffix(".json"))
            seats = [Seat.parse(f"{name}={hour}") for name, hour in truth["seats"].items()]
            options = RoundOptions(seats, spec.game.rules)
            models = DeckTeacher(None).of(options.rules.deck).models
            with stream.saving(path) as add:
                for seen in observations(read_round([video], options), options, models):
                    add(seen)
    return path


def made(name: str, folder: Path) -> list[Path]:
    """Those streams of one set that are in the folder."""
    paths = (folder / f"{seed}{stream.SUFFIX}" for seed in SEEDS[name])
    return [path for path in paths if path.exists()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=SEEDS)
    parser.add_argument("--folder", type=Path, default=GENERATED)
    parser.add_argument("--artwork", type=Path, help="a folder of card designs to deal from")
    parser.add_argument("--hands", type=Path, help="a folder of photos to cut hands from")
    args = parser.parse_args()
    for seed in (seed for name in args.sets for seed in SEEDS[name]):
        print(ensure(seed, args.folder, args.artwork, args.hands), flush=True)


if __name__ == "__main__":
    main()
