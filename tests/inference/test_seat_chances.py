"""Whose an arm is, when it points midway between two neighbours who look alike."""

import cmath
import math
from dataclasses import replace

import numpy as np

from referee.game.seats import Seat
from referee.inference.observations import MS, TrackPoint
from referee.inference.owners import ArmEvidence
from referee.inference.seat_chances import seat_chances, seat_features
from referee.inference.trails import Reach
from referee.inference.weights import fitted

SEATS = [Seat("Ada", (5,)), Seat("Ben", (7,))]


def bearing(hour):
    return cmath.rect(1, (hour - 3) * math.pi / 6)


def arm(hour, second):
    way = bearing(hour)
    return ArmEvidence(way, way, np.full((3, 3), 4.0), (way,) * 3, 0, round(second * 1000 * MS))


TAUGHT = [arm(hour, 10 * n + hour) for n in range(5) for hour in (5, 7)]
MIDWAY = replace(arm(6, 100), at=2j)


def chance_of_ada(asked):
    features = seat_features([*TAUGHT, asked], SEATS, fitted(), len(TAUGHT))
    return seat_chances(features, SEATS, fitted())[-1, 0]


def test_with_no_other_sign_it_is_either():
    assert 0.45 < chance_of_ada(MIDWAY) < 0.55


def test_the_hand_goes_back_to_its_player():
    assert chance_of_ada(replace(MIDWAY, trails=(0, 0, bearing(5)))) > 0.9


def test_a_player_is_seldom_at_two_piles_at_once():
    with_ada = replace(MIDWAY, time_ns=TAUGHT[0].time_ns + 100 * MS)
    assert chance_of_ada(with_ada) < 0.2
    assert 0.45 < chance_of_ada(replace(with_ada, at=0)) < 0.55


def test_a_track_is_followed_both_ways_but_not_onto_another_arm():
    def hand(ms, at, track=1, way=1j):
        return TrackPoint(ms * MS, track, at, 0.9, way)

    own = [hand(900, 50j), hand(1000, 0)]
    before = [hand(300, 900j), hand(700, 200 + 300j), hand(800, 700j, track=2)]
    after = [hand(1200, -100 + 300j), hand(1300, -800, way=-1)]
    ends = Reach(1000 * MS, 0, 100, 1j).ends(own, [*before, *own, *after])
    assert ends == [200 + 300j, -100 + 300j]
