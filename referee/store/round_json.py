"""A round as JSON."""

from __future__ import annotations

from typing import Any

from referee.game.events import Sign
from referee.game.outcome import Outcome
from referee.game.ruling import Ruling, Verdict
from referee.game.text import describe, question


def _seconds(*times_ns: int) -> list[float]:
    return [round(time_ns / 1e9, 3) for time_ns in times_ns]


def play_json(ruling: Ruling) -> dict[str, Any]:
    landing = ruling.landing
    return {
        "card": str(landing.card),
        "player": landing.player,
        "pile": landing.pile,
        "at": list(landing.at),
        "landed": _seconds(landing.window.after_ns, landing.window.by_ns),
        "ruling": ruling.verdict.value,
        "sure": ruling.sure,
        "why": describe(ruling),
        "candidates": [] if ruling.sure else list(landing.candidates),
        "question": question(ruling) or None,
    }


def round_json(outcome: Outcome) -> dict[str, Any]:
    void = [ruling for ruling in outcome.rulings if ruling.verdict is Verdict.VOID]
    report: dict[str, Any] = {
        "plays": [play_json(ruling) for ruling in outcome.rulings if ruling not in void],
        "withdrawn": [play_json(ruling) for ruling in void],
        "foundation_cards": outcome.foundation_cards,
        "gaps": [_seconds(gap.after_ns, gap.by_ns) for gap in outcome.record.gaps_in_play],
    }
    if outcome.scored:
        report["scores"] = {player: score.total for player, score in outcome.scores.items()}
    return report


def found_round_json(outcome: Outcome) -> dict[str, Any]:
    """With its place in a longer film, and the leftovers if the camera counted them."""
    record, call = outcome.record, outcome.record.call
    (began,) = _seconds(record.start.at_ns)
    ended = _seconds(call.at_ns)[0] if call and call.at_ns is not None else None
    called_at = ended if call and call.sign is Sign.HEARD else None
    place = {"began": began, "ended": ended, "called_at": called_at}
    return place | {"caller": record.caller, "left": record.left} | round_json(outcome)
