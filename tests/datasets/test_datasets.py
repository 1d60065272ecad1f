import numpy as np
import pytest

from datasets.drawing.assets import Assets
from datasets.pictures import scenes_and_crops
from datasets.simulator.play import PlayStyle, Round
from referee.game.events import Landing, RoundStarted, TakenBack, Window
from referee.game.outcome import Outcome
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.vision.geometry import is_sound
from referee.vision.model_io import Kind


@pytest.fixture(scope="module")
def assets():
    return Assets.gather(np.random.default_rng(0), None, None, 3)


def test_a_seed_gives_the_same_scene_with_sound_corners(assets):
    for seed in range(30):
        one, again = (scenes_and_crops.scene(np.random.default_rng(seed), assets) for _ in range(2))
        assert np.array_equal(one.picture, again.picture)
        assert all(is_sound(corners) for corners in one.cards)


def test_crops_come_in_every_kind_and_only_faces_are_named(assets):
    rng = np.random.default_rng(0)
    crops = [scenes_and_crops.crop(rng, assets) for _ in range(200)]
    assert {crop.kind for crop in crops} == set(Kind)
    assert all(crop.kind is Kind.FACE for crop in crops if crop.glyph != scenes_and_crops.UNSET)


@pytest.mark.parametrize("seed", range(20))
def test_the_simulator_and_the_rules_agree(seed):
    played = Round(np.random.default_rng(seed), 5, 60, np.array([3.5, 1.8]), PlayStyle(race=0.4))
    events = [RoundStarted(tuple(Seat(str(n), (n + 1,)) for n in range(5)), Rules())]
    for play, laid in enumerate(played.laid):
        touch_ns = round(laid.touch_s * 1e9)
        events.append(
            Landing(play, laid.card, str(laid.player), laid.pile, Window(touch_ns - 1, touch_ns))
        )
        if laid.lifted_s < 1e9 and laid.ruling != "stands":
            events.append(TakenBack(play, round(laid.lifted_s * 1e9)))
    assert played.laid
    assert [r.verdict for r in Outcome.of(events).rulings] == [laid.ruling for laid in played.laid]
