"""A pile's likeliest cards as plays, each with what is in doubt about it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from referee.game.cards import Card, Deck
from referee.game.events import Doubt, Window
from referee.inference.card_votes import CardVotes, clarity
from referee.inference.name_chances import NameChances
from referee.inference.observations import MS
from referee.inference.pile_evidence import Touch
from referee.inference.pile_rules import Role
from referee.inference.pile_sequence import LaidCard
from referee.inference.pile_states import BARE, UNKNOWN, chance_of_order
from referee.inference.weights import Weights

OTHER_MARK = 0.1
SOON_NS = 2000 * MS
READ = 0.3
"""A card whose name has less chance than this, by the picture alone, was never in view."""


@dataclass(eq=False)
class PlayEstimate:
    """One play. `seen` is None for a card that was never in view. `bringers` are the touches that
    may have brought it, with their chances; None is one that was not seen. `over` is the play that
    it lay on."""

    key: Hashable
    card: Card
    role: Role
    window: Window
    at: complex
    seen: LaidCard | None = None
    doubts: list[Doubt] = field(default_factory=list)
    gone_ns: int | None = None
    bringers: Mapping[Touch | None, float] = field(default_factory=lambda: {None: 1})
    over: PlayEstimate | None = None

    @property
    def clearest_ns(self) -> int | None:
        """When the card showed best, of the moments soon after it landed."""
        readings = (r for rest in self.seen.rests for r in rest.readings) if self.seen else ()
        soon = (reading for reading in readings if reading.time_ns < self.window.by_ns + SOON_NS)
        clearest = max(soon, key=clarity, default=None)
        return clearest.time_ns if clearest else None


@dataclass
class Foundation:
    """One pile, from its first card up. A place has another when that is turned over or cleared."""

    found: Card | None = None
    was_there: bool = False
    estimates: list[PlayEstimate] = field(default_factory=list)
    is_turned: bool = False
    is_on_bare: bool = False

    @property
    def built(self) -> int:
        return sum(
            estimate.role is Role.FAIR and estimate.seen is not None for estimate in self.estimates
        )

    @property
    def top(self) -> Card | None:
        lying = [estimate.card for estimate in self.estimates if estimate.gone_ns is None]
        return None if self.is_turned else lying[-1] if lying else self.found


def _votes_for(laid: LaidCard) -> CardVotes:
    """What was read of it on the pile, or else in the hand."""
    lying = CardVotes.of(dict.fromkeys(r for rest in laid.rests for r in rest.readings))
    return laid.touch.names if laid.touch and laid.touch.names.clearest > lying.clearest else lying


def _name_chance(laid: LaidCard, weights: Weights, deck: Deck) -> float:
    """By the picture alone, and whichever way up it is."""
    names, name = _votes_for(laid), deck.read_as(deck.by_name[laid.name])
    if names.name == name:
        return names.chance(weights, deck)
    return names.odds.get(name, 0) * min(1, 2 * names.clearest)


def _doubt_of_misplay(
    laid: LaidCard, below: Sequence[PlayEstimate], weights: Weights, deck: Deck
) -> Doubt | None:
    """A foul is sure only if both it and the card under it were plainly read."""
    sure = weights.sure
    under = next((estimate for estimate in reversed(below) if estimate.gone_ns is None), None)
    is_direct = under is None or (
        under.role is not Role.MISPLAY
        and Doubt.TOUCH not in under.doubts
        and under.seen is not None
        and _name_chance(under.seen, weights, deck) >= sure["name under a foul"]
    )
    is_plain = _name_chance(laid, weights, deck) >= sure["name"]
    if is_direct and is_plain and laid.chance(Role.MISPLAY, laid.name) >= sure["foul"]:
        return None
    return Doubt.FOUL if laid.chance() >= sure["play"] else Doubt.TOUCH


def _doubt_of_fair(
    laid: LaidCard, later: Sequence[LaidCard], weights: Weights, deck: Deck
) -> Doubt | None:
    """Whether such a card stays on the pile, whoever brought it."""
    names, card, level = _votes_for(laid), deck.by_name[laid.name], weights.sure["play"]
    over = (other for other in later if other.gone_ns is None and other.role is not Role.RIVAL)
    is_built_on = next((other.role is Role.FAIR for other in over), False)
    if names.either_way_up(card, deck)[card] < OTHER_MARK and not is_built_on:
        return Doubt.CARD  # The rules have made a 6 of what looks like a 9, or a 9 of a 6.
    if _name_chance(laid, weights, deck) < READ:
        if laid.rests and names.chance(weights, deck) > weights.sure["name under a foul"]:
            return Doubt.CARD
        is_raced = any(other.role is Role.RIVAL and other.name == laid.name for other in later)
        # Until a first card shows, nothing tells how long it has lain there.
        is_unplaced = laid.touch is None or (deck.starts(card) and not laid.rests)
        if not (is_built_on or is_raced) or is_unplaced:
            return Doubt.CARD if laid.rests else Doubt.UNSEEN
    # If the cards under it were never there, the questions about those will say so.
    misplayed = laid.chance(Role.MISPLAY, laid.name) if laid.unseen else 0
    if laid.gone_ns is not None or sum(laid.holders.values()) + misplayed >= level:
        return None
    return Doubt.CARD if laid.chance() - laid.chance(name=laid.name) > 1 - level else Doubt.TOUCH


def _is_worth_reporting(laid: LaidCard, is_last: bool, weights: Weights) -> bool:
    """A card that may not have touched, and scores nothing either way, is not worth a question."""
    if laid.role is Role.MISPLAY:
        is_covered = laid.gone_ns is None and not is_last
        if is_covered and laid.under is BARE and not laid.rests:
            return False  # Nobody starts a pile on a wrong card. It was carried past.
        return is_covered or not laid.is_in_the_air
    if laid.is_promoted or (laid.role is Role.FAIR and laid.gone_ns is None):
        return True
    level, named = weights.sure["beaten"], laid.chance(name=laid.name)
    is_blurred_rival = laid.role is Role.RIVAL and named > 0.5 and laid.chance() >= level
    return laid.touch is not None and (named >= level or is_blurred_rival)


def _unseen(laid: LaidCard, deck: Deck) -> Iterator[PlayEstimate]:
    card, by_ns = deck.by_name[laid.name], laid.window.after_ns
    window = Window(by_ns - max(laid.touch.hidden_ns if laid.touch else 0, 100 * MS), by_ns)
    for height in range(deck.height(card) - laid.unseen, deck.height(card)):
        under = deck.at_height(height, card.suit)
        yield PlayEstimate(under, under, Role.FAIR, window, laid.at, doubts=[Doubt.UNSEEN])


def _estimate(
    cards: Sequence[LaidCard], index: int, run: Foundation, weights: Weights, deck: Deck
) -> PlayEstimate:
    laid, doubt = cards[index], None
    if laid.role is Role.MISPLAY:
        doubt = _doubt_of_misplay(laid, run.estimates, weights, deck)
    elif laid.role is Role.FAIR or laid.is_promoted:
        doubt = _doubt_of_fair(laid, cards[index + 1 :], weights, deck)
    elif laid.chance(name=laid.name) < weights.sure["play"]:
        doubt = Doubt.TOUCH
    card, doubts = deck.by_name[laid.name], [doubt] if doubt else []
    return PlayEstimate(
        laid.key, card, laid.role, laid.window, laid.at, laid, doubts, laid.gone_ns, laid.bringers
    )


def _settle_race(first: PlayEstimate, second: PlayEstimate, weights: Weights) -> None:
    """The card that stays has won. If both do, the earlier has, unless it only seems to stay."""
    winner, loser = (second, first) if first.gone_ns and not second.gone_ns else (first, second)
    if not (winner.seen and loser.seen and (own := winner.seen.touch) and loser.seen.touch):
        return
    rival, bringers = loser.seen.touch, dict(winner.bringers)
    lost = bringers.pop(rival, 0) / (sum(winner.bringers.values()) or 1)
    if loser.gone_ns is None:
        lost += 1 - chance_of_order(own.spotted, rival.spotted)
        lost += 0 if winner.seen.is_released else own.taken_away
    winner.bringers = bringers
    if lost > 1 - weights.sure["first"]:
        for estimate in (first, second):
            estimate.doubts += {Doubt.ORDER} - set(estimate.doubts)
    elif winner is first:
        second.over = first


def _allow_for_either_order(
    under: PlayEstimate, over: PlayEstimate, weights: Weights, deck: Deck
) -> None:
    """Of two fair cards that land almost together, each arm may have brought the other's."""
    if not (under.seen and over.seen and (a := under.seen.touch) and (b := over.seen.touch)):
        return
    order = chance_of_order(a.spotted, b.spotted)
    first, second = (NameChances.of(t.names, weights, deck, is_in_hand=True) for t in (a, b))
    kept = order * first[under.seen.name] * second[over.seen.name]
    swapped = (1 - order) * first[over.seen.name] * second[under.seen.name]
    for estimate, other in ((under, b), (over, a)):
        own = {touch: chance * kept for touch, chance in estimate.bringers.items()}
        own[other] = own.get(other, 0) + swapped
        estimate.bringers = {touch: chance / (kept + swapped) for touch, chance in own.items()}


