"""What may lie on a pile, and how each piece of evidence can change that.

A state is the top few cards. What lay there before the watching began is a state like any other.
Each change has a weight: how usual it is, times how well it explains the evidence.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from referee.inference.name_chances import NameChances
from referee.inference.observations import MS, turn_between
from referee.inference.pile_evidence import Lift, Touch, View
from referee.inference.pile_rules import RACE_NS, UNREAD, Move, NoRules, Role, Standing
from referee.inference.piles import Rest
from referee.inference.spotting import Spotted

SAME_POSE = 15
"""How much likelier a card is to lie just where it lay than another is to land just there."""
POSE_WANDERS, TURN_WANDERS = 0.04, 0.07
"""In card lengths and radians, between two readings of a card that has not moved."""
LEAST_SPREAD_NS, SUREST = 15 * MS, 0.999


class Layer(NamedTuple):
    """One card of a state, with the pile as it stands `after` it. `rest` is the last that showed
    it, and `worst` the least that its name has had from any view, which counts only once."""

    key: Hashable
    name: str
    role: Role
    after: Standing
    touch: Touch | None = None
    rest: Rest | None = None
    worst: float = 1


State = tuple[Layer, ...]
BARE, UNKNOWN = (Layer(name, name, Role.FOUND, Standing()) for name in ("bare", "unknown"))


class Change(NamedTuple):
    """A card is `laid`, one is `gone`, and one is `shown`. A rival is `promoted` when the fair
    card under it goes."""

    state: State
    weight: float
    laid: Layer | None = None
    unseen: int = 0
    gone: Layer | None = None
    shown: Layer | None = None
    promoted: Layer | None = None


def chance_of_order(first: Spotted, second: Spotted) -> float:
    """The chance that two touches came in the order that they seem to have. Wild errors are allowed
    for."""
    spread_ns = math.hypot(first.spread_ns, second.spread_ns, LEAST_SPREAD_NS)
    return 1 / (1 + math.exp(-min(30, 1.7 * (second.time_ns - first.time_ns) / spread_ns)))


class Changes:
    """The ways in which each kind of evidence can be explained. If the card that is found on the
    pile is known to be a misplay, `under` is the name that the pile stands at."""

    def __init__(self, rules: NoRules, under: str | None) -> None:
        self._rules, self._priors, self._under = rules, rules.priors, under

    def _lay(self, state: State, layer: Layer, move: Move, weight: float) -> Change:
        """Old cards are dropped from the state, so that histories which end alike are merged."""
        is_fair = move.role not in (Role.RIVAL, Role.MISPLAY)
        weight *= move.usual * (1 if is_fair else self._priors["left lying"])
        return Change((*state[-1 if is_fair else -3 :], layer), weight, layer, move.unseen)

    def _moves(self, state: State, name: str, time_ns: int, hidden_ns: int) -> Iterator[Move]:
        if state[-1] is not UNKNOWN:
            yield from self._rules.moves(state[-1].after, name, time_ns, hidden_ns)
        elif name in self._rules.deck.by_name:
            yield Move(Role.FAIR, self._rules.any_card, Standing(name, time_ns))

    def _not_on_the_pile(self, state: State, read: NameChances) -> float:
        """How well a card that only came near would explain a reading. It is often one that was
        beaten to the pile, or one that lies there already."""
        priors, top = self._priors, state[-1].after
        expected = self._rules.expected(top)
        return (
            priors["passing, any card"] * self._rules.any_card
            + priors["passing, top card"] * max(read[top.top or ""], *(read[c.name] for c in state))
            + priors["passing, next card"] * sum(read[name] / len(expected) for name in expected)
        )

    def of_touch(
        self, state: State, touch: Touch, read: NameChances, later: Sequence[str]
    ) -> Iterator[Change]:
        """`later` are the names that the pile goes on to show."""
        top, chance = state[-1].after, min(SUREST, touch.spotted.chance)
        yield Change(state, (1 - chance) * self._not_on_the_pile(state, read))
        if state[-1] is UNKNOWN and not touch.is_early:
            return
        expected = [*self._rules.expected(top), *filter(None, [top.top])]
        for name in dict.fromkeys([*read.likely, *later, *expected, UNREAD]):
            for move in self._moves(state, name, touch.time_ns, touch.hidden_ns):
                layer = Layer(touch.spotted.key, name, move.role, move.after, touch)
                yield self._lay(state, layer, move, chance * read[name])

    def _lifting(self, layer: Layer) -> float:
        """How usual it is for that card to be taken off again."""
        if layer.role in (Role.RIVAL, Role.MISPLAY):
            return 1 / self._priors["left lying"]
        if layer.role is Role.FOUND:
            return self._priors["found card lifted"]
        return self._rules.fair_card_lifted

    def _clearing(self, top: Layer) -> float:
        """How usual it is for the whole pile to be taken away. Its cards still count."""
        is_done = self._rules.is_finished(top.after) and top.role is not Role.MISPLAY
        return self._priors["finished and cleared" if is_done else "cleared"]

    def of_lift(self, state: State, lift: Lift) -> Iterator[Change]:
        """Players take back their own cards."""

        def by_its_arm(layer: Layer) -> float:
            if layer.touch is None:
                return 0.5
            is_its = lift.is_one_arm_with(layer.touch.spotted)
            return 1 if is_its else self._priors["lifted by another"]

        top, chance = state[-1], min(SUREST, lift.chance)
        yield Change(state, 1 - chance)
        if len(state) < 2:
            return
        yield Change(state[:-1], chance * self._lifting(top) * by_its_arm(top), gone=top)
        yield Change((BARE,), chance * self._clearing(top))
        under = state[-2]
        if top.role is Role.RIVAL and under.role is Role.FAIR and top.touch and under.touch:
            swapped = 1 - chance_of_order(under.touch.spotted, top.touch.spotted)
            weight = chance * self._lifting(top) * by_its_arm(under) * swapped
            stays = top._replace(role=Role.FAIR, rest=None)
            yield Change((*state[:-2], stays), weight, gone=under, promoted=top)

    def _again(self, layer: Layer, view: View) -> float:
        """How well its pose suits the card's last."""
        if (rest := layer.rest) is None or view.rest.is_pushed:
            return 1
        last, seen = rest.clearest, view.rest.clearest
        apart, turned = abs(last.at - seen.at) / seen.length, turn_between(last.angle, seen.angle)
        off = (apart / POSE_WANDERS) ** 2 + (turned / TURN_WANDERS) ** 2
        moved = self._priors["moved" if rest.is_released and view.is_released else "moved in hand"]
        return SAME_POSE / (1 + off) ** 2 + moved

    def _showing(self, state: State, view: View, read: NameChances) -> tuple[State, float]:
        """The state once its top card has been seen in that view, and how well it suits."""
        top, chance = state[-1], read[state[-1].name]
        weight = min(1, chance / top.worst) * self._again(top, view)
        if top.role is not Role.FOUND and not top.rest and view.rest.clearest.was_there:
            weight *= self._priors["new, though it was there"]
        rest = (
            view.rest if view.is_released or not (top.rest and top.rest.is_released) else top.rest
        )
        return (*state[:-1], top._replace(rest=rest, worst=min(top.worst, chance))), weight

    def of_view(self, state: State, view: View, read: NameChances) -> Iterator[Change]:
        priors = self._priors
        passing = priors["released, not on top" if view.is_released else "held, not on top"]
        yield Change(state, passing * self._not_on_the_pile(state, read))
        starts = [Change(state, 1)]
        if len(state) > 1:
            weight = priors["lift not seen"] * self._lifting(state[-1])
            starts.append(Change(state[:-1], weight, gone=state[-1]))
        for start in starts:
            if start.state[-1] is UNKNOWN:
                yield from self._found(start, view, read)
            elif start.state[-1] is not BARE:
                after, weight = self._showing(start.state, view, read)
                yield start._replace(state=after, weight=start.weight * weight, shown=after[-1])
        for name in read.likely if state[-1] is not UNKNOWN else ():
            for move in self._moves(state, name, view.time_ns, view.time_ns - view.after_ns):
                layer = Layer(view.rest, name, move.role, move.after)
                laid = self._lay(state, layer, move, priors["touch not seen"])
                after, weight = self._showing(laid.state, view, read)
                yield laid._replace(state=after, weight=laid.weight * weight, shown=after[-1])

    def _found(self, start: Change, view: View, read: NameChances) -> Iterator[Change]:
        """The first sight of what lay there already, perhaps as a card on it is taken away."""
        was_there = start.gone or view.is_early or any(r.was_there for r in view.rest.readings)
        usual = self._rules.any_card * (1 if was_there else self._priors["there, but hidden"])
        for name in read.likely:
            card = name if name in self._rules.deck.by_name else None
            is_misplay = self._under not in (None, card)
            top = Standing(self._under or card, -RACE_NS, card if is_misplay else None)
            layer = Layer(view.rest, name, Role.FOUND, top, None, view.rest, read[name])
            weight = start.weight * usual * read[name]
            yield start._replace(state=(UNKNOWN, layer), weight=weight, laid=layer, shown=layer)

    def of_bare(self, state: State) -> Iterator[Change]:
        priors, top = self._priors, state[-1]
        if top is BARE or top is UNKNOWN:
            yield Change((BARE,), 1)
            return
        yield Change(state, priors["only seemed bare"])
        yield Change((BARE,), self._clearing(top))
        if state[-2:-1] == (BARE,):
            yield Change((BARE,), priors["lift not seen"] * self._lifting(top), gone=top)
