"""Marking a round's report against its truth."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any

Json = dict[str, Any]
NEAR_CARDS, NEAR_S = 0.6, 1.5
UNDECIDABLE_S = 0.1
"""Between two rivals. Calling such a race too close is right, and counts as no question."""


def _asked(play: Json) -> bool:
    return not play["sure"]


def _distance(real: Json, play: Json, card_px: float) -> tuple[bool, bool, float] | None:
    """How unlike a reported play is to a true one, or None if it cannot be that one."""
    after, by = play["landed"]
    off_s = abs(real["time"] - min(max(real["time"], after), by))
    other_card = play["card"] != real["card"]
    far = math.dist(play["at"], real["at"]) >= NEAR_CARDS * card_px or off_s >= NEAR_S
    if far or (other_card and not _asked(play)):
        return None
    return other_card, play["player"] != real["player"], off_s


def paired(truth: Json, plays: list[Json]) -> list[tuple[Json | None, Json | None]]:
    """Each true play with its report, and then the reports of nothing."""
    options = sorted(
        (distance, i, j)
        for i, real in enumerate(truth["plays"])
        for j, play in enumerate(plays)
        if (distance := _distance(real, play, truth["card_px"]))
    )
    pairs: dict[int, int] = {}
    for _, i, j in options:
        if j not in pairs.values():
            pairs.setdefault(i, j)
    found = [(r, plays[pairs[i]] if i in pairs else None) for i, r in enumerate(truth["plays"])]
    return [*found, *((None, play) for j, play in enumerate(plays) if j not in pairs.values())]


def count_results(truth: Json, plays: list[Json]) -> Counter[str]:
    """Counts of plays that stand, are credited, make a score silently wrong, are sure, and are
    asked about, and of races left undecided. The first two are also given by player, as
    "stands NAME" and "credited NAME"."""
    counts: Counter[str] = Counter()
    for real, play in paired(truth, plays):
        right = tie = False
        if real and play and (play["card"], play["player"]) == (real["card"], real["player"]):
            tie = play["ruling"] == "too_close" and real.get("race_gap", 1) < UNDECIDABLE_S
            right = tie or play["ruling"] == real["ruling"]
        if real and real["ruling"] == "stands":
            counts.update(["stands", f"stands {real['player']}"])
            counts.update(["credited", f"credited {real['player']}"] * right)
        asked = play is not None and _asked(play)
        scoring = any(one and one["ruling"] == "stands" for one in (real, play))
        counts["silent"] += scoring and not right and not asked
        counts["sure"] += (is_sure := play is not None and not asked)
        counts["sure and wrong"] += is_sure and not right
        is_decidable = (
            real and real["ruling"] == "beaten" and real.get("race_gap", 0) >= UNDECIDABLE_S
        )
        counts["undecided"] += bool(is_decidable) and not (right and is_sure)
        counts["questions"] += asked and not tie
    return counts
