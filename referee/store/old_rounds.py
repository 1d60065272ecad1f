"""Rewrites the rounds of formats 1 to 4 as today's events, with the same totals and winners.

Formats 1 and 2 scored in ways of their own, and formats 3 and 4 kept those ways for any round that
has a "migrated" row. In formats 1 and 2 a player's name is their id.
"""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from referee.game import actions
from referee.game import events as ev
from referee.game.match_events import MatchEvent, Renamed
from referee.game.match_state import MatchState
from referee.game.outcome import Outcome
from referee.game.ruling import Verdict
from referee.game.seats import Seat
from referee.store.event_kinds import WHOLE_MATCH, decode, encode

_MATCHES = """
SELECT DISTINCT match FROM events WHERE kind = 'migrated' OR (
    kind = 'round_started' AND json_valid(body) AND json_extract(body, '$.rules.king_bonus'))
"""
_APPEND = """
INSERT INTO events (match, round, logged_at, kind, body)
    SELECT match, ?, max(logged_at), ?, ? FROM events WHERE match = ?
"""
_Decision = tuple[int, str | None]
"""A play, and the player that it scores for whatever else is so, or None if it does not score."""


@dataclass
class _Round:
    """`row_ids` are those of the first `events`; any further events are to be appended.
    `decisions` are by the index of the event that will say them. A round `is_old` if it began in
    format 1 or 2, and `is_untouched` if nobody has spoken of it since."""

    row_ids: list[int] = field(default_factory=list)
    events: list[ev.Event] = field(default_factory=list)
    decisions: dict[int, list[_Decision]] = field(default_factory=dict)
    is_old: bool = False
    is_untouched: bool = False

    def read(self, row_id: int, kind: str, body: str) -> None:
        if kind == "migrated":
            self.is_old = self.is_untouched = True
            return
        parts: list[dict[str, Any]] = [json.loads(body)] if kind == "decided" else []
        parts += json.loads(body)["events"] if kind == "together" else []
        if decided := [(p["play"], p["player"]) for p in parts if set(p) == {"play", "player"}]:
            self.decisions[len(self.events)] = decided
        struck = ev.Together(tuple(ev.Ruled(play, False) for play, _ in decided))
        event = struck if decided else decode(kind, body)
        self.is_untouched &= not isinstance(event, ev.UserEvent | ev.Undone | ev.Redone)
        self.row_ids.append(row_id)
        self.events.append(event)

    def outcome(self) -> Outcome:
        """With each player called by their id."""
        seatings = (e for e in self.events if isinstance(e, ev.RoundStarted | ev.SeatsChanged))
        keys = {seat.key: seat.key for seating in seatings for seat in seating.seats}
        return Outcome.of(ev.relabelled(event, keys) for event in self.events)

    def change_start(self, **changes: Any) -> None:
        self.events = [
            replace(e, **changes) if isinstance(e, ev.RoundStarted) else e for e in self.events
        ]


def _answers(struck_out: Outcome, play: int, player: str | None) -> Iterator[ev.Answer]:
    """What the table would say today to settle all of a play, short of putting it in time."""
    record = struck_out.record
    landing = record.landings.get(play)
    if player and landing and ev.Doubt.CARD in landing.doubts:
        yield ev.CardNamed(play, landing.card)
    yield ev.Ruled(play, player is not None)
    if owner := player or (landing and landing.player):
        yield ev.OwnerNamed(play, owner)
    is_late = any(r.landing.play == play and r.verdict is Verdict.LATE for r in struck_out.rulings)
    if is_late and not player:
        yield ev.Answered(play, ev.Doubt.CALL, False, record.stop_ns)


def _convert_decisions(one: _Round) -> None:
    """A decision made even a late card score, and yet that card beat no rival that was in time."""
    struck_out = one.outcome()

    def say(in_time: Callable[[int, str | None], list[ev.Answer]]) -> set[int]:
        for index, decisions in one.decisions.items():
            answers = (a for d in decisions for a in (*_answers(struck_out, *d), *in_time(*d)))
            one.events[index] = ev.Together(tuple(answers))
        return {ruling.landing.play for ruling in one.outcome().rulings if ruling.stands}

    stood = say(lambda *_: [])
    stand = say(lambda play, player: [ev.Answered(play, ev.Doubt.CALL, True, 0)] * bool(player))
    if ousted := sorted(stood - stand):
        one.events.append(ev.Together(tuple(ev.Ruled(play, True) for play in ousted)))


