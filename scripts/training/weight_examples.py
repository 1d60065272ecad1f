"""The questions that inference met in a saved stream, each with its answer from the truth."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from datasets.evaluation.metrics import Json
from referee.game.seats import Seat
from referee.inference import owners
from referee.inference.arrivals import Arrival
from referee.inference.candidates import Candidate
from referee.inference.landings import LandingFinder
from referee.inference.matching import Choice
from referee.inference.observations import Snapshot
from referee.inference.piles import Pile, Rest
from referee.inference.stacks import OPEN_NS
from referee.inference.weights import Features, Weights
from referee.tracking import stream

NEAR = 0.55
"""In card lengths."""
EARLY_S, LATE_S = 0.25, 0.35
"""How far from the touch a track's stop can be."""


@dataclass(frozen=True)
class Example:
    """Any of the options whose indices are in `right` will do."""

    question: str
    options: Sequence[Features]
    right: list[int]


@dataclass(frozen=True)
class Timing:
    """The touch came `late_s` after the moment that the features are counted from."""

    features: Features
    late_s: float


def _yes_or_no(question: str, features: Features, is_so: bool) -> Example:
    return Example(question, [{}, features], [is_so * 1])


class _Truth:
    """Plays are known by their indices. One with no ruling only hovered."""

    def __init__(self, plays: Sequence[Json], finder: LandingFinder) -> None:
        self.plays, self._finder = plays, finder
        self._names = [seat.name for seat in finder.arms.seats]

    def _near(self, at: complex, time_ns: int, reach: float = NEAR) -> Iterator[tuple[int, Json]]:
        shown, px = self._finder.in_picture(at, time_ns), self._finder.last.card_px
        return (
            (n, p) for n, p in enumerate(self.plays) if abs(complex(*p["at"]) - shown) < reach * px
        )

    def is_in_centre(self, card: Candidate) -> bool:
        return any(self._near(card.at, card.time_ns, 1))

    def is_on(self, number: int, pile: Pile) -> bool:
        near = self._near(pile.at, round(self.plays[number]["time"] * 1e9))
        return any(play["pile"] == self.plays[number]["pile"] for _, play in near)

    def shown_by(self, rest: Rest) -> int | None:
        """The uppermost card of that name."""
        first_s, last_s = rest.first_ns / 1e9, rest.last_ns / 1e9
        lying = [
            (play["time"] < (first_s + last_s) / 2 + 0.05, play["time"], number)
            for number, play in self._near(rest.clearest.at, rest.first_ns)
            if play["time"] < min(last_s + 0.08, first_s + 0.15)
            and first_s < play.get("lifted", math.inf) + 0.05
            and play["card"] == rest.names.name
        ]
        return max(lying)[-1] if lying else None

    def brought_by(self, arrival: Arrival) -> int | None:
        """Of cards that land together, the one from that arm's side."""
        reach, time_s = self._finder.arms.reach(arrival), arrival.time_ns / 1e9
        assert reach
        seats = owners.seat_features([reach], self._finder.arms.seats, self._finder.weights)
        chances = owners.seat_chances(seats, self._finder.weights)[0]
        options = [
            (abs(time_s - play["time"]) - 0.1 * math.log(share + 1e-3), number)
            for number, play in self._near(
                arrival.at, arrival.time_ns, NEAR + 0.25 * arrival.is_hand
            )
            if -EARLY_S < time_s - play["time"] < LATE_S
            and (share := chances[self._names.index(play["player"])] / chances.max()) > 0.03
        ]
        return min(options)[1] if options else None

    def of(self, card: Candidate) -> int | None:
        """Of two cards of one name, the track tells more than the pile does."""
        brought = self.brought_by(card.arrival) if card.arrival and card.is_tracked else None
        if brought is not None and card.names.odds.get(self.plays[brought]["card"], 0) > 0.5:
            return brought
        shown = (
            self.shown_by(rest) for rest in sorted(card.rests, key=lambda r: not r.is_released)
        )
        if (number := next((n for n in shown if n is not None), None)) is not None:
            return number
        return self.brought_by(card.arrival) if card.arrival else None