def foundations(cards: Sequence[LaidCard], weights: Weights, deck: Deck) -> list[Foundation]:
    runs = [Foundation()]
    for index, laid in enumerate(cards):
        card, run = deck.by_name.get(laid.name), runs[-1]
        if laid.role is Role.FOUND:
            run.found, run.was_there, run.is_turned = card, True, card is None
        elif laid.role is Role.TURNED:
            run.is_turned = run.is_turned or laid.gone_ns is None
        elif card and _is_worth_reporting(laid, laid is cards[-1], weights):
            height = deck.height(card) - laid.unseen
            is_used = any(one.role is Role.FAIR and not one.gone_ns for one in run.estimates)
            if laid.role is Role.FAIR and height == 1 and (is_used or run.was_there):
                runs.append(run := Foundation(is_on_bare=laid.under is BARE))
            elif laid.under is UNKNOWN and height > 1:
                run.found, run.was_there = deck.at_height(height - 1, card.suit), True
            run.estimates += _unseen(laid, deck)
            estimate = _estimate(cards, index, run, weights, deck)
            fair = (
                one for one in run.estimates[::-1] if one.card == card and one.role is Role.FAIR
            )
            if laid.role is Role.RIVAL and (first := next(fair, None)):
                _settle_race(first, estimate, weights)
            if run.estimates and laid.role is run.estimates[-1].role is Role.FAIR:
                _allow_for_either_order(run.estimates[-1], estimate, weights, deck)
            run.estimates.append(estimate)
            run.is_turned = False
    return runs
