"""The models, loaded together."""

from __future__ import annotations

from dataclasses import dataclass, field

from referee.vision.counter import Counter
from referee.vision.finder import Finder
from referee.vision.hands import HandFinder
from referee.vision.reader import Reader


@dataclass(frozen=True)
class Models:
    reader: Reader = field(default_factory=Reader)
    finder: Finder = field(default_factory=Finder)
    hands: HandFinder = field(default_factory=HandFinder)
    counter: Counter = field(default_factory=Counter)
