"""The plays of a pile's likeliest account, with the doubts that the other accounts cast."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from referee.game.cards import Card
from referee.game.events import Doubt, Window
from referee.watch.account import Account, Laid, Part
from referee.watch.evidence import Visit
from referee.watch.jury import Jury, same_player

SURE = 0.9
"""A play that is less likely than this is asked about."""
LEVEL_NS = 60_000_000
"""Hands that come this close together may have been timed in the wrong order. Nor does tracing the
top card back help: the two cards look alike, and the trace can cross from one to the other."""
WORTH_TELLING = 0.7
"""A beaten card scores nothing, so a doubtful one is left out and not asked about."""
FOREWARNED_NS = 420_000_000
SHARP_NS = 100_000_000


@dataclass(frozen=True, eq=False)
class Claim:
    """A card landed. `key` stays the same for as long as the claim holds, and `over` is the key of
    the card under it. `at` is in preview pixels."""

    key: Hashable
    card: Card
    window: Window
    at: NDArray[Any]
    visit: Visit | None
    over: Hashable = None
    doubts: tuple[Doubt, ...] = ()
    gone_ns: int | None = None


def _key(laid: Laid) -> Hashable:
    return laid.visit or (laid.card, laid.window.by_ns)


def _window(laid: Laid) -> Window:
    """By the hand, by the card's own flight, or by both where they are as sharp and agree."""
    flight = laid.view.flight if laid.view else None
    if flight is None or (laid.visit and not laid.visit.could_make(flight)):
        return laid.window
    hand, card = laid.window, flight.window
    if max(hand.width_ns, card.width_ns) > SHARP_NS:
        return min(hand, card, key=lambda window: window.width_ns)
    if abs(hand.middle_ns - card.middle_ns) > SHARP_NS:
        return hand
    return Window((hand.after_ns + card.after_ns) // 2, (hand.by_ns + card.by_ns) // 2)


def _are_level(first: Laid, second: Laid) -> bool:
    """By their hands, or because the later hand's card was traced to the earlier hand's moment."""
    traced_ns = _window(second).middle_ns - _window(first).middle_ns
    return second.window.middle_ns - first.window.middle_ns < LEVEL_NS or traced_ns < LEVEL_NS / 2


def _doubts(laid: Laid, cards: Sequence[Laid], jury: Jury) -> tuple[Doubt, ...] | None:
    """None if the card is not to be reported at all."""
    if laid.visit is None and laid.part is not Part.RIVAL:
        return (Doubt.PLAYER,) if laid.view else (Doubt.UNSEEN,)
    if laid.part is Part.MISPLAY:
        return None if laid.view is None else () if jury.happened(laid) >= SURE else (Doubt.FOUL,)
    race = [a for a in cards if a.card == laid.card and a.part in (Part.FAIR, Part.RIVAL)]
    rivals = [a for a in race if a.visit and jury.happened(a, in_any_part=True) >= WORTH_TELLING]
    wins = [jury.scores(a) for a in rivals]
    is_raced = laid in rivals and len(rivals) > 1 and sum(wins) >= SURE
    if is_raced and (max(wins) < SURE or _are_level(*rivals[:2])):
        return (Doubt.ORDER,)
    if laid.part is Part.RIVAL:
        if laid not in rivals:
            return None
        winners = [a for a in race if a.part is Part.FAIR and not same_player(a, laid)]
        return (Doubt.ORDER,) if winners and jury.scores(laid) > 1 - SURE else ()
    if jury.scores(laid) >= SURE:
        return ()
    if jury.scores(laid, by_anyone=True) >= SURE:
        return (Doubt.PLAYER,)
    return (Doubt.CARD,) if laid.view else (Doubt.TOUCH,)


def _only_hovered(laid: Laid, gone_ns: int) -> bool:
    """From above, a card held still looks like one that touched. If it was never let go, and its
    player had time to see that the place was taken, it is taken not to have."""
    winner = laid.builder
    if laid.part is not Part.RIVAL or not (winner and laid.visit and gone_ns == laid.visit.left_ns):
        return False
    return laid.window.middle_ns - winner.window.middle_ns > FOREWARNED_NS


def _doubts_once_gone(
    laid: Laid, gone_ns: int, doubts: tuple[Doubt, ...] | None, jury: Jury
) -> tuple[Doubt, ...] | None:
    """A card that did not stay may never have landed."""
    if laid.part is Part.FAIR:
        return doubts if laid.view else None
    if _only_hovered(laid, gone_ns) and jury.scores(laid) <= 1 - SURE:
        return None
    if doubts == () and laid.visit and laid.visit.inferred:
        # It came with no hand either: a half-covered card may have been misread.
        return (Doubt.FOUL,) if laid.part is Part.MISPLAY else None
    return doubts


def _as_race(told: list[Claim], first: Laid, cards: Sequence[Laid]) -> list[Claim]:
    """Makes the last claim a race with `first`, unless that hand has a fair play of its own."""
    if any(laid.visit is first.visit and laid.part is Part.FAIR for laid in cards):
        return told
    second = replace(told[-1], over=None, doubts=(Doubt.ORDER,))
    rival = replace(second, key=_key(first), window=first.window, visit=first.visit, gone_ns=None)
    return [*(claim for claim in told[:-1] if claim.key is not rival.key), rival, second]


def claims(accounts: Sequence[Account], at: NDArray[Any]) -> list[Claim]:
    """In the order that they landed. `at` stands in for the place of a card that never showed."""
    jury = Jury(accounts)
    best = jury.consensus()
    gone_ns = dict(best.gone)
    cards = sorted([*best.lying, *gone_ns], key=lambda laid: laid.window.middle_ns)
    told: list[Claim] = []
    for laid in cards:
        if laid.card is None or laid.part is Part.FOUND:
            continue
        doubts = _doubts(laid, cards, jury)
        if laid in gone_ns:
            doubts = _doubts_once_gone(laid, gone_ns[laid], doubts, jury)
        if doubts is not None:
            place = laid.view.at if laid.view else at
            over = _key(laid.under) if laid.under and Doubt.ORDER not in doubts else None
            claim = Claim(_key(laid), laid.card, _window(laid), place, laid.visit, over, doubts)
            told.append(replace(claim, gone_ns=gone_ns.get(laid)))
            if doubts == (Doubt.PLAYER,) and (other := jury.forerunner(laid)):
                told = _as_race(told, other, cards)
    if (last := jury.overlooked(best)) and last.card:
        told = [claim for claim in told if claim.key is not last.visit]
        doubt = Doubt.CARD if last.view else Doubt.TOUCH
        told.append(Claim(_key(last), last.card, _window(last), at, last.visit, doubts=(doubt,)))
    return told
