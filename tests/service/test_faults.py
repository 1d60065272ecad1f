"""Bad nights: a camera that fails, a crash, and data that must not be touched."""

import sqlite3
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache

import pytest

from datasets.simulator.network_camera import NetworkCamera
from referee.bundled import MODELS
from referee.capture.frame import Frame
from referee.capture.video_file import VideoFile
from referee.errors import RefereeError
from referee.game.events import Doubt
from referee.game.seats import Seat
from referee.service.file_scoring import RoundOptions
from referee.service.round_watcher import RoundWatcher
from referee.store.event_log import FILE_NAME
from referee.tracking.observer import Observer
from referee.vision.models import Models
from referee.vision.runtime import load
from scripts.harness import CENTRE_CLIP, dashboard
from scripts.long_runs.kills import kill_again_and_again
from tests.helpers import SEAT_FLAGS, TRUTH, centre_frames, lull_after, referee, tally, true_counts

LOST_S, BACK_S, END_S = lull_after(4), lull_after(16), lull_after(20)
SEATS = [Seat(name, (hour,)) for name, hour in TRUTH["seats"].items()]


def stood(from_s, to_s):
    plays = (p for p in TRUTH["plays"] if p["ruling"] == "stands" and from_s < p["time"] < to_s)
    return sorted(play["card"] for play in plays)


def seen_outside_the_gap():
    return dict(Counter(true_counts(to_s=LOST_S)) + Counter(true_counts(BACK_S, END_S)))


def halved(frame):
    return Frame.of_picture(frame.resized(960), frame.time_ns)


@cache
def observed(from_s, to_s, is_halved=False):
    observer = Observer(Models())
    frames = VideoFile(CENTRE_CLIP).between(round(from_s * 1e9), round(to_s * 1e9))
    return [observer.see(halved(frame) if is_halved else frame) for frame in frames]


@pytest.mark.parametrize(
    ("is_halved", "is_restarted"), [(False, False), (True, False), (False, True)]
)
def test_what_changed_in_a_gap_becomes_questions(is_halved, is_restarted):
    watcher = RoundWatcher(match := RoundOptions(SEATS).match())
    for seen in observed(0, LOST_S):
        watcher.see(seen)
    if is_restarted:
        watcher = RoundWatcher(match)
    for seen in observed(BACK_S, END_S, is_halved):
        watcher.see(seen)
    outcome = match.round(1)
    (gap,) = outcome.record.gaps
    assert gap.after_ns <= LOST_S * 1e9 < BACK_S * 1e9 <= gap.by_ns
    unseen = [ruling for ruling in outcome.rulings if Doubt.UNSEEN in ruling.doubts]
    # A 3S was misplayed on an Ace in the gap, and looks just like a 2S and a 3S.
    asked = sorted([*stood(LOST_S, BACK_S), "2S", "3S"])
    assert sorted(str(ruling.landing.card) for ruling in unseen if ruling.stands) == asked
    assert dict(+Counter(outcome.foundation_cards)) == seen_outside_the_gap()


def test_a_card_that_lands_just_after_a_few_missed_frames_is_asked_about():
    """They are too few to be a gap, but a rival can have come and gone in them."""
    watcher, observer = RoundWatcher(match := RoundOptions(SEATS).match()), Observer(Models())
    for frame in VideoFile(CENTRE_CLIP).between(0, round(LOST_S * 1e9)):
        if not 3.7e9 < frame.time_ns < 4e9:
            watcher.see(observer.see(frame))
    outcome = match.round(1)
    (asked,) = (ruling.landing for ruling in outcome.rulings if ruling.stands and not ruling.sure)
    assert [question.ruling.landing for question in outcome.questions] == [asked]
    assert (str(asked.card), asked.player, outcome.record.gaps) == ("AS", "South", [])
    assert set(asked.candidates) == set(TRUTH["seats"])


def test_frames_that_are_timed_by_arrival_widen_the_windows():
    def widths(doubt_ns):
        watcher, observer = RoundWatcher(match := RoundOptions(SEATS).match()), Observer(Models())
        for frame in VideoFile(CENTRE_CLIP).between(0, 3 * 10**9):
            watcher.see(observer.see(replace(frame, doubt_ns=doubt_ns)))
        return [ruling.landing.window.width_ns for ruling in match.round(1).rulings]

    assert widths(20) == [width + 40 for width in widths(0)] != []


@contextmanager
def playing(camera, data):
    with dashboard("play", "--source", camera.address, "--data", data, *SEAT_FLAGS) as host:
        host.wait_for(lambda state: state["camera"]["flowing"])
        yield host


