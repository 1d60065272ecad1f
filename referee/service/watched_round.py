"""One round while it is watched: its snapshots, how it ended, and the count of what is left."""

from __future__ import annotations

from dataclasses import replace

from referee.game.events import Called, Sign
from referee.game.record import Record
from referee.game.rules import SECOND_NS
from referee.inference.observations import GAP_NS, Snapshot
from referee.inference.rounds import FoundRound
from referee.inference.table_cards import FreshStart
from referee.service.automatic_counts import AutomaticCounts
from referee.service.found_seating import FoundSeating
from referee.service.match import Match
from referee.service.round_watcher import RoundWatcher, last_seen_ns

MOST_BEFORE_BUTTON_NS = 8 * SECOND_NS


class WatchedRound:
    """`number` is the found round that it is, and `ending` what was last found of its end. `held`
    are snapshots that may show only the clearing up. `left_ns` is when it stopped being the
    table's latest round."""

    def __init__(self, match: Match, slot: int) -> None:
        self.match, self.slot, self.watcher = match, slot, RoundWatcher(match, slot)
        self.seating = FoundSeating()
        self.fresh: FreshStart | None = None
        self.number: int | None = None
        self.ending: Called | None = None
        self.left_ns: int | None = None
        self.held: list[Snapshot] = []
        self.was_stopped = self._is_closed = False
        self._counts: AutomaticCounts | None = None

    @property
    def record(self) -> Record:
        return self.match.state.outcomes[self.slot].record

    @property
    def is_in_play(self) -> bool:
        return self.left_ns is None and self.record.call is None

    @property
    def has_play_to_watch(self) -> bool:
        return not (self._is_closed or self.watcher.is_after_play)

    @property
    def is_counting(self) -> bool:
        return bool(self._counts and self.left_ns is None and not self._counts.is_done)

    def is_same_as(self, found: FoundRound) -> bool:
        """After a restart, its own piles may be taken for a new round's."""
        return self.watcher.is_resumed and found.began_ns <= last_seen_ns(self.record) + GAP_NS

    def note_place(self, is_latest: bool, now_ns: int) -> None:
        self.left_ns = None if is_latest else now_ns if self.left_ns is None else self.left_ns
        if is_latest and self.record.call is None:
            self._is_closed, self._counts = False, None

    def hold(self, seen: Snapshot) -> None:
        self.held.append(self.fresh(seen) if self.fresh else seen)

    def release(self) -> None:
        held, self.held = self.held, []
        for seen in held:
            self.watcher.see(seen)

    def close(self, is_lost: bool) -> None:
        """No snapshot follows on from the last. If the picture `is_lost`, any play between that
        and the stop went unseen."""
        self.release()
        self.watcher.finish()
        if is_lost and not self._is_closed:
            self.watcher.note_unseen_end()
        self._is_closed = self.record.call is not None or self.left_ns is not None

    def end_as_found(self, ending: Called | None, may_be_cleared: bool) -> None:
        """It acts only when what was found has changed, so what people undo stays undone."""
        if ending and ending.sign is Sign.CLEARED and not may_be_cleared:
            ending = None
        if ending == self.ending:
            return
        self.ending, match, call = ending, self.match, self.record.logged_call
        if call and self.record.is_ended_by_people:
            if ending and _is_for(call, ending):
                match.say(len(match.rounds), lambda o: replace(ending, player=o.record.caller))
        elif not (call and ending and (ending.sign is Sign.CLEARED or ending.at_ns == call.at_ns)):
            if call:
                match.play_on()
            if ending:
                self._stop(ending)

    def _stop(self, ending: Called) -> None:
        if ending.sign is Sign.CLEARED:
            self.held.clear()
            self.watcher.finish()
            self._is_closed = True
        else:
            self.release()
            self.watcher.settle()
        self.match.say(len(self.match.rounds), lambda o: None if o.record.call else ending)

    def counts_after(self, seen: Snapshot, is_clearing: bool) -> AutomaticCounts | None:
        """The round's counts, if its leftovers should be looked at in this snapshot's frame."""
        if (call := self.record.call) is None:
            return None
        self._counts = self._counts or AutomaticCounts(self.match, self.slot, seen.time_ns)
        if is_clearing or call.sign is Sign.CLEARED:
            self._counts.stop()
        return self._counts if self._counts.is_due(seen) else None


def _is_for(button: Called, heard: Called) -> bool:
    """Whether a button whose time is still a guess was pressed for this shout."""
    if heard.sign is not Sign.HEARD or button.sign or not button.proposed:
        return False
    return -SECOND_NS < (button.pressed_ns or 0) - (heard.at_ns or 0) < MOST_BEFORE_BUTTON_NS
