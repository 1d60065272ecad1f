"""What people add to a round, what they are asked, and how its piles add up."""

from dataclasses import replace

import pytest

from referee.errors import RefereeError
from referee.game import events as ev
from referee.game import play_actions
from referee.game.events import Doubt, Tally
from referee.game.questions import Subject
from referee.game.round_story import story
from referee.game.text import margin
from tests.game_events import MS, centre, lands, outcome

HERE, ELSEWHERE = (500, 300), (900, 300)
STOP = ev.Called("Ada", 60_000 * MS)


def placed(*arguments, **more):
    return replace(lands(*arguments, **more), at=HERE, card_px=100)


def added(events, card, player, ms, at=HERE):
    return play_actions.add_play(outcome(*events).record, card, player, ms * MS, at, 100)


def told(result):
    return [(str(r.landing.card), r.landing.player, r.verdict.value) for r in result.rulings]


def test_an_added_card_joins_the_pile_at_its_place_or_begins_one():
    events = [placed("AS", "Ada", 1000)]
    for card, ms, at in [
        ("2S", 2000, (520, 310)),
        ("AH", 3000, ELSEWHERE),
        ("3H", 4000, ELSEWHERE),
    ]:
        events.append(added(events, card, "Ben", ms, at))
    assert [verdict for *_, verdict in told(outcome(*events))] == [*["stands"] * 3, "illegal"]
    assert len(outcome(*events, ev.Undone()).rulings) == 3


def test_a_play_that_the_camera_finds_afterwards_counts_once():
    events = [placed("AS", "Ada", 1000)]
    events += [added(events, "2S", "Ben", 2000), placed("2S", "Ben", 2100)]
    assert told(outcome(*events))[1:] == [("2S", "Ben", "stands")]
    with pytest.raises(RefereeError, match="there already"):
        added(events, "2S", "Ben", 2050)


def test_an_added_card_takes_the_place_of_one_that_was_only_supposed():
    events = [placed("AS", None, 1000, doubts=(Doubt.UNSEEN,)), placed("2S", "Ada", 5000)]
    result = outcome(*events, added(events, "AS", "Cy", 3000))
    assert (told(result), result.questions) == (
        [("AS", "Cy", "stands"), ("2S", "Ada", "stands")],
        [],
    )


def test_an_added_card_may_be_one_that_seemed_to_have_lain_there_from_the_start():
    events = [centre("AS"), placed("2S", "Ada", 5000)]
    assert outcome(*events, added(events, "AS", "Cy", 3000)).foundation_cards["Cy"] == 1


def test_a_card_that_an_added_one_makes_a_misplay_is_asked_about():
    events = [placed("AS", "Ada", 1000), placed("2S", "Ada", 9000)]
    (asked,) = outcome(*events, added(events, "2S", "Ben", 3000)).questions
    assert (asked.subject, asked.ruling.landing.player) == (Subject.FOUL, "Ada")


def test_an_added_rival_is_a_question_and_no_freeze():
    ace = placed("AS", "Ada", 1000)
    result = outcome(ace, play_actions.add_rival(outcome(ace), ace.play, "Ben"))
    (asked,) = result.questions
    assert (asked.subject, asked.players) == (Subject.FIRST, ("Ada", "Ben"))
    assert not asked.contest.freezes(result.record, 9000 * MS)


def test_a_freeze_ends_when_the_pile_moves_on():
    tie = [centre("4H"), lands("5H", "Ada", 1000), lands("5H", "Ben", 1020)]
    for more, is_frozen in (([], True), ([lands("6H", "Cy", 4000)], False)):
        result = outcome(*tie, *more)
        assert result.questions[0].contest.freezes(result.record, 9000 * MS) == is_frozen


@pytest.mark.parametrize("gap_ms", [20, 300])
def test_nobody_is_given_both_cards_of_a_race(gap_ms):
    race = outcome(centre("4H"), lands("5H", "Ben", 1000), lands("5H", "Ben", 1000 + gap_ms))
    assert [landing.player for landing in race.contests[0].landings] == ["Ben", None]


def test_typed_counts_close_the_questions_that_they_make_moot():
    events = [lands("AS", "Ada", 1000, doubts=(Doubt.TOUCH,)), STOP]
    events.append(lands("AH", "Ben", 2000, pile=2, doubts=(Doubt.PLAYER,)))
    open_after = []
    for player in ("Ada", "Ben", "Cy"):
        events.append(ev.Tallied(player, Tally.PLAYED, 1))
        open_after.append([str(question.card) for question in outcome(*events).questions])
    assert open_after == [["AH"], ["AH"], []]


def test_a_question_that_nobody_can_answer_stays_unsure_and_is_not_asked_again():
    ace = lands("AS", "Ada", 1000, doubts=(Doubt.PLAYER,))
    result = outcome(ace, ev.LeftOpen(ace.play))
    assert (result.questions, result.rulings[0].sure) == ([], False)
    assert result.foundation_cards["Ada"] == 1
    assert outcome(ace, ev.LeftOpen(ace.play), ev.Undone()).questions


def test_each_card_that_a_pile_went_past_is_asked_about_in_turn():
    events = [placed("AS", "Ada", 1000), top := placed("4S", "Ben", 9000), STOP]
    assert outcome(*events, ev.Added("Cy", 3)).questions == []
    assert outcome(*events, ev.Answered(top.play, Doubt.FOUL, True)).cards_in_piles == 1
    for card in ("2S", "3S"):
        result = outcome(*events)
        assert (result.cards_in_piles, str(result.questions[0].card)) == (4, card)
        events.append(play_actions.fill_gap(result, top.play, "Cy"))
    result = outcome(*events)
    assert (result.foundation_cards, result.questions) == ({"Ada": 1, "Ben": 1, "Cy": 2}, [])


def test_a_story_turns_where_a_lead_is_taken_and_held():
    players = ["Ada", "Ben", "Ben", "Ada", "Ada", "Ada", "Ben"]
    cards = [lands(f"{'A234567'[n]}S", p, 5000 * (n + 1)) for n, p in enumerate(players)]
    turns = story(outcome(*cards, STOP)).turns
    assert [(turn.player, turn.points) for turn in turns] == [("Ben", 2), ("Ada", 3)]
    assert story(outcome(*cards[:3], STOP)) is None


@pytest.mark.parametrize(
    ("gap_ms", "words"),
    [(40, ""), (70, ", by under a fifth of a second"), (480, ", by about half a second")],
)
def test_a_margin_is_said_as_players_say_it(gap_ms, words):
    assert (
        margin(lands("AS", "Ada", 0, width_ms=66), lands("AS", "Ben", gap_ms, width_ms=66)) == words
    )
