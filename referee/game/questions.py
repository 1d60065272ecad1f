"""What the table is asked about a play: one thing at a time, and only if it can change a score."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from referee.game.cards import Card
from referee.game.contests import Contest
from referee.game.events import Doubt, Tally
from referee.game.record import Record
from referee.game.ruling import Ruling, Verdict


class Subject(StrEnum):
    """FIRST is who got a card down first, whether or not a rival was seen. GAP is who played a
    card that the pile has gone past. The next seven are the doubts of those names."""

    FIRST = "first"
    GAP = "gap"
    UNSEEN = "unseen"
    PLAYER = "player"
    TOUCH = "touch"
    OWN_PILE = "own_pile"
    CARD = "card"
    FOUL = "foul"
    TAKEN_BACK = "taken_back"
    CALL = "call"
    CHALLENGE = "challenge"


_WHOSE = {Doubt.PLAYER, Doubt.UNSEEN}
_IN_TURN = (
    Doubt.OWN_PILE, Doubt.CARD, Doubt.UNSEEN, Doubt.PLAYER, Doubt.ORDER, Doubt.TOUCH, Doubt.FOUL,
    Doubt.TAKEN_BACK, Doubt.CALL,
)  # fmt: skip
"""The order of asking, since an early answer can make a later question needless."""


@dataclass(frozen=True)
class Question:
    """It is about `ruling`, which is one of the contest's. `card` is that ruling's, except for a
    GAP. `players` are those whose scores it can change, the likeliest first."""

    subject: Subject
    contest: Contest
    ruling: Ruling
    card: Card
    players: tuple[str, ...]

    @property
    def play(self) -> int:
        """The number by which pages know it."""
        return self.contest.landings[0].play


def _doubts_that_count(ruling: Ruling, record: Record) -> set[Doubt]:
    """A beaten card scores nothing, whoever played it and whether or not it touched. Nor does a
    late one, nor a wrong one that was taken back, unless the rules make misplays cost."""
    doubts = set(ruling.doubts)
    if ruling.verdict in (Verdict.BEATEN, Verdict.LATE):
        return doubts - {Doubt.PLAYER, Doubt.TOUCH}
    if ruling.verdict is Verdict.ILLEGAL and not record.start.rules.misplay:
        return doubts if record.gone_ns(ruling.landing) is None else set()
    return doubts


def _players(contest: Contest, record: Record, is_anyones: bool) -> tuple[str, ...]:
    named = [landing.player for landing in contest.landings]
    guesses = [player for landing in contest.landings for player in landing.candidates]
    every = [*named, *guesses, *record.players] if is_anyones or None in named else named
    return tuple(dict.fromkeys(filter(None, every)))


def _is_moot(question: Question, record: Record) -> bool:
    """Whether the table has typed every count that an answer could change."""
    rules, counts = record.start.rules, [Tally.PLAYED]
    may_be_last = question.subject is Subject.CARD or rules.deck.ends(question.card)
    counts += [Tally.KINGS] * bool(rules.king_bonus and may_be_last)
    may_be_foul = question.subject is Subject.CARD or question.ruling.verdict is Verdict.ILLEGAL
    counts += [Tally.MISPLAYS] * bool(rules.misplay and may_be_foul)
    players = record.players if question.subject is Subject.CARD else question.players
    return all((player, what) in record.tallied for player in players for what in counts)


def _subject(doubt: Doubt, ruling: Ruling, contest: Contest) -> Subject:
    """Whose card scores is asked as who was first. A rival may have gone unseen, and the card on
    top is the loser's."""
    if contest.is_race and doubt in (*_WHOSE, Doubt.TOUCH):
        return Subject.FIRST
    if doubt is Doubt.ORDER or (doubt is Doubt.PLAYER and ruling.verdict is not Verdict.ILLEGAL):
        return Subject.FIRST
    return Subject(doubt.value)


def _of_doubts(contest: Contest, record: Record) -> Question | None:
    doubts = [(ruling, _doubts_that_count(ruling, record)) for ruling in contest.rulings]
    is_anyones = any(_WHOSE & set(ruling.doubts) for ruling in contest.rulings)
    for doubt in _IN_TURN if any(own for _, own in doubts) else ():
        for ruling in (ruling for ruling, own in doubts if doubt in own):
            subject, players = (
                _subject(doubt, ruling, contest),
                _players(contest, record, is_anyones),
            )
            return Question(subject, contest, ruling, ruling.landing.card, players)
    return None


def question_of(
    contest: Contest, record: Record, gaps: Sequence[tuple[Card, Ruling]]
) -> Question | None:
    """The next one about this contest, if any. `gaps` are those of the round's final piles."""
    plays, first = {landing.play for landing in contest.landings}, contest.rulings[0]
    asked = None if plays & record.left_open else _of_doubts(contest, record)
    for card, over in () if asked or plays & record.left_open else gaps:
        if over.landing.play in plays:
            asked = Question(Subject.GAP, contest, over, card, tuple(record.players))
            break
    is_challenged = bool(plays & record.challenged.keys())
    if asked and (is_challenged or not _is_moot(asked, record)):
        return asked
    if is_challenged:
        players = _players(contest, record, is_anyones=True)
        return Question(Subject.CHALLENGE, contest, first, first.landing.card, players)
    return None
