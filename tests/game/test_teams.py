"""A team is not a letter. Programs give only names, and these tests do the same."""

import itertools

import pytest

from referee.game.careers import results
from referee.game.match_state import MatchState
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.game.teams import with_team_ids
from referee.recording.match_picture import labels, score_rows
from tests.game.test_standings import played

POINTS = {"Ada": 40, "Ben": 20, "Cy": 7, "Dee": 3, "Eve": 1}


def match(*seatings):
    """Each seating gives each player's team. All score only in the first round."""
    numbers, rounds, seats = itertools.count(), [], ()
    for teams in seatings:
        named = [Seat(name, (1 + list(POINTS).index(name),), teams[name]) for name in teams]
        seats = with_team_ids(named, seats, seats, lambda: str(next(numbers)))
        sheet = [POINTS[name] * (not rounds) for name in teams]
        rounds += played(Rules(rounds=len(seatings)), sheet, seats=seats)
    return MatchState(dict(enumerate(rounds, 1)))


TWO_TEAMS = {"Ada": "A", "Ben": "B", "Cy": "A", "Dee": "B"}


@pytest.mark.parametrize(
    ("first", "then", "sides"),
    [
        pytest.param(
            {"Ada": "A", "Ben": "B", "Cy": "C"},
            {"Ben": "A", "Cy": "B"},
            [("A", "Ben", 20), ("B", "Cy", 7), ("A (left)", "Ada", 40)],
            id="a team leaves, and its letter is used again",
        ),
        pytest.param(
            TWO_TEAMS,
            {"Ben": "A", "Cy": "B", "Dee": "A"},
            [("B", "Cy, Ada (left)", 47), ("A", "Ben, Dee", 23)],
            id="a player leaves, and the letters change places",
        ),
        pytest.param(
            TWO_TEAMS,
            {"Ben": "A", "Cy": "A", "Dee": "B"},
            [("A", "Ben, Cy, Ada (left)", 67), ("B", "Dee", 3)],
            id="a player moves over to fill the gap",
        ),
        pytest.param(
            TWO_TEAMS,
            {"Ben": "B", "Dee": "B", "Eve": "A"},
            [("B", "Ben, Dee", 23), ("A", "Eve", 0), ("A (left)", "Ada, Cy", 47)],
            id="a newcomer takes the letter of a team that has left",
        ),
    ],
)
def test_a_team_keeps_its_own_points(first, then, sides):
    table = match(first, then).standings
    assert [side.total for side in table.sides] == [total for *_, total in sides]
    assert [(*labels(side), side.total) for side in table.sides] == sides
    assert table.winners == (sides[0][0],)


def test_one_who_left_the_winning_team_has_no_win():
    state = match(TWO_TEAMS, {"Ben": "B", "Cy": "A", "Dee": "B"})
    assert [(one.name, one.is_winner, one.place) for one in results(state)] == [
        ("Ada", False, None),
        ("Ben", False, 2),
        ("Cy", True, 1),
        ("Dee", False, 2),
    ]


def test_the_saved_picture_shows_who_was_in_a_team():
    def picture(state):
        return score_rows(state.standings, state.rounds)

    with_ben, with_eve = (
        match({"Ada": "A", "Cy": "B"}, {"Ada": "A", "Cy": "B", n: "B"}) for n in ("Ben", "Eve")
    )
    assert (picture(with_ben) != picture(with_eve)).any()
