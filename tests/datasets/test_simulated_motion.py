"""The simulator's motion, camera and truth agree with one another. Nothing here is drawn."""

import json
import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from datasets import streams
from datasets.simulator.bodies import END, RADII, Body
from datasets.simulator.disturbances import Disturbances
from datasets.simulator.motion import Motion
from datasets.simulator.spec import FilmSpec
from datasets.simulator.staging import Staging
from datasets.simulator.truth import NAMES, truth_of
from datasets.streams import busy_round
from referee.vision.geometry import project

SEEDS = range(8)
FASTEST = 4.5
"""Metres a second. No hand is quicker, so anything that is has jumped."""


@cache
def staged(seed):
    staging = Staging.of(replace(FilmSpec.random(seed, 20), disturbances=Disturbances()))
    return staging, Motion(staging.game), json.loads(json.dumps(truth_of(staging)))


def tops_near(seed, pixel, time_s):
    """The uppermost card that lies at this place in the film, in a list, or none."""
    staging, motion, truth = staged(seed)
    lying, _ = motion.cards(staging.start_s + time_s)
    reach = 0.3 * truth["card_px"]
    return [p for p in lying if math.dist(staging.camera.pixels(p.at), pixel) < reach][-1:]


def test_a_seed_always_gives_the_same_truth():
    assert truth_of(Staging.of(FilmSpec.random(1, 10))) == truth_of(
        Staging.of(FilmSpec.random(1, 10))
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_each_card_lands_where_and_when_the_truth_says(seed):
    plays = staged(seed)[2]["plays"]
    assert plays
    for play in plays:
        (top,) = tops_near(seed, play["at"], play["time"] + 0.0002)
        assert (str(top.card.face), NAMES[top.card.owner]) == (play["card"], play["player"])
        assert top.roll == 0
        before = tops_near(seed, play["at"], play["time"] - 0.0002)
        assert top.card not in [pose.card for pose in before]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_truth_gives_each_demon_pile_as_it_is_seen(seed):
    truth = staged(seed)[2]
    for name, pile in truth["demon_piles"].items():
        (top,) = tops_near(seed, pile["at"], truth["began"])
        assert (str(top.card.face), top.roll) == (pile["faces"][0], 0)
        assert len(pile["faces"]) - len(pile["cards_left_it_at"]) == truth["left"][name]
        roles = [one["role"] for one in truth["piles"] if one["owner"] == name]
        assert (roles.count("demon"), roles.count("work")) == (1, 4)
    assert truth["demon_piles"][truth["caller"]]["cards_left_it_at"][-1] == truth["went_out_at"]
    assert truth["went_out_at"] < truth["seconds"]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_homography_puts_every_pile_in_its_place(seed):
    truth = staged(seed)[2]
    on_table, seen = (np.array([pile[key] for pile in truth["piles"]]) for key in ("at_mm", "at"))
    assert np.abs(project(on_table, np.array(truth["homography"])) - seen).max() < 2
    assert 70 <= truth["card_px"] <= 130
    assert truth["tilt"] <= 60


def test_an_hour_points_from_the_middle_of_the_picture_to_the_seat():
    truth = truth_of(Staging.of(FilmSpec(0, 4, centre_px=110, tilt=0)))
    assert {name: round(hour) % 12 for name, hour in truth["seats"].items()} == {
        "Ada": 9, "Ben": 0, "Cy": 3, "Dee": 6,
    }  # fmt: skip
    assert not any(pile["in_view"] for pile in truth["piles"] if pile["owner"])


@pytest.mark.parametrize("seed", [1, 2])
def test_no_card_or_finger_jumps_and_none_goes_through_the_table(seed):
    staging, motion, _ = staged(seed)
    body = Body.random(np.random.default_rng(seed), staging.game.layout.seats[0], [])
    step_s, cards_before, limbs_before = 1 / 60, {}, None
    for time_s in np.arange(0, staging.game.rounds[0].counted_s, step_s):
        cards = {pose.card: pose.at for poses in motion.cards(time_s) for pose in poses}
        for card in cards.keys() & cards_before.keys():
            assert math.dist(cards[card], cards_before[card]) < FASTEST * step_s
        limbs = body.limbs(motion.hand(0, time_s), motion.stock(0, time_s))
        if limbs_before is not None:
            assert np.linalg.norm(limbs[:, END] - limbs_before, axis=1).max() < FASTEST * step_s
        fingers = limbs[limbs[:, RADII].max(1) < 0.015]
        assert fingers[:, END][:, 2].min() > 0
        cards_before, limbs_before = cards, limbs[:, END]


@pytest.mark.parametrize(("seed", "rules"), [(1000, None), (4000, "dutch-blitz")])
def test_a_round_for_fitting_needs_no_call_to_be_scored(seed, rules):
    truth = truth_of(Staging.of(busy_round(seed, None, None)))
    assert len(truth["plays"]) > 0.5 * truth["seconds"]
    assert "late" not in {play["ruling"] for play in truth["plays"]}
    assert (truth["swept_at"], truth.get("rules")) == (None, rules)


def test_no_seed_is_in_two_sets():
    seeds = [seed for one in streams.SEEDS.values() for seed in one]
    assert len(seeds) == len(set(seeds))


def test_a_card_that_is_only_held_over_a_foundation_stays_well_above_it():
    heights = []
    for staging, motion, _ in map(staged, SEEDS):
        for play in staging.game.rounds[0].centre.plays:
            if play.ruling is None:
                for time_s in play.time_s + np.array([0, 0.07, 0.14]):
                    heights += [p.at[2] for p in motion.cards(time_s)[1] if p.card is play.card]
    assert min(heights) > 0.03
