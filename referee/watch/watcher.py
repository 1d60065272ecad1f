"""Watching one round: frames go in, and events come out."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.capture.frame import Frame
from referee.capture.thinning import has_stirred
from referee.errors import RefereeError
from referee.game.cards import Card
from referee.game.events import Event, Window
from referee.game.seats import Seat
from referee.vision.finder import Find
from referee.vision.geometry import contains, length, project, rectangle, shared_area
from referee.vision.models import Models
from referee.watch.backdrop import Backdrop, Glance
from referee.watch.examiner import SAME_PILE, Examiner
from referee.watch.ledger import Framing, Ledger
from referee.watch.pile import Pile
from referee.watch.search import Search
from referee.watch.spotter import Spotter
from referee.watch.teller import Teller
from referee.watch.traffic import Traffic

HISTORY_NS = 4_000_000_000
BLINK_NS = 210_000_000
"""Between two frames further apart than this, one hand can be taken for another."""


@dataclass(frozen=True)
class PileView:
    """`corners` are pixels of the full picture. `top` is None for a pile that is turned over."""

    number: int
    corners: list[list[int]]
    top: Card | None


@dataclass(frozen=True)
class Place:
    """Any place where cards lie, in pixels of the full picture. `key` is its own for good, and
    `number` is 0 unless it is a foundation. The rest is as in `Pile`."""

    key: Hashable
    number: int
    at: tuple[float, float]
    card_px: float
    was_there: bool
    found: Card | None


class Watcher:
    """Give it frames of one size, in order and with no gap. They always give the same events.

    `centre` is the zone's corners in pixels of the full picture.
    """

    def __init__(
        self,
        seats: Sequence[Seat],
        models: Models,
        centre: Sequence[tuple[float, float]] | None = None,
    ) -> None:
        self._spotter, self._traffic = Spotter(models), Traffic(models.hands)
        self._glances: deque[Glance] = deque()
        self._piles: list[Pile] = []
        self._ledger, self._search = Ledger(seats), Search(self._piles, self._traffic)
        self._centre = None if centre is None else np.array(centre, np.float32)
        self._teller = Teller(
            self._ledger,
            self._traffic,
            self._glances,
            self._piles,
            centre is not None,
            self._spotter.had_card,
        )
        self._examiner = Examiner(self._spotter, self._traffic, self._teller, self._piles)
        self._backdrop: Backdrop | None = None
        self._last: Frame | None = None
        self._size, self._shrink, self._card_px = np.ones(2), 1, 1.0

    @property
    def card_px(self) -> float:
        """A card's length in the full picture."""
        return self._card_px * self._shrink

    @property
    def _framing(self) -> Framing:
        to_full = np.diag([self._shrink, self._shrink, 1]) @ self._spotter.pose
        return Framing(self._size, self._card_px, to_full)

    @property
    def piles(self) -> list[PileView]:
        def outline(pile: Pile) -> list[list[int]]:
            corners = project(pile.shown[-1][1].corners, self._framing.to_full)
            return [[round(x), round(y)] for x, y in corners.tolist()]

        return [PileView(p.number, outline(p), p.top) for p in self._piles if p.number]

    @property
    def places(self) -> list[Place]:
        def place(pile: Pile) -> Place:
            x, y = project(pile.at[None], self._framing.to_full)[0].tolist()
            card_px = pile.card_px * self._shrink
            return Place(pile, pile.number, (x, y), card_px, pile.was_there, pile.found)

        return [place(pile) for pile in self._piles]

    def adopt(self, place: Place) -> None:
        """Takes cards that lay there from the start for a foundation, on another's word."""
        for pile in self._piles:
            if pile is place.key and not pile.number:
                pile.number, pile.own = self._ledger.new_pile(pile.found), False

    def see(self, frame: Frame) -> list[Event]:
        if self._backdrop is None:
            self._check_centre(frame)
            self._backdrop = Backdrop(frame)
            self._size, self._shrink = np.array(frame.preview.shape[::-1]), frame.shrink
        backdrop, last, self._last = self._backdrop, self._last, frame
        if last and frame.time_ns - last.time_ns > BLINK_NS and has_stirred(last, frame):
            self._ledger.blinked(Window(last.time_ns, frame.time_ns))
        self._glances.append(glance := backdrop.glance(frame))
        self._teller.first = self._teller.first or glance
        while glance.time_ns - self._glances[0].time_ns > HISTORY_NS:
            self._glances.popleft()
        self._spotter.pose, self._card_px = backdrop.steadier.pose, self._spotter.card_px(frame)[0]
        self._traffic.follow(self._glances, backdrop.resting, self._card_px)
        for low, high in self._search.boxes(glance, backdrop, self._card_px):
            for find in self._spotter.find(frame, low, high):
                self._notice(frame, find)
        for pile in list(self._piles):
            self._examiner.tend(pile, frame, glance, backdrop)
            if pile.story and glance.time_ns >= pile.retell_ns:
                self._teller.tell(pile, pile.story.seen_ns)
        return self._ledger.news(self._framing)

    def finish(self) -> list[Event]:
        """No more frames will come, so a card that is still under a hand is taken as it lies."""
        for pile in self._piles:
            self._teller.ends(pile, self._glances[-1].time_ns)
        return self._ledger.news(self._framing)

    def _check_centre(self, frame: Frame) -> None:
        width, height = frame.size
        zone, picture = self._centre, rectangle(0, 0, width, height)
        if zone is not None and (len(zone) < 3 or shared_area(cv2.convexHull(zone), picture) < 1):
            raise RefereeError(
                f"The centre has no area, or lies outside the {width}x{height} picture. "
                "Give its corners in the picture's own pixels."
            )

    def _notice(self, frame: Frame, find: Find) -> None:
        at = find.corners.mean(0)
        if self._centre is not None and not contains(self._centre, at * frame.shrink):
            return
        if any(pile.distance(at) < SAME_PILE for pile in self._piles):
            return
        seen = self._spotter.read(frame, find.corners, 1)
        if seen and seen.confidence > 0.3 and seen.buried < 0.2:
            self._piles.append(
                Pile(seen.centre, length(seen.corners), frame.time_ns, frame.time_ns)
            )
