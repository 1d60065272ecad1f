"""Moving the rounds of a match that was scored from one film."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from referee.errors import NeedsConfirmationError, RefereeError
from referee.game import events as ev
from referee.game.outcome import Outcome
from referee.service.carry_over import OldRound, Recut, Times
from referee.service.filmed_round import Span
from referee.service.match import PILES_SETTLE_NS, Match
from referee.store.files import write_whole

GONE_ON = "This match has gone on since its film, so its rounds cannot be moved."


@dataclass(frozen=True)
class _History:
    """Stored beside the film. `slots` are the rounds that were ever cut from it, and `earlier`
    the cuts that Undo goes back through."""

    slots: list[int]
    earlier: list[list[Times]] = field(default_factory=list)


_HISTORY = TypeAdapter(_History)


def times_of(outcome: Outcome) -> Times:
    call = outcome.record.call
    return outcome.record.start.at_ns, call.at_ns if call else None


def check_order(wanted: Sequence[Times], end_ns: int) -> None:
    edges = [ns for began_ns, stop_ns in wanted for ns in (began_ns, stop_ns or end_ns)]
    if not wanted or edges != sorted(edges) or any(b == e for b, e in wanted) or edges[-1] > end_ns:
        raise RefereeError("Each round must begin before it ends, and end before the next begins.")


class FilmCuts:
    """For one match, whose whole film is at `film`. Each method reads the match as it then is."""

    def __init__(self, match: Match, film: Path) -> None:
        self._match, self._path = match, film.with_suffix(".cuts")

    def _history(self) -> _History:
        try:
            return _HISTORY.validate_json(self._path.read_bytes())
        except (OSError, ValidationError):  # Releases up to format 4 kept none.
            outcomes = self._match.state.outcomes.items()
            return _History([slot for slot, one in outcomes if one.record.start.found])

    def note_first_cut(self) -> None:
        write_whole(self._path, _HISTORY.dump_json(_History(list(self._match.state.slots))))

    @property
    def present(self) -> list[Times]:
        return list(map(times_of, self._match.rounds))

    @property
    def earlier(self) -> list[Times] | None:
        """The cut that Undo would bring back."""
        return next(reversed(self._history().earlier), None)

    @property
    def start(self) -> ev.RoundStarted:
        """The first round's, with the seats and rules of them all."""
        start = self._match.log.events(self._match.id, self._match.state.slots[0])[0]
        assert isinstance(start, ev.RoundStarted)
        return start

    def _old(self) -> dict[int, OldRound]:
        """By slot. It raises if a round has been played that is not from the film."""
        match, filmed = self._match, self._history().slots
        if match.is_in_play or not match.rounds or not set(match.state.slots) <= set(filmed):
            raise RefereeError(GONE_ON)
        return {
            slot: OldRound(times_of(outcome), match.log.events(match.id, slot))
            for slot, outcome in match.state.outcomes.items()
            if slot in filmed
        }

    def _left_out(self, old: Mapping[int, OldRound], recut: Recut) -> list[int]:
        slots = enumerate(self._match.state.slots, 1)
        return [number for number, slot in slots if recut.leaves_out(old[slot])]

    def spans(self, wanted: Sequence[Times], may_leave_out: bool) -> dict[Times, Span]:
        """The spans that no cut has had, and so must be watched."""
        recut = Recut(list((old := self._old()).values()), wanted)
        if not may_leave_out and (numbers := self._left_out(old, recut)):
            raise NeedsConfirmationError(
                f"Some of round {numbers[0]}'s answers and counts would belong to no round. "
                "Undo brings them back. Go on?"
            )
        known = {one.times for one in old.values()}
        return {
            times: Span(times[0], recut.call_of(times), times[1] and times[1] + PILES_SETTLE_NS)
            for times in wanted
            if times not in known
        }

    def cut(
        self, wanted: Sequence[Times], seen: Mapping[Times, Sequence[ev.Event]], is_undo: bool
    ) -> set[str]:
        """`seen` are the events of the spans. It takes in all that people have said by now, and
        returns a warning for whatever has no place."""
        match, history, before = self._match, self._history(), self.present
        recut = Recut(list((old := self._old()).values()), wanted)
        warnings = {
            f"Some of the old round {number}'s answers and counts now belong to no round. "
            "Undo brings them back."
            for number in self._left_out(old, recut)
        }
        seen = {**{one.times: one.as_seen for one in old.values()}, **seen}
        unchanged = {old[slot].times: old[slot].events for slot in match.state.slots}
        if not all(times in seen for times in wanted):
            raise RefereeError("A call was moved meanwhile. Move the rounds again.")
        first = len(match.state.outcomes) + 1
        rounds = [unchanged.get(t) or recut.with_what_was_said(t, seen[t]) for t in wanted]
        is_undo &= history.earlier[-1:] == [list(wanted)]
        earlier = history.earlier[:-1] if is_undo else [*history.earlier, before]
        slots = [*history.slots, *range(first, first + len(rounds))]
        write_whole(self._path, _HISTORY.dump_json(_History(slots, earlier)))
        match.replace_rounds(rounds)
        return warnings
