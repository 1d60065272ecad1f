"""Keeping what people have said when a film is cut into rounds again.

What they said is about the table. An answer goes to the card that landed at that place and time,
and a caller or a count to the round that now holds that ending. All events here hold players' ids.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from referee.game import events as ev
from referee.game.missed_plays import is_added, is_same_moment, is_same_place
from referee.game.record import Record
from referee.game.undo import history
from referee.service.match import FOLLOW_ON_NS

Times = tuple[int, int | None]
"""When a round begins and when play stops, in ns. The last may run until the film ends."""
_OF_THE_WHOLE_ROUND = ev.RoleNamed | ev.SeatRemoved


def plays_in(event: ev.Event) -> set[int]:
    """The plays that it speaks of."""
    own = {event.play} if hasattr(event, "play") else set()
    return own.union(*map(plays_in, getattr(event, "events", ())))


def _rewritten(event: Any, change: Callable[[Any], Any]) -> Any:
    """With each of its parts changed. A part that becomes None is left out."""
    if not isinstance(event, ev.Together | ev.RequestAnswered) or not event.events:
        return change(event)
    parts: Any = tuple(filter(None, map(change, event.events)))
    return replace(event, events=parts) if parts else None


@dataclass(frozen=True)
class OldRound:
    """A round of this cut of the film, or of an earlier one."""

    times: Times
    events: Sequence[ev.Event]

    @cached_property
    def record(self) -> Record:
        return Record.of(self.events)

    @cached_property
    def said(self) -> list[ev.Event]:
        """What still holds, without the call with which the cut ended it."""
        said = [e for e in history(self.events).events if not isinstance(e, ev.CameraEvent)]
        first_call = next((e for e in said if isinstance(e, ev.Called)), None)
        return [e for e in said[1:] if e is not first_call]

    @property
    def as_seen(self) -> list[ev.Event]:
        """As it would be if nobody had said anything."""
        seen = (event for event in self.events if isinstance(event, ev.CameraEvent))
        return [self.events[0], self.call_at(self.times[1]), *seen]

    def call_at(self, stop_ns: int | None) -> ev.Called:
        """The round's call, moved to this time, with nobody named."""
        call = replace(self.record.logged_call or ev.Called(None, None), player=None)
        return call if stop_ns == self.times[1] else ev.Called(None, stop_ns, sign=call.sign)


def _holds(times: Times, landing: ev.Landing) -> bool:
    return times[0] <= landing.window.by_ns <= (times[1] or math.inf) + FOLLOW_ON_NS


def _mostly_shared(a: Times, b: Times) -> bool:
    """Whether half of the shorter one lies in the other."""
    a_end, b_end = (times[1] or 2**62 for times in (a, b))
    return 2 * (min(a_end, b_end) - max(a[0], b[0])) >= min(a_end - a[0], b_end - b[0])


def _same_landing(old: ev.Landing, among: Sequence[ev.Landing]) -> ev.Landing | None:
    near = (
        new
        for new in among
        if is_same_place(new, old)
        and is_same_moment(new, old)
        and (new.card == old.card or ev.Doubt.CARD in (*new.doubts, *old.doubts))
    )
    return min(near, key=lambda new: abs(new.window.middle_ns - old.window.middle_ns), default=None)


class Recut:
    """`old` are the rounds of every cut so far, the earliest first, and `wanted` is the next cut.
    Each cut carries forward what it can, so the last round to hold a thing has the last word."""

    def __init__(self, old: Sequence[OldRound], wanted: Sequence[Times]) -> None:
        self._old, self._wanted = old, wanted
        self._endings: dict[Times, OldRound] = {}
        for one in old:
            if shared := [times for times in wanted if _mostly_shared(one.times, times)]:
                self._endings[shared[-1]] = one

    def call_of(self, times: Times) -> ev.Called:
        ending = self._endings.get(times)
        return ending.call_at(times[1]) if ending else ev.Called(None, times[1])

    def _round_of(self, landing: ev.Landing) -> Times | None:
        return next((times for times in reversed(self._wanted) if _holds(times, landing)), None)

    def leaves_out(self, one: OldRound) -> bool:
        """Whether people have said anything of this round that has no place in the new cut."""
        has_ending = any(one is ending for ending in self._endings.values())
        for event in one.said:
            if plays := plays_in(event):
                if not all(self._round_of(one.record.landings[play]) for play in plays):
                    return True
            elif not (has_ending or isinstance(event, ev.CameraCounted | _OF_THE_WHOLE_ROUND)):
                return True
        return False

    def with_what_was_said(self, times: Times, seen: Sequence[ev.Event]) -> list[ev.Event]:
        """`seen` are the new round's events as the camera gives them."""
        ending, call = self._endings.get(times), self.call_of(times)
        is_counted = ending and any(not plays_in(event) for event in ending.said)
        events = [e for e in seen if not (is_counted and isinstance(e, ev.CameraCounted))]
        for index, one in enumerate(self._old):
            plays = dict(self._plays(one, self._old[index + 1 :], times, events))
            for event in one.said if plays or one is ending else ():
                if one is ending or plays_in(event) or isinstance(event, _OF_THE_WHOLE_ROUND):
                    events += filter(None, [_carried(event, plays, call)])
        return events

    def _plays(
        self, one: OldRound, later: Sequence[OldRound], times: Times, events: list[ev.Event]
    ) -> Iterator[tuple[int, int]]:
        """The old and new numbers of the plays that were last spoken of in that old round. One that
        the camera no longer sees is added to the `events`, since people outrank the camera."""
        record = Record.of(events)
        free = [a for a in record.seen_landings if a.play not in record.retracted]
        added_numbers = itertools.count(record.next_added_play)
        for play in sorted(set().union(*map(plays_in, one.said))):
            old = one.record.landings[play]
            if self._round_of(old) != times or any(_holds(other.times, old) for other in later):
                continue
            if is_added(old):
                yield play, next(added_numbers)
                continue
            if new := _same_landing(old, free):
                free.remove(new)
            else:
                events.append(new := _as_new_play(old, Record.of(events)))
            yield play, new.play


def _as_new_play(old: ev.Landing, record: Record) -> ev.Landing:
    landings = record.seen_landings
    here = (a.pile for a in landings if is_same_place(a, old))
    new_pile = max((*record.found, *(a.pile for a in landings)), default=0) + 1
    play = max((a.play for a in landings), default=0) + 1
    return replace(old, play=play, pile=next(here, new_pile), over=None)


def _carried(event: ev.Event, plays: Mapping[int, int], call: ev.Called) -> ev.Event | None:
    def change(part: Any) -> Any:
        if isinstance(part, ev.Called):
            return replace(call, player=part.player)
        if not hasattr(part, "play"):
            return part
        return replace(part, play=plays[part.play]) if part.play in plays else None

    carried: ev.Event | None = _rewritten(event, change)
    return carried
