"""Films seeded rounds, each as seedN.mp4 with its truth in seedN.json.

python -m datasets.simulator 1 2 3 --folder FOLDER
"""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

from datasets import GENERATED
from datasets.simulator.film import film
from datasets.simulator.layout import Shape
from datasets.simulator.spec import FilmSpec
from referee.game.rules import DEFAULT_PRESET, PRESETS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m datasets.simulator", description=__doc__)
    add = parser.add_argument
    add("seeds", nargs="+", type=int)
    add("--folder", type=Path, default=GENERATED)
    add("--artwork", type=Path, help="a folder of card designs to deal from")
    add("--rules", choices=PRESETS, default=DEFAULT_PRESET)
    add("--seconds", type=float, default=36, help="someone goes out within this much play")
    add("--rounds", type=int, default=1)
    add("--height", type=int, default=720, choices=(540, 720, 1080), help="of the picture")
    add("--players", type=int, choices=range(2, 7), help="otherwise the seed chooses")
    add("--shape", type=Shape, choices=list(Shape), help="of the table; likewise")
    add("--tilt", type=float, help="the camera's degrees off vertical, up to 60; likewise")
    args = parser.parse_args()
    chosen = {key: getattr(args, key) for key in ("players", "shape", "tilt")}
    chosen = {key: value for key, value in chosen.items() if value is not None}
    for seed in args.seeds:
        spec = FilmSpec.random(seed, args.seconds, PRESETS[args.rules], args.artwork)
        game, size = replace(spec.game, rounds=args.rounds), (args.height * 16 // 9, args.height)
        path = args.folder / f"seed{seed}.mp4"
        try:
            truth = film(replace(spec, game=game, size=size, **chosen), path)
        except (OSError, ValueError) as error:
            parser.exit(1, f"Seed {seed}: {error}\n")
        print(
            f"{path}: {truth['seconds']:.0f} s, {len(truth['seats'])} players, {truth['table']} "
            f"table, {truth['tilt']:.0f} degrees, cards {truth['card_px']:.0f} px long",
            flush=True,
        )


if __name__ == "__main__":
    main()
