"""A still table's JPEGs are mostly left undecoded, and none is lost when it stirs."""

from itertools import pairwise

import numpy as np

from referee.capture.frame import Frame
from referee.capture.frame_filter import FrameFilter
from referee.capture.still_jpegs import StillJpegs
from referee.inference.observations import GAP_NS

STEP_NS, STIRS, FRAMES = 33_333_333, 149, 170


def watched():
    still, decoded = StillJpegs(), []

    def decode(number):
        picture = np.full((96, 160, 3), 90, np.uint8)
        picture[:40, : 8 * max(0, number - STIRS + 1)] = 240
        decoded.append(number)
        return [Frame.of_picture(picture, number * STEP_NS)]

    given = [f for n in range(FRAMES) for f in still.frames(n * STEP_NS, lambda n=n: decode(n))]
    return given, decoded


def test_a_quarter_are_decoded_and_all_from_just_before_it_stirs():
    given, decoded = watched()
    assert sum(60 <= number < 140 for number in decoded) == 20
    numbers = [frame.time_ns // STEP_NS for frame in given]
    assert numbers == sorted(numbers)
    assert set(numbers) >= set(range(STIRS - 1, FRAMES))
    assert sum(1 + frame.skipped for frame in given) == FRAMES


def test_the_filter_makes_no_gap_of_them():
    frame_filter = FrameFilter()
    kept = [one for frame in watched()[0] for one in frame_filter.kept(frame)]
    assert max(b.time_ns - a.time_ns for a, b in pairwise(kept)) < 0.8 * GAP_NS
