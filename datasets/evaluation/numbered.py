"""Measures the reading of numbered cards, on families of design that training leaves out.

python -m datasets.evaluation.numbered
"""

from __future__ import annotations

import argparse
from collections import Counter, defaultdict

import numpy as np

from datasets.drawing.artwork import DeckArt
from datasets.drawing.numbered_decks import NumberedDesign, draw_numbered_deck
from datasets.drawing.random_choices import Rng
from datasets.evaluation.reading import laid_out, snapshot
from referee.errors import RefereeError
from referee.game.cards import NUMBERED, CardColour, Deck
from referee.vision.deck_photos import DeckPhoto, faces_of
from referee.vision.models import Models
from referee.vision.taught_decks import TaughtDecks

LAMPS = {"white": (1, 1, 1), "warm": (0.65, 0.85, 1), "blue": (1, 0.9, 0.72)}
"""What each does to blue, green and red."""
SIX_COLOURS = Deck(tuple(CardColour)[:6], 1, 12)
CARD_PX = 130


def marks(rng: Rng, art: DeckArt, models: Models, lamp: str = "white") -> Counter[str]:
    """Of each card on a pile. An unmarked 6 or 9 is read if it is left open between the two."""
    assert isinstance(art.faces, NumberedDesign)
    counts = Counter[str]()
    for card in art.deck.cards:
        picture, corners = snapshot(rng, art, card, CARD_PX)
        picture = (picture * LAMPS[lamp]).astype(np.uint8)
        seen = models.reader.read(picture, corners + rng.normal(0, 0.02 * CARD_PX, (4, 2)))
        named, other = seen.card if seen else None, art.deck.upside_down(card)
        shape = art.deck.cards[int(seen.odds_by_shape.argmax())] if seen else None
        is_open = bool(seen and seen.has_known_face and other and shape in (card, other))
        kind = "unmarked 6 or 9" if art.faces.is_open(card) else "6 or 9" if other else "other"
        result = "right" if named == card else "wrong" if named else "open" if is_open else "unread"
        counts[f"{kind}, {result}"] += 1
    return counts


def _wrong(counts: Counter[str]) -> int:
    return sum(count for what, count in counts.items() if what.endswith("wrong"))


def teach(rng: Rng, art: DeckArt, models: Models) -> None:
    faces = faces_of([DeckPhoto.of(laid_out(rng, art), models)], art.deck)
    models.reader.taught = TaughtDecks(art.deck, [faces])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--designs", type=int, default=21)
    parser.add_argument("--lessons", type=int, default=10, help="decks in six colours to teach")
    args = parser.parse_args()
    four, six = (Models(quick=False, deck=deck) for deck in (NUMBERED, SIX_COLOURS))
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(args.designs):
        art = draw_numbered_deck(rng := np.random.default_rng(seed), NUMBERED, held_out=True)
        for lamp in LAMPS:
            totals[f"{lamp} lamp"].update(marks(rng, art, four, lamp))
    for seed in range(1000, 1000 + args.lessons):
        art = draw_numbered_deck(rng := np.random.default_rng(seed), SIX_COLOURS, held_out=True)
        six.reader.taught = TaughtDecks(SIX_COLOURS, [])
        untaught = marks(np.random.default_rng(seed), art, six)
        try:
            teach(rng, art, six)
        except RefereeError as error:
            print(f"design {seed} was refused: {error}")
            continue
        totals["six colours, untaught"].update(untaught)
        totals["six colours, taught"].update(taught := marks(np.random.default_rng(seed), art, six))
        print(f"design {seed}: {_wrong(untaught)} wrong, and {_wrong(taught)} once taught")
    for group, counts in sorted(totals.items()):
        print(f"{group}: {'; '.join(f'{what} {n}' for what, n in sorted(counts.items()))}")


if __name__ == "__main__":
    main()
