import cmath
import math

import numpy as np
import pytest

from referee.inference.owners import ArmEvidence
from referee.inference.seats import seat_hours


def arms(hour, sleeve, count=4):
    """Left and right by turns, which lead to shoulders half an hour to either side."""

    def bearing(at):
        return cmath.rect(0.9, (at - 3) * math.pi / 6)

    sides = (hour + 0.5 * (-1) ** n for n in range(count))
    return [ArmEvidence(bearing(at), bearing(hour), np.tile(sleeve, (3, 1))) for at in sides]


RED, BLUE, GREY = (3.0, 3.0, 5.0), (5.0, 3.0, 3.0), (4.0, 4.0, 4.0)


def test_both_of_a_players_arms_make_one_seat_in_the_order_of_first_play():
    hours = seat_hours([*arms(6, RED), *arms(12, RED), *arms(2.5, GREY)])
    assert hours == pytest.approx([6, 12, 2.5], abs=0.1)


def test_neighbours_are_told_apart_by_their_sleeves():
    assert seat_hours([*arms(6, RED), *arms(7.1, BLUE)]) == pytest.approx([6, 7.1], abs=0.1)


def test_one_arm_makes_a_seat_only_if_it_is_far_from_the_others():
    assert len(seat_hours([*arms(6, RED), *arms(7, BLUE, 1)])) == 1
    assert len(seat_hours([*arms(6, RED), *arms(12, BLUE, 1)])) == 2
    assert seat_hours([]) == []
