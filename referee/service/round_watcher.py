"""The one loop from snapshots to logged plays, live or from a file, through any gaps."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from referee.errors import RefereeError
from referee.game.events import CameraGap, DemonPileSeen, Event, Landing, RoleNamed, Window
from referee.game.record import Record
from referee.game.seats import Seat
from referee.inference.gaps import GapReconciler
from referee.inference.landings import LandingFinder
from referee.inference.observations import GAP_NS, Snapshot
from referee.inference.own_cards import OwnCards, OwnPileView
from referee.inference.owners import ArmEvidence
from referee.inference.plays import PileView, PlayReporter
from referee.inference.table_map import NO_MAP
from referee.inference.visibility import Trouble
from referee.service.match import FOLLOW_ON_NS, Match


def last_seen_ns(record: Record) -> int:
    """The last time of which the camera has said anything."""
    return replace(record, call=None, logged_call=None).latest_ns


class RoundWatcher:
    """It watches the round in `slot`, or else the latest, from where that round's log ends.
    `warnings` are all the troubles that the camera has had during play."""

    def __init__(self, match: Match, slot: int = 0) -> None:
        self.match, self.slot = match, slot or match.state.slot
        record = self._record
        self.is_resumed = bool(record.landings or record.found or record.gaps)
        self._last_ns = last_seen_ns(record)
        self._reconciler: GapReconciler | None = None
        self._reporter: PlayReporter | None = None
        self.is_broken_off = False
        self.warnings: set[str] = set()
        self._drawn, self._named, self._table = NO_MAP, list[RoleNamed](), NO_MAP
        self._demon_piles = dict(record.demon_piles)

    @property
    def is_after_play(self) -> bool:
        """Whether it has watched until every card that counts has shown."""
        end_ns = self._record.end_ns
        return end_ns is not None and self._last_ns > end_ns + FOLLOW_ON_NS

    @property
    def _record(self) -> Record:
        return self.match.state.outcomes[self.slot].record

    @property
    def _seats(self) -> list[Seat]:
        return [Seat(seat.key, seat.hours) for seat in self._record.start.seats]

    @property
    def arms(self) -> list[ArmEvidence]:
        """The arms that surely brought a card."""
        return self._reporter.finder.arms.known if self._reporter else []

    @property
    def last(self) -> Snapshot | None:
        return self._reporter.finder.last if self._reporter else None

    @property
    def troubles(self) -> list[Trouble]:
        """The camera faults that are present in the latest frame."""
        is_watching = self._reporter and not self.is_broken_off
        return (
            sorted(self._reporter.finder.visibility.troubles)
            if self._reporter and is_watching
            else []
        )

    @property
    def piles(self) -> list[PileView]:
        piles, reconciler = self._reporter.piles if self._reporter else [], self._reconciler
        return (
            [replace(pile, number=reconciler.pile(pile.number)) for pile in piles]
            if reconciler
            else piles
        )

    @property
    def own_piles(self) -> list[OwnPileView]:
        return self._reporter.own_cards.views() if self._reporter else []

    def see(self, seen: Snapshot) -> None:
        """The stages after tracking, in order."""
        before, seen = self._table, self._corrected(seen)
        if self._reporter is None or seen.begins:
            self._reporter = self._begin(seen)
        end_ns = self._record.end_ns
        if end_ns is not None and self._last_ns <= end_ns + FOLLOW_ON_NS < seen.time_ns:
            self.settle()
            self.warnings |= self._reporter.finder.visibility.warnings
        self._last_ns = seen.time_ns
        changed_piles = self._reporter.finder.see(seen)
        events = self._reporter.update(changed_piles, seen.time_ns)
        self._log(self._reporter, events)
        if events or seen.table is not before:
            self._follow_demon_piles(self._reporter.own_cards)

    def _corrected(self, seen: Snapshot) -> Snapshot:
        """With the roles that people have given to piles."""
        named = self._record.named_roles
        if seen.table is not self._drawn or named != self._named:
            self._drawn, self._named, self._table = seen.table, named, seen.table
            for one in named:
                at = seen.camera.on_table(complex(*one.at))
                self._table = self._table.with_role(at, one.role)
        return replace(seen, table=self._table) if named else seen

    def _follow_demon_piles(self, own: OwnCards) -> None:
        """Piles that have been swept up stay as they were last seen."""
        record, told = self._record, self._demon_piles
        landings = [one for n, one in record.landings.items() if n not in record.retracted]
        news: list[DemonPileSeen] = []
        for player in own.layouts:
            pile, old = own.demon_pile(player, landings), told.get(player)
            if pile is None:
                pile = old and replace(old, lost_ns=record.start.at_ns, is_empty=False)
            if pile and (old is None or replace(pile, at=old.at, card_px=old.card_px) != old):
                news.append(pile)
                told[player] = pile
        self.match.saw(self.slot, news, self._last_ns)

    def _log(self, reporter: PlayReporter, events: Sequence[Event], is_last: bool = False) -> None:
        """After a gap, they are first joined to what went before it."""
        if self._reconciler:
            places = reporter.places
            events = self._reconciler.join(events, places, self._last_ns, is_last)
            for place, under in self._reconciler.take_foundations(places):
                reporter.adopt(place, under)
        doubt_ns = reporter.finder.last.doubt_ns
        self.match.saw(self.slot, [_widened(event, doubt_ns) for event in events], self._last_ns)

    def settle(self) -> None:
        """Logs every card as it lies now."""
        if reporter := self._reporter:
            finder = reporter.finder
            events = reporter.update([*finder.settle(), *finder.watches], math.inf)
            self._log(reporter, events, is_last=True)
            self._follow_demon_piles(reporter.own_cards)

    def follow_seats(self) -> None:
        """After the round's seats have changed."""
        if (reporter := self._reporter) and reporter.finder.arms.seats != self._seats:
            self._log(reporter, reporter.reseat(self._seats))
            self._follow_demon_piles(reporter.own_cards)

    def finish(self) -> None:
        """No snapshot will follow on from the last."""
        if self._reporter and not self.is_broken_off:
            self.settle()
            if not self.is_after_play:
                self.warnings |= self._reporter.finder.visibility.warnings
        self.is_broken_off = True

    def note_unseen_end(self) -> None:
        """Logs any time missing before the stop, so that the round does not look fully watched."""
        stop_ns = self._record.stop_ns
        if stop_ns is not None and (gap := Window(self._last_ns, stop_ns)).width_ns > GAP_NS:
            self.match.saw(self.slot, [CameraGap(gap)], gap.after_ns)

    def _begin(self, seen: Snapshot) -> PlayReporter:
        if seen.deck != (deck := self._record.start.rules.deck):
            raise RefereeError(
                f"The cards were read as {seen.deck}, and these rules have {deck}. "
                "Give the --rules that the observations were saved with."
            )
        self.finish()
        last_ns = self._last_ns if seen.frozen_ns is None else seen.frozen_ns
        last_ns = max(last_ns, self._record.start.at_ns)
        old, gap = self._reporter, Window(min(last_ns, seen.time_ns - 1), seen.time_ns)
        if old or self.is_resumed or gap.width_ns > GAP_NS:
            if old or gap.width_ns > GAP_NS:
                self.match.saw(self.slot, [CameraGap(gap)], gap.after_ns)
            others = [p.at for p in old.places if p.was_there and not p.number] if old else []
            sizes = zip(seen.size, (self.last or seen).size, strict=True)
            across, down = (now / before for now, before in sizes)
            self._reconciler = GapReconciler(
                self.match.as_seen(self.slot), gap, others, (across, down)
            )
        self.is_broken_off = False
        return PlayReporter(LandingFinder(seen, self._seats, known=self.arms))


def _widened(event: Event, by_ns: int) -> Event:
    if not isinstance(event, Landing):
        return event
    return replace(event, window=Window(event.window.after_ns - by_ns, event.window.by_ns + by_ns))
