"""The questions that inference meets in a saved stream, each with its answer from the truth."""

from __future__ import annotations

import cmath
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from datasets.evaluation.metrics import Json
from referee.game.seats import Seat
from referee.inference.card_votes import name_question
from referee.inference.landings import UNHURRIED_NS, LandingFinder
from referee.inference.pile_evidence import Touch, View
from referee.inference.seat_chances import FEATURES
from referee.inference.spotting import SAME_ARM, SAME_EVENT_NS
from referee.inference.weights import Features, Weights
from referee.tracking import stream
from scripts.training.touch_examples import plays_on


@dataclass(frozen=True)
class Example:
    """The option at the index `right` is the true one."""

    question: str
    options: Sequence[Features]
    right: int


@dataclass(frozen=True)
class Replay:
    """A whole stream with no gap, once it has been watched. `plays` has the true plays on each of
    the finder's piles."""

    truth: Json
    finder: LandingFinder
    plays: list[list[Json]]

    @classmethod
    def of(cls, path: Path, weights: Weights) -> Replay:
        truth = json.loads(path.with_suffix(".json").read_text("utf-8"))
        seats = [Seat.parse(f"{name}={hours}") for name, hours in truth["seats"].items()]
        snapshots = list(stream.load(path))
        finder = LandingFinder(snapshots[0], seats, weights)
        for seen in snapshots:
            finder.see(seen, UNHURRIED_NS)
        finder.settle()
        return cls(truth, finder, [plays_on(pile, truth, snapshots) for pile in finder.watches])

    def true_touches(self) -> Iterator[tuple[Touch, Json]]:
        for watch, plays in zip(self.finder.watches.values(), self.plays, strict=True):
            for play in plays:
                its = [touch for touch in watch.touches if _is_of(touch, play)]
                if len(its) == 1 and sum(_is_of(its[0], other) for other in plays) == 1:
                    yield its[0], play

    def examples(self) -> Iterator[Example]:
        deck, arms = self.finder.last.deck, self.finder.arms
        names, touches = [seat.name for seat in arms.seats], dict(self.true_touches())
        features = arms.seat_features(touches)
        for touch, play in touches.items():
            options = [dict(zip(FEATURES, row, strict=True)) for row in features[touch.arm]]
            yield Example("seat", options, names.index(play["player"]))
            if touch.names.name:
                is_right = touch.names.name == deck.read_as(deck.by_name[play["card"]])
                yield Example(name_question(deck, True), [{}, touch.names.features], is_right)
        for watch, plays in zip(self.finder.watches.values(), self.plays, strict=True):
            views = {one.rest: one for one in watch.evidence if isinstance(one, View)}
            for view in (view for view in views.values() if view.is_released):
                if (top := _top(plays, view.time_ns / 1e9)) and view.names.name in deck.by_name:
                    is_right = view.names.name == deck.read_as(deck.by_name[top["card"]])
                    yield Example(name_question(deck, False), [{}, view.names.features], is_right)


def _is_of(touch: Touch, play: Json) -> bool:
    is_level = abs(touch.time_ns - play["time"] * 1e9) < SAME_EVENT_NS
    return is_level and abs(cmath.phase(touch.spotted.way / play["way"])) < 1.5 * SAME_ARM


def _top(plays: Sequence[Json], time_s: float) -> Json | None:
    lying = (play for play in plays if play["time"] - 0.05 < time_s < play.get("lifted", math.inf))
    return max(lying, key=lambda play: play["time"], default=None)
