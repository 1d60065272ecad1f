from referee.game.events import TakenBack
from referee.game.ruling import Reason, Verdict
from referee.game.text import describe
from tests.game_events import MS, centre, judged, lands, scores_for


def test_second_five_of_hearts_goes_back():
    first, second = judged(centre("4H"), lands("5H", "Ada", 100), lands("5H", "Ben", 300))
    assert first.reason is Reason.FIRST_TO_PILE
    assert second.reason is Reason.BEATEN_TO_PILE
    assert describe(second) == "beaten by Ada, by about a fifth of a second"


def test_overlapping_windows_are_too_close_and_play_goes_on():
    *rivals, six = judged(
        centre("4H"), lands("5H", "Ada", 100), lands("5H", "Ben", 120), lands("6H", "Cy", 900)
    )
    assert [(r.verdict, r.sure) for r in rivals] == [(Verdict.TOO_CLOSE, False)] * 2
    assert six.stands


def test_the_card_underneath_landed_first():
    under = lands("5H", "Ada", 120)
    first, second = judged(centre("4H"), under, lands("5H", "Ben", 100, over=under))
    assert first.stands
    assert describe(second) == "beaten by Ada"


def test_the_pile_and_the_clock_disagree():
    under = lands("5H", "Ada", 400)
    rulings = judged(centre("4H"), under, lands("5H", "Ben", 100, over=under))
    assert [(r.reason, r.sure) for r in rulings] == [(Reason.EVIDENCE_DISAGREES, False)] * 2


def test_both_stay_where_the_house_allows():
    story = centre("4H"), lands("5H", "Ada", 100), lands("5H", "Ben", 120)
    assert all(ruling.stands for ruling in judged(*story, ties_both_score=True))


def test_the_card_left_on_the_pile_scores():
    ada = lands("5H", "Ada", 100)
    first, second = judged(
        centre("4H"), ada, lands("5H", "Ben", 300), TakenBack(ada.play, 900 * MS)
    )
    assert (first.verdict, first.reason) == (Verdict.BEATEN, Reason.WITHDRAWN)
    assert (second.verdict, second.reason) == (Verdict.STANDS, Reason.LEFT_ON_PILE)


def test_a_repeat_after_two_seconds_is_a_misplay():
    _, repeat = judged(centre("4H"), lands("5H", "Ada", 0), lands("5H", "Ben", 2100))
    assert repeat.verdict is Verdict.ILLEGAL


def test_a_loser_may_play_the_card_elsewhere():
    lost = lands("5H", "Ben", 300)
    *_, moved = judged(
        centre("4H"),
        centre("4H", pile=2),
        lands("5H", "Ada", 100),
        lost,
        TakenBack(lost.play, 600 * MS),
        lands("5H", "Ben", 900, pile=2),
    )
    assert moved.stands


def test_a_third_rival_is_beaten_while_two_are_level():
    rulings = judged(
        centre("4H"), lands("5H", "Ada", 100), lands("5H", "Ben", 120), lands("5H", "Cy", 500)
    )
    assert [r.verdict for r in rulings] == [Verdict.TOO_CLOSE, Verdict.TOO_CLOSE, Verdict.BEATEN]


def test_the_table_settles_a_tie():
    ben = lands("5H", "Ben", 120)
    loser, winner = judged(centre("4H"), lands("5H", "Ada", 100), ben, scores_for(ben.play, "Ben"))
    assert (loser.verdict, loser.sure) == (Verdict.BEATEN, True)
    assert (winner.verdict, winner.sure) == (Verdict.STANDS, True)
