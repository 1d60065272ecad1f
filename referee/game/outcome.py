"""All that follows from one round's events."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from referee.errors import RefereeError
from referee.game.contests import Contest, contests
from referee.game.events import Event, Tally
from referee.game.final_piles import FinalPile, final_piles
from referee.game.foundations import judge
from referee.game.going_out import DoubtedCall, doubted_call, with_demon_piles
from referee.game.questions import Question, question_of
from referee.game.record import Record
from referee.game.ruling import Ruling
from referee.game.scores import Score, lacking, score, tallies


@dataclass(frozen=True, eq=False)
class Outcome:
    """`scores` has only the players whose cards are all accounted for. `points` are what
    each adds to the match: once play has stopped, all that is known."""

    record: Record
    rulings: list[Ruling]
    tallies: dict[str, dict[Tally, int]]
    scores: dict[str, Score]
    points: dict[str, int]

    @classmethod
    def of(cls, events: Iterable[Event]) -> Outcome:
        record = with_demon_piles(Record.of(events))
        rulings = judge(record)
        counts = {player: tallies(record, rulings, player) for player in record.players}
        sums = {player: score(record, player, counts[player]) for player in counts}
        whole = {player: one for player, one in sums.items() if not lacking(record, player)}
        counts_now = record.call and (whole == sums or record.start.counts_in_part)
        points = {player: one.total for player, one in sums.items() if counts_now}
        return cls(record, rulings, counts, whole, points)

    @property
    def foundation_cards(self) -> dict[str, int]:
        return {player: counts[Tally.PLAYED] for player, counts in self.tallies.items()}

    @property
    def scored(self) -> bool:
        return self.record.call is not None and len(self.scores) == len(self.record.players)

    @cached_property
    def contests(self) -> list[Contest]:
        return contests(self.rulings, self.record)

    @cached_property
    def piles(self) -> list[FinalPile]:
        """As they lay when play stopped. There are none until then."""
        return final_piles(self.rulings, self.record) if self.record.call else []

    @property
    def cards_in_piles(self) -> int:
        return sum(len(pile.cards) for pile in self.piles)

    @cached_property
    def questions(self) -> list[Question]:
        """A question for each contest that has a doubt which can change a score, or a challenge. A
        pile's gaps are not asked about once people have added as many cards by hand."""
        is_short = sum(self.foundation_cards.values()) < self.cards_in_piles
        gaps = [gap for pile in self.piles for gap in pile.gaps()] if is_short else []
        return [q for contest in self.contests if (q := question_of(contest, self.record, gaps))]

    @cached_property
    def doubted_call(self) -> DoubtedCall | None:
        return doubted_call(self.record)

    def ruling(self, play: int) -> Ruling:
        return next(r for r in self.contest(play).rulings if r.landing.play == play)

    def contest(self, play: int) -> Contest:
        for contest in self.contests:
            if any(landing.play == play for landing in contest.landings):
                return contest
        raise RefereeError(f"This round has no play {play}. Choose one from its list.")
