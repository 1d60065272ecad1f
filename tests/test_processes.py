"""Work on several cores gives what one gives, and says so if it is stopped."""

import math
import os
from contextlib import closing

import numpy as np
import pytest

from referee.errors import RefereeError
from referee.processes import Helper, side_by_side


def test_results_come_in_order_and_jobs_are_taken_only_as_they_are_needed():
    jobs = iter([40_000, 1, 2, 3, 4, 5])
    results = side_by_side(math.factorial, jobs, 2)
    assert next(results) == math.factorial(40_000)
    assert next(jobs) == 3
    assert list(results) == [1, 2, 24, 120]


def test_a_worker_that_is_killed_is_a_clear_error():
    with pytest.raises(RefereeError, match="memory runs out"):
        list(side_by_side(os._exit, [1, 1], 2))


def test_a_helper_returns_pictures_in_order_and_whole_though_its_slots_are_used_again():
    pictures, results = [np.full((300, 400 - 50 * n), n, np.uint8) for n in range(6)], []
    with closing(Helper(np.transpose, most_jobs=2, most_bytes=130_000)) as helper:
        helper.give(pictures[0])
        for picture in pictures[1:]:
            helper.give(picture)
            results.append(helper.take())
        results.append(helper.take())
    assert all(np.array_equal(a.T, b) for a, b in zip(pictures, results, strict=True))


def test_a_helper_that_is_killed_is_a_clear_error():
    with closing(Helper(os._exit, most_jobs=2, most_bytes=100)) as helper:
        for _ in range(2):
            helper.give(1)
            with pytest.raises(RefereeError, match="memory runs out"):
                helper.take()
