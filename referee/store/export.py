"""Matches as JSON, and as CSV with a row for each player in each round."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Protocol

from referee.game.events import Tally
from referee.game.match_state import MatchState
from referee.game.outcome import Outcome
from referee.game.settings import settings_of
from referee.game.standings import standings
from referee.game.statistics import player_stats
from referee.store.event_log import EventLog
from referee.store.round_json import play_json

COLUMNS = (
    "match", "began", "round", "player", "team", "played", "left", "called", "kings",
    "false_calls", "misplays", "score", "total", "open_questions", "team_score", "team_total",
)  # fmt: skip
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_WORDY_VALUE = re.compile(rf"true|false|({_MONTHS})[a-z]*\W*\d.*", re.IGNORECASE)


class StoredMatch(Protocol):
    log: EventLog

    @property
    def id(self) -> int: ...

    @property
    def state(self) -> MatchState: ...


def _lines(outcome: Outcome) -> list[dict[str, Any]]:
    record = outcome.record
    return [
        {
            "player": seat.name,
            "team": seat.team,
            **{what.value: outcome.tallies[seat.name][what] for what in Tally},
            "left": 0 if seat.name == record.caller else record.left.get(seat.name),
            "called": seat.name == record.caller,
            "score": score.total if (score := outcome.scores.get(seat.name)) else None,
        }
        for seat in record.start.seats
    ]


def match_json(match: StoredMatch) -> dict[str, Any]:
    table, rounds = match.state.standings, match.state.rounds
    began = match.log.matches(match.id)[match.id].began.astimezone()
    return {
        "match": match.id,
        "began": began.isoformat(timespec="seconds"),
        "winners": list(table.winners),
        "standings": [
            {
                "name": s.name,
                "players": list(s.players),
                "total": s.total,
                "rounds_won": s.wins,
                "is_playing": s.is_playing,
                "leavers": list(s.leavers),
            }
            for s in table.sides
        ],
        "statistics": [asdict(form) for form in player_stats(rounds)],
        "rounds": [
            {
                "round": number,
                "rules": settings_of(outcome.record.start.rules),
                "scored": outcome.scored,
                "open_questions": len(outcome.questions),
                "players": _lines(outcome),
                "plays": [play_json(ruling) for ruling in outcome.rulings],
            }
            for number, outcome in enumerate(rounds, 1)
        ],
        "title": match.state.title,
    }


def _as_text(name: str | None) -> str | None:
    """A spreadsheet would run a name that starts like a formula, and respell 007, May 2 or TRUE."""
    if name is None:
        return None
    is_a_value = not name[0].isalpha() or _WORDY_VALUE.fullmatch(name)
    return f"'{name}" if is_a_value else name


def matches_csv(matches: Sequence[StoredMatch]) -> str:
    sheet = csv.DictWriter(text := io.StringIO(), COLUMNS, extrasaction="ignore")
    sheet.writeheader()
    for match in matches:
        whole, rounds, totals = match_json(match), match.state.rounds, Counter[str]()
        for one, outcome in zip(whole["rounds"], rounds, strict=True):
            totals.update(outcome.points)
            sides = standings(rounds[: one["round"]]).sides
            for line in one["players"]:
                name, team = line["player"], line["team"]
                row = whole | one | line | {"player": _as_text(name), "team": _as_text(team)}
                row |= {"called": int(line["called"]), "total": totals[name]}
                if team:
                    side = next(side for side in sides if side.is_playing and side.name == team)
                    row |= {"team_score": side.rounds[-1], "team_total": side.total}
                sheet.writerow(row)
    return text.getvalue()
