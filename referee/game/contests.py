"""A play that the table wants to look at, with any rivals, and its verdict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from referee.game.cards import Card
from referee.game.events import Landing
from referee.game.missed_plays import is_added
from referee.game.record import Record
from referee.game.ruling import Reason, Ruling, Verdict
from referee.game.text import describe, margin

SETTLING_NS = 1_500_000_000
"""Players are left this long to settle a race themselves, before play is frozen."""


def _name(landing: Landing) -> str:
    return landing.player or "Somebody"


@dataclass(frozen=True)
class Contest:
    """`rulings` are of one play, or of the rivals in one race, in the order that they landed."""

    rulings: tuple[Ruling, ...]

    @property
    def landings(self) -> list[Landing]:
        return [ruling.landing for ruling in self.rulings]

    @property
    def is_contested(self) -> bool:
        first = self.rulings[0]
        plain = first.stands and first.sure and first.reason is not Reason.TABLE_DECIDED
        return self.is_race or not plain

    @property
    def is_race(self) -> bool:
        return len(self.rulings) > 1

    @property
    def winner(self) -> Landing | None:
        """The card that won this race outright, if one did."""
        standing = [ruling.landing for ruling in self.rulings if ruling.stands]
        return standing[0] if self.is_race and len(standing) == 1 else None

    @property
    def verdict(self) -> str:
        """Made from the rulings alone, so that it cannot contradict them."""
        first, *others = self.rulings
        standing = [ruling for ruling in self.rulings if ruling.stands]
        if not others:
            return f"{_name(first.landing)}, {first.landing.card}: {describe(first)}"
        if any(ruling.reason is Reason.EVIDENCE_DISAGREES for ruling in self.rulings):
            return "Too close to call: the pile and the clock disagree"
        if any(ruling.verdict is Verdict.TOO_CLOSE for ruling in self.rulings):
            return "Too close to call"
        decided = any(ruling.reason is Reason.TABLE_DECIDED for ruling in self.rulings)
        if not standing:
            return "The table decided: play it again" if decided else "Neither card stayed"
        if len(standing) > 1:
            return "The table decided: both stay" if decided else "Too close to call: both stay"
        winner, rival = standing[0].landing, standing[0].rival
        if decided or rival is None:
            return f"The table decided: {_name(winner)} first"
        if standing[0].reason is Reason.LEFT_ON_PILE:
            return f"{_name(winner)}'s card stays: {_name(rival)} took theirs back"
        return f"{_name(winner)} first{margin(winner, rival) or ', by the card underneath'}"

    def freezes(self, record: Record, now_ns: int) -> bool:
        """Whether play must stop: nobody can tell who was first, and both cards lie there. Once
        another card is on top of them, the question can wait for the end."""
        level = [r.landing for r in self.rulings if r.verdict is Verdict.TOO_CLOSE]
        lying = [a for a in level if record.gone_ns(a) is None and not is_added(a)]
        if len(lying) < 2 or now_ns <= lying[-1].window.by_ns + SETTLING_NS:
            return False
        last, others = lying[-1], filter(record.is_play, record.landings.values())
        return not any(
            a.pile == last.pile and a.card != last.card and a.window.by_ns > last.window.by_ns
            for a in others
        )


def _is_rival(ruling: Ruling, group: Sequence[Ruling]) -> bool:
    player = ruling.landing.player
    return bool(ruling.rival) or player is None or all(r.landing.player != player for r in group)


def contests(rulings: Sequence[Ruling], record: Record) -> list[Contest]:
    """Every play is in just one. A card that its player lays again is no rival to itself."""
    groups: list[list[Ruling]] = []
    races: dict[tuple[int, Card], list[list[Ruling]]] = defaultdict(list)
    for ruling in rulings:
        landing, may_race = ruling.landing, ruling.verdict not in (Verdict.ILLEGAL, Verdict.LATE)
        may_race &= ruling.reason is not Reason.NEVER_LANDED
        earlier = races[landing.pile, landing.card] if may_race else []
        since_ns = landing.window.after_ns - record.start.rules.race_ns
        recent = (group for group in earlier if group[0].landing.window.by_ns >= since_ns)
        if group := next((group for group in recent if _is_rival(ruling, group)), None):
            group.append(ruling)
        else:
            groups.append([ruling])
            earlier.append(groups[-1])
    return [Contest(tuple(group)) for group in groups]
