"""Snapshots to what was seen to land, with no rules applied."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from referee.game.events import Window
from referee.game.seats import Seat
from referee.inference.arms import Arms
from referee.inference.observations import MS, CameraPose, Snapshot
from referee.inference.owners import ArmEvidence
from referee.inference.pile_clips import RecentPoints, Surroundings
from referee.inference.pile_evidence import PileWatch
from referee.inference.pile_rules import UNREAD, NoRules, Role
from referee.inference.pile_sequence import LaidCard, PileSequence
from referee.inference.piles import Pile
from referee.inference.table_piles import KEPT_NS, TablePiles
from referee.inference.visibility import Trouble, Visibility
from referee.inference.weights import Weights, fitted

AFTER_STUTTER_NS = 400 * MS
"""A card that lands this soon after frames were missed may have had a rival in them."""
SECOND_THOUGHTS_NS = 15_000 * MS
"""What is seen at a player's own pile is kept this long, in case it proves to be a foundation."""
LOOK_EVERY_NS = 450 * MS
"""A busy pile changes in every frame, so it is looked at only this often, or when it plainly shows
a new card."""
UNHURRIED_NS = 4000 * MS
"""To look this seldom is several times quicker, where nobody waits for a ruling."""
LEAST_NAMED = 0.4


@dataclass(frozen=True)
class SeenLanding:
    """`card` is a name such as "10D" or "back", or None if it was never read. `at` is in pixels of
    the picture."""

    card: str | None
    player: str | None
    pile: int
    at: complex
    window: Window
    sure: bool


def _has_landed(card: LaidCard) -> bool:
    """A card that went again, and was never read or looked raised, may have been a mere hover."""
    may_have_hovered = card.gone_ns is not None and (card.is_in_the_air or card.name == UNREAD)
    is_likely = max(card.chance(), sum(card.holders.values())) > 0.5
    return is_likely and card.role is not Role.FOUND and not may_have_hovered


