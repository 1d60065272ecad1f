"""Reading the cards that lie on the table, each time that they may have changed."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.inference.observations import MS, ON_TOP, Reading, TrackPoint, turn_between
from referee.tracking.background import Mask, MotionFrame, near
from referee.tracking.card_reader import CardReader, pose_of, rounded
from referee.tracking.likeness import IDENTICAL, UNTOUCHED, WAS_THERE, Patch, patch
from referee.tracking.movement import Movement
from referee.vision.model_io import LOGS

FIRST_GUESSES = (1 / 17, 1 / 10, 1 / 6, 1 / 3.6)
"""Card lengths to try until a card has been seen, as shares of the picture's long side."""
LEAST_GUESS_PX = 70
SAME_PLACE = 0.55
"""In card lengths."""
STIRRED, CALM, MOST_COVERED = 0.04, 0.15, 0.3
"""Shares of a pile: enough moves to need a look, little enough to take one, and hidden."""
LOOK_EVERY_NS, SEARCH_EVERY_NS, SWEEP_EVERY_NS = 28 * MS, 90 * MS, 4000 * MS
SWEEP_AT_REST_NS = 20_000 * MS
CALM_MS, LATELY_MS = 45, 180
"""A change is searched once it has lain still for the first. The second spans two searches."""
LEAST_AREA = 0.08
"""In square card lengths: a change that may be a new card."""
SHARP, LEAST_EDGE = 0.45, 0.6
"""A step in log brightness that a shadow's edge is too soft for, and how many card lengths of such
edge a new card brings."""
ZOOMS = (1, 1.2, 0.85)
"""Tried in turn: a still card that the finder misses would be missed again at the same size."""
MOST_MISSES, MOST_LOOKS, PLAIN = 4, 6, 0.9


