"""Everything that a training picture is made from, prepared once."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from datasets.drawing.artwork import HELD_OUT, DeckArt, load_backs, load_decks
from datasets.drawing.font_decks import draw_back, draw_deck
from datasets.drawing.giant_index_decks import draw_giant_deck
from datasets.drawing.hand_photos import load_hands
from datasets.drawing.hands import ArmSprite, ArmStyle
from datasets.drawing.numbered_decks import draw_emblem_back, draw_numbered_deck
from datasets.drawing.random_choices import Rng, pick
from datasets.drawing.surfaces import SURFACES, draw_thing, load_photos
from referee.game.cards import NUMBERED, CardColour, Deck
from referee.vision.geometry import Picture
from referee.vision.model_io import COURT_LETTERS, NUMBERS

SURFACE_PX = 384
NUMBERED_PER_DECK = 100
"""A numbered design takes little room, since its faces are drawn as they are needed."""
ARTWORK_WEIGHT = 5
"""How many times likelier a loaded design is than a drawn one."""


@dataclass(frozen=True)
class Assets:
    decks: list[DeckArt]
    backs: list[Picture]
    surfaces: list[Picture]
    things: list[Picture]
    limbs: list[ArmSprite]

    @classmethod
    def gather(
        cls,
        rng: Rng,
        artwork: Path | None,
        photos: Path | None,
        count: int,
        held_out: bool = False,
        hands: Path | None = None,
        numbered: bool = False,
    ) -> Assets:
        """`count` drawn decks, and other props in proportion. `held_out`: the validation decks.
        `hands` is a folder of photos to cut hands from."""
        decks = (
            _numbered_decks(rng, count, held_out)
            if numbered
            else _ordinary_decks(rng, artwork, count, held_out)
        )
        backs = [draw_back(rng) for _ in range(count)] + (
            load_backs(artwork) * 3 if artwork else []
        )
        backs += [draw_emblem_back(rng) for _ in range(6 * count * numbered)]
        surfaces = [pick(rng, SURFACES)(rng, (SURFACE_PX, SURFACE_PX)) for _ in range(3 * count)]
        surfaces += load_photos(photos, SURFACE_PX) if photos else []
        cut_outs = load_hands(hands) if hands else []
        return cls(
            decks,
            backs,
            surfaces,
            [draw_thing(rng, surfaces) for _ in range(3 * count)],
            [
                ArmSprite.random(rng, ArmStyle.random(rng), cut_outs, n % 2 == 0)
                for n in range(5 * count)
            ],
        )


def _ordinary_decks(rng: Rng, artwork: Path | None, count: int, held_out: bool) -> list[DeckArt]:
    loaded = load_decks(artwork) if artwork else []
    loaded = [deck for deck in loaded if (deck.name in HELD_OUT) == held_out]
    languages = ["english"] * 8 + list(COURT_LETTERS)
    drawn = 0 if held_out and loaded else count
    decks = [draw_deck(rng, loaded, pick(rng, languages)) for _ in range(drawn)]
    decks += [draw_giant_deck(rng, pick(rng, languages)) for _ in range(drawn // 3)]
    return decks + loaded * ARTWORK_WEIGHT


def _numbered_decks(rng: Rng, count: int, held_out: bool) -> list[DeckArt]:
    """One in four has every number and colour that the reader knows."""
    widest = Deck(tuple(CardColour), NUMBERS[0], NUMBERS[-1])
    return [
        draw_numbered_deck(rng, widest if n % 4 == 3 else NUMBERED, held_out)
        for n in range(NUMBERED_PER_DECK * count)
    ]
