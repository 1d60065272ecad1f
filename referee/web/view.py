"""What the dashboard shows."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from referee.game.contests import Contest
from referee.game.scores import Score
from referee.replay.closeup import span_ns
from referee.table.archive import Archive
from referee.table.lookout import Lookout
from referee.table.match import Match, Outcome
from referee.table.report import play_json
from referee.table.teacher import Teacher

Json = dict[str, Any]


def _phase(outcome: Outcome | None) -> str:
    if outcome is None:
        return "ready"
    if outcome.record.call is None:
        return "playing"
    return "scored" if outcome.scored else "counting"


def _score(score: Score | None) -> Json | None:
    return {"total": score.total, "sum": str(score)} if score else None


def _contest(contest: Contest) -> Json:
    return {
        "plays": [landing.play for landing in contest.landings],
        "verdict": contest.verdict,
        "contested": contest.is_contested,
        "span": [time_ns / 1e9 for time_ns in span_ns(contest)],
    }


def _call(outcome: Outcome) -> Json | None:
    call = outcome.record.call
    if call is None or call.at_ns is None:
        return None
    latest_ns = call.pressed_ns or call.at_ns
    return {"at": call.at_ns / 1e9, "latest": latest_ns / 1e9, "proposed": call.proposed}


def round_view(match: Match, number: int) -> Json:
    return _round(match.id, number, match.round(number))


@lru_cache(maxsize=2)
def _round(match_id: int, number: int, outcome: Outcome) -> Json:
    """Kept, since every open page asks for it twenty times a second."""
    record = outcome.record
    return {
        "match": match_id,
        "number": number,
        "players": record.players,
        "cards": outcome.foundation_cards,
        "started_s": record.start.at_ns / 1e9,
        "caller": record.call.player if record.call else None,
        "call": _call(outcome),
        "both_may_stay": record.start.rules.ties_both_score,
        "gaps": [[gap.after_ns / 1e9, gap.by_ns / 1e9] for gap in record.gaps],
        "plays": [{**play_json(ruling), "id": ruling.landing.play} for ruling in outcome.rulings],
        "contests": [_contest(contest) for contest in outcome.contests],
    }


def history(archive: Archive) -> list[Json]:
    """The latest match first."""
    return [
        {
            "match": match,
            "began": began.isoformat(),
            "players": [seat.name for seat in archive.match(match).seats],
            "rounds": rounds,
            "has_film": any(
                archive.films and archive.films.reel(match, n + 1) for n in range(rounds)
            ),
        }
        for match, (began, rounds) in reversed(archive.log.matches().items())
    ]


def _freeze(outcome: Outcome | None, now_ns: int) -> int | None:
    """A play of the race for which play must stop."""
    if outcome is None or outcome.record.call:
        return None
    frozen = (contest for contest in outcome.contests if contest.freezes(outcome.record, now_ns))
    return next((contest.landings[0].play for contest in frozen), None)


def state(lookout: Lookout, teacher: Teacher) -> Json:
    match, frame = lookout.match, lookout.frame
    now = rounds[-1] if (rounds := match.rounds) else None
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
        for seat in match.seats
    ]
    return {
        "phase": _phase(now),
        "number": len(rounds),
        "players": players,
        "round": round_view(match, len(rounds)) if now else None,
        "freeze": _freeze(now, lookout.now_ns),
        "camera": {
            "name": lookout.source.name,
            "size": frame.size if frame else None,
            "trouble": lookout.trouble,
            "film_ended": lookout.film_ended,
        },
        "recording_trouble": lookout.recorder.trouble if lookout.recorder else None,
        "decks": {"names": teacher.names, "shown": teacher.shown} if teacher.can_teach else None,
        "piles": [
            {"pile": p.number, "corners": p.corners, "top": str(p.top) if p.top else None}
            for p in lookout.piles
        ],
    }
