"""Measures the reader on artwork that training never saw, by card size and by confidence.

    python -m datasets.evaluation.reading ARTWORK [--photos FOLDER...]

Each folder of real photos has a truth.json that lists each photo's `clear` cards.
"""

from __future__ import annotations

import argparse
import json
import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from datasets.drawing import camera_effects
from datasets.drawing.artwork import HELD_OUT, DeckArt, load_decks
from datasets.drawing.canvas import Canvas, Shadow, camera, cut_out, place
from datasets.drawing.random_choices import Rng, pick
from datasets.drawing.surfaces import SURFACES
from referee.game.cards import DECK, JACK, Card, Deck
from referee.vision.deck_photos import DeckPhoto, faces_of
from referee.vision.detection import CardDetection
from referee.vision.geometry import Picture, Quad, length, project
from referee.vision.models import Models
from referee.vision.photo import read_picture
from referee.vision.reader import Reader
from referee.vision.taught_decks import TaughtDecks

SIZES_PX = (90, 130, 185, 400)
CONFIDENCES = (0, 0.5, 0.8, 0.95, 0.99)
_SHADOW = Shadow((0.008, 0.008), 0.005, 0.4)


def _table(rng: Rng, size: tuple[int, int], card_px: float, tilt: float) -> Canvas:
    view = camera(size, card_px, tilt, rng.uniform(0, 7), 14)
    surface = pick(rng, SURFACES)(rng, (256, 256))
    return Canvas.covered(surface, place(np.zeros(2), 0, 4, 4), size, view)


def in_order(deck: Deck) -> list[Card]:
    return [Card(rank, suit) for suit in deck.suits for rank in deck.ranks]