def _edges(seen: MotionFrame, is_calm: Mask, box: tuple[slice, slice]) -> int:
    """How many pixels have a sharp edge that the table at rest lacks, or have lost one."""
    change = cv2.LUT(seen.now[box], LOGS) - cv2.LUT(seen.rest[box], LOGS)
    steps = cv2.morphologyEx(change, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    is_smooth = cv2.inRange(steps, (0, 0, 0), (SHARP,) * 3)
    return int(np.count_nonzero(is_calm[box] & (is_smooth == 0)))


@dataclass(eq=False)
class _Place:
    """`top` is the last card read there. `settled` is its plain reading and its picture, once two
    looks have agreed. `lain` is the last that had no hand near it, and `face` is the picture of
    `top`."""

    top: Reading
    settled: tuple[Reading, Patch] | None = None
    lain: Reading | None = None
    face: Patch | None = None
    needs_a_look: bool = True
    looks: int = 0
    misses: int = 0
    next_look_ns: int = 0


@dataclass
class Scan:
    readings: list[Reading] = field(default_factory=list)
    bare: list[complex] = field(default_factory=list)


class PileScanner:
    """`centre` is the zone's corners; cards outside it only tell how long a card is."""

    def __init__(self, first: MotionFrame, centre: NDArray[Any] | None) -> None:
        self._first, self._centre = first, centre
        self._places: list[_Place] = []
        self._lengths: deque[float] = deque(maxlen=25)
        self._unsearched: Mask = np.zeros_like(first.changed)
        self._searched_ns = self._swept_ns = first.time_ns - SWEEP_AT_REST_NS

    @property
    def card_px(self) -> float:
        """0 until a card has been seen."""
        return median(self._lengths) if self._lengths else 0

    def is_in_centre(self, at: complex, margin: float = 0) -> bool:
        zone = self._centre
        return zone is None or cv2.pointPolygonTest(zone, (at.real, at.imag), True) >= -margin

    def will_read(self, at: complex, is_free: bool) -> bool:
        """Whether a pile lies there whose top has been read since it last stirred, or is about to
        be, since it `is_free` of hands."""
        places = (place for place in self._places if is_free or not place.needs_a_look)
        return any(place.top.lengths_to(at) < 0.3 for place in places)

    def scan(
        self, reader: CardReader, moved: Movement, covered: Mask, cards: Sequence[TrackPoint]
    ) -> Scan:
        """`cards` are those that the motion model sees in this frame."""
        scan, seen = Scan(), moved.seen
        for card in cards:
            if (
                card.reading
                and card.reading.confidence > 0.5
                and abs(card.velocity) < card.reading.length / 2
            ):
                self._add(card.reading)
        self._search(reader, moved, covered, scan)
        for place in list(self._places):
            at, radius = place.top.at, 0.4 * place.top.length
            if (stirring := seen.share(seen.moving, at, radius)) > STIRRED:
                if not place.needs_a_look:  # It was in plain view until now, though not read.
                    scan.readings.append(replace(place.top, time_ns=seen.time_ns - seen.step_ns))
                place.needs_a_look, place.looks, place.misses = True, 0, 0
                place.next_look_ns = min(place.next_look_ns, seen.time_ns + LOOK_EVERY_NS)
            is_due = place.needs_a_look and seen.time_ns >= place.next_look_ns
            is_due = (
                is_due and stirring < CALM and (moved.is_glance or seen.is_in(moved.watched, at))
            )
            if is_due and seen.share(covered, at, radius) < MOST_COVERED:
                self._look(place, reader, moved, covered, scan)
        return scan

    def _add(self, card: Reading) -> bool:
        """Whether it is a new place."""
        is_new = all(card.lengths_to(place.top.at) > SAME_PLACE for place in self._places)
        if is_new := is_new and card.buried < ON_TOP and self.is_in_centre(card.at):
            self._places.append(_Place(card, next_look_ns=card.time_ns + LOOK_EVERY_NS))
        return is_new

    def _search(self, reader: CardReader, moved: Movement, covered: Mask, scan: Scan) -> None:
        """For new piles: wherever a change has come to rest, and now and then everywhere."""
        seen, now_ns, (height, width) = moved.seen, moved.seen.time_ns, covered.shape
        is_due = now_ns - self._searched_ns >= SEARCH_EVERY_NS * (1 if self._lengths else 2)
        if not (is_due or moved.is_glance):
            return
        self._searched_ns, side = now_ns, max(height, width) * seen.shrink
        guesses = [share * side for share in FIRST_GUESSES if share * side > LEAST_GUESS_PX]
        guesses = [self.card_px] if self.card_px else guesses or [LEAST_GUESS_PX]
        is_calm = (seen.still_ms >= CALM_MS) & ~near(covered)
        rested = seen.changed & self._unsearched & is_calm & moved.watched
        self._unsearched = (self._unsearched | (seen.still_ms < LATELY_MS)) & ~rested
        boxes = self._boxes(seen, rested.view(np.uint8), is_calm, guesses[0])
        since_ns = now_ns - self._swept_ns
        has_stirred = int(seen.still_ms.min()) * MS < since_ns + LOOK_EVERY_NS
        if since_ns >= (SWEEP_EVERY_NS if has_stirred else SWEEP_AT_REST_NS):
            self._swept_ns, boxes = now_ns, [(0j, complex(width, height))]
        finds = [
            find
            for box in boxes
            for px in guesses
            for find in reader.find(map(seen.on_table, box), 0.7 * px, px)
        ]
        for outline, score in sorted(finds, key=lambda find: -find[1]):
            at, angle, length = pose_of(outline)
            is_known = any(place.top.lengths_to(at) < SAME_PLACE for place in self._places)
            if is_known or (self._lengths and not self.is_in_centre(at)):
                continue
            card = reader.read(outline)
            if card and card.confidence > 0.8 and score > 0.5 and not self._lengths:
                self._lengths.append(card.length)
            if card and card.confidence > 0.3 and self._lengths and self._add(card):
                scan.readings.append(self._described(card, seen, covered))
            elif score > 0.7 and not (card and card.confidence > 0.3) and self.is_in_centre(at):
                unread = Reading(now_ns, rounded(at), round(angle, 3), round(length, 1), ())
                scan.readings.append(self._described(unread, seen, covered))

    def _boxes(
        self, seen: MotionFrame, rested: Mask, is_calm: Mask, px: float
    ) -> list[tuple[complex, complex]]:
        for place in self._places:
            at, radius = seen.in_small(place.top.at), 0.62 * place.top.length / seen.shrink
            cv2.circle(rested, (round(at.real), round(at.imag)), round(radius), 0, -1)
        least = LEAST_AREA * (px / seen.shrink) ** 2
        if cv2.countNonZero(rested) < least / 2:
            return []
        joined = near(rested).view(np.uint8)
        parts = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        large = (cv2.boundingRect(part) for part in parts if cv2.contourArea(part) > 2 * least)
        return [
            (complex(x, y), complex(x + w, y + h))
            for x, y, w, h in large
            if not self._lengths
            or (
                self.is_in_centre(seen.on_table(complex(x + w / 2, y + h / 2)), px)
                and _edges(seen, is_calm, np.s_[y : y + h, x : x + w])
                > LEAST_EDGE * px / seen.shrink
            )
        ]

    def _described(self, card: Reading, seen: MotionFrame, covered: Mask) -> Reading:
        then, now = patch(self._first, card), patch(seen, card)
        return replace(
            card, alone=is_alone(card, seen, covered), was_there=bool(then @ now > WAS_THERE)
        )

    def _look(
        self, place: _Place, reader: CardReader, moved: Movement, covered: Mask, scan: Scan
    ) -> None:
        last, seen, now_ns = place.top, moved.seen, moved.seen.time_ns
        place.looks += 1
        place.next_look_ns = now_ns + LOOK_EVERY_NS * min(place.looks, 4) ** 2
        plain, face = place.settled or (None, None)
        if plain and _is_untouched(plain, float(face @ patch(seen, plain)), reader):
            place.top, place.face, place.needs_a_look = plain, face, False
            scan.readings.append(replace(plain, time_ns=now_ns))
            return
        is_own = moved.is_own(last.at)
        if is_own and _shows_the_same(place, seen):
            card: Reading | None = replace(last, time_ns=now_ns)
        else:
            card = self._top_card(place, reader, is_own)
            place.face = patch(seen, card) if card else None
        if card is None:
            place.misses += 1
            if place.misses == MOST_MISSES // 2:  # The last card read may have been carried past.
                place.top = place.lain or last
            if place.misses >= MOST_MISSES:
                self._places.remove(place)
                scan.bare.append(last.at)
            return
        scan.readings.append(card := self._described(card, seen, covered))
        place.top, place.misses, place.lain = card, 0, card if card.alone else place.lain
        if plain and not _is_unmoved(card, plain):
            place.settled = None
        if (
            _is_unmoved(card, last)
            and card.alone
            and last.alone
            and (card.confidence > PLAIN or place.looks >= MOST_LOOKS)
        ):
            place.settled, place.needs_a_look = (card, patch(seen, card)), False
            self._lengths.append(card.length)
        twins = (p for p in self._places if card.lengths_to(p.top.at) < 0.3)
        if next(twins) is not place:
            self._places.remove(place)

    def _top_card(self, place: _Place, reader: CardReader, is_own: bool) -> Reading | None:
        """A settled card that an arm has only passed over needs no finder, and nor does one that
        has not stirred since it was found. That leaves out a card that a neighbour half covers, but
        it is still there. On a player's own pile, any card will do that lies plainly on top."""
        last, zoom = place.top, ZOOMS[place.misses % len(ZOOMS)]
        is_known = is_own or place.settled or (place.looks > 1 and last.confidence > PLAIN)
        again = reader.read(last.outline) if is_known else None
        if again and again.confidence > PLAIN and again.buried < 0.05:
            is_near = last.lengths_to(again.at) < 0.3
            if is_near if is_own else _is_unmoved(again, last):
                return again
        for outline, _ in reader.find([last.at], 1.06 * last.length, last.length * zoom)[:3]:
            at = pose_of(outline)[0]
            nearest = min(self._places, key=lambda other: other.top.lengths_to(at))
            is_here = nearest is place and last.lengths_to(at) < SAME_PLACE
            if is_here and (card := reader.read(outline)) and card.buried < 0.3:
                return card
        card = again if is_known else reader.read(last.outline)
        return card if card and last.lengths_to(card.at) < 0.3 else None


def _shows_the_same(place: _Place, seen: MotionFrame) -> bool:
    """Whether to read it again would be to read the same picture, which was plain."""
    if place.face is None or place.top.confidence < PLAIN:
        return False
    return bool(place.face @ patch(seen, place.top) > IDENTICAL)


def _is_untouched(plain: Reading, likeness: float, reader: CardReader) -> bool:
    """In a squared pile, a 3 that is uncovered looks very like the 2 that lay on it."""
    again = reader.read(plain.outline) if UNTOUCHED < likeness < IDENTICAL else None
    is_another = again is not None and again.name != plain.name and again.confidence > PLAIN
    return likeness > UNTOUCHED and not is_another


def _is_unmoved(card: Reading, last: Reading) -> bool:
    """As nearly as two readings of one card agree."""
    is_near = abs(card.at - last.at) < 0.04 * card.length
    return card.name == last.name and is_near and turn_between(card.angle, last.angle) < 0.06


def is_alone(card: Reading, seen: MotionFrame, covered: Mask) -> bool:
    return card.masked < 0.08 and seen.share(covered, card.at, 0.55 * card.length) < 0.03
