"""Joining a new tracker's plays onto a round that has had a gap.

The watcher numbers plays and piles from 1, and knows nothing of what went before. Whatever has
changed on the table meanwhile becomes plays that were never in view, and so questions.
"""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from referee.game import events as ev
from referee.game.cards import Card
from referee.game.missed_plays import FIRST_ADDED
from referee.game.outcome import Outcome
from referee.game.rules import SECOND_NS
from referee.game.ruling import Verdict
from referee.inference.plays import Place

SAME_PLACE = 0.7
"""In card lengths."""
QUICKEST_CARD_NS = SECOND_NS // 2
MISSED_AFTER_NS = 5 * SECOND_NS
"""The watcher has twice searched the whole table by then."""
MAPPED_AFTER_NS = 2 * SECOND_NS
"""Until then, a player's own piles look like foundations that were started in the gap."""
Point = tuple[float, float]


@dataclass(frozen=True)
class _Known:
    """A foundation as it was before the gap."""

    pile: int
    top: Card
    at: Point | None


@dataclass(frozen=True)
class _Filled:
    """The `unseen` plays that took a pile from the height `first` up to its `top` after the gap."""

    pile: int
    first: int
    top: Card
    unseen: list[ev.Landing]


def _is_at(place: Place, at: Point | None) -> bool:
    return at is not None and math.dist(place.at, at) < SAME_PLACE * place.card_px