def _keep_points_with_sides(rounds: Sequence[_Round], names: dict[str, str]) -> list[MatchEvent]:
    """Points stayed with the side that they were scored for, and now go with their player. So a
    player gets another id for the rounds that they played for another side. Returns the events that
    give those ids any new name of the player's."""
    starts = [next(e for e in one.events if isinstance(e, ev.RoundStarted)) for one in rounds]
    last_sides = {seat.key: seat.side_key for start in starts for seat in start.seats}
    ids: dict[tuple[str, str], str] = {}

    def key(seat: Seat) -> str:
        if seat.side_key == last_sides[seat.key]:
            return seat.key
        return ids.setdefault((seat.key, seat.side_key), f"{seat.key} #{len(ids) + 1}")

    for one, start in zip(rounds, starts, strict=True):
        keys = {seat.key: key(seat) for seat in start.seats}
        one.events = [
            replace(e, seats=tuple(replace(s, id=keys.get(s.key, s.key)) for s in e.seats))
            if isinstance(e, ev.RoundStarted | ev.SeatsChanged)
            else ev.relabelled(e, keys)
            for e in one.events
        ]
    return [Renamed(new, names[old]) for (old, _), new in ids.items() if old in names]


def _count_missing_kings_as_none(rounds: dict[int, _Round], state: MatchState) -> None:
    """A match was won without them, and would now wait for them."""
    outcomes = {slot: one.outcome() for slot, one in rounds.items()}
    zeros = {
        slot: said
        for slot, outcome in outcomes.items()
        if outcome.record.call and (said := actions.no_other_kings(outcome.record))
    }
    whole = {n: replace(rounds[n], events=[*rounds[n].events, zeros[n]]) for n in zeros}
    if replace(state, outcomes=outcomes | {n: one.outcome() for n, one in whole.items()}).is_won:
        rounds |= whole


def _convert_match(db: sqlite3.Connection, match: int) -> None:
    rounds: dict[int, _Round] = defaultdict(_Round)
    said: list[MatchEvent] = []
    query = "SELECT round, id, kind, body FROM events WHERE match = ? ORDER BY round, id"
    try:
        for slot, row_id, kind, body in db.execute(query, (match,)).fetchall():
            if slot == WHOLE_MATCH:
                said.append(decode(kind, body))
            else:
                rounds[slot].read(row_id, kind, body)
    except (ValueError, KeyError):
        return  # It is left as it is, and is called damaged if it is opened. The others still open.
    state = reduce(MatchState.after, said, MatchState())
    for one in (one for one in rounds.values() if one.is_old):
        _convert_decisions(one)
        outcome = one.outcome()
        counted_nothing = one.is_untouched and bool(outcome.record.call) and not outcome.scored
        one.change_start(film=str(match), counts_in_part=not counted_nothing)
    played = [one for slot, one in rounds.items() if slot not in state.cancelled]
    is_old = bool(played) and played[-1].is_old
    renames = _keep_points_with_sides(played, dict(state.names)) if is_old else []
    _count_missing_kings_as_none(rounds, state)

    db.executemany(_APPEND, [(WHOLE_MATCH, *encode(event), match) for event in renames])
    for slot, one in rounds.items():
        rows = [encode(event) for event in one.events]
        changed = [(*row, row_id) for row, row_id in zip(rows, one.row_ids, strict=False)]
        db.executemany("UPDATE events SET kind = ?, body = ? WHERE id = ?", changed)
        db.executemany(_APPEND, [(slot, *row, match) for row in rows[len(changed) :]])
    db.execute("DELETE FROM events WHERE match = ? AND kind = 'migrated'", (match,))


def convert_old_rounds(db: sqlite3.Connection) -> None:
    """The caller holds a transaction. The log is append-only but for this."""
    triggers = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
    for name, _ in triggers:
        db.execute(f'DROP TRIGGER "{name}"')
    for (match,) in db.execute(_MATCHES).fetchall():
        _convert_match(db, match)
    for _, script in triggers:
        db.execute(script)
    db.execute("DELETE FROM summaries")
