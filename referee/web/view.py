"""What the dashboard shows."""

from __future__ import annotations

from typing import Any

from referee.game.scores import Score
from referee.table.lookout import Lookout
from referee.table.match import Outcome
from referee.table.report import play_json
from referee.table.teacher import Teacher


def _phase(outcome: Outcome | None) -> str:
    if outcome is None:
        return "ready"
    if outcome.record.call is None:
        return "playing"
    return "scored" if outcome.scored else "counting"


def _score(score: Score | None) -> dict[str, Any] | None:
    return {"total": score.total, "sum": str(score)} if score else None


def _round(outcome: Outcome) -> dict[str, Any]:
    record = outcome.record
    return {
        "started_s": record.start.at_ns / 1e9,
        "caller": record.call.player if record.call else None,
        "gaps": [[gap.after_ns / 1e9, gap.by_ns / 1e9] for gap in record.gaps],
        "plays": [
            {**play_json(r), "id": r.landing.play, "rival": r.rival.play if r.rival else None}
            for r in outcome.rulings
        ],
    }


def state(lookout: Lookout, teacher: Teacher) -> dict[str, Any]:
    rounds, frame = lookout.match.rounds, lookout.frame
    now = rounds[-1] if rounds else None
    players = [
        {
            "name": seat.name,
            "hours": seat.hours,
            "cards": now.foundation_cards.get(seat.name, 0) if now else 0,
            "left": now.record.left.get(seat.name) if now else None,
            "score": _score(now.scores.get(seat.name)) if now and now.record.call else None,
            "match": sum(
                r.scores[seat.name].total for r in rounds if r.record.call and seat.name in r.scores
            ),
        }
        for seat in lookout.match.seats
    ]
    return {
        "phase": _phase(now),
        "number": len(rounds),
        "players": players,
        "round": _round(now) if now else None,
        "camera": {
            "name": lookout.source.name,
            "size": frame.size if frame else None,
            "trouble": lookout.trouble,
            "film_ended": lookout.film_ended,
        },
        "decks": {"names": teacher.names, "shown": teacher.shown} if teacher.can_teach else None,
        "piles": [
            {"pile": p.number, "corners": p.corners, "top": str(p.top) if p.top else None}
            for p in lookout.piles
        ],
    }
