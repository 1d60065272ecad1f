"""The likeliest run of cards on one pile, and the chances of every other, given all its evidence.

The rules come last. They choose among the names that the picture leaves open, decide on cards that
only may have touched, and fill in cards that were never in view.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from referee.game.events import Window
from referee.inference.name_chances import NameChances
from referee.inference.observations import MS
from referee.inference.pile_evidence import NARROWEST_NS, Bare, Evidence, Lift, Touch, View
from referee.inference.pile_rules import RACE_NS, NoRules, Role
from referee.inference.pile_states import BARE, UNKNOWN, Change, Changes, Layer, State
from referee.inference.piles import Rest
from referee.inference.weights import Weights

MOST_STATES, LEAST_SHARE = 16, 1e-5
VIEWS_AHEAD = 3
"""A touch may have brought the card of any of this many views after it."""
LONGEST_UNSEEN_NS, ONLY_NOTICED = 1500 * MS, 0.005
TAKEN_BACK_NS, LIKELY_LIFT = 1200 * MS, 0.5
"""A beaten card is usually lifted within the first."""


@dataclass(eq=False)
class LaidCard:
    """One card of the likeliest run. With no `touch`, nothing was seen to bring it. `unseen` is how
    many cards came just before it, out of view, and `rests` are those that showed it. `under` is
    the layer that it was laid on, which may be BARE or UNKNOWN.

    `chances` are those of each role and name that it may have had. `holders` are all the touches
    that may have brought the card of this name which stays on the pile, with their chances.
    `spare_lift` is the chance that its arm then lifted a card, though this one is still there.
    """

    key: Hashable
    name: str
    role: Role
    touch: Touch | None
    window: Window
    unseen: int
    under: Layer
    rests: list[Rest] = field(default_factory=list)
    gone_ns: int | None = None
    is_promoted: bool = False
    spare_lift: float = 0
    chances: dict[tuple[Role, str], float] = field(default_factory=dict)
    holders: dict[Touch | None, float] = field(default_factory=dict)

    @property
    def at(self) -> complex:
        shown = (rest.clearest.at for rest in sorted(self.rests, key=lambda r: not r.is_released))
        return next(shown, self.touch.at if self.touch else 0j)

    @property
    def is_released(self) -> bool:
        return any(rest.is_released for rest in self.rests)

    @property
    def is_in_the_air(self) -> bool:
        """Whether it looked raised, and was never let go. A card's motion alone does not tell a
        still hover from a touch."""
        return self.touch is not None and self.touch.is_raised and not self.is_released

    @property
    def bringers(self) -> dict[Touch | None, float]:
        """For a card that stays, any arm may have brought the one of its name. The less its touch
        looked like one, the likelier it is that the card was only noticed then. An arm that
        took a card away again may have lost a race to one that was never seen."""
        stays = self.gone_ns is None and (self.role is Role.FAIR or self.is_promoted)
        bringers = self.holders if stays and self.holders else {self.touch: 1}
        noticed = ONLY_NOTICED / self.touch.spotted.chance**2 if self.touch else 0
        unseen = noticed + self.spare_lift * stays
        return {**bringers, None: bringers.get(None, 0) + unseen}

    def chance(self, role: Role | None = None, name: str | None = None) -> float:
        """With neither, that it touched at all."""
        return sum(
            p for (r, n), p in self.chances.items() if role in (None, r) and name in (None, n)
        )


class _Step(NamedTuple):
    """From one column's state to the next's, by their indices."""

    before: int
    after: int
    change: Change


@dataclass(frozen=True)
class _Column:
    """The `states` after one piece of evidence, and the `steps` into them. `forward` has their
    chances so far, and `best` the weight and the last step of the likeliest way to each."""

    evidence: Evidence | None
    later: Sequence[str]
    states: list[State]
    steps: list[_Step]
    forward: list[float]
    best: list[tuple[float, _Step | None]]


class PileSequence:
    """It keeps its work, so only evidence that has changed costs anything. `under` is as in
    `Changes`."""

    def __init__(self, rules: NoRules, weights: Weights, under: str | None = None) -> None:
        self._deck, self._weights, self._changes = rules.deck, weights, Changes(rules, under)
        starts: list[State] = [(BARE,), (UNKNOWN,)]
        self._columns = [_Column(None, (), starts, [], [1.0] * 2, [(1.0, None)] * 2)]

    def decode(self, evidence: Sequence[Evidence]) -> list[LaidCard]:
        """From the bottom up, with the cards that have gone."""
        columns = self._columns
        for index, one in enumerate(evidence, 1):
            later = self._names_after(evidence, index) if isinstance(one, Touch) else []
            if index == len(columns) or (columns[index].evidence, columns[index].later) != (
                one,
                later,
            ):
                columns[index:] = [self._next(columns[index - 1], one, later)]
        del columns[len(evidence) + 1 :]
        cards = self._likeliest()
        self._give_chances(cards)
        return cards

    def _names_after(self, evidence: Sequence[Evidence], index: int) -> list[str]:
        views = (one for one in islice(evidence, index, None) if isinstance(one, View))
        names = [view.names.name for view in islice(views, VIEWS_AHEAD) if view.names.name]
        known = filter(None, map(self._deck.by_name.get, names))
        return [*names, *map(str, filter(None, map(self._deck.upside_down, known)))]

    def _explainer(
        self, evidence: Evidence, later: Sequence[str]
    ) -> Callable[[State], Iterator[Change]]:
        changes = self._changes
        if isinstance(evidence, Touch):
            read = NameChances.of(evidence.names, self._weights, self._deck, is_in_hand=True)
            return lambda state: changes.of_touch(state, evidence, read, later)
        if isinstance(evidence, View):
            read = NameChances.of(evidence.names, self._weights, self._deck, is_in_hand=False)
            return lambda state: changes.of_view(state, evidence, read)
        if isinstance(evidence, Bare):
            return changes.of_bare
        return lambda state: changes.of_lift(state, evidence)

    def _next(self, last: _Column, evidence: Evidence, later: Sequence[str]) -> _Column:
        explain = self._explainer(evidence, later)
        every = [
            (chance * change.weight, index, change)
            for index, (state, chance) in enumerate(zip(last.states, last.forward, strict=True))
            for change in explain(state)
        ]
        least, ways = LEAST_SHARE * max(way[0] for way in every), defaultdict(list)
        for way in (way for way in every if way[0] >= least):
            ways[way[2].state].append(way)
        sums = [(sum(way[0] for way in into), into) for into in ways.values()]
        kept = sorted(sums, key=lambda pair: -pair[0])[:MOST_STATES]
        total, column = sum(chance for chance, _ in kept), _Column(evidence, later, [], [], [], [])
        for after, (chance, into) in enumerate(kept):
            steps = [_Step(before, after, change) for _, before, change in into]
            weights = [last.best[step.before][0] * step.change.weight / total for step in steps]
            column.states.append(steps[0].change.state)
            column.steps.extend(steps)
            column.forward.append(chance / total)
            column.best.append((most := max(weights), steps[weights.index(most)]))
        return column

    def _likeliest(self) -> list[LaidCard]:
        _, step = max(self._columns[-1].best, key=lambda pair: pair[0])
        path = []
        for last, column in zip(self._columns[-2::-1], self._columns[:0:-1], strict=True):
            if step and column.evidence:
                path.append((column.evidence, last.states[step.before], step.change))
                _, step = last.best[step.before]
        cards: list[LaidCard] = []
        by_key: dict[Hashable, LaidCard] = {}
        for evidence, before, change in reversed(path):
            if change.gone and change.gone.key in by_key:
                by_key[change.gone.key].gone_ns = evidence.time_ns
            if layer := change.laid:
                window, under = _window(evidence), before[-1]
                by_key[layer.key] = LaidCard(
                    layer.key, layer.name, layer.role, layer.touch, window, change.unseen, under
                )
                cards.append(by_key[layer.key])
            if (top := by_key.get(before[-1].key)) and change.state == before:
                top.spare_lift = max(top.spare_lift, _lift_after(top.touch, evidence))
            if change.promoted:
                by_key[change.promoted.key].is_promoted = True
            if change.shown and change.shown.key in by_key and isinstance(evidence, View):
                by_key[change.shown.key].rests.append(evidence.rest)
        return cards

    def _give_chances(self, cards: Sequence[LaidCard]) -> None:
        chances: dict[Hashable, dict[tuple[Role, str], float]] = defaultdict(
            lambda: defaultdict(float)
        )
        held: dict[str, dict[tuple[Touch | None, int], float]] = defaultdict(
            lambda: defaultdict(float)
        )
        backward = [1.0] * len(self._columns[-1].states)
        for last, column in zip(self._columns[-2::-1], self._columns[:0:-1], strict=True):
            onward = [(n, c, c.weight * backward[after]) for n, after, c in column.steps]
            total = sum(last.forward[n] * weight for n, _, weight in onward)
            backward = [0.0] * len(last.states)
            for before, change, weight in onward:
                backward[before] += weight / total
                chance = last.forward[before] * weight / total
                if chance < LEAST_SHARE or not (change.laid or change.gone):
                    continue
                if layer := change.laid:
                    chances[layer.key][layer.role, layer.name] += chance
                for one, sign in ((change.laid, 1), (change.gone, -1), (change.promoted, 1)):
                    if one and (one.role is Role.FAIR or one is change.promoted):
                        time_ns = one.touch.time_ns if one.touch else one.after.top_ns
                        held[one.name][one.touch, time_ns] += sign * chance
        staying = {c.touch for c in cards if c.touch and c.role is Role.FAIR and not c.gone_ns}
        for card in cards:
            card.chances = chances[card.key]
            for (touch, time_ns), chance in held[card.name].items():
                is_free = touch is card.touch or touch not in staying
                if is_free and abs(time_ns - card.window.middle_ns) < 3 * RACE_NS:
                    card.holders[touch] = card.holders.get(touch, 0) + max(0, chance)


def _lift_after(touch: Touch | None, evidence: Evidence) -> float:
    """Its chance, if it is a likely lift by that touch's arm."""
    if not (touch and isinstance(evidence, Lift) and evidence.chance > LIKELY_LIFT):
        return 0
    is_soon = evidence.time_ns - touch.time_ns < TAKEN_BACK_NS
    return evidence.chance * (is_soon and evidence.is_one_arm_with(touch.spotted))


def _window(evidence: Evidence) -> Window:
    """With no touch, the card came since the pile was last in view."""
    if isinstance(evidence, Touch):
        return evidence.window
    assert isinstance(evidence, View)
    by_ns = evidence.rest.first_ns
    return Window(
        min(max(evidence.after_ns, by_ns - LONGEST_UNSEEN_NS), by_ns - NARROWEST_NS), by_ns
    )
