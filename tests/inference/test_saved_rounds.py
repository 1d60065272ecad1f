"""`referee score` on saved rounds of the choosing seeds, and on a film of a camera in trouble."""

import shutil
from collections import Counter
from pathlib import Path

from datasets.evaluation.rounds import evaluate
from tests.films import FOLDER

STREAMS = sorted((Path(__file__).parents[1] / "data" / "streams").glob("*.observations"))


def test_saved_rounds_have_no_sure_mistake_and_few_questions():
    total = sum(map(evaluate, STREAMS), Counter())
    assert total["stands"] >= 70
    assert (total["silent"], total["sure and wrong"]) == (0, 0)
    assert total["credited"] >= 0.97 * total["stands"]
    assert total["questions"] <= 0.2 * total["stands"]


def test_a_knock_and_a_dip_in_the_light_cost_no_card(tmp_path):
    for original in FOLDER.glob("knock-and-dip.*"):  # Observations are saved beside a film.
        shutil.copy(original, tmp_path)
    counts = evaluate(tmp_path / "knock-and-dip.mp4")
    assert counts["credited"] == counts["stands"] >= 5
    assert counts["silent"] == 0
