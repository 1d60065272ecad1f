"""A match's open questions, in the order of how much hangs on them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from referee.game.match_state import MatchState
from referee.game.outcome import Outcome
from referee.game.questions import Question
from referee.game.rules import Ending, Rules


@dataclass(frozen=True)
class OpenQuestion:
    """`play` is None for a question about the call. An answer can move each of the `sides`, which
    are keys, by up to `points`. It `is_decisive` if the open questions could change the winner,
    and it is among those that could."""

    round: int
    play: int | None
    sides: frozenset[str]
    points: int
    is_decisive: bool = False


def _points(question: Question, rules: Rules) -> int:
    bonus = rules.king_bonus * rules.deck.ends(question.card)
    return abs(rules.per_foundation_card) + abs(bonus) + abs(rules.misplay)


def _of_round(number: int, outcome: Outcome, side_of: Mapping[str, str]) -> list[OpenQuestion]:
    rules, asked = outcome.record.start.rules, []
    if doubted := outcome.doubted_call:
        players = [doubted.player] if doubted.player else outcome.record.players
        points = sum(map(abs, (rules.caller_bonus, rules.false_call)))
        points += abs(rules.per_demon_card) * doubted.left
        asked.append(OpenQuestion(number, None, frozenset(side_of[p] for p in players), points))
    for one in outcome.questions:
        sides = frozenset(side_of[player] for player in one.players)
        asked.append(OpenQuestion(number, one.play, sides, _points(one, rules)))
    return asked


def _contenders(
    points: Mapping[str, int], asked: Collection[OpenQuestion], target: int
) -> set[str]:
    """The sides that the answers could put on top, or take past a target. None, if they cannot
    change who wins."""
    swing: Counter[str] = Counter()
    for one in asked:
        swing.update(dict.fromkeys(one.sides, one.points))
    least = max(total - swing[side] for side, total in points.items())
    sides = {side for side, total in points.items() if total + swing[side] >= least}
    is_near_target = any(least < target <= points[side] + swing[side] for side in sides)
    return sides if len(sides) > 1 or (target and is_near_target) else set()


def open_questions(state: MatchState) -> list[OpenQuestion]:
    """The questions of the rounds that have stopped. The decisive ones come first, and then the
    calls."""
    table = state.standings
    side_of = {name: side.key for side in table.sides for name in (*side.players, *side.leavers)}
    rounds = [(number, one) for number, one in enumerate(state.rounds, 1) if one.record.call]
    asked = [question for pair in rounds for question in _of_round(*pair, side_of)]
    playing, rules = [side for side in table.sides if side.is_playing], table.rules

    def contenders(number: int) -> set[str]:
        if rules.ending is Ending.WINS:
            points = {side.key: side.rounds[number - 1] or 0 for side in playing}
            return _contenders(points, [one for one in asked if one.round == number], 0)
        target = rules.target if rules.ending is Ending.TARGET else 0
        return _contenders({side.key: side.total for side in playing}, asked, target)

    by_round = {number: contenders(number) for number in {one.round for one in asked}}
    asked = [replace(one, is_decisive=bool(one.sides & by_round[one.round])) for one in asked]
    return sorted(asked, key=lambda one: (not one.is_decisive, one.play is not None))
