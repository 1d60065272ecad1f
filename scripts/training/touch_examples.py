"""Clips of each pile in a saved stream, with the touches and lifts that the truth has there."""

from __future__ import annotations

import cmath
import json
import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.drawing.random_choices import Rng, pick
from datasets.evaluation.metrics import Json
from referee.inference.observations import BACK, Snapshot
from referee.inference.pile_clips import STEP_NS, Clip, RecentPoints, Surroundings
from referee.inference.piles import Pile
from referee.inference.table_piles import TablePiles
from referee.inference.touch_network import LIFT, TOUCH
from referee.tracking import stream

NEAR = 0.55
"""In card lengths: a play this near to a pile's middle is on it."""
MARGIN, LONGEST = 14, 200
"""In steps: the calm that a clip keeps at either end, and the most that it lasts."""
TURNING_NS = 1_500_000_000
"""The truth has no touch for turning a finished pile over, so that much before it is left out."""
EVENT = np.dtype([("kind", "i4"), ("time", "f4"), ("way", "c8")])


@dataclass(frozen=True)
class Example:
    """`events` are of the type EVENT."""

    clip: Clip
    events: NDArray[Any]


def plays_on(pile: Pile, truth: Json, snapshots: Sequence[Snapshot]) -> list[Json]:
    """The true plays, each with the `way` of its arm in table pixels."""
    plays = []
    for play in truth["plays"]:
        time_ns = round(play["time"] * 1e9)
        index = bisect_left(snapshots, time_ns + 200_000_000, key=lambda seen: seen.time_ns)
        camera = snapshots[min(index, len(snapshots) - 1)].camera
        at, arm = (camera.on_table(complex(*play[key])) for key in ("at", "arm"))
        middle, length = pile.place_at(time_ns)
        if abs(at - middle) < NEAR * length:
            plays.append(play | {"way": arm - at})
    return plays


def _within(events: NDArray[Any], until: float) -> NDArray[Any]:
    return np.asarray(events[(events["time"] > 0) & (events["time"] < until)])


def _busy_spans(whole: Clip, events: NDArray[Any]) -> Iterator[tuple[int, int]]:
    near = (points["time"][np.abs(points["at"]) < 1] for points in (whole.hands, whole.cards))
    times = np.unique(np.concatenate([*near, events["time"]]).round().astype(int))
    for run in np.split(times, np.flatnonzero(np.diff(times) > MARGIN) + 1) if len(times) else ():
        for part in np.array_split(run, 1 + (run[-1] - run[0]) // LONGEST):
            yield part[0] - MARGIN, (part[-1] - part[0]) // 2 * 2 + 2 * MARGIN


def examples(path: Path) -> Iterator[Example]:
    """Of a stream with no gap."""
    truth, snapshots = json.loads(path.with_suffix(".json").read_text()), list(stream.load(path))
    table, points, passing = TablePiles(snapshots[0]), RecentPoints(), list[Pile]()
    for seen in snapshots:
        table.see(seen, 0)
        points.see(seen)
        passing += (faded := table.faded())
        table.piles = [pile for pile in table.piles if pile not in faded]
    for pile in (p for p in (*table.piles, *passing) if any(r.lying_ns for r in p.rests)):
        around, rows = Surroundings(pile, table.piles, snapshots[-1]), []
        for play in plays_on(pile, truth, snapshots):
            way = around.turned(play["way"] / abs(play["way"]))
            times = (TOUCH, play["time"]), (LIFT, play.get("lifted"))
            rows += [(kind, s * 1e9 / STEP_NS, way) for kind, s in times if s is not None]
        events = np.array(rows, EVENT)
        backs = (r.first_ns for r in pile.rests if r.is_released and r.names.name == BACK)
        end_ns = min(pile.rests[-1].last_ns, next(backs, math.inf) - TURNING_NS) + TURNING_NS / 3
        whole = around.clip(points, 0, snapshots[-1].time_ns // STEP_NS + 1)
        for first, steps in _busy_spans(whole, events):
            if pile.rests[0].first_ns < (first + steps) * STEP_NS and first * STEP_NS < end_ns:
                own = events.copy()
                own["time"] -= first
                yield Example(around.clip(points, first, steps), _within(own, steps - 1))


def spoiled(rng: Rng, example: Example) -> Example:
    """The same from another side and at another pace, seen by a worse camera, and perhaps before it
    has ended."""
    clip, events = example.clip, example.events.copy()
    turn, is_mirrored = cmath.rect(1, rng.uniform(0, math.tau)), rng.random() < 0.5
    slower, later = math.exp(rng.normal(0.06, 0.2)), rng.uniform(-0.5, 0.5)
    steps = round(clip.steps * slower / 2) * 2
    now = rng.uniform(MARGIN, steps) if rng.random() < 0.15 else clip.now * slower
    frames = clip.frames[rng.random(len(clip.frames)) >= pick(rng, (0, 0, 0, 0.05, 0.2, 0.5))]

    def moved(ways: NDArray[Any]) -> NDArray[Any]:
        return np.asarray((ways.conj() if is_mirrored else ways) * turn)

    def noise(count: int, size: float) -> NDArray[Any]:
        return np.asarray(rng.normal(0, size, (count, 2)) @ [1, 1j])

    def shown(rows: NDArray[Any], lost: float) -> NDArray[Any]:
        is_kept = np.isin(rows["time"].round(1), frames.astype("f4").round(1))
        rows = rows[is_kept & (rng.random(len(rows)) >= lost)]
        rows["time"] = rows["time"] * slower + later
        return rows[rows["time"] <= now]

    def points(rows: NDArray[Any], lost: float, off: float) -> NDArray[Any]:
        rows, size = shown(rows, lost), rng.uniform(0.9, 1.1)
        if rng.random() < 0.25:  # It is lost for a spell, as under an arm.
            rows = rows[np.abs(rows["time"] - rng.uniform(0, steps)) > rng.uniform(2, 8)]
        shake = noise(len(rows), rng.uniform(0, 0.03)) + noise(1, off)
        rows["at"] = moved(rows["at"]) * size + shake
        rows["arm"] = moved(rows["arm"]) * (1 + noise(len(rows), 0.05) + noise(1, 0.06))
        rows["velocity"] = moved(rows["velocity"]) * size / slower
        rows["score"] = np.minimum(1, rows["score"] * rng.uniform(0.75, 1.3))
        return rows

    events["time"], events["way"] = events["time"] * slower + later, moved(events["way"])
    clip = replace(
        clip, steps=steps, now=now, frames=frames[frames * slower + later <= now] * slower + later,
        bare=clip.bare[clip.bare * slower <= now] * slower,
        hands=points(clip.hands, pick(rng, (0, 0, 0.1, 0.4, 0.9)), 0.07),
        cards=points(clip.cards, pick(rng, (0, 0, 0.1, 0.3)), 0.02),
        looks=shown(clip.looks, pick(rng, (0, 0, 0.3))),
    )  # fmt: skip
    return Example(clip, _within(events, min(now, steps - 1)))
