"""Rulings and corrections in plain words."""

from __future__ import annotations

import math
from typing import assert_never

from referee.game import events as ev
from referee.game.events import Doubt, Landing
from referee.game.record import Record
from referee.game.ruling import Reason, Ruling, Verdict

_REASONS = {
    Reason.STARTS_PILE: "starts a pile",
    Reason.NEXT_IN_SUIT: "stands",
    Reason.FIRST_TO_PILE: "stands, ahead of {rival}{margin}",
    Reason.LEFT_ON_PILE: "stands: {rival} took theirs back",
    Reason.BOTH_STAY: "stands, level with {rival}",
    Reason.NO_ACE: "illegal: a pile starts with an Ace",
    Reason.WRONG_SUIT: "illegal: wrong suit on {onto}",
    Reason.WRONG_RANK: "illegal: does not follow {onto}",
    Reason.BUILT_ON_MISPLAY: "illegal: built on a misplay",
    Reason.BEATEN_TO_PILE: "beaten by {rival}{margin}",
    Reason.WITHDRAWN: "taken back",
    Reason.WINDOWS_OVERLAP: "too close to call with {rival}",
    Reason.EVIDENCE_DISAGREES: "too close to call with {rival}: the pile and the clock disagree",
    Reason.AFTER_CALL: "landed after the call",
}
_QUESTIONS = {
    Doubt.CARD: "The card was hard to read.",
    Doubt.PLAYER: "Whose card was it?",
    Doubt.UNSEEN: "This card was never in view. Who played it?",
    Doubt.TOUCH: "Did it touch the pile?",
    Doubt.FOUL: "Was it a misplay?",
    Doubt.ORDER: "Who was first?",
    Doubt.CALL: "Was it down before the call?",
    Doubt.TAKEN_BACK: "Was it taken back?",
    Doubt.OWN_PILE: "Was it on a foundation, or on a player's own pile?",
}


def clock(time_ns: int, digits: int = 1) -> str:
    """Such as 1:07.3."""
    minutes, rest = divmod(max(0, round(time_ns / 10 ** (9 - digits))), 60 * 10**digits)
    return f"{minutes}:{rest / 10**digits:0{digits + 3}.{digits}f}"


def margin(a: Landing, b: Landing) -> str:
    """The gap between two landings, rounded outwards; nothing if their windows overlap."""
    first, second = sorted((a.window, b.window), key=lambda window: window.by_ns)
    if not first.clearly_before(second):
        return ""
    least = math.floor((second.after_ns - first.by_ns) / 1e7) * 10
    most = math.ceil((second.by_ns - first.after_ns) / 1e7) * 10
    return f", by {least} to {most} ms" if least else f", by under {most} ms"


def describe(ruling: Ruling) -> str:
    """What follows the player and the card, such as "beaten by Ada, by 70 to 130 ms"."""
    if ruling.reason is Reason.TABLE_DECIDED:
        outcome = "does not score" if ruling.verdict is Verdict.VOID else ruling.verdict.value
        return f"{outcome}, by the table's decision"
    rival = ruling.rival
    return _REASONS[ruling.reason].format(
        onto=ruling.onto,
        rival=rival.player if rival and rival.player else "another player",
        margin=margin(ruling.landing, rival) if rival else "",
    )


def question(ruling: Ruling) -> str:
    return " ".join(_QUESTIONS[doubt] for doubt in ruling.doubts)


def describe_user_event(word: ev.UserEvent, record: Record) -> str:
    """What follows "Undo", such as "Ada's 4 left"."""
    match word:
        case ev.Called():
            return f"{word.player}'s call" if word.player else "the stop"
        case ev.FalseCall():
            return f"{word.player}'s false call"
        case ev.Counted():
            return f"{word.player}'s {word.left} left"
        case ev.Tallied():
            return f"{word.player}'s {word.count} {word.what.replace('_', ' ')}"
        case ev.Added():
            return f"{word.player}'s {word.cards:+} played"
        case ev.Decided():
            return f"the ruling on {record.landings[word.play].card}"
        case ev.Together():
            first, *others = word.events
            is_one = isinstance(first, ev.Decided) or not others
            return describe_user_event(first, record) if is_one else "the counts"
        case _:
            assert_never(word)
