"""Reading a whole picture, with no idea how large its cards are."""

from __future__ import annotations

from collections.abc import Iterable

from referee.vision.finder import Find, Finder
from referee.vision.geometry import Picture, area, length, overlap, shared_area
from referee.vision.layout import FINDER_CARD_PX
from referee.vision.reader import Reader
from referee.vision.sighting import Sighting

LEAST_SCORE = 0.15
SMALLEST_CARD_PX = 50
MOST_FINDER_PX = 1400
SCALE_STEP = 1.6
MOST_BURIED = 0.33


def _scales(picture: Picture) -> list[float]:
    """From a card that fills the picture down to one too small to read."""
    side = max(picture.shape[:2])
    most = min(FINDER_CARD_PX[0] / SMALLEST_CARD_PX * SCALE_STEP, MOST_FINDER_PX / side)
    scales = [FINDER_CARD_PX[1] * 1.2 / side]
    while scales[-1] * SCALE_STEP <= most:
        scales.append(scales[-1] * SCALE_STEP)
    return scales


def uncovered(sightings: Iterable[Sighting]) -> list[Sighting]:
    """Leaves out buried cards. Of two that claim the same place, the clearer one stays."""
    kept: list[Sighting] = []
    for one in sorted(sightings, key=lambda s: s.buried + s.masked / 2 - s.confidence):
        shares = (
            shared_area(one.corners, other.corners) / min(area(one.corners), area(other.corners))
            for other in kept
        )
        if one.buried <= MOST_BURIED and all(share < 0.5 for share in shares):
            kept.append(one)
    return kept


def read_picture(picture: Picture, finder: Finder, reader: Reader) -> list[Sighting]:
    """The uncovered cards, from left to right."""
    low, high = FINDER_CARD_PX
    finds = [
        find
        for scale in _scales(picture)
        for find in finder.find(picture, scale, LEAST_SCORE)
        if low * 0.8 <= length(find.corners) * scale <= high * 1.25
    ]
    tried: list[Find] = []
    for find in sorted(finds, key=lambda find: -find.score):
        if all(overlap(find.corners, other.corners) < 0.8 for other in tried):
            tried.append(find)
    sightings = (reader.read(picture, find.corners) for find in tried)
    return sorted(uncovered(s for s in sightings if s), key=lambda s: s.centre[0])
