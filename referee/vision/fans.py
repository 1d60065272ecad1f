"""Counting fans and overlapping rows, by their corner indices."""

from __future__ import annotations

import cmath
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from referee.perspective import CARD_WIDTH
from referee.vision import counter, indices
from referee.vision.counter import CounterDetection
from referee.vision.geometry import Quad, area, groups, rectangle, share_within, shared_area
from referee.vision.indices import CornerIndex

FANNED = 0.5
"""A card with this share under or over another is beyond the counter."""
SAME_MIDDLE, MOST_TURN = 0.4, math.radians(22)
"""In card lengths: between where two indices put one card's middle."""
SAME_NAME, IN_VIEW, LEAST_SHIFT = 0.6, 0.8, 0.15
MOST_SIZE_RATIO, WHOLLY_SHOWN, LEAST_GAP = 1.4, 0.75, 0.3
"""The last is in index heights. Where cards lie closer than this, one may be hidden."""


def _likeness(a: CornerIndex, b: CornerIndex) -> float:
    return float((a.odds * b.odds).sum() ** 0.5)


def _is_read(index: CornerIndex) -> bool:
    return index.score > indices.CERTAIN and bool(index.odds.max() > SAME_NAME)


def _misfit(a: CornerIndex, b: CornerIndex) -> float:
    """Under 1 for two corners of one card. A covered card's index may not show which side it is
    on, so two of one name need only lie where a card's corners could."""
    length, turn = (a.length + b.length) / 2, abs(cmath.phase(a.down / b.down))
    way, turned = a.down / abs(a.down), min(turn, math.pi - turn) / MOST_TURN
    gap, apart = (b.at - a.at) / way / length, (b.middle - a.middle) / way / length / SAME_MIDDLE
    if abs(gap) < 0.35 or abs(gap.imag) > CARD_WIDTH * 1.15:
        return math.inf
    if _likeness(a, b) > SAME_NAME:
        return math.hypot(apart.real, turned) / 2
    return 0.5 + math.hypot(abs(apart), turned) / 1.5 if turn > math.pi / 2 else math.inf


def _by_card(found: Sequence[CornerIndex]) -> list[list[CornerIndex]]:
    """Each card's indices, the likeliest first. One that is misread still joins its own card,
    unless it is plainly read and that card has two already."""
    cards = {index: [index] for index in found}
    pairs = ((_misfit(a, b), a, b) for a, b in itertools.combinations(found, 2))
    for misfit, a, b in sorted(pairs, key=lambda pair: pair[0]):
        alone = [index for index in (a, b) if len(cards[index]) == 1]
        is_free = _likeness(a, b) > SAME_NAME or len(alone) == 2 or not all(map(_is_read, alone))
        corners = itertools.product(cards[a], cards[b])
        if misfit < 1 and is_free and all(abs(c.at - d.at) > 0.3 * c.length for c, d in corners):
            joined = sorted(cards[a] + cards[b], key=lambda index: -index.score)
            cards |= dict.fromkeys(joined, joined)
    return [card for index, card in cards.items() if card[0] is index]


def _placed(card: Sequence[CornerIndex]) -> CornerIndex:
    """The card's likeliest index. Two in opposite corners tell best where its middle is."""
    a, b = max(itertools.product(card, card), key=lambda pair: abs(pair[0].at - pair[1].at))
    gap = (b.at - a.at) / a.down * abs(a.down) / a.length
    is_diagonal = min(abs(gap.real), abs(gap.imag)) > 0.3 and _is_read(a) and _is_read(b)
    return replace(card[0], middle=(a.at + b.at) / 2) if is_diagonal else card[0]


def _among(
    group: Sequence[CornerIndex], whole: Sequence[CounterDetection]
) -> list[CounterDetection]:
    outlines = [index.corners for index in group]
    return [c for c in whole if c.is_counted and share_within(c.corners, outlines) > FANNED]


def _is_dealt_out(group: Sequence[CornerIndex], whole: Sequence[CounterDetection]) -> bool:
    """A covered card's index can be taken for that of a card under its neighbour. So it is no fan
    if there is a card beside it for each index that the counter lacks."""
    cards = _among(group, whole)
    outlines = [card.corners for card in cards]
    beside = [
        card
        for card in whole
        if card.is_certain and card not in cards and share_within(card.corners, outlines) > 0
    ]
    return all(card.is_certain for card in cards) and 0 < len(group) - len(cards) <= len(beside)


def _is_fan(group: Sequence[CornerIndex], whole: Sequence[CounterDetection]) -> bool:
    """Whether cards that touch are a fan. It takes two plain ones that face one way and lie one on
    the other: mostly so, or partly if the counter has missed some."""
    read = list(filter(_is_read, group))
    least = FANNED / 2 if len(read) > len(_among(group, whole)) else FANNED
    return any(
        shared_area(a.corners, b.corners) > least * area(a.corners)
        for a, b in itertools.combinations(read, 2)
        if _likeness(a, b) < SAME_NAME and _lie_alike(a, b)
    )


def _lie_alike(a: CornerIndex, b: CornerIndex) -> bool:
    """Two cards do, either way up. One card's own corners lie at its two ends."""
    is_same_way = abs(cmath.phase(a.down / b.down)) < math.pi / 2
    return is_same_way or abs(a.middle - b.middle) > LEAST_SHIFT * a.length


def _is_plain(index: CornerIndex, fan: Sequence[CornerIndex], picture: Quad) -> bool:
    """A deck has one of each card, and a fan at the picture's edge may go on beyond it."""
    others = [other for other in fan if other is not index]
    gap = min(abs(index.at - other.at) for other in others) / abs(index.down)
    is_clear = index.score > indices.CERTAIN and index.shown > WHOLLY_SHOWN and gap > LEAST_GAP
    is_twice = any(_likeness(index, other) > SAME_NAME for other in others)
    return is_clear and not is_twice and share_within(index.corners, [picture]) > IN_VIEW


def with_fans(
    whole: Sequence[CounterDetection], found: Sequence[CornerIndex], size: Sequence[int]
) -> list[CounterDetection]:
    """In a fan, the indices replace whatever the counter made of it. `size` is the picture's."""
    if not (plain := [abs(index.down) for index in found if index.score > indices.CERTAIN]):
        return list(whole)
    usual_px = median(plain)
    sized = [
        index
        for index in found
        if index.score > indices.CERTAIN
        or 1 / MOST_SIZE_RATIO < abs(index.down) / usual_px < MOST_SIZE_RATIO
    ]
    cards = list(map(_placed, _by_card(sized)))
    counted = [card for card in cards if card.score > indices.COUNTED]
    touching = [[counted[n] for n in ns] for ns in groups([c.corners for c in counted], 0.9)]
    fans = [g for g in touching if _is_fan(g, whole) and not _is_dealt_out(g, whole)]
    outlines = [index.corners for fan in fans for index in fan]
    fanned = [
        CounterDetection(
            index.corners,
            1 if _is_plain(index, fan, rectangle(0, 0, *size)) else counter.COUNTED,
            0,
        )
        for fan in fans
        for index in fan
    ]
    faint = [c for c in cards if c not in counted and share_within(c.corners, outlines) > FANNED]
    spare = [g[0] for g in touching if g not in fans and len(g) > len(_among(g, whole)) > 0]
    doubts = [CounterDetection(c.corners, counter.WORTH_A_DOUBT, 0) for c in (*faint, *spare)]
    apart = [card for card in whole if share_within(card.corners, outlines) < FANNED]
    return [*apart, *fanned, *doubts]
