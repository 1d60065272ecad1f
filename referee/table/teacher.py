"""The models that a table reads with, and teaching them a deck."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from pathlib import Path

from referee.errors import RefereeError
from referee.game.cards import DECK
from referee.game.seats import check_name
from referee.store.decks import DeckShelf
from referee.vision.geometry import Picture
from referee.vision.lesson import HOW, Spread, faces_of
from referee.vision.models import Models
from referee.vision.taught import Taught


class Teacher:
    """`models` know every deck in `names`. With no `data` folder, none can be taught."""

    def __init__(self, data: Path | None, indices: str = "english", quick: bool = True) -> None:
        self.models, self.names = Models(indices, quick), list[str]()
        self._shelf = DeckShelf(data) if data else None
        self._spreads: list[Spread] = []
        self._lock = threading.Lock()
        self._load()

    @property
    def shown(self) -> int:
        """How many cards of the next deck have been shown."""
        return sum(len(spread.sightings) for spread in self._spreads)

    def _load(self) -> None:
        decks = self._shelf.load() if self._shelf else {}
        self.models.reader.taught, self.names = Taught(decks.values()), list(decks)

    def _spread(self, picture: Picture) -> Spread:
        return Spread.of(picture, self.models.finder, self.models.reader)

    def show(self, picture: Picture) -> None:
        """Adds a picture of some or all of the next deck."""
        spread = self._spread(picture)
        with self._lock:
            count, wanted = len(spread.sightings), len(DECK) - self.shown
            if not 0 < count <= wanted:
                raise RefereeError(
                    f"{count} cards are in view, and {wanted} are still to show. {HOW}"
                )
            self._spreads = [*self._spreads, spread]

    def start_again(self) -> None:
        self._spreads = []

    def teach(self, name: str, pictures: Sequence[Picture] = ()) -> Path:
        """Learns the deck in the pictures, or else the one shown. A refusal changes no deck."""
        check_name(name)
        if self._shelf is None:
            raise RefereeError("The demo saves nothing. Teach a deck in `referee play`.")
        spreads = [self._spread(picture) for picture in pictures] or self._spreads
        with self._lock:
            path = self._shelf.save(name, faces_of(spreads))
            self._spreads = []
            self._load()
        return path
