import pytest

from referee.errors import RefereeError
from referee.game.rules import Rules
from referee.store.log import Log
from referee.table.match import Match
from tests.stories import MS, SEATS, lands


@pytest.fixture
def match():
    log = Log()
    match = Match(log, Rules(), SEATS)
    match.start_round(0)
    yield match
    log.close()


def test_cards_played_through_a_false_call_count(match):
    match.call("Ben", 1000 * MS)
    match.saw(1, [lands("AS", "Ada", 1200)], 1500 * MS)
    match.saw(1, [lands("2S", "Ada", 6000)], 6300 * MS)
    assert [ruling.verdict for ruling in match.rounds[0].rulings] == ["late"]
    match.false_call()
    assert match.rounds[0].record.call is None
    assert match.rounds[0].foundation_cards["Ada"] == 2


def test_naming_another_caller_keeps_the_moment(match):
    match.call("Ben", 1000 * MS)
    match.call("Ada", 9000 * MS)
    assert match.rounds[0].record.stop_ns == 1000 * MS
    assert list(match.rounds[0].scores) == ["Ada"]


def test_the_next_round_waits_for_this_one_to_be_scored(match):
    match.call("Ada", 1000 * MS)
    match.count("Ben", 3)
    with pytest.raises(RefereeError, match="not scored"):
        match.start_round(0)
    match.count("Cy", 1)
    match.start_round(5000 * MS)
    match.saw(1, [lands("AS", "Ada", 900)], 1000 * MS)
    assert [outcome.rulings for outcome in match.rounds] == [[], []]


@pytest.mark.parametrize(
    ("player", "left", "cause"),
    [
        ("Zed", 1, "no seat"),
        ("Ben", -1, "cannot have"),
        ("Ben", 53, "cannot have"),
        ("Ada", 2, "called"),
    ],
)
def test_an_impossible_count_is_refused(match, player, left, cause):
    match.call("Ada", 0)
    with pytest.raises(RefereeError, match=cause):
        match.count(player, left)
    assert match.rounds[0].record.left == {}