@pytest.fixture
def camera():
    with NetworkCamera(centre_frames(0, 1)[0]) as camera:
        yield camera


@pytest.mark.parametrize("fault", ["unplugged", "stalled"])
def test_a_lost_camera_is_shown_and_comes_back_with_a_gap(camera, tmp_path, fault):
    with playing(camera, tmp_path) as host:
        host.tell("start")
        camera.show(centre_frames(0, 0.5))
        getattr(camera, fault).set()
        assert not host.wait_for(lambda state: state["troubles"])["camera"]["flowing"]
        getattr(camera, fault).clear()
        state = host.wait_for(lambda state: state["round"]["gaps"])
    assert state["troubles"] == []


def test_a_round_that_ends_with_the_camera_dead_says_so_and_the_next_is_by_hand(camera, tmp_path):
    with playing(camera, tmp_path) as host:
        host.tell("start")
        camera.unplugged.set()
        host.wait_for(lambda state: state["troubles"])
        host.wait_for(lambda state: state["countdown"] is None)
        host.tell("call", player=None)
        host.wait_for(lambda state: state["round"]["gaps"])
        host.tell("matches/1/rounds/1/count", what="left", counts=dict.fromkeys(TRUTH["seats"], 1))
        host.tell("start")
        assert not host.state["round"]["watched"]


def test_a_round_goes_on_after_a_crash(camera, tmp_path):
    with playing(camera, tmp_path) as host:
        host.tell("start")
        camera.show(centre_frames(0, LOST_S))
        host.wait_for(lambda state: tally(state) == true_counts(to_s=LOST_S))
        host.process.kill()
    camera.show(centre_frames(BACK_S, END_S)[:1])
    with playing(camera, tmp_path) as host:
        asked = len(stood(LOST_S, BACK_S))
        host.wait_for(lambda state: len(state["round"]["questions"]) >= asked)
        camera.show(centre_frames(BACK_S, END_S))
        host.wait_for(lambda state: dict(+Counter(tally(state))) == seen_outside_the_gap())
        assert (host.state["round"]["number"], len(host.state["round"]["gaps"])) == (1, 1)


def test_kills_at_random_instants_lose_nothing_acknowledged(tmp_path):
    assert kill_again_and_again(tmp_path, kills=4, seed=1) > 10


def test_a_second_referee_on_the_same_data_is_refused(tmp_path):
    with dashboard("play", "--source=none", "--data", tmp_path, *SEAT_FLAGS) as host:
        second = referee("play", "--source=none", "--port=0", "--data", tmp_path, "--seat=Zed=1")
        assert "Another referee is using" in second.stderr
        host.tell("start")
        assert host.state["round"]["players"] == list(TRUTH["seats"])
        assert referee("export", "--data", tmp_path).returncode == 0


def test_other_players_on_the_command_line_begin_a_new_match(tmp_path):
    for seats, number in ((SEAT_FLAGS, 1), (["--seat=Zed=1"], 2)):
        with dashboard("play", "--source=none", "--data", tmp_path, *seats) as host:
            host.tell("start")
            assert host.state["round"]["match"] == number


@pytest.mark.parametrize("cause", ["newer referee", "is damaged"])
def test_data_that_cannot_be_read_is_named_and_left_alone(tmp_path, cause):
    with closing(sqlite3.connect(path := tmp_path / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 99")
    if cause == "is damaged":
        path.write_bytes(b"torn" + path.read_bytes()[4:])
    before = path.read_bytes()
    assert cause in referee("play", "--source=none", "--port=0", "--data", tmp_path).stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize("spoil", [lambda b: b[:9000], lambda b: b[:-9000] + bytes(50) + b[-8950:]])
def test_a_damaged_model_is_named(tmp_path, spoil):
    (path := tmp_path / "motion.onnx").write_bytes(spoil((MODELS / "motion.onnx").read_bytes()))
    (tmp_path / "SHA256SUMS").write_bytes((MODELS / "SHA256SUMS").read_bytes())
    with pytest.raises(RefereeError, match=r"motion\.onnx is missing or damaged"):
        load(path)


def test_the_same_command_resumes_whatever_was_changed_on_the_page(tmp_path):
    play = ["play", "--source=none", "--data", tmp_path, "--rules=nerts", *SEAT_FLAGS]
    with dashboard(*play) as host:
        host.tell("rules", settings={"preset": "flat"})
        host.tell("seats", seats=[{"name": "Zed", "hours": [1]}])
        host.tell("start")
        before = host.state
    with dashboard(*play) as host:
        assert (host.state["round"], host.state["setup"]) == (before["round"], before["setup"])
