"""Reading the cards that the motion model sees, with as few runs of the reader as will do."""

from __future__ import annotations

from dataclasses import replace

from referee.inference.observations import (
    MS,
    ON_TOP,
    SLOW,
    Reading,
    TrackPoint,
    outline_of,
)
from referee.tracking.background import Mask, MotionFrame
from referee.tracking.card_reader import CardReader
from referee.tracking.movement import Movement
from referee.tracking.pile_scanner import LOOK_EVERY_NS, PileScanner, is_alone

FASTEST_READ, LEAST_SHOWN = 9.0, 0.25
"""In card lengths a second, and as a share of the card."""
TRY_AGAIN_NS = 120 * MS
"""For a card that would not read, unless something stirs on it sooner."""


class MovingCards:
    def __init__(self, first_ns: int, scanner: PileScanner) -> None:
        self._read_ns, self._scanner = first_ns, scanner
        self._last: list[Reading] = []
        self._unread: list[TrackPoint] = []

    def read(
        self, cards: list[TrackPoint], reader: CardReader, moved: Movement, covered: Mask
    ) -> list[TrackPoint]:
        """The same cards, each with any reading."""
        seen = moved.seen
        if seen.time_ns - self._read_ns < LOOK_EVERY_NS:
            return cards
        px, self._read_ns = self._scanner.card_px, seen.time_ns
        self._unread = [
            card
            for card in self._unread
            if seen.time_ns - card.time_ns < TRY_AGAIN_NS and _is_calm(seen, card.at, px)
        ]
        cards = [self._with_reading(card, reader, moved, covered, px) for card in cards]
        self._last = [card.reading for card in cards if card.reading]
        return cards

    def _with_reading(
        self, card: TrackPoint, reader: CardReader, moved: Movement, covered: Mask, px: float
    ) -> TrackPoint:
        """Among players' own cards, only one that may be lying on a pile is of any use."""
        seen, fastest = moved.seen, SLOW if moved.is_own(card.at) else FASTEST_READ
        is_legible = abs(card.velocity) < fastest * px and card.shown > LEAST_SHOWN
        is_tried = any(abs(card.at - other.at) < 0.1 * px for other in self._unread)
        if not is_legible or is_tried or not self._scanner.is_in_centre(card.at):
            return card
        if (reading := self._unchanged(card, seen)) is None:
            # As a card fades into the table at rest its mark wanders, onto the cards under it.
            if self._scanner.will_read(card.at, card.held < 0.5) and _is_calm(seen, card.at, px):
                return card
            reading = reader.read(outline_of(card.at, card.angle or 0, px))
        if reading is None or abs(reading.at - card.at) > 0.3 * px:
            self._unread.append(card)
            return card
        is_free = card.held < 0.5 and is_alone(reading, seen, covered)
        return replace(card, reading=replace(reading, alone=is_free))

    def _unchanged(self, card: TrackPoint, seen: MotionFrame) -> Reading | None:
        """The last reading there, if it was plain and nothing has stirred on the card since."""
        for last in self._last:
            is_plain = last.confidence > 0.95 and last.buried < ON_TOP
            is_same = is_plain and abs(last.at - card.at) < 0.15 * last.length
            if is_same and _is_calm(seen, last.at, last.length):
                return replace(last, time_ns=seen.time_ns)
        return None


def _is_calm(seen: MotionFrame, at: complex, card_px: float) -> bool:
    return seen.share(seen.moving, at, 0.45 * card_px) < 0.01
