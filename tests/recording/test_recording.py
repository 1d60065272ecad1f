"""Film is kept with its true times, and losing it never costs a score."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from datasets.simulator.network_camera import NetworkCamera
from referee.capture.frame import Frame
from referee.capture.photos import as_jpeg
from referee.capture.stream import Stream
from referee.capture.video_file import VideoFile
from referee.errors import RefereeError
from referee.game.events import RoundStarted
from referee.game.rules import Rules
from referee.recording.clips import write_clip
from referee.recording.closeup import closeup
from referee.recording.file import Recording, RecordingWriter
from referee.recording.folder import RecordingFolder
from referee.recording.recorder import Recorder
from referee.service.match import Match
from referee.store.event_log import EventLog
from tests.game_events import MS, SEATS, lands, outcome
from tests.helpers import ROOT

STEPS_MS = np.random.default_rng(0).choice([17, 33, 33, 33, 34, 100], 399)
TIMES_NS = [0, *(np.cumsum(STEPS_MS) * MS).tolist()]
"""An uneven rate, for longer than an MP4's key frames are apart."""


def numbered(index, size=(160, 160)):
    """A picture whose stripes spell its number."""
    bits = np.repeat([220 if index >> bit & 1 else 30 for bit in range(10)], size[0] // 10)
    return np.ascontiguousarray(np.broadcast_to(bits[:, None], (size[1], size[0], 3)), np.uint8)


def number_in(picture):
    stripes = picture[len(picture) // 2, picture.shape[1] // 20 :: picture.shape[1] // 10, 1]
    return sum(1 << bit for bit, level in enumerate(stripes) if level > 128)


def recorded(path, times_ns=TIMES_NS, hurried=()):
    with closing(RecordingWriter(path)) as writer:
        for index, time_ns in enumerate(times_ns):
            frame = Frame.of_picture(picture := numbered(index), time_ns)
            writer.write(replace(frame, jpeg=as_jpeg(picture, 90)), hurry=index in hurried)
    return Recording(path)


@pytest.fixture(
    params=["tape", "compacted tape", "hurried tape", "hurried, compacted tape", "file"]
)
def video(request, tmp_path):
    if request.param == "file":
        write_clip(tmp_path / "a.mp4", ((t, numbered(i)) for i, t in enumerate(TIMES_NS)))
        return VideoFile(tmp_path / "a.mp4")
    hurried = {*range(60), *range(60, 400, 3)} if "hurried" in request.param else ()
    recording = recorded(tmp_path / "a.film", hurried=hurried)
    if "compacted" in request.param:
        recording.compact(lambda: True)
    assert recording.is_compact == ("compacted" in request.param)
    return recording


@pytest.mark.parametrize("ms", [0, 700, 5100, 10_400, 13_000, TIMES_NS[-1] // MS])
def test_the_frame_shown_for_a_time_is_that_very_frame(video, ms):
    played = outcome(lands("AS", "Ada", ms))
    stills = closeup(video, played.contests[0], played.record)
    wanted = [t for t in TIMES_NS if (ms - 500) * MS <= t <= (ms + 550) * MS]
    assert [still.time_ns for still in stills] == wanted
    assert [number_in(still.picture) for still in stills] == [TIMES_NS.index(t) for t in wanted]
    gaps = np.diff(wanted, prepend=wanted[0])
    assert [still.dropped for still in stills] == [2 * (gap == 100 * MS) for gap in gaps]


def test_a_stopped_compaction_leaves_the_film_as_it_was(tmp_path):
    recording, answers = recorded(tmp_path / "a.film"), iter([True] * 50)
    before = recording.path.read_bytes()
    recording.compact(lambda: next(answers, False))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_the_picture_may_change_size(tmp_path):
    with closing(RecordingWriter(tmp_path / "a.film")) as writer:
        for index, size in enumerate([(160, 90)] * 3 + [(320, 181)] * 3):
            writer.write(Frame.of_picture(numbered(index, size), index))
    frames = Recording(tmp_path / "a.film").between(0, 9)
    assert [number_in(frame.picture) for frame in frames] == list(range(6))


def test_a_crash_loses_under_a_second(tmp_path):
    script = (
        "import os, sys; from tests.recording.test_recording import *\n"
        "from pathlib import Path\n"
        "writer = RecordingWriter(Path(sys.argv[1]))\n"
        "for i, t in enumerate(TIMES_NS[:100]): writer.write(Frame.of_picture(numbered(i), t))\n"
        "os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "a"], cwd=ROOT).returncode == 9
    *_, last = Recording(tmp_path / "a").between(0, TIMES_NS[-1])
    assert TIMES_NS[99] - last.time_ns < 1000 * MS


def test_in_a_hurry_a_network_cameras_jpegs_are_kept_as_they_came(tmp_path):
    with NetworkCamera(jpeg := as_jpeg(numbered(5), 90)) as camera:
        frames = list(islice(Stream(camera.address).frames(), 3))
    with closing(RecordingWriter(tmp_path / "a.film")) as writer:
        for frame in frames:
            writer.write(frame, hurry=True)
    with closing(sqlite3.connect(tmp_path / "a.film")) as db:
        assert db.execute("SELECT packet FROM frames").fetchall() == [(jpeg,)] * 3


@pytest.mark.parametrize("name", ["round-v1.film", "round-v1-jpegs.film"])
def test_film_stored_in_version_1_opens(name):
    frames = Recording(ROOT / "tests" / "data" / name).between(0, TIMES_NS[-1])
    assert [(f.time_ns, number_in(f.picture)) for f in frames] == [
        (t, i) for i, t in enumerate((5, 33_000_001, 99_000_002))
    ]


def test_damaged_or_newer_film_is_refused_untouched(tmp_path):
    (tmp_path / "damaged").write_text("no film at all" * 99)
    with closing(sqlite3.connect(tmp_path / "newer")) as db:
        db.execute("PRAGMA user_version = 99")
    for name in ("damaged", "newer"):
        with pytest.raises(RefereeError, match=f"is {name}|a {name}"):
            list(Recording(tmp_path / name).between(0, 1))


def test_the_cap_drops_the_oldest_film_first(tmp_path):
    films = RecordingFolder(tmp_path)
    recordings = [
        recorded(films.recording(*which).path, [0]) for which in ((2, 9), (2, 10), (10, 1))
    ]
    assert films.trim(2.5 * recordings[0].path.stat().st_size, keep=recordings[2])
    assert [recording.path.exists() for recording in recordings] == [False, True, True]
    assert not films.trim(1, keep=recordings[2])
    assert [recording.path.exists() for recording in recordings] == [False, False, True]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def match():
    (match := Match(EventLog())).start_round(RoundStarted(SEATS, Rules()))
    return match


def test_a_round_is_recorded_and_then_compacted(tmp_path, match):
    with Recorder(films := RecordingFolder(tmp_path), 1e9, lambda: match.is_in_play) as recorder:
        for index, time_ns in enumerate(TIMES_NS[:20]):
            recorder.take(match.film_of(1), Frame.of_picture(numbered(index), time_ns))
        match.call("Ada", TIMES_NS[19])
        draft = films.recording(*match.film_of(1)).path.with_suffix(".draft")
        eventually(
            lambda: (
                films.existing(*match.film_of(1))
                and films.recording(*match.film_of(1)).path.stat().st_size
            )
        )
        eventually(lambda: films.recording(*match.film_of(1)).is_compact and not draft.exists())
    assert [
        f.time_ns for f in films.recording(*match.film_of(1)).between(0, TIMES_NS[-1])
    ] == TIMES_NS[:20]


def test_a_full_disk_warns_and_scoring_goes_on(tmp_path, match, monkeypatch):
    def with_little_room(path, connect=sqlite3.connect, **options):
        db = connect(path, **options)
        db.execute("PRAGMA max_page_count = 4")
        return db

    monkeypatch.setattr(sqlite3, "connect", with_little_room)
    noise = np.random.default_rng(0).integers(0, 255, (160, 160, 3), np.uint8)
    with Recorder(RecordingFolder(tmp_path), 1e9, lambda: match.is_in_play) as recorder:
        for time_ns in TIMES_NS[:20]:
            recorder.take(match.film_of(1), Frame.of_picture(noise, time_ns))
        eventually(lambda: recorder.trouble)
        match.saw(1, [lands("AS", "Ada", 100)], 0)
    assert "disk is full" in recorder.trouble
    assert match.rounds[0].foundation_cards["Ada"] == 1