class LandingFinder:
    """Give it snapshots that follow on from each other. `watches` has each pile's evidence. `known`
    are arms from before a gap."""

    def __init__(
        self,
        first: Snapshot,
        seats: Sequence[Seat],
        weights: Weights | None = None,
        known: Sequence[ArmEvidence] = (),
    ) -> None:
        self.weights = weights or fitted()
        self.last, self.visibility = first, Visibility(first)
        self.watches: dict[Pile, PileWatch] = {}
        self._set_aside: dict[Pile, PileWatch] = {}
        """For foundations that have since been taken for a player's own, perhaps by mistake."""
        self.arms = Arms(seats, self.weights, known)
        self._table, self._points = TablePiles(first), RecentPoints(first.time_ns)
        self._cameras: list[tuple[int, CameraPose]] = [(first.time_ns, first.camera)]
        self._stutters: list[Window] = []
        self._first_ns = self._tidied_ns = self._looked_ns = first.time_ns

    def see(self, seen: Snapshot, wait_ns: int = 0) -> list[Pile]:
        """The piles whose evidence has changed, or that have gone. News may be `wait_ns` late."""
        now_ns, px, middle = seen.time_ns, seen.card_px, complex(*seen.size) / 2
        if seen.stutters:
            self._stutters.append(Window(self.last.time_ns, now_ns))
        if abs(seen.camera.in_picture(middle) - self._cameras[-1][1].in_picture(middle)) > 0.1 * px:
            self._cameras.append((now_ns, seen.camera))
        self.last = seen
        self.visibility.see(seen)
        self._points.see(seen)
        self._table.see(seen, self.visibility.steady_ns)
        for pile, watch in self.watches.items():
            if pile.stirred_ns == now_ns:
                watch.note_stir(now_ns)
        gone = self._tidy() if now_ns - self._tidied_ns > LOOK_EVERY_NS else []
        return [*gone, *(self._look(LOOK_EVERY_NS) if now_ns - self._looked_ns >= wait_ns else ())]

    def settle(self) -> list[Pile]:
        """Takes in all that has been seen so far."""
        return self._look(0)

    def _look(self, wait_ns: int) -> list[Pile]:
        """At each pile that is due for it."""
        now_ns = self._looked_ns = self.last.time_ns
        urgent, changed = self._table.urgent, []
        for pile in self._table.piles:
            if pile.is_own and pile in self.watches:
                self.arms.note((watch := self.watches.pop(pile)).touches, ())
                self._set_aside |= {pile: watch} if pile.was_foundation else {}
                changed.append(pile)
            elif not pile.is_own and (pile.is_firm or pile.rests[-1].lying_ns):
                if pile not in self.watches:
                    from_ns = max(self._first_ns, now_ns - SECOND_THOUGHTS_NS)
                    fresh = PileWatch(pile, from_ns, self.weights.network)
                    self.watches[pile] = self._set_aside.pop(pile, fresh)
                    self.watches[pile].note_stir(from_ns)
                    urgent.add(pile)
                if pile in urgent or self.watches[pile].is_due(now_ns, wait_ns):
                    before = (watch := self.watches[pile]).touches
                    watch.look(Surroundings(pile, self._table.piles, self.last), self._points)
                    self.arms.note(before, watch.touches if pile.is_firm else ())
                    changed.append(pile)
        urgent.clear()
        return changed

    def _tidy(self) -> list[Pile]:
        """Forgets what can no longer matter. Returns the piles that have gone."""
        piles, self._tidied_ns = self._table.piles, self.last.time_ns
        self._points.forget_before(old_ns := self.last.time_ns - SECOND_THOUGHTS_NS)
        gone = self._table.faded()
        for pile in piles:
            has_just_gone = pile.is_bare and pile.stirred_ns > self.last.time_ns - KEPT_NS
            if pile.is_own and not pile.was_foundation:
                pile.forget_before(old_ns)
            elif has_just_gone and pile not in gone:
                places = (new for new in piles if new not in gone and pile.was_pushed_to(new))
                if new := next((new for new in places if self._came_unlaid(new)), None):
                    pile.take_in(new)
                    gone.append(new)
        for pile in gone:
            piles.remove(pile)
            self.arms.note(self.watches[pile].touches if pile in self.watches else (), ())
        return [pile for pile in gone if self.watches.pop(pile, None)]

    def _came_unlaid(self, pile: Pile) -> bool:
        """Whether its first card is known not to have been laid there."""
        by_ns, watch = next(r.last_ns for r in pile.rests if r.is_released), self.watches.get(pile)
        if watch is None or watch.looked_ns < pile.rests[0].first_ns:
            return False
        return not any(one.time_ns < by_ns and one.spotted.chance > 0.5 for one in watch.touches)

    def in_picture(self, at: complex, time_ns: int) -> complex:
        """Where a place on the table was shown, just after that time."""
        poses = (pose for ns, pose in reversed(self._cameras) if ns <= time_ns + 200 * MS)
        return next(poses, self._cameras[0][1]).in_picture(at)

    def follows_a_stutter(self, landed: Window) -> bool:
        return any(
            gap.after_ns < landed.by_ns and landed.after_ns - gap.by_ns < AFTER_STUTTER_NS
            for gap in self._stutters[-50:]
        )

    def landings(self, first_pile: int = 1) -> Iterator[SeenLanding]:
        """In order."""
        sure, numbers = self.weights.sure, dict[Pile, int]()
        rules = NoRules(self.last.deck, self.weights.priors)
        landed = [
            (card, pile)
            for pile, watch in self.watches.items()
            for card in PileSequence(rules, self.weights).decode(watch.evidence)
            if _has_landed(card)
        ]
        landed.sort(key=lambda pair: pair[0].window.middle_ns)
        chances = self.arms.seat_chances([card.bringers for card, _ in landed])
        for (card, pile), seats in zip(landed, chances, strict=True):
            named = max(card.chance(name=card.name), sum(card.holders.values()))
            named = 0 if card.name == UNREAD else named
            is_sure = (
                named >= sure["play"]
                and seats.max() >= sure["seat"]
                and not self.visibility.at(card.window.middle_ns)
                and not self.follows_a_stutter(card.window)
            )
            yield SeenLanding(
                card.name if named > LEAST_NAMED else None,
                self.arms.seats[int(seats.argmax())].name,
                numbers.setdefault(pile, first_pile + len(numbers)),
                self.in_picture(card.at, card.window.middle_ns),
                card.window,
                bool(is_sure),
            )


def arms_in(snapshots: Iterable[Snapshot]) -> list[ArmEvidence]:
    """The latest that surely brought a card. It needs no seats."""
    finder = None
    for seen in snapshots:
        if finder is None or seen.begins:
            finder = LandingFinder(seen, (), known=_arms_of(finder))
        finder.see(seen, UNHURRIED_NS)
    return _arms_of(finder)


def _arms_of(finder: LandingFinder | None) -> list[ArmEvidence]:
    if finder:
        finder.settle()
    return finder.arms.known if finder else []


def landings_in(
    snapshots: Iterable[Snapshot], seats: Sequence[Seat], weights: Weights | None = None
) -> tuple[list[SeenLanding], set[Trouble]]:
    """With the troubles that the camera had. After a gap, piles have new numbers."""
    landings, warnings, finder = list[SeenLanding](), set[Trouble](), None

    def finish(finder: LandingFinder) -> list[ArmEvidence]:
        finder.settle()
        landings.extend(finder.landings(max((a.pile for a in landings), default=0) + 1))
        warnings.update(finder.visibility.warnings)
        return finder.arms.known

    for seen in snapshots:
        if finder is None or seen.begins:
            finder = LandingFinder(seen, seats, weights, finish(finder) if finder else ())
        finder.see(seen)
    if finder:
        finish(finder)
    return landings, warnings
