"""Stops, found from a hand's place in each frame."""

import numpy as np
import pytest

from referee.vision.hands import Hand
from referee.watch.reach import Reach, Sample

CARD_PX, DOWN, MS = 100, np.array([0.0, 1.0]), 1_000_000


def follow(distances, carrying, fps=30, scores=None):
    """A hand from the bottom of the picture, at these card lengths from a pile at the origin."""
    reach, visits = Reach(), []
    for index, (distance, card) in enumerate(zip(distances, carrying, strict=True)):
        tips = DOWN * distance * CARD_PX
        hand = Hand(
            tips + DOWN * 70, tips, DOWN, 4 if card else -4, scores[index] if scores else 0.8
        )
        sample = Sample(round(index / fps * 1e9), hand, np.zeros((3, 3)), still=False)
        visits += filter(None, [reach.add(sample, CARD_PX)])
    return reach, visits


@pytest.mark.parametrize("fps", [15, 30])
def test_a_stop_holds_the_touch_and_knows_that_the_card_was_left(fps):
    times = np.arange(0, 1.1, 1 / fps)
    distances = 25 * (np.maximum(0.4 - times, 0) ** 2 + np.maximum(times - 0.7, 0) ** 2)
    _, (visit,) = follow(distances, times < 0.55, fps)
    assert visit.window.after_ns < 400 * MS <= visit.window.by_ns + 1e9 / fps
    assert visit.brought > 3 > -3 > visit.took
    assert visit.came_from[1] > 1


def test_a_hand_that_turns_straight_back_has_stopped():
    _, (visit,) = follow([2, 1.3, 0.7, 0.3, 0, 0.12, 0.5, 1.2], [True] * 5 + [False] * 3)
    assert visit.brought > 3


@pytest.mark.parametrize(
    ("distances", "card", "stops"),
    [
        ([3, 2.3, 1.6, 1], True, True),
        ([3, 2.3, 1.6, 1], False, False),
        ([1, 1.6, 2.3, 3], True, False),
    ],
)
def test_only_a_hand_lost_while_bringing_a_card_is_taken_to_have_stopped(distances, card, stops):
    reach, visits = follow(distances, [card] * 4)
    hidden = reach.hidden_stop(CARD_PX)
    assert (visits, hidden is not None) == ([], stops)
    assert not hidden or hidden.nearest_to(np.zeros(2)) == pytest.approx((0, 0), abs=1e-6)


def test_a_hand_whose_place_shakes_among_others_has_stopped():
    _, (visit,) = follow([2, 1.3, 0.7, 0.3, 0, 0.25, 0.05, -0.15, 0.1], [True] * 9)
    assert visit.window.after_ns < 133 * MS < visit.window.by_ns
    assert visit.brought > 3


def test_faint_sightings_of_a_covered_hand_do_not_turn_it_back():
    reach, _ = follow([2, 1.3, 0.7, 0.3, 0.6, 0.9], [True] * 6, scores=[0.8] * 4 + [0.3] * 2)
    assert reach.hidden_stop(CARD_PX)


@pytest.mark.parametrize(
    ("distances", "card", "bringing"),
    [([2, 1.4, 0.8], True, True), ([2, 1.4, 0.8], False, False), ([0.8, 1.4, 2], True, False)],
)
def test_only_a_hand_on_its_way_in_with_a_card_is_bringing_one(distances, card, bringing):
    assert follow(distances, [card] * 3)[0].is_bringing is bringing


def test_a_slowing_hand_that_goes_under_another_has_stopped():
    _, (visit,) = follow([2, 1.3, 0.7, 0.3, 0.18, 0], [True] * 6, scores=[0.8] * 5 + [0.3])
    assert visit.brought > 3
