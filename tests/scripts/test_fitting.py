"""What the fit is given to learn from."""

import json

import numpy as np
import pytest

from referee.inference.touch_network import TOUCH
from referee.inference.weights import fitted
from scripts.training.touch_examples import examples, spoiled
from scripts.training.weight_examples import Replay
from tests.inference.test_saved_rounds import STREAMS


@pytest.fixture(scope="module")
def clips():
    return list(examples(STREAMS[0]))


def test_every_true_play_is_a_touch_in_some_clip(clips):
    plays = json.loads(STREAMS[0].with_suffix(".json").read_text("utf-8"))["plays"]
    assert sum((clip.events["kind"] == TOUCH).sum() for clip in clips) >= len(plays)


def test_a_spoiled_clip_keeps_each_arm_with_its_touch(clips):
    rng, likenesses = np.random.default_rng(0), []
    for example in (spoiled(rng, clip) for clip in clips):
        hands = example.clip.hands
        for _, time, way in example.events:
            near = hands[(np.abs(hands["time"] - time) < 3) & (np.abs(hands["at"]) < 0.7)]
            likenesses += np.cos(np.angle(near["arm"] / way)).tolist()
    assert np.median(likenesses) > 0.9


def test_the_right_answer_is_mostly_the_one_that_the_weights_give():
    weights = fitted()
    asked = list(Replay.of(STREAMS[0], weights).examples())
    given = [np.argmax([weights.sum(e.question, option) for option in e.options]) for e in asked]
    assert {example.question for example in asked} == {"seat", "name", "name in hand"}
    assert np.mean([one == e.right for one, e in zip(given, asked, strict=True)]) > 0.85
