import pytest

from referee.game.events import Called, Counted, Doubt, FalseCall, RoundStarted
from referee.game.outcome import Outcome
from referee.game.rules import PRESETS
from tests.game_events import SEATS, centre, lands, outcome

ROUND = (
    centre("JH"),
    lands("QH", "Ada", 0),
    lands("KH", "Ada", 1000),
    lands("AS", "Ben", 2000, pile=2),
    Called("Ada", None),
    Counted("Ben", 4),
)


@pytest.mark.parametrize(
    ("name", "ada", "ben"),
    [
        ("racing-demon", 12, -7),
        ("flat", 2, -7),
        ("nerts", 12, -7),
        ("nerts-light", 12, -3),
        ("pounce-1934", 12, -7),
        ("nerts-no-bonus", 2, -7),
        ("king-bonus", 17, -3),
    ],
)
def test_presets(name, ada, ben):
    scores = Outcome.of([RoundStarted(SEATS, PRESETS[name]), *ROUND]).scores
    assert (scores["Ada"].total, scores["Ben"].total) == (ada, ben)


def test_the_sum_is_spelled_out():
    scores = outcome(*ROUND, FalseCall("Ben")).scores
    assert str(scores["Ada"]) == "2 played + 1 call x 10 = 12"
    assert str(scores["Ben"]) == "1 played - 4 left x 2 - 1 false call x 10 = -17"


def test_an_uncounted_pile_has_no_score():
    assert "Cy" not in outcome(*ROUND).scores
    assert not outcome(*ROUND).scored
    assert outcome(*ROUND, Counted("Cy", 13)).scored


def test_only_a_sure_misplay_costs():
    fouls = lands("5C", "Ben", 0, pile=3), lands("6D", "Ben", 0, pile=4, doubts=(Doubt.CARD,))
    assert outcome(*ROUND, *fouls, misplay=-1).scores["Ben"].total == -8
