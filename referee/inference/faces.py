"""All that one pile has shown on top, however briefly."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

from referee.game.events import Window
from referee.inference.observations import BACK, MS, Reading

BARE = "bare"
"""No card could be found there. That may be a back which the reader does not know."""
LEGIBLE, LEAST_UNREAD, MOST_KEPT = 0.8, 3, 400
UNSEEN_NS = 600 * MS
"""The least time in which a card can be turned up and taken."""


@dataclass(eq=False)
class Face:
    """An unbroken spell of one name: a card's, BACK or BARE. It `is_clear` if it was read with no
    hand near it."""

    name: str
    first_ns: int
    last_ns: int
    is_clear: bool = False

    @property
    def is_card(self) -> bool:
        return self.name not in (BACK, BARE)


class Faces:
    """`shown` are those that were read twice, in order. `glimpses` are the other readings."""

    def __init__(self) -> None:
        self.shown: list[Face] = []
        self.glimpses: deque[Reading] = deque(maxlen=MOST_KEPT)
        self._coming: Face | None = None
        self._hidden: deque[Window] = deque(maxlen=MOST_KEPT)
        self._read_ns: int | None = None
        self._is_in_view = False

    def add(self, reading: Reading, stirs: bool = False) -> None:
        """A pile that lies still in view is read no more until it `stirs`."""
        name, time_ns = reading.name or BARE, reading.time_ns
        if reading.confidence >= LEGIBLE and time_ns > (self._read_ns or -1):
            if self._read_ns is not None and not stirs and time_ns - self._read_ns > UNSEEN_NS:
                self._hidden.append(Window(self._read_ns, time_ns))
            self._read_ns, self._is_in_view = time_ns, reading.alone
        self._is_in_view &= not stirs
        latest = (*self.shown[-1:], self._coming)
        face = next((face for face in latest if face and face.name == name), None)
        if face is None or reading.confidence < LEGIBLE:
            self.glimpses.append(reading)
            if reading.confidence >= LEGIBLE:
                self._coming = Face(name, time_ns, time_ns, reading.alone)
            return
        face.last_ns, face.is_clear = max(face.last_ns, time_ns), face.is_clear or reading.alone
        if face is self._coming and face.last_ns > face.first_ns:
            self._show(face)

    def glimpse(self, reading: Reading) -> None:
        """Takes a reading of a card that may only be passing. It counts if a look at the pile has
        just shown it."""
        coming = self._coming
        if coming and coming.name == reading.name and reading.time_ns - coming.last_ns < UNSEEN_NS:
            self.add(reading)
        else:
            self.glimpses.append(reading)

    def note_bare(self, time_ns: int) -> None:
        self._show(Face(BARE, time_ns, time_ns, is_clear=True))

    def was_hidden(self, after_ns: int, by_ns: int) -> bool:
        """For long enough between those times to have shown a card that was not read."""
        still = [] if self._is_in_view else [Window(self._read_ns or 0, by_ns)]
        spells = (*self._hidden, *still)
        return any(min(s.by_ns, by_ns) - max(s.after_ns, after_ns) > UNSEEN_NS for s in spells)

    def was_glimpsed(self, name: str, after_ns: int, by_ns: int) -> Reading | None:
        between = (one for one in self.glimpses if after_ns < one.time_ns < by_ns)
        return next((one for one in between if name in dict(one.odds[:2])), None)

    def unread(self, known: Collection[str], after_ns: int, by_ns: float) -> list[Reading]:
        """Clear looks between those times at a face that would not read, and is not `known`."""
        between = (one for one in self.glimpses if after_ns < one.time_ns < by_ns and one.alone)
        looks = [one for one in between if dict(one.odds).keys().isdisjoint({*known, BACK})]
        return looks if len(looks) >= LEAST_UNREAD else []

    def _show(self, face: Face) -> None:
        self.shown, self._coming = [*self.shown[-MOST_KEPT:], face], None
