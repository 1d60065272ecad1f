"""The models, loaded together."""

from __future__ import annotations

from referee.game.cards import ORDINARY, Deck
from referee.vision.counter import CardCounter
from referee.vision.finder import Finder
from referee.vision.indices import IndexReader
from referee.vision.motion import MotionDetector
from referee.vision.reader import Reader


class Models:
    """`quick` ones are for film, where a card is seen many times; a photo has one chance."""

    def __init__(self, indices: str = "english", quick: bool = True, deck: Deck = ORDINARY) -> None:
        self.deck = deck
        self.reader, self.finder = Reader(indices, quick, deck), Finder(quick, deck)
        self.motion, self.counter = MotionDetector(quick, deck), CardCounter(self.reader)
        self.indices = IndexReader()
