"""The models that a table reads with, and teaching them a deck."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from pathlib import Path

from referee.counting.leftovers import LeftoverCounter
from referee.errors import RefereeError
from referee.game.cards import ORDINARY, Deck
from referee.game.names import check_name
from referee.store.decks import DeckStore
from referee.vision.deck_photos import DeckPhoto, faces_of, how_to_lay_out
from referee.vision.geometry import Picture
from referee.vision.models import Models
from referee.vision.taught_decks import TaughtDecks


class DeckTeacher:
    """`models` read the cards of `deck`, and know each design of it in `names`. With no `data`
    folder, none can be taught."""

    def __init__(
        self, data: Path | None, indices: str = "english", quick: bool = True, deck: Deck = ORDINARY
    ) -> None:
        self.deck, self.models, self.names = deck, Models(indices, quick, deck), list[str]()
        self.leftover_counter = LeftoverCounter(self.models)
        self._options = data, indices, quick
        self._store = DeckStore(data) if data else None
        self._photos: list[DeckPhoto] = []
        self._lock = threading.Lock()
        self.reload()

    def of(self, deck: Deck) -> DeckTeacher:
        """A teacher like this one, for another game's cards."""
        return self if deck == self.deck else DeckTeacher(*self._options, deck)

    @property
    def shown(self) -> int:
        """How many cards of the next deck have been shown."""
        return sum(len(spread.detections) for spread in self._photos)

    def reload(self) -> None:
        """Reads the taught decks from the data folder."""
        decks = self._store.load(self.deck) if self._store else {}
        self.models.reader.taught, self.names = TaughtDecks(self.deck, decks.values()), list(decks)

    def _photo(self, picture: Picture) -> DeckPhoto:
        return DeckPhoto.of(picture, self.models)

    def show(self, picture: Picture) -> None:
        """Adds a picture of some or all of the next deck."""
        spread = self._photo(picture)
        with self._lock:
            count, wanted = len(spread.detections), len(self.deck.cards) - self.shown
            if not 0 < count <= wanted:
                raise RefereeError(
                    f"{count} cards are in view, and {wanted} are still to show. "
                    + how_to_lay_out(self.deck)
                )
            self._photos = [*self._photos, spread]

    def start_again(self) -> None:
        self._photos = []

    def teach(self, name: str, pictures: Sequence[Picture] = ()) -> Path:
        """Learns the deck in the pictures, or else the one shown. A refusal changes no deck."""
        check_name(name)
        if self._store is None:
            raise RefereeError("The demo saves nothing. Teach a deck in `referee play`.")
        photos = [self._photo(picture) for picture in pictures] or self._photos
        with self._lock:
            path = self._store.save(name, faces_of(photos, self.deck), self.deck)
            self._photos = []
            self.reload()
        return path
