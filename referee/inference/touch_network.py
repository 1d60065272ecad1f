"""The small temporal network that spots cards touching a pile, and being lifted off it.

The ways that an arm can lead from the pile are divided into `SECTORS`. The network gives a rate of
each event for each step of time and each sector. `scripts.training.touches` trains it.
"""

from __future__ import annotations

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.inference.pile_clips import Clip

SECTORS, SECTOR_SPREAD = 12, 0.35
"""The second is in radians: about how far an arm's measured direction strays."""
WAYS = np.exp(2j * np.pi * np.arange(SECTORS) / SECTORS).astype("c8")
TOUCH, LIFT = 0, 1
IS_TO_COME = -12
"""Which of the pile's inputs marks the steps that have not been seen yet."""
LAYERS = (1, 1, 0, 2, 3, 0, 4, 1)
"""How far each layer looks back and ahead. One with 0 looks at the other sectors instead. All but
the first and the last work on pairs of steps."""
CONTEXT = 2 * sum(LAYERS) - 1
Parameters = Mapping[str, Any]


def _along(ways: NDArray[Any]) -> NDArray[Any]:
    """Shaped (ways, SECTORS): how well each way suits each sector, up to 1."""
    cosines = (ways[:, None] / (np.abs(ways[:, None]) + 1e-6) * WAYS.conj()).real
    return np.asarray(np.exp((cosines - 1) / SECTOR_SPREAD**2))


def _within(distance: NDArray[Any], radius: float) -> NDArray[Any]:
    return np.asarray(np.exp(-((distance / radius) ** 2)))


def _steps(times: NDArray[Any], clip: Clip) -> NDArray[Any]:
    return np.asarray(np.clip(times.round().astype(int), 0, clip.steps - 1))


def _by_sector(
    clip: Clip, points: NDArray[Any], suits: NDArray[Any], is_card: bool
) -> NDArray[Any]:
    """Shaped (steps, sectors, features), for the point that best suits each step and sector.
    Places and velocities are measured along the sector's way, and across it."""
    steps, turned = _steps(points["time"], clip), WAYS.conj()[: suits.shape[1]]
    merits = suits * (points["score"] * _within(np.abs(points["at"]), 1.3))[:, None]
    best = np.zeros((clip.steps, suits.shape[1]), merits.dtype)
    np.maximum.at(best, steps, merits)
    rows, sectors = np.nonzero((merits == best[steps]) & (suits > 0.03))
    point, turn = points[rows], turned[sectors] if len(turned) > 1 else 0
    at, distance, speed = point["at"] * turn, np.abs(point["at"]), np.abs(point["velocity"])
    columns = [
        np.ones(len(rows)), 2 * point["score"], np.abs(point["arm"]), at.real, at.imag,
        _within(distance, 0.25), _within(distance, 0.6), _within(point["elsewhere"], 0.55),
    ]  # fmt: skip
    if is_card:
        velocity = point["velocity"] * turn * np.log1p(speed) / (2 * speed + 1e-6)
        columns += [point["held"], point["shown"], velocity.real, velocity.imag]
        columns += [np.exp(-speed), np.log1p(speed) / 2, *point["read"].T]
    features = np.zeros((*best.shape, len(columns)), "f4")
    features[steps[rows], sectors] = np.round(  # The tiniest numbers make sums slow.
        np.column_stack(columns) * suits[rows, sectors, None], 4
    )
    return features


def inputs(clip: Clip) -> tuple[NDArray[Any], NDArray[Any]]:
    """What each sector shows, shaped (steps, SECTORS, n), and what the pile does: (steps, 1, m).

    A card belongs to the sector of the arm that holds it, or else to the one that it flies from.
    """
    hands, cards = clip.hands, clip.cards
    held = np.minimum(1, 1.5 * cards["held"] * np.abs(cards["arm"]))[:, None]
    flying = np.minimum(1, np.abs(cards["velocity"]) / 6)[:, None]
    suits = held * _along(cards["arm"]) + (1 - held) * flying * _along(-cards["velocity"]) / 2
    own = _by_sector(clip, hands, _along(hands["arm"]), False), _by_sector(clip, cards, suits, True)
    looks = np.zeros((clip.steps, clip.looks["says"].shape[1] + 3), "f4")
    looks[_steps(clip.looks["time"], clip), 3:] = clip.looks["says"]
    looks[_steps(clip.frames, clip), 0] = looks[_steps(clip.bare, clip), 1] = 1
    looks[:, IS_TO_COME] = np.arange(clip.steps) > clip.now + 0.5
    nearest = _by_sector(clip, cards, np.ones((len(cards), 1), "f4"), True)
    return np.dstack(own), np.dstack([nearest, looks[:, None]])


def logits(parameters: Parameters, own: Any, shared: Any, arrays: ModuleType = np) -> Any:
    """Shaped (steps, SECTORS, 2). A rate is the softplus of its logit. Time wraps round, so a clip
    needs spare steps, and an even number in all. `arrays` is NumPy, or in training PyTorch."""

    def times(values: Any, name: str) -> Any:
        flat = values.reshape(-1, values.shape[2]) @ parameters[name]
        return flat.reshape(*values.shape[:2], -1)

    def layer(state: Any, number: int) -> Any:
        active, (by, axis) = state.clip(0), (LAYERS[number], 0) if LAYERS[number] else (1, 1)
        sides = [arrays.roll(active, by, axis), active, arrays.roll(active, -by, axis)]
        added = parameters[f"bias {number}"]
        if axis:
            added = added + times(arrays.amax(active, 1)[:, None], f"others {number}")
        return state + times(arrays.concatenate(sides, 2), f"layer {number}") + added

    state = layer(times(own, "own") + (times(shared, "shared") + parameters["bias"]), 0)
    pairs = state.reshape(-1, 2, *state.shape[1:])
    coarse = start = pairs.mean(1)
    for number in range(1, len(LAYERS) - 1):
        coarse = layer(coarse, number)
    state = layer((pairs + (coarse - start)[:, None]).reshape(state.shape), len(LAYERS) - 1)
    return times(state.clip(0), "out") + parameters["out bias"]
