"""A round as JSON."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any, TypedDict

from referee.game.demon_piles import followed, played_in_time
from referee.game.events import Sign
from referee.game.outcome import Outcome
from referee.game.record import Record
from referee.game.ruling import Ruling, Verdict
from referee.game.text import describe, question


class PlayJson(TypedDict):
    card: str
    player: str | None
    pile: int
    at: list[int]
    landed: list[float]
    ruling: str
    sure: bool
    why: str
    candidates: list[str]
    question: str | None


def _seconds(*times_ns: int) -> list[float]:
    return [round(time_ns / 1e9, 3) for time_ns in times_ns]


def play_json(ruling: Ruling) -> PlayJson:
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


def _demon_cards_left_at(record: Record) -> dict[str, list[float]]:
    return {
        player: _seconds(*(card.middle_ns for card in played))
        for player, pile in followed(record).items()
        for played in [pile.played if player == record.caller else played_in_time(record, pile)]
    }


def demon_piles_json(outcome: Outcome) -> dict[str, Any]:
    """`left` has the piles whose counts are known, and `doubted_call` any question of the call."""
    record, doubted = outcome.record, outcome.doubted_call
    left = record.left | ({record.caller: 0} if record.caller else {})
    return {
        "caller": record.caller,
        "left": {player: left[player] for player in record.players if player in left},
        "demon_cards_left_at": _demon_cards_left_at(record),
        "doubted_call": asdict(doubted) if doubted else None,
    }


def round_json(outcome: Outcome) -> dict[str, Any]:
    void = [ruling for ruling in outcome.rulings if ruling.verdict is Verdict.VOID]
    report: dict[str, Any] = {
        "plays": [play_json(ruling) for ruling in outcome.rulings if ruling not in void],
        "withdrawn": [play_json(ruling) for ruling in void],
        "foundation_cards": outcome.foundation_cards,
        "gaps": [_seconds(gap.after_ns, gap.by_ns) for gap in outcome.record.gaps_in_play],
        **demon_piles_json(outcome),
    }
    if outcome.scored:
        report["scores"] = {player: score.total for player, score in outcome.scores.items()}
    return report


def found_round_json(outcome: Outcome) -> dict[str, Any]:
    """With its place in a longer film."""
    record, call = outcome.record, outcome.record.call
    (began,) = _seconds(record.start.at_ns)
    ended = _seconds(call.at_ns)[0] if call and call.at_ns is not None else None
    called_at = ended if call and call.sign is Sign.HEARD else None
    place = {"began": began, "ended": ended, "called_at": called_at}
    return place | round_json(outcome)
