"""Drawing what was seen on its frames, so that a user can see why a table fails."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from referee.inference.observations import MS, Reading, Snapshot, TrackPoint, outline_of
from referee.vision.geometry import Picture

TRAIL_NS, READING_NS = 400 * MS, 250 * MS
_TRACK, _ARM, _READ, _UNREAD = (255, 0, 255), (255, 220, 0), (80, 220, 60), (0, 180, 255)
Paint = tuple[int, int, int]


def by_time(snapshots: Iterable[Snapshot]) -> dict[int, Snapshot]:
    """Points that waited for a card's size are given back to their own frames."""
    frames: dict[int, Snapshot] = {}
    for seen in snapshots:
        frames[seen.time_ns] = seen
        for time_ns in {point.time_ns for point in (*seen.cards, *seen.hands)} & frames.keys():
            frames[time_ns] = replace(
                frames[time_ns],
                card_px=seen.card_px,
                cards=tuple(card for card in seen.cards if card.time_ns == time_ns),
                hands=tuple(hand for hand in seen.hands if hand.time_ns == time_ns),
            )
    return frames


class Overlay:
    """Tracked cards are magenta and arms blue. Readings are green, or orange if they are unsure."""

    def __init__(self) -> None:
        self._points: deque[TrackPoint] = deque()
        self._readings: list[Reading] = []

    def draw(self, picture: Picture, seen: Snapshot, captions: Sequence[str] = ()) -> Picture:
        """On the frame's own picture, of any size."""
        scale, unit = picture.shape[1] / seen.size[0], max(1, round(picture.shape[1] / 640))
        self._remember(seen)

        def pixels(places: Iterable[complex]) -> Picture:
            shown = (seen.camera.in_picture(at) * scale for at in places)
            return np.array([(at.real, at.imag) for at in shown]).round().astype(np.int32)

        def line(places: Iterable[complex], paint: Paint, is_closed: bool = False) -> None:
            cv2.polylines(picture, [pixels(places)], is_closed, paint, unit, cv2.LINE_AA)

        def write(text: str, at: Sequence[int], paint: Paint) -> None:
            font = cv2.FONT_HERSHEY_SIMPLEX, 0.45 * unit
            (width, height), drop = cv2.getTextSize(text, *font, unit)
            cv2.rectangle(
                picture, (at[0], at[1] - height - 2), (at[0] + width, at[1] + drop), paint, -1
            )
            cv2.putText(picture, text, at, *font, (0, 0, 0), unit, cv2.LINE_AA)

        trails = defaultdict(list)
        for point in self._points:
            trails[point.track].append(point.at)
        for trail in trails.values():
            line(trail, _TRACK)
        for hand in seen.hands:
            line([hand.at, hand.at + hand.arm * 3 * seen.card_px], _ARM)
        for card in seen.cards:
            line(outline_of(card.at, card.angle or 0, seen.card_px), _TRACK, is_closed=True)
        for reading in self._readings:
            paint = _READ if reading.confidence > 0.8 else _UNREAD
            line(reading.outline, paint, is_closed=True)
            at = pixels([reading.at - (0.4 + 0.5j) * reading.length])[0].tolist()
            name = reading.name or "?"
            name = name.replace("6", "9") if reading.nine > 0.5 else name
            write(f"{name} {reading.confidence:.2f}", at, paint)
        for row, caption in enumerate(captions, 1):
            write(caption, (4, 18 * unit * row), (255, 255, 255))
        return picture

    def _remember(self, seen: Snapshot) -> None:
        if seen.begins:
            self._points.clear()
        self._points += seen.cards
        while self._points and seen.time_ns - self._points[0].time_ns > TRAIL_NS:
            self._points.popleft()
        lying = [
            old for old in self._readings if old.alone and seen.time_ns - old.time_ns < READING_NS
        ]
        self._readings = []
        for new in (*seen.readings, *(card.reading for card in seen.cards if card.reading), *lying):
            if all(abs(new.at - other.at) > new.length / 3 for other in self._readings):
                self._readings.append(new)
