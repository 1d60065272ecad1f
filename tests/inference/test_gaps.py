"""What is asked about a pile that is not there after a gap."""

from dataclasses import replace

import pytest

from referee.game.cards import Card
from referee.game.events import Doubt, RoundStarted, Window
from referee.game.outcome import Outcome
from referee.game.rules import SECOND_NS, Rules
from referee.inference.gaps import GapReconciler
from referee.inference.plays import Place
from tests.game_events import SEATS, centre, lands

HEARTS_AT, SPADES_AT = (200, 200), (600, 200)


def lying(card, at):
    return Place(card, 0, at, 100, True, Card.parse(card))


def asked(gap_s, *sights):
    """The cards in doubt, after these sights of the table: seconds since the gap, and places."""
    events = [
        RoundStarted(SEATS, Rules()),
        centre("9H"),
        replace(lands("10H", "Ada", 500), at=HEARTS_AT),
        replace(lands("AS", "Ben", 900, pile=2), at=SPADES_AT),
    ]
    gap = Window(SECOND_NS, round((1 + gap_s) * SECOND_NS))
    reconciler = GapReconciler(Outcome.of(events), gap, [])
    for after_s, places in sights:
        events += reconciler.join([], places, gap.by_ns + after_s * SECOND_NS)
    return [str(ruling.landing.card) for ruling in Outcome.of(events).rulings if not ruling.sure]


SPADES = lying("AS", SPADES_AT)


def test_a_pile_that_was_carried_off_is_asked_about_once():
    assert asked(8, (1, [SPADES]), (6, [SPADES]), (7, [SPADES])) == ["JH", "QH", "KH"]


@pytest.mark.parametrize(
    ("gap_s", "after_s", "places"),
    [
        pytest.param(8, 1, [SPADES], id="it may yet be found"),
        pytest.param(0.6, 6, [SPADES], id="there was no time to finish it"),
        pytest.param(60, 6, [], id="the table was cleared"),
        pytest.param(8, 6, [SPADES, lying("10H", (200, 600))], id="it was moved"),
    ],
)
def test_other_missing_piles_are_not(gap_s, after_s, places):
    assert asked(gap_s, (after_s, places)) == []


def test_the_questions_go_if_the_pile_was_only_hidden():
    assert asked(8, (6, [SPADES]), (9, [SPADES, lying("JH", HEARTS_AT)])) == ["JH"]


@pytest.mark.parametrize("doubts", [(Doubt.PLAYER,), ()])
def test_a_pile_that_comes_out_from_under_an_arm_has_not_landed_again(doubts):
    ace = replace(lands("AS", "Ben", 900), at=SPADES_AT, card_px=100)
    before = Outcome.of([RoundStarted(SEATS, Rules()), ace])
    reconciler = GapReconciler(before, Window(SECOND_NS, 3 * SECOND_NS), [])
    again = replace(ace, play=1, pile=7, doubts=doubts, window=lands("AS", "", 4000).window)
    two = replace(again, play=2, card=Card.parse("2S"), doubts=())
    (joined,) = reconciler.join([again, two], [], 5 * SECOND_NS)
    assert (str(joined.card), joined.pile) == ("2S", ace.pile)


@pytest.mark.parametrize(
    ("first", "then", "cards"), [("JH", "KH", 3), ("KH", "JH", 1), ("10H", "QH", 2)]
)
def test_the_questions_follow_a_better_reading_of_a_piles_top(first, then, cards):
    hearts = lying(first, HEARTS_AT)
    sights = (1, [SPADES, hearts]), (2, [SPADES, replace(hearts, found=Card.parse(then))])
    assert asked(8, *sights) == ["JH", "QH", "KH"][:cards]
