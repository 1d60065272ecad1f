"""Work on several cores gives what one gives, and says so if it is stopped."""

import math
import os

import pytest

from referee.errors import RefereeError
from referee.service.side_by_side import side_by_side


def test_results_come_in_order_and_jobs_are_taken_only_as_they_are_needed():
    jobs = iter([40_000, 1, 2, 3, 4, 5])
    results = side_by_side(math.factorial, jobs, 2)
    assert next(results) == math.factorial(40_000)
    assert next(jobs) == 3
    assert list(results) == [1, 2, 24, 120]


def test_a_worker_that_is_killed_is_a_clear_error():
    with pytest.raises(RefereeError, match="memory runs out"):
        list(side_by_side(os._exit, [1, 1], 2))
