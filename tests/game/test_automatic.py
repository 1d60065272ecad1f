"""What the referee may say for the table, and how the table overrules it."""

import itertools
from dataclasses import replace

import pytest

from referee.errors import RefereeError
from referee.game import actions
from referee.game import events as ev
from referee.game.cards import Card
from referee.game.centre import centre_around
from referee.game.found_seats import with_found
from referee.game.outcome import Outcome
from referee.game.own_questions import own_questions
from referee.game.rules import Rules
from referee.game.seats import Seat

SEATS = (Seat("Ada", (6,)), Seat("Ben", (10,)), Seat("Cy", (2,)))
START = ev.RoundStarted(SEATS, Rules(), found=True)
HEARD = ev.Called(None, 9 * 10**9, 9 * 10**9, True, ev.Sign.HEARD)
CLEARED = ev.Called(None, 9 * 10**9, sign=ev.Sign.CLEARED)


def ace(play, player, **more):
    window = ev.Window(play * 10**9, play * 10**9 + 10**7)
    return ev.Landing(play, Card.parse("AS"), player, play, window, **more)


def counted(*events, seen, unsure=()):
    return actions.camera_counts(Outcome.of([START, *events]).record, seen, unsure)


def test_the_one_player_with_nothing_left_is_taken_for_the_caller():
    event = counted(HEARD, seen={"Ada": 0, "Ben": 3, "Cy": 1})
    outcome = Outcome.of([START, HEARD, event])
    assert outcome.points == {"Ada": 10, "Ben": -6, "Cy": -2}
    assert not outcome.record.is_ended_by_people
    assert Outcome.of([START, HEARD, event, ev.Undone()]).record.caller is None
    assert Outcome.of([START, HEARD, event, ev.Counted("Cy", 2)]).record.is_ended_by_people


@pytest.mark.parametrize(
    ("call", "seen", "unsure"),
    [
        (HEARD, {"Ben": 3}, ()),
        (HEARD, {"Ada": 1, "Ben": 3, "Cy": 1}, ()),
        (HEARD, {"Ben": 3, "Cy": 1}, ("Cy",)),
        (CLEARED, {"Ben": 3, "Cy": 1}, ()),
        (ev.Called("Ada", None), {"Ben": 3}, ()),
    ],
)
def test_counts_that_leave_a_doubt_are_left_to_the_table(call, seen, unsure):
    assert counted(call, seen=seen, unsure=unsure) is None


def test_the_camera_never_replaces_a_count_that_was_given():
    event = counted(HEARD, ev.Counted("Ben", 5), seen={"Ben": 3, "Cy": 1})
    assert event == ev.CameraCounted("Ada", (ev.Counted("Cy", 1),))


def test_a_button_after_a_heard_call_names_the_caller_and_keeps_the_moment():
    record = Outcome.of([START, HEARD]).record
    assert actions.call(record, "Ben", 12 * 10**9, True) == replace(HEARD, player="Ben")
    assert actions.call(record, None, 12 * 10**9, True) is None


def test_playing_on_costs_nobody_anything():
    outcome = Outcome.of([START, HEARD, ev.Counted("Ben", 5), ev.PlayResumed()])
    assert (outcome.record.call, outcome.record.left, outcome.record.tallied) == (None, {}, {})


def test_the_cards_of_a_seat_that_is_removed_are_asked_about():
    events = [
        START,
        ace(1, "Cy"),
        ace(2, "Ada", doubts=(ev.Doubt.PLAYER,), candidates=("Ada", "Cy")),
    ]
    removal = actions.remove_seat(Outcome.of(events).record, "cy")
    first, second = Outcome.of([*events, removal]).rulings
    assert (first.landing.player, first.doubts) == (None, (ev.Doubt.PLAYER,))
    assert second.landing.candidates == ("Ada",)
    with pytest.raises(RefereeError, match="Undo that first"):
        actions.remove_seat(Outcome.of([*events, ev.OwnerNamed(2, "Cy")]).record, "Cy")


def test_a_question_between_players_is_nobodys_own():
    doubts = [(ev.Doubt.TOUCH,), (ev.Doubt.TOUCH, ev.Doubt.PLAYER), (ev.Doubt.CARD,)]
    plays = [ace(n, "Ada", doubts=own) for n, own in enumerate(doubts, 1)]
    outcome = Outcome.of([START, *plays, ev.Challenged(3, "Ben"), HEARD])
    assert [question.play for question in own_questions(outcome, "Ada")] == [1]
    assert own_questions(outcome, "Ben") == []


def fitted(seats, hours, loose=(), taken=()):
    ids = map(str, itertools.count())
    return [(s.name, *s.hours) for s in with_found(seats, hours, loose, taken, lambda: next(ids))]


def test_an_arm_from_a_new_side_is_a_new_player_and_given_seats_stay():
    assert fitted(SEATS[:2], [6.4, 9.5, 2], taken=["Player 1"]) == [
        ("Ada", 6),
        ("Ben", 10),
        ("Player 2", 2),
    ]
    assert fitted(SEATS[:2], [6, 12]) == [("Ada", 6), ("Ben", 10)]
    assert fitted(SEATS[:2], [5.5, 6.5]) == [("Ada", 6), ("Ben", 10)]


def test_a_found_seat_follows_the_arms_or_goes():
    assert fitted(SEATS, [6, 10.8], loose=["Ben", "Cy"]) == [("Ada", 6), ("Ben", 10.8)]


def test_a_centre_is_offered_around_the_piles_if_it_would_leave_something_out():
    places = [(500, 300), (700, 300), (500, 420), (700, 420)]
    piles = [ace(n, "Ada", at=at, card_px=100) for n, at in enumerate(places, 1)]
    assert centre_around(Outcome.of([START, *piles]), (1000, 1000))[::2] == (
        (0.35, 0.15),
        (0.85, 0.57),
    )
    assert centre_around(Outcome.of([START, *piles[:2]]), (1000, 1000)) is None