class GapReconciler:
    """`others` are where cards lay that were no foundation. `scale` takes old pixels to new."""

    def __init__(
        self, before: Outcome, gap: ev.Window, others: Sequence[Point], scale: Point = (1, 1)
    ) -> None:
        record, (across, down) = before.record, scale
        self._deck = record.start.rules.deck
        self._gap, self._others = gap, [(x * across, y * down) for x, y in others]
        self._known = {pile: _Known(pile, top, None) for pile, top in record.found.items()}
        for ruling in before.rulings:
            if ruling.stands or ruling.verdict is Verdict.TOO_CLOSE:
                a = ruling.landing
                self._known[a.pile] = _Known(a.pile, a.card, (a.at[0] * across, a.at[1] * down))
        self._before = list(self._known.values())
        last = {ruling.landing.pile: ruling for ruling in before.rulings if ruling.stands}
        self._misplays = [
            replace(a, at=(round(a.at[0] * across), round(a.at[1] * down)))
            for a in (r.landing for r in before.rulings if r.verdict is Verdict.ILLEGAL)
            if record.gone_ns(a) is None
            and (a.pile not in last or last[a.pile].landing.window.by_ns <= a.window.by_ns)
        ]
        self._covered: dict[Hashable, tuple[ev.Landing, Card | None]] = {}
        """For each place on which a misplay still lies: that, and the card under it."""
        self._uncovered: set[int] = set()
        seen = record.seen_landings
        piles = [*record.found, *(landing.pile for landing in seen if landing.pile < FIRST_ADDED)]
        self._new_play = itertools.count(max((a.play for a in seen), default=0) + 1).__next__
        self._new_pile = itertools.count(max(piles, default=0) + 1).__next__
        self._plays: dict[int, int] = defaultdict(self._new_play)
        self._piles: dict[int, int] = defaultdict(self._new_pile)
        self._placed: set[Hashable] = set()
        self._unnumbered: dict[Hashable, int] = {}
        self._to_name: set[Hashable] = set()
        self._filled: dict[Hashable, _Filled] = {}
        self._supposed: dict[int, list[ev.Landing]] = {}
        self._most_cards = 1 + gap.width_ns // QUICKEST_CARD_NS
        self._has_found_one = False

    def pile(self, number: int) -> int:
        """The round's number for one of the watcher's piles."""
        return self._piles.get(number, 0)

    def take_foundations(self, places: Sequence[Place]) -> list[tuple[Place, Card | None]]:
        """The places that the log knows for foundations, and has not yet named. With each comes the
        card that it stands at, if what it shows is a misplay."""
        found = [place for place in places if place.key in self._to_name]
        self._to_name -= {place.key for place in found}
        return [(place, self._covered.get(place.key, (None, None))[1]) for place in found]

    def join(
        self,
        events: Sequence[ev.Event],
        places: Sequence[Place],
        now_ns: int,
        is_last: bool = False,
    ) -> list[ev.Event]:
        """The watcher's events in the round's own numbers, after any that the gap hid. Nothing is
        held back if this `is_last`."""
        joined: list[ev.Event] = []
        is_mapped = is_last or now_ns - self._gap.by_ns > MAPPED_AFTER_NS
        for place in places:
            is_old = any(_is_at(place, known.at) for known in self._before)
            is_due = is_mapped or is_old or place.number
            if is_due and place.was_there and place.key not in self._placed:
                self._placed.add(place.key)
                joined += self._hidden_plays(place, places)
                if place.key in self._unnumbered:
                    self._to_name.add(place.key)
            joined += self._read_again(place) + self._misplay_lifted(place, now_ns)
            if place.number and place.key in self._unnumbered:
                self._piles.setdefault(place.number, self._unnumbered.pop(place.key))
        if self._has_found_one and now_ns - self._gap.by_ns > MISSED_AFTER_NS:
            joined += self._carried_off(places)
        for event in events:
            if isinstance(event, ev.Landing) and (known := self._shown_again(event)):
                self._piles.setdefault(event.pile, known.pile)
                self._uncovered.add(event.play)
                self._known.pop(known.pile, None)
                joined += [ev.Retracted(a.play) for a in self._supposed.pop(known.pile, ())]
            if getattr(event, "play", None) in self._uncovered:
                continue
            if isinstance(event, ev.PileFound) and event.pile not in self._piles:
                joined.append(replace(event, pile=self._piles[event.pile]))
            elif isinstance(event, ev.Landing):
                over = None if event.over is None else self._plays[event.over]
                play, pile = self._plays[event.play], self._piles[event.pile]
                joined.append(replace(event, play=play, pile=pile, over=over))
            elif isinstance(event, ev.TakenBack | ev.Retracted):
                joined.append(replace(event, play=self._plays[event.play]))
        return joined

    def _could_become(self, top: Card, card: Card | None) -> bool:
        height = self._deck.height
        return card is not None and card.suit is top.suit and height(card) >= height(top)

    def _shown_again(self, landing: ev.Landing) -> _Known | None:
        """A pile that was under an arm when the gap ended seems to land as it comes into view: from
        nowhere, or from the hand that uncovers it."""
        is_from_nowhere = {ev.Doubt.PLAYER, ev.Doubt.UNSEEN} & set(landing.doubts)
        is_soon = landing.window.after_ns - self._gap.by_ns < 2 * MISSED_AFTER_NS
        if not is_soon or landing.play in self._plays:
            return None
        for known in self._before:
            is_there = known.at and math.dist(known.at, landing.at) < SAME_PLACE * landing.card_px
            is_of_it = is_from_nowhere and self._could_become(landing.card, known.top)
            is_of_it = is_of_it or (landing.card == known.top and known.pile in self._known)
            if is_there and is_of_it and not self._deck.ends(known.top):
                return known
        return None

    def _misplay_lifted(self, place: Place, now_ns: int) -> list[ev.Event]:
        """The card under it shows again."""
        misplay, under = self._covered.get(place.key, (None, None))
        if misplay is None or place.found != under:
            return []
        del self._covered[place.key]
        return [ev.TakenBack(misplay.play, now_ns)]

    def _as_it_was(self, place: Place, places: Sequence[Place]) -> _Known | None:
        """The pile that lay here, or else a missing one like it: the camera may have moved."""
        here = [known for known in self._known.values() if _is_at(place, known.at)]
        missing = [k for k in self._known.values() if not any(_is_at(p, k.at) for p in places)]
        deck, card = self._deck, place.found
        alike = [k for k in here if self._could_become(k.top, card)] or [
            k for k in missing if self._could_become(k.top, card) and not deck.ends(k.top)
        ]
        unfinished = [known for known in here if not deck.ends(known.top)]
        return max(alike or unfinished, key=lambda known: deck.height(known.top), default=None)

    def _hidden_plays(self, place: Place, places: Sequence[Place]) -> list[ev.Event]:
        card, deck = place.found, self._deck
        if card and any(_is_at(place, other) for other in self._others):
            return []
        if misplay := next(
            (a for a in self._misplays if a.card == card and _is_at(place, a.at)), None
        ):
            under = self._known.pop(misplay.pile, None)
            self._covered[place.key] = misplay, under.top if under else None
            self._unnumbered[place.key], self._has_found_one = misplay.pile, True
            return []
        if known := self._as_it_was(place, places):
            pile, top = self._known.pop(known.pile).pile, known.top
            self._has_found_one = True
            card = card or Card(deck.last, top.suit)  # A finished pile is turned over.
            first = deck.height(top) + 1 if self._could_become(top, card) else deck.height(card)
        elif card and deck.height(card) <= self._most_cards:
            pile, first = self._new_pile(), 1
        else:
            return []
        self._unnumbered[place.key] = pile
        mistaken = [ev.Retracted(landing.play) for landing in self._supposed.pop(pile, ())]
        unseen = self._unseen(pile, first, card, place.at, place.card_px)
        self._filled[place.key] = _Filled(pile, first, card, unseen)
        return [*mistaken, *unseen]

    def _read_again(self, place: Place) -> list[ev.Event]:
        """A card that is first read under fingers can turn out to be another of its suit."""
        filled, card = self._filled.get(place.key), place.found
        if not filled or not card or card == filled.top or card.suit is not filled.top.suit:
            return []
        kept = [landing for landing in filled.unseen if self._could_become(landing.card, card)]
        first = max(filled.first, self._deck.height(filled.top) + 1)
        more = self._unseen(filled.pile, first, card, place.at, place.card_px)
        self._filled[place.key] = replace(filled, top=card, unseen=kept + more)
        return [*(ev.Retracted(a.play) for a in filled.unseen if a not in kept), *more]

    def _carried_off(self, places: Sequence[Place]) -> list[ev.Landing]:
        """A pile that has gone while others stay was finished, if there was time for that."""
        landings = []
        for known in self._known.values():
            if known.at is None or known.pile in self._supposed or not places:
                continue
            pile, height = known.pile, self._deck.height(known.top)
            is_gone = not any(_is_at(place, known.at) for place in places)
            self._supposed[pile] = []
            if is_gone and len(self._deck.ranks) - height <= self._most_cards:
                last, card_px = Card(self._deck.last, known.top.suit), places[0].card_px
                self._supposed[pile] = self._unseen(pile, height + 1, last, known.at, card_px)
            landings += self._supposed[pile]
        return landings

    def _unseen(
        self, pile: int, first: int, last: Card, at: Point, card_px: float
    ) -> list[ev.Landing]:
        x, y = map(round, at)
        return [
            ev.Landing(
                self._new_play(), Card(rank, last.suit), None, pile, self._gap, (x, y),
                doubts=(ev.Doubt.UNSEEN,), card_px=round(card_px),
            )
            for rank in self._deck.ranks[first - 1 : self._deck.height(last)]
        ]  # fmt: skip
