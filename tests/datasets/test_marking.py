"""Marking a round against its truth."""

import pytest

from datasets.evaluation.metrics import count_results


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, (1, 0, 0)),
        ({"player": "Ben"}, (0, 1, 0)),
        ({"player": "Ben", "sure": False}, (0, 0, 1)),
        ({"at": [900, 0]}, (0, 2, 0)),
        ({"ruling": "illegal"}, (0, 1, 0)),
    ],
)
def test_marking_tells_silent_errors_from_questions(change, expected):
    play = {"card": "AS", "player": "Ada", "at": [0, 0], "ruling": "stands"}
    truth = {"card_px": 100, "plays": [play | {"time": 2}]}
    counts = count_results(truth, [play | {"landed": [1.95, 2.05], "sure": True} | change])
    assert (counts["credited"], counts["silent"], counts["questions"]) == expected