def laid_out(rng: Rng, deck: DeckArt, cards: Sequence[Card] = (), row: int = 0) -> Picture:
    """A photo of cards in rows, laid by hand: unless others are given, the whole deck in order."""
    cards, row = cards or in_order(deck.deck), row or len(deck.deck.ranks)
    rows = math.ceil(len(cards) / row)
    table = _table(rng, (130 * (row + 1), 175 * (rows + 1)), 150, 0.12)
    for index, card in enumerate(cards):
        at = (np.array([index % row, index // row]) - (row / 2 - 0.5, rows / 2 - 0.5)) * (
            0.84,
            1.14,
        )
        where = place(at + rng.normal(0, 0.015, 2), rng.normal(0, 0.03))
        table.lay(cut_out(deck.faces[card], (0.9, 0.93, 0.94)), where, _SHADOW)
    return cv2.GaussianBlur(table.picture, (3, 3), 0.6)


def snapshot(rng: Rng, deck: DeckArt, card: Card, card_px: int) -> tuple[Picture, Quad]:
    """A card on a small pile, in any light, with its corners."""
    table = _table(rng, (2 * card_px, 2 * card_px), card_px, rng.uniform(0, math.radians(35)))
    for laid in (pick(rng, deck.deck.cards), card):
        where = place(rng.normal(0, 0.08, 2), rng.uniform(0, 7))
        table.lay(cut_out(deck.faces[laid], (0.9, 0.93, 0.94)), where, _SHADOW)
    return camera_effects.capture(rng, camera_effects.light(rng, table.picture), 1), project(
        where, table.view
    )


def readings(
    rng: Rng, deck: DeckArt, card_px: int, reader: Reader
) -> Iterator[tuple[Card, CardDetection | None]]:
    """Each card of a deck, read from corners as rough as the finder's."""
    for card in deck.deck.cards:
        picture, corners = snapshot(rng, deck, card, card_px)
        yield card, reader.read(picture, corners + rng.normal(0, 0.02 * card_px, (4, 2)))


def _line(title: str, results: Sequence[tuple[Card, Card | None]]) -> str:
    right = sum(card == named for card, named in results)
    wrong = sum(named not in (card, None) for card, named in results)
    return f"{title}: {right}/{len(results)} read, {wrong} wrong"


def _held_out(decks: Sequence[DeckArt], models: Models) -> None:
    groups: dict[str, list[tuple[Card, Card | None]]] = defaultdict(list)
    sureness = []
    for card_px in SIZES_PX:
        for deck in decks:
            for card, seen in readings(
                np.random.default_rng(card_px), deck, card_px, models.reader
            ):
                for group in (
                    f"{card_px} px",
                    deck.name,
                    "courts" if card.rank >= JACK else "pips",
                ):
                    groups[group].append((card, seen.card if seen else None))
                sureness += [(seen.odds.max(), DECK[seen.odds.argmax()] == card)] if seen else []
    print(*(_line(*group) for group in sorted(groups.items())), sep="\n")
    confidence, right = np.array(sureness).T
    for band in range(len(CONFIDENCES)):
        if (inside := np.digitize(confidence, CONFIDENCES) == band + 1).any():
            print(
                f"confidence from {CONFIDENCES[band]}: {inside.sum()} cards, "
                f"mean {confidence[inside].mean():.3f}, right {right[inside].mean():.3f}"
            )


def _lessons(decks: Sequence[DeckArt], models: Models) -> None:
    def named(deck: DeckArt) -> list[tuple[Card, Card | None]]:
        rng = np.random.default_rng(1)
        seen = (pair for px in SIZES_PX[:3] for pair in readings(rng, deck, px, models.reader))
        return [(card, detection.card if detection else None) for card, detection in seen]

    for deck in decks:
        print(_line(f"{deck.name}, untaught", named(deck)))
        picture, began = laid_out(np.random.default_rng(1), deck), time.process_time()
        faces = faces_of([DeckPhoto.of(picture, models)], deck.deck)
        seconds, models.reader.taught = time.process_time() - began, TaughtDecks(deck.deck, [faces])
        print(_line(f"{deck.name}, taught in {seconds:.1f} s", named(deck)))
        models.reader.taught = TaughtDecks(deck.deck, [])


def _speed(deck: DeckArt, reader: Reader) -> None:
    rng = np.random.default_rng(0)
    shots = [snapshot(rng, deck, card, 185) for card in DECK]
    for looks in (1, 2):
        began = time.thread_time()
        for picture, corners in shots * 4:
            reader.read(picture, corners, looks)
        print(f"{looks} looks: {(time.thread_time() - began) / len(shots) * 250:.2f} ms a card")


def _real(folders: Sequence[Path], models: Models) -> None:
    groups: dict[str, list[bool]] = defaultdict(list)
    for folder in folders:
        for name, truth in json.loads((folder / "truth.json").read_text("utf-8"))["photos"].items():
            picture = np.asarray(cv2.imread(str(folder / name)))
            found = read_picture(picture, models.finder, models.reader)
            card_px = np.median([length(seen.corners) for seen in found] or [0])
            size = ("under 130", "130 to 250", "over 250")[np.digitize(card_px, (130, 250))]
            names = [seen.name for seen in found if seen.name]
            for card in truth["clear"]:
                matches = [n for n in names if card in (n, n[:-1] + "?")]
                if matches:
                    names.remove(matches[0])
                for group in (f"{size} px", "courts" if card[0] in "JQK" else "pips"):
                    groups[group].append(bool(matches))
    for group, read in sorted(groups.items()):
        print(f"real, {group}: {sum(read)}/{len(read)} read")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("artwork", type=Path)
    parser.add_argument("--photos", nargs="*", type=Path, default=[])
    args, models = parser.parse_args(), Models(quick=False)
    decks = [deck for deck in load_decks(args.artwork) if deck.name in HELD_OUT]
    if not decks:
        parser.error(f"{args.artwork} has neither of the designs {' and '.join(HELD_OUT)}")
    _held_out(decks, models)
    _lessons(decks, models)
    _speed(decks[0], models.reader)
    _real(args.photos, models)


if __name__ == "__main__":
    main()
