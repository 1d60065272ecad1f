"""Following a pile as a Demon pile, and how like one it is.

A deck has one of each card. So each face that tops a Demon pile is new to its player, and when it
leaves, it turns up on a foundation or a work pile. A card that turns up there from nowhere may have
topped the pile unseen.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from referee.game.events import Window
from referee.inference.faces import BARE, Face
from referee.inference.observations import BACK, MS
from referee.inference.table_cards import Spot
from referee.inference.table_map import UNFOLLOWED, Departure, Followed

CARRIED_NS = 4000 * MS
"""The longest from when a card is last seen on one pile until it is first seen on the next."""
SLACK_NS = 100 * MS
DEALING_NS = 2000 * MS
"""The longest that a card shows on a pile that is being dealt."""
NEXT_PLAY_NS, UNCOVERED_NS = 700 * MS, 200 * MS
"""The least from one card's landing to the next one's from the same pile, and from that until the
card after it shows."""
LIKE_A_DEMON_PILE = {
    "shows a back": 2.0,
    "a new face follows one that was played": 1.5,
    "a face goes nowhere": -1.5,
    "a card comes from another pile": -3.0,
    "an old face comes back": -1.5,
}
"""In log-odds, for each time."""
HOPELESS = -12.0
MOST_MISSED = 3
"""The cards that a pile may have lost unseen, and still be taken for emptied."""


class Sightings:
    """The faces of some piles, by name."""

    def __init__(self, spots: Iterable[Spot]) -> None:
        self.by_name: dict[str, list[tuple[Face, Spot]]] = defaultdict(list)
        for spot in spots:
            for face in (face for face in spot.faces.shown if face.is_card):
                self.by_name[face.name].append((face, spot))

    def of(self, name: str, but: Spot | None = None) -> list[Face]:
        return [face for face, spot in self.by_name.get(name, ()) if spot is not but]


@dataclass
class Surroundings:
    """`own` are the faces of one player's piles, and `played` those of their work piles and the
    foundations. `strays` came to those from nowhere. Their row began with the faces `dealt`, and
    play had begun by `play_ns`. A Demon pile starts with `demon_cards` or more."""

    own: Sightings
    played: Sightings
    strays: Sequence[Face]
    dealt: Sequence[Face]
    play_ns: float
    demon_cards: int


@dataclass
class Follower:
    """Goes through one pile's faces. `likeness` is the log-odds that they are a Demon pile's."""

    spot: Spot
    around: Surroundings
    likeness: float = 0
    _departures: list[Departure] = field(default_factory=list)
    _lost_ns: int | None = None
    _hides_its_backs: bool = False

    def follow(self) -> Followed:
        shown = self.spot.faces.shown
        self._weigh("shows a back", any(face.name == BACK for face in shown))
        top, between = None, list[Face]()
        for face in shown:
            if self.likeness < HOPELESS:
                return UNFOLLOWED
            if not face.is_card:
                between.append(face)
            elif top is None or face.name == top.name or self._was_being_dealt(top, face):
                top, between = face, []
            elif self._is_foreign(face):
                self._weigh("a card comes from another pile", face.is_clear)
            elif not face.is_clear and any(face.name == gone.name for gone in self._departures):
                if face is shown[-1]:  # It may have been put back, or only carried past.
                    self._lose(face.first_ns)
            elif face.is_clear or between or self._arrival(face) or self._arrival(top):
                self._change(top, face, between)
                top, between = face, []
        if top and (between or self._arrival(top)):
            self._leave(top, None, between)
        elif top and self.spot.faces.unread({top.name}, top.last_ns, math.inf):
            self._lose(top.last_ns)
        is_empty = top is not None and shown[-1].name == BARE and self._note_bare(top)
        return Followed(tuple(self._departures), self._lost_ns, is_empty)

    def _weigh(self, sign: str, is_seen: bool = True) -> None:
        self.likeness += LIKE_A_DEMON_PILE[sign] * is_seen

    def _lose(self, time_ns: int) -> None:
        self._lost_ns = time_ns if self._lost_ns is None else min(self._lost_ns, time_ns)

    def _was_being_dealt(self, top: Face, face: Face) -> bool:
        """A pile may be dealt face up, and the cards of a row may be held over it."""
        if self._departures or face.first_ns >= self.around.play_ns:
            return False
        arrival = self._arrival(top)
        if top.last_ns - top.first_ns < DEALING_NS:
            return arrival is None or arrival in self.around.dealt
        if arrival is None:
            self._lose(top.last_ns)
        return False

    def _is_foreign(self, face: Face) -> bool:
        """Whether its player had shown it before, on another pile."""
        earlier = self.around.own.of(face.name, but=self.spot)
        is_old = any(other.last_ns < face.first_ns for other in earlier if other.is_clear)
        is_back = bool(self._departures) and self._departures[-1].name == face.name
        return is_old and not is_back and not self._has_a_twin(face)

    def _has_a_twin(self, face: Face) -> bool:
        """A numbered 6 and 9 are read as one."""
        deck = self.spot.deck
        return face.name in deck.by_name and deck.upside_down(deck.by_name[face.name]) is not None

    def _arrival(self, face: Face) -> Face | None:
        """Where it turned up next."""
        others = self.around.played.of(face.name, but=self.spot)
        soon = (one for one in others if -SLACK_NS < one.first_ns - face.last_ns < CARRIED_NS)
        return min(soon, key=lambda one: one.first_ns, default=None)

    def _change(self, top: Face, face: Face, between: Sequence[Face]) -> None:
        gone = [departure.name for departure in self._departures]
        if face.name in gone and not (self._has_a_twin(face) and self._arrival(top)):
            if face.name != gone[-1]:
                self._weigh("an old face comes back")
                self._lose(top.last_ns)
            self._departures.pop()  # It was beaten, and has been put back.
        elif top.is_clear or between or self._arrival(top):
            self._leave(top, face, between)

    def _leave(self, top: Face, following: Face | None, between: Sequence[Face]) -> None:
        arrival, after = self._arrival(top), [*between, *filter(None, [following])]
        by_ns = arrival.first_ns if arrival else after[0].first_ns
        self._departures.append(Departure(top.name, Window(min(top.last_ns, by_ns - 1), by_ns)))
        if following and not arrival:
            self._weigh("a face goes nowhere")
            is_misread = not between and _are_alike(top.name, following.name)
            if is_misread or after[0].first_ns - top.last_ns > CARRIED_NS:
                self._lose(top.last_ns)
        elif following and all(face.name != BARE for face in between):
            self._weigh("a new face follows one that was played")
        self._hides_its_backs |= bool(following) and any(face.name == BARE for face in between)
        self._look_for_unseen(by_ns, following)

    def _look_for_unseen(self, after_ns: int, following: Face | None) -> None:
        """Cards that came from nowhere while the pile showed no face that could be read."""
        faces, until_ns = self.spot.faces, math.inf
        if following:
            first = faces.was_glimpsed(following.name, after_ns, following.first_ns)
            until_ns = (first.time_ns if first else following.first_ns) - UNCOVERED_NS
        for stray in self.around.strays:
            if after_ns + NEXT_PLAY_NS < stray.first_ns < until_ns:
                if glimpse := faces.was_glimpsed(stray.name, after_ns, stray.first_ns):
                    window = Window(glimpse.time_ns, after_ns := stray.first_ns)
                    self._departures.append(Departure(stray.name, window))
                elif faces.was_hidden(after_ns, stray.first_ns):
                    self._lose(after_ns)
        known = {self._departures[-1].name, following.name if following else BACK}
        if unread := faces.unread(known, after_ns, until_ns):
            last_ns = unread[-1].time_ns
            if later := next((face for face in faces.shown if face.first_ns > last_ns), None):
                self._departures.append(Departure("", Window(last_ns, later.first_ns)))
                self._lose(after_ns)

    def _note_bare(self, top: Face) -> bool:
        """Whether it is empty. Where its backs are not known for cards, only the count tells."""
        missed = self.around.demon_cards - len(self._departures)
        if missed <= 0 or self._hides_its_backs:
            return missed <= 0
        self._lose(top.last_ns)
        return missed <= MOST_MISSED and self._arrival(top) is not None


def _are_alike(a: str, b: str) -> bool:
    """Whether the reader might take one for the other."""
    return a[:-1] == b[:-1] or a[-1] == b[-1]


def strays_among(arrivals: Iterable[Face], sources: Sightings, longest_ns: float) -> list[Face]:
    """The arrivals that no pile had shown within `longest_ns` before. Two players may play one card
    in turn, so a face that was shown accounts for only one arrival."""
    strays, used = [], set[Face]()
    clear = (face for face in arrivals if face.is_card and face.is_clear)
    for face in sorted(clear, key=lambda face: face.first_ns):
        shown = (other for other in sources.of(face.name) if other not in used)
        lately = (one for one in shown if one.first_ns < face.first_ns < one.last_ns + longest_ns)
        if source := min(lately, key=lambda one: one.last_ns, default=None):
            used.add(source)
        else:
            strays.append(face)
    return strays
