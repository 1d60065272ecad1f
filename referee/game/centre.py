"""A centre zone to offer, from where a round's foundations lay."""

from __future__ import annotations

from referee.game.outcome import Outcome

MARGIN, LEAST_PILES, MOST_OF_THE_PICTURE = 1.5, 4, 0.8
"""The first is in card lengths: the next round's piles will not lie just where these did."""


def centre_around(
    outcome: Outcome, size: tuple[int, int]
) -> tuple[tuple[float, float], ...] | None:
    """Its corners, in shares of the picture. None if it would leave little out."""
    landings = [ruling.landing for ruling in outcome.rulings if ruling.stands and ruling.sure]
    if len({landing.pile for landing in landings}) < LEAST_PILES:
        return None
    margin_px = MARGIN * max(landing.card_px for landing in landings)
    (left, right), (top, bottom) = (
        (max(0, (min(places) - margin_px) / side), min(1, (max(places) + margin_px) / side))
        for side, *places in zip(size, *(landing.at for landing in landings), strict=True)
    )
    if not 0 < (right - left) * (bottom - top) < MOST_OF_THE_PICTURE:
        return None
    return (left, top), (right, top), (right, bottom), (left, bottom)
