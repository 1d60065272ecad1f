"""An answer settles only what was asked."""

import pytest

from referee.game import play_actions
from referee.game.events import Called, Doubt, TakenBack
from tests.game_events import MS, centre, judged, lands, outcome, scores_for

WHOSE = (Doubt.PLAYER,)


def after(story, action, *details, **rules):
    return [*story, action(outcome(*story, **rules), *details)]


def said(story, **rules):
    rulings = judged(*story, **rules)
    return [f"{r.landing.player} {r.landing.card} {r.verdict}{'?' * (not r.sure)}" for r in rulings]


@pytest.mark.parametrize("action", [play_actions.name_owner, play_actions.decide])
@pytest.mark.parametrize(
    ("card", "doubt", "verdict"),
    [
        ("5H", Doubt.PLAYER, "beaten"),
        ("9S", Doubt.PLAYER, "illegal"),
        ("9S", Doubt.UNSEEN, "illegal"),
    ],
)
def test_naming_the_owner_changes_only_the_owner(action, card, doubt, verdict):
    story = centre("4H"), lands("5H", "Ada", 1000), lands(card, "Ben", 1300, doubts=(doubt,))
    answered = after(story, action, story[2].play, "Cy")
    assert said(answered) == ["Ada 5H stands", f"Cy {card} {verdict}"]


def test_naming_both_owners_of_a_race_does_not_let_both_stay():
    story = (
        centre("4H"),
        lands("5H", "Ada", 1000, doubts=WHOSE),
        lands("5H", "Ben", 1020, doubts=WHOSE),
    )
    for landing, player in zip(story[1:], ("Cy", "Ada"), strict=True):
        story = after(story, play_actions.decide, landing.play, player)
    assert said(story) == ["Cy 5H too_close?", "Ada 5H too_close?"]


@pytest.mark.parametrize(
    ("card", "yes", "verdict"),
    [
        ("5H", True, "beaten"),
        ("9S", True, "illegal"),
        ("6H", True, "stands"),
        ("6H", False, "late"),
    ],
)
def test_saying_when_changes_only_the_time(card, yes, verdict):
    second = lands(card, "Ben", 1300)
    story = (
        centre("4H"),
        lands("5H", "Ada", 1000),
        second,
        Called("Ada", 1200 * MS, 2000 * MS, True),
    )
    assert said(story)[1] == f"Ben {card} late?"
    assert (
        said(after(story, play_actions.answer, second.play, Doubt.CALL, yes))[1]
        == f"Ben {card} {verdict}"
    )
    if yes:
        assert (
            said(after(story, play_actions.decide, second.play, "Ben"))[1]
            == f"Ben {card} {verdict}"
        )


def test_settling_a_race_leaves_open_whose_card_won():
    story = centre("4H"), lands("5H", "Ada", 1000, doubts=WHOSE), lands("5H", "Ben", 1020)
    settled = after(story, play_actions.settle, story[1].play, [story[1].play])
    assert said(settled) == ["Ada 5H stands?", "Ben 5H void"]


@pytest.mark.parametrize(
    ("doubt", "card", "yes", "no"),
    [
        (Doubt.TOUCH, "5H", "stands", "void"),
        (Doubt.TOUCH, "9S", "illegal", "void"),
        (Doubt.OWN_PILE, "5H", "stands", "void"),
        (Doubt.FOUL, "9S", "illegal", "stands"),
    ],
)
def test_yes_and_no(doubt, card, yes, no):
    story = centre("4H"), lands(card, "Ada", 1000, doubts=(doubt,))
    for answer, verdict in ((True, yes), (False, no)):
        answered = after(story, play_actions.answer, story[1].play, doubt, answer)
        assert said(answered) == [f"Ada {card} {verdict}"]


def test_a_card_that_only_seemed_to_be_taken_back_scores():
    story = [ace := lands("AS", "Ada", 1000), TakenBack(ace.play, 2000 * MS)]
    for yes, verdict in ((True, "void"), (False, "stands")):
        assert said(after(story, play_actions.answer, ace.play, Doubt.TAKEN_BACK, yes)) == [
            f"Ada AS {verdict}"
        ]


def test_the_pile_is_judged_again_when_a_card_is_corrected():
    misread = lands("8D", "Ada", 1000, doubts=(Doubt.CARD, Doubt.FOUL))
    story = centre("5D"), misread, lands("7D", "Ben", 5000, doubts=(Doubt.FOUL,))
    assert said(story) == ["Ada 8D illegal?", "Ben 7D illegal?"]
    assert said(after(story, play_actions.name_card, misread.play, "6d")) == [
        "Ada 6D stands",
        "Ben 7D stands",
    ]


def test_a_card_that_a_correction_makes_a_misplay_is_asked_about():
    story = centre("5D"), lands("6D", "Ada", 1000), lands("7D", "Ben", 5000)
    corrected = after(story, play_actions.name_card, story[1].play, "6H")
    assert said(corrected) == ["Ada 6H illegal", "Ben 7D illegal?"]


def test_an_upheld_card_is_late_once_the_call_is_dragged_before_it():
    story = (
        centre("4H"),
        lands("5H", "Ada", 1000),
        lands("5H", "Ben", 1300),
        Called("Cy", 5000 * MS),
    )
    upheld = after(story, play_actions.settle, story[1].play, [story[1].play])
    assert said([*upheld, Called("Cy", 500 * MS)]) == ["Ada 5H late", "Ben 5H late"]
    assert said([*upheld, Called("Cy", 500 * MS), Called("Cy", 4000 * MS)])[0] == "Ada 5H stands"


def test_the_table_may_let_a_late_card_score():
    story = [ace := lands("AS", "Ada", 1000), Called("Cy", 500 * MS)]
    assert said(after(story, play_actions.settle, ace.play, [ace.play])) == ["Ada AS stands"]


def test_a_verdict_can_be_corrected_in_part():
    story = [foul := lands("9S", "Ada", 1000), scores_for(foul.play, "Ben")]
    assert said(after(story, play_actions.name_owner, foul.play, "Cy")) == ["Cy 9S stands"]
