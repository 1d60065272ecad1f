"""A player is not a name."""

import itertools
from dataclasses import replace

import pytest

import referee
from referee.errors import RefereeError
from referee.game.names import check_name
from referee.game.players import identified
from referee.game.seats import Seat, check_seats
from referee.service.file_scoring import RoundOptions

ADA, BEN, CY = (Seat(name, (n,), id=name.lower()) for n, name in enumerate(["Ada", "Ben", "Cy"], 1))
COMPOSED, DECOMPOSED = "Zo\u00eb", "Zoe\u0308"


def ids(seats, before=(ADA, BEN), rounds=((ADA, BEN, CY),)):
    numbers = itertools.count(1)
    return [s.id for s in identified(seats, before, rounds, lambda: f"new {next(numbers)}")]


@pytest.mark.parametrize(
    ("seats", "expected"),
    [
        pytest.param([Seat("Ben", (1,)), Seat("ADA", (2,))], ["ben", "ada"], id="change places"),
        pytest.param([Seat("Adah", (1,)), Seat("Ben", (2,))], ["ada", "ben"], id="a new name"),
        pytest.param(
            [replace(ADA, name="Ben"), replace(BEN, name="Ada")], ["ada", "ben"], id="swap"
        ),
        pytest.param([ADA, Seat("Dee", (9,))], ["ada", "new 1"], id="one goes, one comes"),
        pytest.param(
            [ADA, BEN, Seat("cy", (9,), id="typo")], ["ada", "ben", "cy"], id="comes back"
        ),
        pytest.param([replace(ADA, name="Dee", hours=(9,)), ADA], ["new 1", "ada"], id="copied id"),
    ],
)
def test_who_is_who(seats, expected):
    assert ids(seats) == expected


def test_nobody_takes_the_name_of_one_who_has_left():
    with pytest.raises(RefereeError, match="has a score of their own"):
        ids([ADA, replace(BEN, name="Cy")])


@pytest.mark.parametrize(
    "name", ["\U0001f469\u200d\U0001f467", "Mehr\u200cnaz", "Mary\u00a0Ann", "\U0001fae9"]
)
def test_names_as_people_type_them_will_do(name):
    check_seats([Seat(name, (1,)), BEN])


@pytest.mark.parametrize("name", ["", " \u200b", "A\nda", "\u202eAda", "\ud800", "A" * 41])
def test_others_will_not(name):
    with pytest.raises(RefereeError, match="will not do as a name"):
        check_name(name)


@pytest.mark.parametrize(
    "pair",
    [("Ada", "ada"), (COMPOSED, DECOMPOSED), ("Mary Ann", "Mary\u00a0Ann"), ("Al", "A\u200bl")],
)
def test_names_that_look_alike_are_one(pair):
    with pytest.raises(RefereeError, match="Two seats are named"):
        check_seats([Seat(name, (hour,)) for hour, name in enumerate(pair, 1)])


def test_a_name_is_found_however_it_is_composed():
    match = RoundOptions([Seat(COMPOSED, (6,)), BEN], caller=DECOMPOSED, left={"ben": 2}).match()
    assert match.round(1).points == {COMPOSED: 10, "Ben": -4}
    landings = [referee.Landing("AS", COMPOSED, 1, (0, 1))]
    assert referee.judge(landings, caller=DECOMPOSED).scores == {COMPOSED: 11}
