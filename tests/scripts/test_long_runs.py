"""Short, seeded versions of the long runs in scripts/."""

from contextlib import closing
from itertools import islice

import pytest

from referee.capture.video_file import VideoFile
from referee.recording.clips import write_clip
from scripts.harness import CENTRE_CLIP
from scripts.long_runs.memory import rounds
from scripts.long_runs.routes import fuzz


@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
def test_no_route_answers_with_a_5xx(tmp_path):
    statuses = fuzz(tmp_path, examples=4, seed=1)
    assert max(statuses) < 500
    assert min(statuses[200], statuses[204], statuses[409], statuses[422]) > 5


def test_memory_does_not_grow_from_round_to_round(tmp_path):
    frames = VideoFile(CENTRE_CLIP).between(0, 2_500_000_000)
    write_clip(film := tmp_path / "short.mp4", ((f.time_ns, f.picture) for f in frames))
    with closing(rounds(tmp_path, film)) as sizes:
        _, _, settled, _, _, last = islice(sizes, 6)
    assert last < 1.1 * settled
