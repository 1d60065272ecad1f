"""The verdict in words, the table's last word, and the moment of the call."""

import pytest

from referee.errors import RefereeError
from referee.game.calls import proposed_call
from referee.game.events import Called, Doubt, Retracted, TakenBack
from referee.game.play_actions import settle
from referee.game.ruling import Verdict
from tests.game_events import MS, centre, judged, lands, outcome, scores_for


def race(gap_ms):
    return centre("4H"), lands("5H", "Ada", 1000), lands("5H", "Ben", 1000 + gap_ms)


def settled(story, winners, **rules):
    before = outcome(*story, **rules)
    word = settle(before, before.contests[0].landings[0].play, [w.play for w in winners])
    return [*story, word]


def test_the_verdict_gives_the_margin_that_the_windows_allow():
    assert outcome(*race(120)).contests[0].verdict == "Ada first, by about a tenth of a second"
    assert outcome(*race(20)).contests[0].verdict == "Too close to call"


def test_the_table_may_change_its_mind():
    story = _, ada, ben = race(120)
    overturned = settled(story, [ben])
    assert outcome(*overturned).contests[0].verdict == "The table decided: Ben first"
    assert outcome(*overturned).foundation_cards == {"Ada": 0, "Ben": 1, "Cy": 0}
    assert outcome(*settled(overturned, [ada])).foundation_cards == {"Ada": 1, "Ben": 0, "Cy": 0}


def test_both_stay_only_where_the_rules_allow():
    story = _, *both = race(120)
    with pytest.raises(RefereeError, match="do not let both stay"):
        settled(story, both)
    after = outcome(*settled(story, both, ties_both_score=True), ties_both_score=True)
    assert after.foundation_cards == {"Ada": 1, "Ben": 1, "Cy": 0}


@pytest.mark.parametrize("lifted", [0, 1, 2])
def test_a_card_that_is_played_again_scores_whether_or_not_the_old_ones_were_lifted(lifted):
    story = _, *both = race(20)
    gone = [TakenBack(landing.play, 8000 * MS) for landing in both[::-1][:lifted]]
    after = outcome(*settled(story, []), *gone, lands("5H", "Ben", 12_000))
    assert after.foundation_cards == {"Ada": 0, "Ben": 1, "Cy": 0}


def test_play_freezes_only_for_a_tie_that_the_players_leave_lying():
    def freezes(ms, *story):
        now = outcome(*story)
        return now.contests[0].freezes(now.record, ms * MS)

    story = _, _, ben = race(20)
    assert not freezes(1500, *story)
    assert freezes(3000, *story)
    assert not freezes(3000, *story, TakenBack(ben.play, 2000 * MS))
    assert not freezes(3000, *settled(story, [ben]))
    assert not freezes(3000, *race(120))


def test_a_retracted_play_goes_unless_the_table_has_ruled_on_it():
    ace = lands("AS", "Ada", 0)
    assert outcome(ace, Retracted(ace.play)).rulings == []
    assert (
        outcome(ace, scores_for(ace.play, "Ben"), Retracted(ace.play)).foundation_cards["Ben"] == 1
    )


def test_cards_between_the_proposed_moment_and_the_button_are_asked_about():
    plays = lands("AS", "Ada", 8000), lands("2S", "Ben", 9000), lands("3S", "Cy", 10_500)
    call = proposed_call(outcome(*plays[:2]).record, "Ada", 10_000 * MS)
    assert 8050 * MS < call.at_ns < 9000 * MS
    rulings = judged(*plays, call)
    assert [r.verdict for r in rulings] == [Verdict.STANDS, Verdict.LATE, Verdict.LATE]
    assert [r.doubts for r in rulings] == [(), (Doubt.CALL,), ()]
    dragged = judged(*plays, call, Called("Ada", 9500 * MS, call.pressed_ns))
    assert [(r.stands, r.sure) for r in dragged] == [(True, True), (True, True), (False, True)]


@pytest.mark.parametrize(
    ("card", "doubt", "goes_back", "rules", "is_asked"),
    [
        ("5H", Doubt.PLAYER, False, {}, False),
        ("5H", Doubt.CARD, False, {}, True),
        ("9S", Doubt.FOUL, True, {}, False),
        ("9S", Doubt.FOUL, False, {}, True),
        ("9S", Doubt.FOUL, True, {"misplay": -1}, True),
        ("6H", Doubt.PLAYER, False, {}, True),
    ],
)
def test_only_a_doubt_that_can_change_a_score_is_a_question(
    card, doubt, goes_back, rules, is_asked
):
    doubted = lands(card, "Ben", 1300, doubts=(doubt,))
    back = [TakenBack(doubted.play, 2000 * MS)] * goes_back
    result = outcome(centre("4H"), lands("5H", "Ada", 1000), doubted, *back, **rules)
    assert not result.ruling(doubted.play).sure
    assert bool(result.questions) == is_asked
