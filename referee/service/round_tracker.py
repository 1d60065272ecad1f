"""The life of a round: which one is watched, and starting and stopping those that are found."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace

from referee.capture import microphone
from referee.game.cards import Deck
from referee.game.rules import SECOND_NS
from referee.game.seats import smallest_demon_pile
from referee.inference.landings import arms_in
from referee.inference.observations import Snapshot
from referee.inference.own_cards import layout_hours
from referee.inference.rounds import FoundRound, RoundFinder
from referee.inference.table_cards import FreshStart
from referee.recording.lead_in import KEPT_NS
from referee.service import seating
from referee.service.automatic_counts import AutomaticCounts
from referee.service.found_seating import FoundSeating
from referee.service.game_state import GameState
from referee.service.match import FOLLOW_ON_NS, Match
from referee.service.round_watcher import last_seen_ns
from referee.service.watched_round import WatchedRound

RETRY_NS = SECOND_NS // 2
CANCELLED_NS = 60 * SECOND_NS
"""A round that is cancelled in play is watched for this much longer, in case it is brought back."""
UNNOTICED_NS = 20 * SECOND_NS
"""How long a round may have been going when it is found."""


@dataclass(frozen=True)
class View:
    """How frames are to be looked at. Whenever it changes, tracking must start afresh."""

    number: int
    deck: Deck


class RoundTracker:
    """`round` is the one that was watched last. `count_due` is set by a snapshot in which its
    leftovers should be counted. `sound_is_timed` is whether shouts are on the camera's clock."""

    def __init__(self, state: GameState, is_mapped: bool = False) -> None:
        self._state, self._is_mapped = state, is_mapped
        self.round: WatchedRound | None = None
        self.count_due: AutomaticCounts | None = None
        self.sound_is_timed = True
        self._view, self._now_ns = View(0, state.setup.rules.deck), 0
        self._idle_since_ns: int | None = None
        if state.setup.is_behind and state.match.rounds:
            state.change(is_behind=False, watching=(state.match.id, state.match.state.slot))
        self.forget()
        self.watch_latest()

    def forget(self) -> None:
        """Starts again from what is in the log, as after a restart or a fault."""
        self.round = self.count_due = None
        if watching := self._state.setup.watching:
            self.round = WatchedRound(self._state.match_of(watching[0]), watching[1])
            self._now_ns = max(self._now_ns, last_seen_ns(self.round.record))
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._finder, self._recent = RoundFinder(), deque[Snapshot]()
        self._started, self._tried_ns = 0, 0
        self._first_ns: int | None = None
        self._look_afresh()

    def _look_afresh(self) -> None:
        self._view = replace(self._view, number=self._view.number + 1)
        self._centre = self._state.setup.centre

    @property
    def is_listening(self) -> bool:
        """Whether a shout could end a round."""
        return bool(self._finder.round and self._finder.round.stop_ns is None)

    @property
    def last_seen(self) -> Snapshot | None:
        """The latest snapshot, with the map of the table."""
        return self._recent[-1] if self._recent else None

    @property
    def finds_rounds(self) -> bool:
        return self._state.setup.automatic.rounds and not self._state.setup.rules.by_hand

    @property
    def rewatch_ns(self) -> int:
        """From when a restart should watch again. Between rounds, one may have begun unnoticed."""
        if self.round and self._state.setup.watching:
            return last_seen_ns(self.round.record)
        return max(self._now_ns - UNNOTICED_NS, self._idle_since_ns or self._now_ns)

    def _is_latest(self, one: WatchedRound) -> bool:
        return one.match is self._state.match and one.slot == one.match.state.slot

    # Which round is watched

    def watch(self, match: Match, slot: int) -> None:
        """From where its log ends, with nothing known of the table."""
        self._replace_round(WatchedRound(match, slot))
        self._start_afresh()

    def watch_latest(self) -> None:
        """A round in play that a button, an undo or a restart has brought is watched from now."""
        match, current = self._state.match, self.round
        is_new = not (current and self._is_latest(current))
        if is_new and match.is_in_play and match.rounds[-1].record.start.watched:
            self.watch(match, match.state.slot)
        self._note_progress()

    def _replace_round(self, new: WatchedRound | None) -> None:
        if self.round:
            self.round.close(is_lost=True)
        self.round = new

    def _note_progress(self) -> None:
        """Saves which round a restart would have to go on watching."""
        if current := self.round:
            current.note_place(self._is_latest(current), self._now_ns)
        is_unfinished = current and current.has_play_to_watch
        watching = (current.match.id, current.slot) if current and is_unfinished else None
        if watching != self._state.setup.watching:
            self._state.change(watching=watching)

    def watched_at(self, time_ns: int) -> WatchedRound | None:
        """The round that a frame of this time belongs to. It need not be the latest: a card that
        was on its way at New match still counts, and a cancelled round may be brought back."""
        current = self.round
        if not (current and current.match.is_watching(time_ns, current.slot)):
            return None
        if current.left_ns is None or current.record.call:
            return current
        may_return = current.slot == self._state.match.state.restorable_slot
        may_return &= current.record.start.rules.deck == self._state.setup.rules.deck
        until_ns = current.left_ns + (CANCELLED_NS if may_return else FOLLOW_ON_NS)
        return current if time_ns <= until_ns else None

    def view_at(self, time_ns: int) -> View | None:
        if time_ns < self._now_ns:  # A film has been rewound.
            if self.round and self.round.left_ns is not None:
                self._replace_round(None)
            self._start_afresh()
        self._now_ns, setup = time_ns, self._state.setup
        if setup.watching or not self._idle_since_ns:
            self._idle_since_ns = time_ns
        self.watch_latest()
        watched = self.watched_at(time_ns)
        deck = (watched.record.start if watched else setup).rules.deck
        if deck != self._view.deck:
            self._view = replace(self._view, deck=deck)
            if not watched:
                self._replace_round(None)
            self._start_afresh()
        if watched and watched.watcher.is_broken_off:
            watched.fresh = None
            self._look_afresh()
        elif not self._state.match.is_in_play and self._centre != setup.centre:
            self._look_afresh()
        is_counting = setup.automatic.counts and self.round and self.round.is_counting
        if watched or is_counting or self.finds_rounds:
            return self._view
        self.break_off(is_lost=True)
        return None

    def break_off(self, is_lost: bool) -> None:
        self.watch_latest()
        if self.round:
            self.round.close(is_lost)
        self._note_progress()

    # One snapshot

    def see(self, seen: Snapshot) -> None:
        self._now_ns, self.count_due = seen.time_ns, None
        self.watch_latest()
        current, watched = self.round, self.watched_at(seen.time_ns)
        seen = seen if self._is_mapped else self._mapped(seen, watched)
        if watched:
            watched.hold(seen)
        if current and self._is_latest(current):
            self._follow(current, seen)
        elif current:
            current.release()
        if self.round and not watched:
            self.round.close(is_lost=True)
        if self.finds_rounds and (found := self._finder.round):
            self._start(found, seen.time_ns)
        self._note_progress()

    def _mapped(self, seen: Snapshot, watched: WatchedRound | None) -> Snapshot:
        start = watched.record.start if watched else self._state.setup
        self._first_ns = seen.time_ns if self._first_ns is None else self._first_ns
        self._finder.mapper.demon_cards = smallest_demon_pile(start.seats, start.rules)
        self._recent.append(seen := self._finder.see(seen))
        while seen.time_ns - self._recent[0].time_ns > KEPT_NS * self.finds_rounds:
            self._recent.popleft()
        return seen

    def _start(self, found: FoundRound, now_ns: int) -> None:
        """One Ace is enough, unless the table may be dealing out leftovers, or has finished."""
        state, match = self._state, self._state.match
        if match.is_in_play or found.number <= self._started or found.call():
            return
        if (last := self.round) and last.number is None and last.is_same_as(found):
            last.number = self._started = found.number
            return
        is_expected = match.is_between_rounds and not match.state.is_won
        if not (found.is_sure or is_expected) or now_ns < self._tried_ns + RETRY_NS:
            return
        self._tried_ns, setup = now_ns, state.setup
        so_far = [seen for seen in self._recent if seen.time_ns >= found.began_ns]
        fresh = FreshStart(self._finder.cards.lying_at(so_far[0].time_ns))
        so_far, found_seating, seats = list(map(fresh, so_far)), FoundSeating(), setup.seats
        if not seats and setup.automatic.seats:
            seats = found_seating.seats(match, (), arms_in(so_far), layout_hours(so_far[-1]))
        if not seats:
            return
        self._replace_round(None)
        state.start_found_round(self._began_ns(found), seats)
        self.round = new = WatchedRound(state.match, state.match.state.slot)
        new.seating, new.fresh, new.number, new.held = found_seating, fresh, found.number, so_far
        self._started, new.watcher.is_resumed = found.number, self._was_missed(found)
        new.release()

    def _was_missed(self, found: FoundRound) -> bool:
        """Whether its piles lay there when the watching began. They are then asked about."""
        spots = self._finder.cards.spots
        was_there = any(spot.is_foundation and spot.first.was_there for spot in spots)
        return was_there and found.began_ns == self._first_ns

    def _began_ns(self, found: FoundRound) -> int:
        if not self._was_missed(found):
            return found.began_ns
        earlier = (outcome.record.latest_ns for outcome in self._state.match.rounds)
        return min(found.began_ns, max([0, found.began_ns - UNNOTICED_NS, *earlier]))

    def _follow(self, current: WatchedRound, seen: Snapshot) -> None:
        record, automatic, match = current.record, self._state.setup.automatic, current.match
        if current.was_stopped and record.call is None:
            self._finder.go_on()
            current.ending = None
        found = self._finder.round
        if found and current.number is None and record.call is None:
            current.number = self._started = found.number
        if found is None and current.number and record.start.found and record.to_undo is None:
            self.round, self._started = None, current.number - 1  # It was no round after all.
            match.cancel_round(len(match.rounds))
            return
        if found and found.number == current.number:
            ending = found.call(0 if self.sound_is_timed else microphone.DOUBT_NS)
            current.end_as_found(ending, may_be_cleared=automatic.rounds)
        is_clearing = bool(found and found.clearing_ns is not None)
        is_clearing |= bool(found and current.number not in (None, found.number))
        if not (automatic.rounds and is_clearing and match.is_in_play):
            current.release()
        if match.is_in_play:
            self._seat(current)
            self._adopt_piles(current)
        current.was_stopped = current.record.call is not None
        counts = current.counts_after(seen, is_clearing)
        self.count_due = counts if automatic.counts else None

    def _seat(self, current: WatchedRound) -> None:
        record, watcher = current.record, current.watcher
        if self._state.setup.automatic.seats:
            dealt = layout_hours(watcher.last) if watcher.last else []
            seats = current.seating.seats(
                current.match, record.start.seats, watcher.arms, dealt, record.to_undo is None
            )
            if seats != record.start.seats:
                seating.reseat(self._state, current.match, current.slot, seats)
        watcher.follow_seats()

    def _adopt_piles(self, current: WatchedRound) -> None:
        """After a restart, only the log knows which piles are foundations."""
        for pile in current.watcher.piles if current.watcher.is_resumed else ():
            if pile.top:
                middle = sum(complex(*corner) for corner in pile.corners) / len(pile.corners)
                self._finder.cards.adopt(middle, pile.top)
