from dataclasses import replace

import pytest

from referee.errors import RefereeError
from referee.game.events import RoundStarted, Tally
from referee.game.rules import SECOND_NS, Rules
from referee.service.match import Match
from referee.store.event_log import EventLog
from tests.game_events import MS, SEATS, demon_pile, lands

START = RoundStarted(SEATS, Rules())


@pytest.fixture
def match():
    log = EventLog()
    match = Match(log)
    match.start_round(START)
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
    with pytest.raises(RefereeError, match="Ben called first"):
        match.call("Ada", 1100 * MS)
    match.name_caller(1, "Ada")
    assert match.rounds[0].record.stop_ns == 1000 * MS
    assert list(match.rounds[0].scores) == ["Ada"]


def test_the_next_round_waits_for_this_one_to_be_scored(match):
    match.call("Ada", 1000 * MS)
    match.count(1, {"Ben": 3})
    with pytest.raises(RefereeError, match="not scored"):
        match.start_round(START)
    match.count(1, {"Cy": 1})
    match.start_round(START)
    match.saw(1, [lands("AS", "Ada", 900)], 1000 * MS)
    assert [len(outcome.rulings) for outcome in match.rounds] == [1, 0]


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
        match.count(1, {"Cy": 1, player: left})
    assert match.rounds[0].record.left == {}


def totals(match, number=1):
    """As the log has them, so that a restart would give the same."""
    scores = Match.stored(match.log, match.id).round(number).scores
    assert scores == match.round(number).scores
    return [score.total for score in scores.values()]


def test_each_correction_to_an_earlier_round_is_undone_in_turn(match):
    match.saw(1, [ace := lands("AS", "Ada", 100), two := lands("2S", "Ben", 500)], 0)
    match.call("Ada", 1000 * MS)
    match.count(1, {"Ben": 1, "Cy": 2})
    match.start_round(START)
    steps = [
        (lambda: match.decide(1, ace.play, "Cy"), [10, -1, -3]),
        (lambda: match.decide(1, two.play, None), [10, -2, -3]),
        (lambda: match.add(1, "Ben", 1), [10, -1, -3]),
        (lambda: match.count(1, {"Ben": 4, "Cy": 0}), [10, -7, 1]),
        (lambda: match.tally(1, Tally.FALSE_CALLS, {"Ada": 1}), [0, -7, 1]),
    ]
    for correct, after in steps:
        correct()
        assert totals(match) == after
    for before in reversed([[11, -1, -4], *(after for _, after in steps[:-1])]):
        match.undo(1)
        assert totals(match) == before
    match.undo(1)
    with pytest.raises(RefereeError, match="cannot be played on"):
        match.undo(1)


def test_undoing_a_call_lets_play_go_on_at_no_cost(match):
    match.call("Ben", 1000 * MS)
    match.saw(1, [lands("AS", "Ada", 6000)], 6300 * MS)
    match.undo(1)
    assert match.is_in_play
    assert match.rounds[0].tallies["Ada"][Tally.PLAYED] == 1
    assert match.rounds[0].tallies["Ben"][Tally.FALSE_CALLS] == 0
    with pytest.raises(RefereeError, match="nothing to undo"):
        match.undo(1)


def test_the_physical_count_wins(match):
    match.saw(1, [ace := lands("AS", "Ada", 100)], 0)
    match.add(1, "Ada", 1)
    match.call("Ada", 1000 * MS)
    match.tally(1, Tally.PLAYED, {"Ada": 5})
    match.decide(1, ace.play, None)
    assert totals(match) == [15]
    match.add(1, "Ada", -1)
    assert totals(match) == [14]
    with pytest.raises(RefereeError, match="cannot have -1"):
        match.add(1, "Ben", -1)


def test_a_round_with_no_camera_needs_both_numbers():
    (match := Match(EventLog())).start_round(
        replace(START, watched=False, rules=Rules(king_bonus=5))
    )
    match.call("Ada", 0)
    match.count(1, {"Ben": 1, "Cy": 2})
    assert totals(match) == []
    match.tally(1, Tally.PLAYED, {"Ada": 20, "Ben": 7, "Cy": 0})
    match.tally(1, Tally.KINGS, {"Ben": 2})
    assert totals(match) == [30, 15, -4]


def test_a_challenge_changes_no_score_and_lasts_until_it_is_answered(match):
    match.saw(1, [ace := lands("AS", "Ada", 100)], 0)
    match.challenge(1, ace.play, "Ben")
    assert (len(match.round(1).questions), match.round(1).foundation_cards["Ada"]) == (1, 1)
    match.settle(1, ace.play, [ace.play])
    assert match.round(1).questions == []


def test_a_demon_pile_is_heard_of_for_longer_after_the_call_than_a_play_is(match):
    match.saw(1, [demon_pile("Ben"), demon_pile("Cy")], 0)
    match.call("Ada", 10 * SECOND_NS)
    assert match.is_watching(14 * SECOND_NS)
    match.saw(1, [demon_pile("Ben", 9000), lands("AS", "Cy", 13_000)], 14 * SECOND_NS)
    match.saw(1, [demon_pile("Cy", lost_ns=0)], 16 * SECOND_NS)
    assert (match.round(1).record.left, match.round(1).rulings) == ({"Ben": 12, "Cy": 13}, [])
    assert not match.is_watching(16 * SECOND_NS)
