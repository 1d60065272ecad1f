"""A play that the table wants to look at, with any rivals, and its verdict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from referee.game.cards import Card
from referee.game.events import Doubt, Landing
from referee.game.record import Record
from referee.game.ruling import Reason, Ruling, Verdict
from referee.game.text import describe, margin

SETTLING_NS = 1_500_000_000
"""Players are left this long to settle a race themselves, before play is frozen."""


def _name(landing: Landing) -> str:
    return landing.player or "Somebody"


def _may_change_a_score(ruling: Ruling, record: Record) -> bool:
    """A beaten card scores nothing, whoever played it and whether or not it touched. Nor does a
    late one, nor a wrong one that was taken back, unless the rules make misplays cost."""
    doubts = set(ruling.doubts)
    if ruling.verdict in (Verdict.BEATEN, Verdict.LATE):
        return bool(doubts - {Doubt.PLAYER, Doubt.TOUCH})
    if ruling.verdict is Verdict.ILLEGAL and not record.start.rules.misplay:
        return bool(doubts) and record.gone_ns(ruling.landing) is None
    return bool(doubts)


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
        """Of a race that one card won outright."""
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

    def may_change_a_score(self, record: Record) -> bool:
        """Whether any of its doubts is worth putting to the table."""
        return any(_may_change_a_score(ruling, record) for ruling in self.rulings)

    def freezes(self, record: Record, now_ns: int) -> bool:
        """Whether play must stop: nobody can tell who was first, and both cards lie there."""
        level = [r.landing for r in self.rulings if r.verdict is Verdict.TOO_CLOSE]
        lying = [landing for landing in level if record.gone_ns(landing) is None]
        return len(lying) > 1 and now_ns > lying[-1].window.by_ns + SETTLING_NS


def contests(rulings: Sequence[Ruling], record: Record) -> list[Contest]:
    """Every play is in just one."""
    groups: list[list[Ruling]] = []
    races: dict[tuple[int, Card], list[list[Ruling]]] = defaultdict(list)
    for ruling in rulings:
        landing, may_race = ruling.landing, ruling.verdict not in (Verdict.ILLEGAL, Verdict.LATE)
        may_race &= ruling.reason is not Reason.NEVER_LANDED
        earlier = races[landing.pile, landing.card] if may_race else []
        since_ns = landing.window.after_ns - record.start.rules.race_ns
        if group := next((g for g in earlier if g[0].landing.window.by_ns >= since_ns), None):
            group.append(ruling)
        else:
            groups.append([ruling])
            earlier.append(groups[-1])
    return [Contest(tuple(group)) for group in groups]
