"""Which of several landings of one card on one pile scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from referee.game.events import Doubt, Landing
from referee.game.record import Record
from referee.game.ruling import Reason, Ruling, Verdict


def _evidence_first(a: Landing, b: Landing) -> bool:
    return a.window.clearly_before(b.window) or b.over == a.play


def _beats(a: Landing, b: Landing) -> bool:
    return _evidence_first(a, b) and not _evidence_first(b, a)


def _leaders(landings: Sequence[Landing]) -> list[Landing]:
    """The landings that nothing beat; all of them, if the evidence runs in a circle."""
    unbeaten = [a for a in landings if not any(_beats(b, a) for b in landings if b is not a)]
    return unbeaten or list(landings)


def _one_each(rulings: Sequence[Ruling], record: Record) -> list[Landing]:
    """A deck has one of each card, so nobody races themselves. Of one player's cards, all but the
    best placed are nobody's. One that scores, or that the table has named, keeps its player."""

    def is_named(landing: Landing) -> bool:
        return record.answers_to(landing).owner is not None

    def resolved(ruling: Ruling) -> Landing:
        landing = ruling.landing
        same = [r for r in rulings if r.landing.player == landing.player]
        if landing.player is None or len(same) == 1 or is_named(landing):
            return landing
        best = max(same, key=lambda r: (is_named(r.landing), r.stands))
        if best is ruling:
            return landing
        doubts = tuple(dict.fromkeys((*landing.doubts, Doubt.PLAYER)))
        return replace(landing, player=landing.player if ruling.stands else None, doubts=doubts)

    return list(map(resolved, rulings))


def rule_race(rivals: Sequence[Landing], record: Record) -> list[Ruling]:
    """A ruling for each of two or more rivals, in their order."""
    return _rulings(_one_each(_rulings(rivals, record), record), record)


def _rulings(rivals: Sequence[Landing], record: Record) -> list[Ruling]:
    chosen = [a for a in rivals if record.ruled(a)]
    lying = [a for a in rivals if record.gone_ns(a) is None]
    # If it is not known whose card was on top, nor is it known whose was taken back.
    mixed_up = [a for a in rivals if Doubt.ORDER in a.doubts]
    leaders = chosen or (mixed_up if lying and len(mixed_up) > 1 else _leaders(lying or rivals))
    rulings = []
    for landing in rivals:
        rival = next(a for a in (*leaders, *rivals) if a is not landing)
        doubts: tuple[Doubt, ...] = ()
        if landing not in leaders:
            verdict, reason = Verdict.BEATEN, Reason.BEATEN_TO_PILE
            if chosen:
                reason = Reason.TABLE_DECIDED
            elif landing not in lying and not _beats(rival, landing):
                reason = Reason.WITHDRAWN
        elif not lying and not chosen:
            verdict, reason, doubts = Verdict.VOID, Reason.WITHDRAWN, (Doubt.TAKEN_BACK,)
        elif len(leaders) == 1 or chosen:
            verdict = Verdict.STANDS
            reason = Reason.FIRST_TO_PILE if _beats(landing, rival) else Reason.LEFT_ON_PILE
        elif _evidence_first(landing, rival) or _evidence_first(rival, landing):
            verdict, reason, doubts = Verdict.TOO_CLOSE, Reason.EVIDENCE_DISAGREES, (Doubt.ORDER,)
        elif record.start.rules.ties_both_score:
            verdict, reason = Verdict.STANDS, Reason.BOTH_STAY
        else:
            verdict, reason, doubts = Verdict.TOO_CLOSE, Reason.WINDOWS_OVERLAP, (Doubt.ORDER,)
        rulings.append(Ruling(landing, verdict, reason, rival=rival, doubts=doubts))
    return rulings
