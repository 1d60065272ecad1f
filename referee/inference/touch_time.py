"""When a card touched."""

from __future__ import annotations

from referee.game.events import Window
from referee.inference.candidates import Candidate
from referee.inference.observations import MS
from referee.inference.weights import Features, Weights

WINDOW_NS, WIDE_WINDOW_NS = 66 * MS, 200 * MS
"""For a landing that was in view, and one timed by its hand."""


def around(time_ns: int, width_ns: int) -> Window:
    return Window(time_ns - width_ns // 2, time_ns + width_ns // 2)


def touch_time(candidate: Candidate, weights: Weights) -> tuple[Window, Features]:
    """From how the card covered the last of its way. With it come the features, if any."""
    if (arrival := candidate.arrival) is None:
        return candidate.window, {}
    read_ns = candidate.rests[0].first_ns if candidate.rests else None
    if arrival.is_hand:
        time_ns = min(arrival.time_ns, arrival.time_ns if read_ns is None else read_ns)
        return around(time_ns, WIDE_WINDOW_NS), {}
    if arrival.own_travel < 0.3:  # It came out from under the hand, or was turned over on the spot.
        later_ns = min(WIDE_WINDOW_NS, max(0, (read_ns or 0) - arrival.time_ns))
        return around(arrival.time_ns + later_ns // 2, max(later_ns, 2 * WINDOW_NS)), {}
    at = candidate.rests[0].clearest.at if arrival.is_cut and candidate.rests else arrival.at
    far_ns, near_ns, there_ns = (arrival.within_ns(at, distance) for distance in (0.6, 0.25, 0.1))
    features = {
        "always": 1,
        "slowing": min(0.2, (near_ns - far_ns) / 1e9),
        "settling": min(0.12, (there_ns - near_ns) / 1e9),
    }
    time_ns = near_ns + round(weights.sum("time", features) * 1e9)
    if arrival.is_cut and read_ns is not None:
        time_ns = min(time_ns, read_ns)
    blind_ns = max(0, arrival.blind_ns(time_ns) - WINDOW_NS // 2)
    return around(time_ns, WINDOW_NS + min(blind_ns, WINDOW_NS)), features
