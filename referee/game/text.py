"""Rulings and corrections in plain words."""

from __future__ import annotations

from typing import assert_never

from referee.game import events as ev
from referee.game.cards import Deck
from referee.game.events import Doubt, Landing
from referee.game.record import Record
from referee.game.ruling import Reason, Ruling, Verdict
from referee.game.seats import Seat

_REASONS = {
    Reason.STARTS_PILE: "starts a pile",
    Reason.NEXT_IN_SUIT: "stands",
    Reason.FIRST_TO_PILE: "stands, ahead of {rival}{margin}",
    Reason.LEFT_ON_PILE: "stands: {rival} took theirs back",
    Reason.BOTH_STAY: "stands, level with {rival}",
    Reason.NEVER_LANDED: "was no play, by the table's decision",
    Reason.NO_ACE: "illegal: a pile starts with {first}",
    Reason.WRONG_SUIT: "illegal: wrong {suit} on {onto}",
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
    Doubt.UNSEEN: "The camera did not see it land. Who played it?",
    Doubt.TOUCH: "Did it touch the pile?",
    Doubt.FOUL: "Was it a misplay?",
    Doubt.ORDER: "Who was first?",
    Doubt.CALL: "Was it down before the call?",
    Doubt.TAKEN_BACK: "Was it taken back?",
    Doubt.OWN_PILE: "Was it on a foundation, or on a player's own pile?",
}


_LENGTHS_S = {
    0.1: "a tenth of a second",
    0.2: "a fifth of a second",
    0.33: "a third of a second",
    0.5: "half a second",
    1.0: "a second",
    1.5: "a second and a half",
    **{float(seconds): f"{seconds} seconds" for seconds in (2, 3, 5, 10, 20, 60)},
}


def clock(time_ns: int, digits: int = 1) -> str:
    """Such as 1:07.3."""
    minutes, rest = divmod(max(0, round(time_ns / 10 ** (9 - digits))), 60 * 10**digits)
    return f"{minutes}:{rest / 10**digits:0{digits + 3}.{digits}f}"


def describe_seat(seat: Seat) -> str:
    """Such as "Ada at 6:30"."""
    minutes = (round(hour * 60) for hour in seat.hours)
    hours = " and ".join(f"{(m // 60) or 12}:{m % 60:02}" for m in minutes)
    return f"{seat.name} at {hours}" + ", a pair with one deck" * (len(seat.hours) > 1)


def margin(a: Landing, b: Landing) -> str:
    """The gap between two landings, as players would say it. Nothing, if their windows overlap.
    If it may have been far shorter than its longest, only that longest is given."""
    first, second = sorted((a.window, b.window), key=lambda window: window.by_ns)
    if not first.clearly_before(second):
        return ""
    least_s, most_s = (second.after_ns - first.by_ns) / 1e9, (second.by_ns - first.after_ns) / 1e9
    if least_s < most_s / 3:
        above = min((length for length in _LENGTHS_S if length >= most_s), default=None)
        return f", by under {_LENGTHS_S[above]}" if above else ""
    nearest = min(_LENGTHS_S, key=lambda length: abs(2 * length - least_s - most_s))
    return f", by about {_LENGTHS_S[nearest]}"


def describe(ruling: Ruling) -> str:
    """What follows the player and the card, such as "beaten by Ada, by about half a second"."""
    if ruling.reason is Reason.TABLE_DECIDED:
        outcome = "does not score" if ruling.verdict is Verdict.VOID else ruling.verdict.value
        return f"{outcome}, by the table's decision"
    rival = ruling.rival
    return _REASONS[ruling.reason].format(
        onto=ruling.onto,
        first=ruling.deck.a_first,
        suit=ruling.deck.suit_word,
        rival=rival.player if rival and rival.player else "another player",
        margin=margin(ruling.landing, rival) if rival else "",
    )


def question(ruling: Ruling) -> str:
    return " ".join(_QUESTIONS[doubt] for doubt in ruling.doubts)


def _count(event: ev.Counted | ev.Tallied, deck: Deck) -> str:
    if isinstance(event, ev.Counted):
        count, what = event.left, "left"
    else:
        count, what = event.count, event.what.replace("_", " ").replace("kings", deck.lasts_word)
    if count is None:
        return f"clearing {event.player}'s {what}"
    return f"{event.player}'s {count} {what}"


def _call(call: ev.Called, record: Record) -> str:
    """It is the record's own call if it is to be undone, and the next if it is to be redone."""
    first = record.earlier_call if call is record.logged_call else record.call
    if first and first.player != call.player:
        return f"making {call.player or 'nobody'} the caller"
    if first:
        return "the time of the call"
    if call.sign is ev.Sign.HEARD:
        return "the call that was heard"
    if call.sign is ev.Sign.EMPTIED and not call.player:
        return "the going out that was seen"
    return f"{call.player}'s call" if call.player else "the stop"


def describe_user_event(event: ev.UserEvent, record: Record) -> str:
    """What follows "Undo" or "Redo", such as "Ada's 4 left"."""
    deck = record.start.rules.deck
    match event:
        case ev.Called():
            return _call(event, record)
        case ev.FalseCall():
            return f"{event.player}'s false call"
        case ev.PlayResumed():
            return "playing on"
        case ev.CameraCounted():
            return "the camera's counts"
        case ev.Counted() | ev.Tallied():
            return _count(event, deck)
        case ev.RoleNamed():
            is_own = event.role is not ev.PileRole.FOUNDATION
            centre_pile = record.start.rules.call.centre_pile
            return "making a pile " + ("a player's own" if is_own else f"a {centre_pile}")
        case ev.SeatRemoved():
            return f"removing {event.player}"
        case ev.RequestAnswered():
            return f"{'granting' if event.events else 'refusing'} {event.player}'s request"
        case ev.Added():
            return f"{event.player}'s {event.cards:+} played"
        case ev.Ruled() | ev.Answered() | ev.OwnerNamed() | ev.CardNamed():
            landing = record.landings[event.play]
            if isinstance(event, ev.CardNamed):
                return f"naming {event.card}"
            card = record.answers_to(landing).card or landing.card
            if isinstance(event, ev.OwnerNamed):
                return f"{event.owner} as the player of {card}"
            return f"the {'answer' if isinstance(event, ev.Answered) else 'ruling'} on {card}"
        case ev.PlayAdded():
            return f"adding {event.player}'s {event.card.shown}"
        case ev.LeftOpen():
            return f"“Can't tell” on {record.landings[event.play].card}"
        case ev.Together():
            counts = [
                _count(e, deck) for e in event.events if isinstance(e, ev.Counted | ev.Tallied)
            ]
            return ", ".join(counts) or describe_user_event(event.events[0], record)
        case _:
            assert_never(event)
