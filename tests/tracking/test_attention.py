"""Which parts of the demo's table are watched in every frame."""

import pytest

from referee.bundled import DEMO_CLIP
from referee.capture.video_file import VideoFile
from referee.inference.faces import Faces
from referee.inference.observations import MS, Reading
from referee.tracking.attention import EVERYWHERE, AttentionFinder
from referee.tracking.background import BackgroundModel
from tests.planted_faults import TRUTH, as_filmed


@pytest.fixture(scope="module")
def motion():
    return BackgroundModel(first := next(VideoFile(DEMO_CLIP).frames())).see(first)


def test_before_the_deal_all_of_the_picture_is_the_centre(motion):
    assert AttentionFinder().after(as_filmed()[0]) == EVERYWHERE
    assert EVERYWHERE.areas(motion).centre.all()


def test_every_play_is_in_the_centre_and_every_demon_pile_is_only_glanced_at(motion):
    finder, plays = AttentionFinder(), list(TRUTH["plays"])
    for seen in as_filmed():
        attention = finder.after(seen)
        if plays and seen.time_ns / 1e9 > plays[0]["time"] - 0.5:
            areas = attention.areas(motion)
            assert motion.is_in(areas.centre, complex(*plays.pop(0)["at"]))
    assert not plays
    assert areas.centre.mean() < 0.5
    for at in (complex(*pile["at"]) for pile in TRUTH["demon_piles"].values()):
        assert (motion.is_in(areas.centre, at), motion.is_in(areas.table, at)) == (False, True)


@pytest.mark.parametrize(("looks", "shown"), [(1, ["5D"]), (0, [])])
def test_a_glimpse_confirms_a_face_that_one_look_has_shown(looks, shown):
    faces = Faces()
    first, *later = (Reading(ms * MS, 0j, 0, 100, (("5D", 1.0),)) for ms in (0, 130, 260))
    (faces.add if looks else faces.glimpse)(first)
    for reading in later:
        faces.glimpse(reading)
    assert [face.name for face in faces.shown] == shown
