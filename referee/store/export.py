"""Matches as JSON, and as CSV with a row for each player in each round."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Protocol

from referee.game.events import Tally
from referee.game.outcome import Outcome
from referee.game.settings import settings_of
from referee.game.standings import standings
from referee.game.statistics import player_stats
from referee.store.event_log import EventLog
from referee.store.round_json import play_json

COLUMNS = (
    "match", "began", "round", "player", "team", "played", "left", "called", "kings",
    "false_calls", "misplays", "score", "total", "open_questions",
)  # fmt: skip
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_WORDY_VALUE = re.compile(rf"true|false|({_MONTHS})[a-z]*\W*\d.*", re.IGNORECASE)


class StoredMatch(Protocol):
    id: int
    log: EventLog
    rounds: tuple[Outcome, ...]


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
    table = standings(rounds := match.rounds)
    return {
        "match": match.id,
        "began": match.log.matches()[match.id].began.isoformat(timespec="seconds"),
        "winners": list(table.winners),
        "standings": [
            {"name": s.name, "players": list(s.players), "total": s.total, "rounds_won": s.wins}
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
    for match in map(match_json, matches):
        totals: dict[str, int] = {}
        for one in match["rounds"]:
            for line in one["players"]:
                name = line["player"]
                totals[name] = totals.get(name, 0) + (line["score"] if one["scored"] else 0)
                names = {"player": _as_text(name), "team": _as_text(line["team"])}
                numbers = {"called": int(line["called"]), "total": totals[name]}
                sheet.writerow(match | one | line | names | numbers)
    return text.getvalue()
