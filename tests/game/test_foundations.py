from dataclasses import replace

import pytest

from referee.game.cards import DECK, Card
from referee.game.events import Called, Doubt, TakenBack
from referee.game.ruling import Reason, Verdict
from tests.game_events import MS, centre, judged, lands, scores_for


def test_cards_are_read_as_they_are_written():
    assert [Card.parse(str(card)) for card in DECK] == list(DECK)
    assert len(set(DECK)) == 52


@pytest.mark.parametrize("text", ["", "1S", "11H", "AX", "S"])
def test_other_text_is_no_card(text):
    with pytest.raises(ValueError, match="not a card"):
        Card.parse(text)


def test_several_piles_of_a_suit_are_open_at_once():
    rulings = judged(
        lands("AH", "Ada", 0),
        lands("AH", "Ben", 100, pile=2),
        lands("2H", "Ben", 900),
        lands("2H", "Ada", 950, pile=2),
    )
    assert [r.reason for r in rulings] == [Reason.STARTS_PILE] * 2 + [Reason.NEXT_IN_SUIT] * 2
    assert all(ruling.stands and ruling.sure for ruling in rulings)


@pytest.mark.parametrize(
    ("top", "card", "reason"),
    [
        (None, "2H", Reason.NO_ACE),
        ("4H", "5D", Reason.WRONG_SUIT),
        ("4H", "6H", Reason.WRONG_RANK),
        ("4H", "3H", Reason.WRONG_RANK),
        ("KH", "AH", Reason.WRONG_RANK),
    ],
)
def test_a_misplay_has_its_reason(top, card, reason):
    (ruling,) = judged(*([centre(top)] if top else []), lands(card, "Ada", 0))
    assert (ruling.verdict, ruling.reason) == (Verdict.ILLEGAL, reason)


def test_a_misplay_does_not_spoil_the_pile():
    _, fair = judged(centre("4H"), lands("9S", "Ada", 0), lands("5H", "Ben", 1000))
    assert fair.stands


@pytest.mark.parametrize("scores", [True, False])
def test_building_on_a_misplay_is_a_house_rule(scores):
    story = lands("6H", "Ada", 0), lands("7H", "Ben", 1000), lands("8H", "Cy", 2000)
    misplay, *built = judged(centre("4H"), *story, built_on_misplay_scores=scores)
    assert misplay.verdict is Verdict.ILLEGAL
    assert [ruling.stands for ruling in built] == [scores, scores]


def test_nothing_is_built_on_a_misplay_that_went_back():
    six = lands("6H", "Ada", 0)
    _, seven = judged(centre("4H"), six, TakenBack(six.play, 500 * MS), lands("7H", "Ben", 1000))
    assert seven.reason is Reason.WRONG_RANK


def test_a_fair_card_taken_back_reopens_its_place_and_is_asked_about():
    five = lands("5H", "Ada", 0)
    gone, again = judged(
        centre("4H"), five, TakenBack(five.play, 500 * MS), lands("5H", "Ben", 900)
    )
    assert (gone.verdict, gone.doubts) == (Verdict.VOID, (Doubt.TAKEN_BACK,))
    assert again.reason is Reason.NEXT_IN_SUIT


def test_overlapping_windows_accuse_nobody():
    rulings = judged(centre("4H"), lands("6H", "Ben", 0), lands("5H", "Ada", 20))
    assert all(ruling.stands for ruling in rulings)


@pytest.mark.parametrize(
    ("ms", "grace_ms", "verdict", "sure"),
    [
        (900, 0, Verdict.STANDS, True),
        (980, 0, Verdict.STANDS, False),
        (1000, 0, Verdict.LATE, True),
        (1100, 300, Verdict.STANDS, True),
    ],
)
def test_cards_around_the_call(ms, grace_ms, verdict, sure):
    (ruling,) = judged(lands("AS", "Ada", ms), Called("Ben", 1000 * MS), grace_ns=grace_ms * MS)
    assert (ruling.verdict, ruling.sure) == (verdict, sure)


def test_sweeping_up_takes_nothing_back():
    ace = lands("AS", "Ada", 0)
    (ruling,) = judged(ace, Called("Ben", 1000 * MS), TakenBack(ace.play, 1500 * MS))
    assert ruling.stands


def test_a_revision_replaces_a_landing_whichever_comes_first():
    first = lands("AS", "Ada", 0)
    revised = replace(first, player="Ben", revision=1)
    for story in ((first, revised), (revised, first)):
        assert judged(*story)[0].landing.player == "Ben"


def test_a_card_with_no_owner_is_asked_about():
    assert judged(lands("AS", None, 0))[0].doubts == (Doubt.PLAYER,)


def test_the_table_outranks_the_camera_even_when_it_speaks_again():
    ace = lands("AS", "Ada", 0, doubts=(Doubt.PLAYER,))
    (ruling,) = judged(ace, scores_for(ace.play, "Cy"), replace(ace, player="Ben", revision=1))
    assert (ruling.landing.player, ruling.stands, ruling.sure) == ("Cy", True, True)


def test_striking_a_card_out_leaves_the_rest_of_its_pile():
    ace = lands("AS", "Ada", 0)
    struck, two = judged(ace, lands("2S", "Ben", 1000), scores_for(ace.play, None))
    assert struck.verdict is Verdict.VOID
    assert two.stands