def _match(choice: Choice, truth: _Truth) -> Iterator[Example]:
    if (play := truth.shown_by(choice.rest)) is None:
        return
    cards = [(n, card) for n, (card, _) in enumerate(choice.options) if card]
    brought = [n for n, c in cards if c.arrival and truth.brought_by(c.arrival) == play]
    tracked = [n for n, card in cards if n in brought and card.is_tracked]
    again = [
        n
        for n, card in cards
        if any(r.first_ns < choice.rest.first_ns and truth.shown_by(r) == play for r in card.rests)
    ]
    is_twin = any(card.names.name == choice.rest.names.name for _, card in cards)
    if is_twin and not again + brought:
        return  # Which of two cards of one name showed is more than the truth can tell.
    if again and tracked and not set(again) & set(tracked):
        return  # An earlier choice was wrong, and it is enough to count that one.
    right = [n for n in again if n in tracked] or again or tracked or brought or [0]
    yield Example("match", [features for _, features in choice.options], right)


def labelled(truth: _Truth, finder: LandingFinder) -> Iterator[tuple[Candidate, int | None, bool]]:
    """Each candidate, its play, and whether it is that play's landing and no echo of it."""
    taken: set[int | None] = {None}
    cards = [(card, pile) for pile, stack in finder.stacks.items() for card in stack]
    cards.sort(
        key=lambda pair: (
            not pair[0].is_released,
            not pair[0].is_tracked,
            not pair[0].rests,
            pair[0].time_ns,
        )
    )
    for card, pile in cards:
        if not card.found and truth.is_in_centre(card):
            number = truth.of(card)
            is_here = number is not None and truth.is_on(number, pile)
            yield (
                card,
                number,
                number is not None
                and is_here
                and number not in taken
                and "ruling" in truth.plays[number],
            )
            taken |= {number} if is_here else set()


def _of_stacks(truth: _Truth, finder: LandingFinder) -> Iterator[Example | Timing]:
    for card, number, is_real in labelled(truth, finder):
        yield _yes_or_no(card.question, card.features, is_real)
        if number is None or not is_real:
            continue
        play = truth.plays[number]
        if card.gone_ns is not None:
            yield _yes_or_no(
                "stayed", card.leaving, play.get("lifted", math.inf) > card.gone_ns / 1e9 + 0.5
            )
        if card.names.name:
            yield _yes_or_no("name", card.names.features, card.names.name == play["card"])
        if card.arrival and card.timing and truth.brought_by(card.arrival) == number:
            timed_s = card.time_ns / 1e9 - finder.weights.sum("time", card.timing)
            yield Timing(card.timing, play["time"] - timed_s)


def _seats(truth: _Truth, finder: LandingFinder) -> Iterator[Example]:
    cards = [c for stack in finder.stacks.values() for c in stack if c.arrival and c.chance > 0.5]
    features, names = finder.arms.seat_features(cards), [seat.name for seat in finder.arms.seats]
    for card in cards:
        number, reach = truth.of(card), finder.arms.reach(card.arrival) if card.arrival else None
        if number is None or reach is None or reach not in features:
            continue
        play = truth.plays[number]
        is_plain = dict(card.bringers).get(card.arrival, 0) > 0.9
        if abs(play["time"] - card.time_ns / 1e9) < EARLY_S and "race_gap" not in play and is_plain:
            options = [dict(zip(owners.FEATURES, row, strict=True)) for row in features[reach]]
            yield Example("seat", options, [names.index(play["player"])])


def _is_fresh(choice: Choice, seen: Snapshot) -> bool:
    """Later, some of its options will have been closed off."""
    return seen.time_ns - choice.rest.first_ns < OPEN_NS / 2


def examples(path: Path, weights: Weights) -> Iterator[Example | Timing]:
    """Of a stream with no gap."""
    facts = json.loads(path.with_suffix(".json").read_text("utf-8"))
    seats = [Seat.parse(f"{name}={hours}") for name, hours in facts["seats"].items()]
    snapshots = list(stream.load(path))
    finder = LandingFinder(snapshots[0], seats, weights)
    choices: dict[Rest, Choice] = {}
    for seen in snapshots:
        for pile in finder.see(seen):
            choices |= {c.rest: c for c in finder.choices.get(pile, ()) if _is_fresh(c, seen)}
    finder.settle()
    truth = _Truth(facts["plays"] + facts.get("hovers", []), finder)
    for choice in choices.values():
        yield from _match(choice, truth)
    yield from _of_stacks(truth, finder)
    yield from _seats(truth, finder)
