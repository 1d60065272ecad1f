"""Measures the counter on whole tables of leftovers, with backs that it has never seen.

    python -m datasets.evaluation.counting ARTWORK --seeds 2000 2200

Each layout's backs are drawn afresh, unless `--backs` names a folder of back*.webp. Its faces are
from the designs that training leaves out.
"""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from datasets.drawing.artwork import load_backs
from datasets.drawing.assets import Assets
from datasets.drawing.font_decks import draw_back
from datasets.drawing.numbered_decks import draw_emblem_back
from datasets.pictures.fan_tables import fan_table
from datasets.pictures.leftovers import Layout, layout
from referee.counting.by_player import cards_by_player, dealt_cards
from referee.game.cards import NUMBERED, ORDINARY
from referee.game.seats import Seat
from referee.vision.models import Models


def marks(table: Layout, models: Models) -> Counter[str]:
    seats = [Seat(str(hour), (hour,)) for hour in table.hours[1:]]
    counted = cards_by_player(
        dealt_cards(table.picture, models), table.picture.shape[1::-1], seats, {}
    )
    piles = [
        (len(s.cards) == len(true), s.sure)
        for s, true in zip(counted, table.cards[1:], strict=True)
    ]
    return Counter(
        {
            "layouts": 1,
            "exact layouts": all(right for right, _ in piles),
            "piles": len(piles),
            "exact piles": sum(right for right, _ in piles),
            "piles marked unsure": sum(not sure for _, sure in piles),
            "wrong piles not marked": sum(sure and not right for right, sure in piles),
            "cards": sum(map(len, table.cards)),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("artwork", type=Path)
    parser.add_argument(
        "--seeds", nargs=2, type=int, default=(2000, 2200), metavar=("FIRST", "STOP")
    )
    parser.add_argument("--backs", type=Path)
    parser.add_argument("--any-light", action="store_true", help="also light that fails the checks")
    parser.add_argument("--fans", action="store_true", help="fans and overlapping rows")
    parser.add_argument("--numbered", action="store_true", help="numbered cards in colours")
    args = parser.parse_args()
    models, rng = (
        Models(deck=NUMBERED if args.numbered else ORDINARY),
        np.random.default_rng(args.seeds),
    )
    assets = Assets.gather(rng, args.artwork, None, 30, True, numbered=args.numbered)
    assets.decks[:] = [art for art in assets.decks if art.deck == models.deck]
    given = load_backs(args.backs) if args.backs else []
    total: Counter[str] = Counter()
    for seed in range(*args.seeds):
        rng = np.random.default_rng(seed)
        backs = given or [(draw_emblem_back if args.numbered else draw_back)(rng) for _ in range(8)]
        table = fan_table(rng, assets) if args.fans else layout(rng, assets, backs, args.any_light)
        total.update(counts := marks(table, models))
        if not counts["exact layouts"]:
            print(f"seed {seed} is not exact", flush=True)
    print(*(f"{name}: {count:d}" for name, count in total.items()), sep="\n")


if __name__ == "__main__":
    main()
