"""The rules come last: the likeliest run of plays on one pile, given what was seen to land.

They choose among the names that the picture leaves open, decide on cards that only may have
touched, and fill in cards that were never in view. A clear reading has no other name to choose.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from referee.game.cards import Card, Deck, Suit
from referee.inference.candidates import Candidate
from referee.inference.card_votes import CardVotes
from referee.inference.observations import MS
from referee.inference.weights import Weights

RACE_NS, CLOSE_NS = 2000 * MS, 500 * MS
MOST_UNSEEN, MOST_STATES = 3, 12


class Role(Enum):
    NOTHING = auto()
    FOUND = auto()
    TURNED = auto()
    FAIR = auto()
    RIVAL = auto()
    MISPLAY = auto()


class _State(NamedTuple):
    """The card that the pile stands at, when that landed, and any misplay that lies on it."""

    top: Card | None = None
    top_ns: int = 0
    misplay: Card | None = None


class Move(NamedTuple):
    """`unseen` is how many cards came just before it, out of view. It `stayed` if it only seemed to
    leave."""

    role: Role
    card: Card | None = None
    unseen: int = 0
    stayed: bool = False


@dataclass(frozen=True)
class Step:
    """`chances` are those of every move that the candidate may have been."""

    candidate: Candidate
    move: Move
    chances: Mapping[Move, float]

    @property
    def gone_ns(self) -> int | None:
        return None if self.move.stayed else self.candidate.gone_ns

    @property
    def chance_of_scoring(self) -> float:
        is_there = self.candidate.gone_ns is None
        fair = ((move, chance) for move, chance in self.chances.items() if move.role is Role.FAIR)
        return sum(chance for move, chance in fair if is_there or move.stayed)

    def chance(self, role: Role | None = None, card: Card | None = None) -> float:
        return sum(
            chance
            for move, chance in self.chances.items()
            if role in (None, move.role) and card in (None, move.card)
        )


def _mistaken_for(read: Card, true: Card) -> int:
    """How many times likelier than any other card: a pip is hidden, or a suit's shape is. With
    numbers, part of a digit is hidden, or the lamp has changed the colour."""
    apart = abs(read.rank - true.rank)
    if not (isinstance(read.suit, Suit) and isinstance(true.suit, Suit)):
        return 8 if (read.suit is true.suit) == bool(apart) else 1
    if read.suit is true.suit:
        return (1, 16, 8, 3)[apart] if apart < 4 else 1
    return 8 if read.suit.red == true.suit.red and not apart else 1


def _by_name(
    names: CardVotes, weights: Weights, deck: Deck
) -> tuple[dict[Card | None, float], float]:
    if not names.name:
        return {}, 1 / len(deck.cards)
    first = names.chance(weights)
    read: dict[Card | None, float] = {(card := deck.by_name.get(names.name)): first}
    if first >= weights.sure["name"]:
        return read, 0
    seconds = {deck.by_name.get(name): chance for name, chance in list(names.odds.items())[1:4]}
    # With pips under fingers, the true name need not be among the reader's next best.
    unlisted = 0.05 + weights.priors["misread as none of the next best"] * (1 - names.clearest)
    listed = sum(seconds.values()) + unlisted
    alike = {c: n for c in deck.cards if card and (n := _mistaken_for(card, c)) > 1}
    stray = (1 - first) * unlisted / listed / (len(deck.cards) + sum(alike.values()))
    for other in dict.fromkeys([*alike, *seconds]):
        times = alike.get(other, 1) if other else 1
        read[other] = stray * times + (1 - first) * seconds.get(other, 0) / listed
    return read, stray


def _likelihoods(
    names: CardVotes, weights: Weights, deck: Deck
) -> tuple[dict[Card | None, float], float]:
    """For the cards that were read, with None for a back, and for any other."""
    read, stray = _by_name(names, weights, deck)
    for six in [card for card in read if card and card.rank == 6]:
        chance = read[six]
        read |= {c: chance * share for c, share in names.either_way_up(six, deck).items()}
    return read, stray


def _moves(
    state: _State, seen: Candidate, card: Card | None, priors: Mapping[str, float], deck: Deck
) -> Iterator[tuple[Move, _State, float, float]]:
    """What this card can have been, the pile if it stays, how usual that is, and how usual it is
    for such a card to be taken back."""
    top, since_ns, back = state.top, seen.time_ns - state.top_ns, priors["fair card taken back"]
    if card is None:
        yield Move(Role.TURNED), _State(), priors["turned"], 0.5
        return
    played = _State(card, seen.time_ns)
    is_finished = top is None or deck.ends(top) or (seen.on_bare and deck.starts(card))
    if deck.follows(card, None if is_finished else top):
        yield Move(Role.FAIR, card), played, 0.25 if is_finished else 1, back
    elif card == top and since_ns < RACE_NS:
        yield (
            Move(Role.RIVAL, card),
            state,
            priors["close race" if since_ns < CLOSE_NS else "race"],
            0.5,
        )
    elif state.misplay and deck.follows(card, state.misplay):
        yield Move(Role.FAIR, card), played, priors["built on a misplay"], back
    else:
        is_near = top and (card.suit is top.suit or deck.height(card) == deck.height(top) + 1)
        usual = priors["near misplay" if is_near else "misplay"]
        yield (
            Move(Role.MISPLAY, card),
            state._replace(misplay=card),
            usual,
            1 - priors["left lying"],
        )
        skipped = deck.height(card) - 1 - (0 if is_finished or not top else deck.height(top))
        if 0 < skipped <= MOST_UNSEEN and (is_finished or (top and card.suit is top.suit)):
            unseen = priors["unseen"] * min(1, 0.05 + seen.hidden_ns / (400 * MS)) ** 2
            yield Move(Role.FAIR, card, skipped), played, unseen * 0.1 ** (skipped - 1), back


def _options(
    state: _State,
    seen: Candidate,
    read: Mapping[Card | None, float],
    other: float,
    weights: Weights,
    deck: Deck,
    under: Card | None,
) -> Iterator[tuple[Move, _State, float]]:
    if seen.found:
        for card, chance in read.items():
            after = _State(under, -RACE_NS, card) if under else _State(card, -RACE_NS)
            yield Move(Role.FOUND, card), after, chance
        return
    top, after_top = state.top, state.top and deck.after(state.top)
    firsts = (deck.at_height(1, suit) for suit in deck.suits)
    expected = [top, after_top] if top and after_top else [*firsts, *filter(None, [top])]
    if seen.chance < weights.sure["landed"] or not seen.is_released:
        priors, usual = weights.priors, weights.priors["no landing, any card"] / len(deck.cards)
        for card in expected:  # Often it was beaten, or is a neighbour in the pile seen twice.
            usual += (
                read.get(card, other)
                * priors[f"no landing, {'top' if card == top else 'next'} card"]
            )
        yield Move(Role.NOTHING), state, (1 - seen.chance) * usual
    if after_top and not seen.is_released and not seen.is_held_down:
        # A reading of a card as it comes down may be of the one under it.
        through = read.get(top, 0) * weights.priors["read the card under it"]
        read = {**read, after_top: read.get(after_top, other) + through}
    expected += filter(None, [state.misplay and deck.after(state.misplay)])
    stayed = weights.chance("stayed", seen.leaving)
    for card in dict.fromkeys([*read, *(expected if other else ())]):
        for move, after, usual, back in _moves(state, seen, card, weights.priors, deck):
            weight = seen.chance * read.get(card, other) * usual
            if seen.gone_ns is None:
                yield move, after, weight * min(1, 2 * (1 - back))
            else:
                yield move, state, weight * min(1, 2 * back) * (1 - stayed)
                yield move._replace(stayed=True), after, weight * min(1, 2 * (1 - back)) * stayed


def decode(
    stack: Sequence[Candidate], weights: Weights, deck: Deck, under: Card | None = None
) -> list[Step]:
    """A step for each candidate that may have landed. It is better to ask about a hidden card than
    to overlook one, so the moves lean that way; the chances do not. `under` is what the pile stands
    at, if the card that was found on it is known to be a misplay."""
    stack = [seen for seen in stack if seen.found or seen.chance > 0.01]
    forward, best = [{_State(): 1.0}], {_State(): (1.0, tuple[Move, ...]())}
    edges: list[list[tuple[_State, Move, _State, float]]] = []
    for seen in stack:
        read, other = _likelihoods(seen.names, weights, deck)
        edges.append(
            [
                (s, *o)
                for s in forward[-1]
                for o in _options(s, seen, read, other, weights, deck, under)
            ]
        )
        sums: dict[_State, float] = defaultdict(float)
        paths: dict[_State, tuple[float, tuple[Move, ...]]] = {}
        for state, move, after, weight in edges[-1]:
            sums[after] += forward[-1][state] * weight
            is_overlooked = move.role is Role.NOTHING and not seen.rests and seen.gone_ns is None
            worth = best[state][0] * weight * (weights.sure["overlooked"] if is_overlooked else 1)
            if worth >= paths.get(after, (0.0,))[0]:
                paths[after] = worth, (*best[state][1], move)
        kept, total = sorted(sums, key=lambda s: -sums[s])[:MOST_STATES], sum(sums.values())
        forward.append({s: sums[s] / total for s in kept if sums[s] > 1e-7 * total})
        best = {s: (paths[s][0] / total, paths[s][1]) for s in forward[-1]}
    moves, backward, steps = (
        max(best.values(), key=lambda path: path[0])[1],
        dict.fromkeys(forward[-1], 1.0),
        [],
    )
    for index in reversed(range(len(stack))):
        chances: dict[Move, float] = defaultdict(float)
        earlier: dict[_State, float] = defaultdict(float)
        for state, move, after, weight in edges[index]:
            earlier[state] += (onward := weight * backward.get(after, 0))
            chances[move] += forward[index][state] * onward
        total = sum(chances.values())
        backward = {state: value / total for state, value in earlier.items()}
        steps.append(Step(stack[index], moves[index], {m: c / total for m, c in chances.items()}))
    return steps[::-1]
