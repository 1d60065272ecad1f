"""A round's events, gathered by subject."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import assert_never

from referee.game import events as ev
from referee.game.answers import NO_ANSWERS, Answers
from referee.game.cards import Card
from referee.game.missed_plays import FIRST_ADDED, SAME_PLACE, is_added, landing_of, replaces
from referee.game.rules import Rules
from referee.game.seats import Seat, seat_of
from referee.game.undo import history

MOST_EARLY_NS = 1_500_000_000
_COUNTED_AT_THE_END = (ev.Tally.PLAYED, ev.Tally.KINGS)


def is_on(pile: ev.RoleNamed, at: tuple[int, int]) -> bool:
    return math.dist(pile.at, at) <= SAME_PLACE * pile.card_px


@dataclass
class Record:
    """Order matters only where people speak twice of one thing: the last word holds.

    `earlier_call` is the one that `call` corrected. `added` corrects the camera's count, and
    `added_to_tally` the table's own. `camera_counted` are those whose leftovers, or whose call,
    only the camera has vouched for, and `own_counts` the numbers that came from a player's phone.
    `requests` are by player, and by whether they are to be the caller. `removed` are the seats
    that the table has taken away, by key. `landings` include the `added_plays`, and `left_open`
    are the plays of which the table could not tell.

    `game.going_out` completes `call` and `left` from the Demon piles. `logged_call` is the call
    without that, and `followed` are those of `camera_counted` whose pile gave their number.
    """

    start: ev.RoundStarted = field(default_factory=lambda: ev.RoundStarted((), Rules()))
    found: dict[int, Card] = field(default_factory=dict)
    landings: dict[int, ev.Landing] = field(default_factory=dict)
    taken_back_ns: dict[int, int] = field(default_factory=dict)
    retracted: set[int] = field(default_factory=set)
    call: ev.Called | None = None
    logged_call: ev.Called | None = None
    earlier_call: ev.Called | None = None
    tallied: dict[tuple[str, ev.Tally], int] = field(default_factory=dict)
    added: Counter[str] = field(default_factory=Counter)
    added_to_tally: Counter[str] = field(default_factory=Counter)
    left: dict[str, int] = field(default_factory=dict)
    camera_counted: set[str] = field(default_factory=set)
    followed: set[str] = field(default_factory=set)
    own_counts: set[tuple[str, str]] = field(default_factory=set)
    requests: dict[tuple[str, bool], ev.Requested] = field(default_factory=dict)
    removed: dict[str, Seat] = field(default_factory=dict)
    answers: dict[int, Answers] = field(default_factory=dict)
    added_plays: dict[int, ev.PlayAdded] = field(default_factory=dict)
    left_open: set[int] = field(default_factory=set)
    challenged: dict[int, str] = field(default_factory=dict)
    gaps: list[ev.Window] = field(default_factory=list)
    demon_piles: dict[str, ev.DemonPileSeen] = field(default_factory=dict)
    named_roles: list[ev.RoleNamed] = field(default_factory=list)
    to_undo: ev.UserEvent | None = None
    to_redo: ev.UserEvent | None = None

    @classmethod
    def of(cls, events: Iterable[ev.Event]) -> Record:
        held = history(events)
        record = cls(to_undo=held.to_undo, to_redo=held.to_redo)
        record._add_all(held.events)
        record.logged_call = record.call
        record._join_added_plays()
        return record

    @property
    def players(self) -> list[str]:
        return [seat.name for seat in self.start.seats]

    @property
    def caller(self) -> str | None:
        return self.call.player if self.call else None

    @property
    def seen_landings(self) -> list[ev.Landing]:
        """The camera's own, with any that it has retracted."""
        return [landing for landing in self.landings.values() if not is_added(landing)]

    @property
    def next_added_play(self) -> int:
        return max(self.added_plays, default=FIRST_ADDED - 1) + 1

    @property
    def is_call_corrected(self) -> bool:
        """Whether its caller or its moment was changed after it was made."""
        return self.call is not None and self.earlier_call is not None

    @property
    def latest_ns(self) -> int:
        """The last time that anything in the round speaks of."""
        windows = [*self.gaps, *(landing.window for landing in self.landings.values())]
        windows += [card for pile in self.demon_piles.values() for card in pile.played]
        times = [*(window.by_ns for window in windows), *self.taken_back_ns.values()]
        return max(self.start.at_ns, self.end_ns or 0, *times)

    @property
    def gaps_in_play(self) -> list[ev.Window]:
        stop_ns = self.stop_ns if self.stop_ns is not None else self.latest_ns
        before = (gap for gap in self.gaps if gap.after_ns < stop_ns)
        return [ev.Window(gap.after_ns, min(gap.by_ns, stop_ns)) for gap in before]

    def name_of(self, player: str) -> str:
        """The round's own spelling of a typed name. One who has no seat is refused."""
        return seat_of(player, self.start.seats).name

    def demon_pile(self, player: str) -> int:
        """How many cards it was dealt."""
        seat = self.start.seats[self.players.index(player)]
        return seat.demon_pile or self.start.rules.demon_pile

    @property
    def stop_ns(self) -> int | None:
        """The last moment at which a card may land, once there is one."""
        if self.call is None or self.call.at_ns is None:
            return None
        return self.call.at_ns + self.start.rules.grace_ns

    @property
    def end_ns(self) -> int | None:
        """The last moment to which the stop could be moved."""
        if (call := self.logged_call) is None or call.at_ns is None:
            return None
        last_ns = call.at_ns if call.pressed_ns is None else call.pressed_ns
        return max(last_ns + self.start.rules.grace_ns, self.stop_ns or 0)

    @property
    def latest_call_ns(self) -> int | None:
        """The latest to which the call may be moved. The referee's own may have been early."""
        if self.call is None or (last_ns := self.call.pressed_ns or self.call.at_ns) is None:
            return None
        return last_ns + MOST_EARLY_NS * bool(self.call.sign)

    @property
    def is_ended_by_people(self) -> bool:
        """Whether they have stopped it, named its caller or counted for it."""
        spoken_for = {*self.left, self.caller} - {None} - self.camera_counted
        return bool(self.logged_call and (self.logged_call.sign is None or spoken_for))

    def role_at(self, at: tuple[int, int]) -> ev.PileRole | None:
        """What the table last said that the pile at this place is, if it has said."""
        return next((pile.role for pile in reversed(self.named_roles) if is_on(pile, at)), None)

    def is_play(self, landing: ev.Landing) -> bool:
        """Not if it is on what the table calls a player's own pile, or the camera has retracted it
        and the table has not spoken of it."""
        if self.role_at(landing.at) not in (None, ev.PileRole.FOUNDATION):
            return False
        return landing.play in self.answers or landing.play not in self.retracted

    def landings_of(self, player: str) -> list[ev.Landing]:
        plays = filter(self.is_play, self.landings.values())
        return [a for a in plays if (self.answers_to(a).owner or a.player) == player]

    def answers_to(self, landing: ev.Landing) -> Answers:
        return self.answers.get(landing.play, NO_ANSWERS)

    def ruled(self, landing: ev.Landing) -> bool | None:
        """Whether the table has said that it scores, if it has said either way."""
        return self.answers_to(landing).scores

    def gone_ns(self, landing: ev.Landing) -> int | None:
        """When a card had been taken back. Clearing up after the call takes nothing back."""
        if self.answers_to(landing).stayed:
            return None
        gone_ns, stop_ns = self.taken_back_ns.get(landing.play), self.stop_ns
        return gone_ns if gone_ns is None or stop_ns is None or gone_ns <= stop_ns else None

    def _add(self, event: ev.Event) -> None:
        match event:
            case ev.RoundStarted():
                self.start = event
            case ev.SeatsChanged():
                self._seat(event.seats)
            case ev.SeatRemoved():
                self.removed |= {s.key: s for s in self.start.seats if s.key == event.key}
                self._seat(self.start.seats)
            case ev.PileFound():
                self.found[event.pile] = event.top
            case ev.Landing():
                if event.revision >= self.landings.get(event.play, event).revision:
                    self.landings[event.play] = event
            case ev.TakenBack():
                self.taken_back_ns[event.play] = event.at_ns
            case ev.Retracted():
                self.retracted.add(event.play)
            case ev.DemonPileSeen():
                self.demon_piles[event.player] = event
            case ev.RoleNamed():
                self.named_roles.append(event)
            case ev.Called():
                if event.player != self.caller:
                    self.camera_counted -= {self.caller}
                self.earlier_call, self.call = self.call, event
            case ev.FalseCall():
                key = event.player, ev.Tally.FALSE_CALLS
                self.tallied[key] = self.tallied.get(key, 0) + 1
                if self.call and event.ends_round:
                    self.camera_counted -= {event.player}
                    self.earlier_call, self.call = self.call, replace(self.call, player=None)
                elif self.call and (event.is_unnamed or self.call.player == event.player):
                    self.call = None
                    if event.clears_counts:
                        self._clear_counts()
            case ev.PlayResumed():
                self.call = None
                self._clear_counts()
            case ev.CameraCounted():
                self._take_camera_counts(event)
            case ev.Counted():
                self.camera_counted -= {event.player}
                self._note_giver(event, "left")
                if event.left is None:
                    self.left.pop(event.player, None)
                else:
                    self.left[event.player] = event.left
            case ev.OwnerNamed() | ev.CardNamed() | ev.Answered() | ev.Ruled():
                self._answer(event)
            case ev.PlayAdded():
                self.added_plays[event.play] = event
                self.landings[event.play] = landing_of(event, ())
            case ev.LeftOpen():
                self.left_open.add(event.play)
                self.challenged.pop(event.play, None)
            case ev.Tallied():
                self._note_giver(event, event.what)
                if event.count is None:
                    self.tallied.pop((event.player, event.what), None)
                else:
                    self.tallied[event.player, event.what] = event.count
                if event.what is ev.Tally.PLAYED:
                    del self.added_to_tally[event.player]
            case ev.Added():
                is_tallied = (event.player, ev.Tally.PLAYED) in self.tallied
                (self.added_to_tally if is_tallied else self.added)[event.player] += event.cards
            case ev.Together():
                self._add_all(event.events)
            case ev.Challenged():
                self.challenged[event.play] = event.player
            case ev.CameraGap():  # One that was logged while it lasted is logged again, longer.
                others = (gap for gap in self.gaps if gap.after_ns != event.window.after_ns)
                self.gaps = [*others, event.window]
            case ev.Requested():
                self.requests[event.player, event.went_out] = event
            case ev.RequestAnswered():
                self.requests.pop((event.player, event.went_out), None)
                self._add_all(event.events)
            case ev.Undone() | ev.Redone():
                pass
            case _:
                assert_never(event)

    def _add_all(self, events: Iterable[ev.Event]) -> None:
        for event in events:
            self._add(event)

    def _join_added_plays(self) -> None:
        """This comes last, since the camera may find a pile after people have spoken of it."""
        seen = self.seen_landings if self.added_plays else []
        known, deck = [a for a in seen if a.play not in self.retracted], self.start.rules.deck
        for added in self.added_plays.values():
            self.landings[added.play] = landing = landing_of(added, known)
            self.retracted.update(a.play for a in seen if replaces(landing, a))
            known.append(landing)
            first_ns = min(a.window.by_ns for a in known if a.pile == landing.pile)
            if self.found.get(landing.pile) == added.card and added.window.by_ns <= first_ns:
                del self.found[landing.pile]  # It had not been there from the start after all.
                if (height := deck.height(added.card)) > 1:
                    self.found[landing.pile] = deck.at_height(height - 1, added.card.suit)

    def _seat(self, seats: Iterable[Seat]) -> None:
        self.start = replace(self.start, seats=tuple(s for s in seats if s.key not in self.removed))

    def _note_giver(self, count: ev.Counted | ev.Tallied, what: str) -> None:
        (self.own_counts.add if count.is_own else self.own_counts.discard)((count.player, what))

    def _take_camera_counts(self, counted: ev.CameraCounted) -> None:
        for count in counted.events:
            self._add(count)
            self.camera_counted.add(count.player)
        if self.call and counted.player:
            self.call = replace(self.call, player=counted.player)
            self.camera_counted.add(counted.player)

    def _clear_counts(self) -> None:
        self.left, self.added_to_tally, self.camera_counted = {}, Counter(), set()
        self.requests = {}
        self.tallied = {k: n for k, n in self.tallied.items() if k[1] not in _COUNTED_AT_THE_END}

    def _answer(self, answer: ev.Answer) -> None:
        play, landing = answer.play, self.landings.get(answer.play)
        before = self.answers.get(play, NO_ANSWERS)
        self.answers[play] = before.after(answer, landing.card if landing else None)
        self.challenged.pop(play, None)
        self.left_open.discard(play)
