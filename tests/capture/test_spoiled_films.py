"""Films that are spoiled as public bug reports describe."""

import json
import random
import subprocess
from dataclasses import replace

import av
import cv2
import numpy as np
import pytest

from referee.capture.chapters import Chapters
from referee.capture.frame import Frame
from referee.capture.picture_faults import BLACK, FROZEN, PictureFaults
from referee.capture.upright import Upright
from referee.capture.video_file import VideoFile
from referee.game.seats import Seat
from referee.inference.visibility import Trouble
from referee.service.file_scoring import RoundOptions, read_round, referee_round
from referee.vision.models import Models
from scripts.harness import CENTRE_CLIP
from tests.capture.test_files import H264
from tests.helpers import SEAT_FLAGS, TRUTH, lull_after, referee, true_counts
from tests.stream_servers import ffmpeg

END_S = lull_after(4)
OPTIONS = RoundOptions([Seat(name, (hour,)) for name, hour in TRUTH["seats"].items()])
STOOD = [p for p in TRUTH["plays"] if p["ruling"] == "stands" and p["time"] < END_S]


@pytest.fixture(scope="module")
def models():
    return Models()


def made(path, options, from_s=0, to_s=END_S):
    cut = ["-ss", from_s, "-to", to_s, "-i", CENTRE_CLIP]
    subprocess.run(ffmpeg(*cut, *options.split(), *H264.split(), path), check=True)
    return path


def watched(path, models):
    watcher = referee_round(read_round([path], OPTIONS), OPTIONS, models)
    return watcher.match.round(1), watcher.warnings


def check_clean(outcome, late_s=0):
    assert (outcome.foundation_cards, outcome.questions) == (true_counts(to_s=END_S), [])
    times = [r.landing.window.middle_ns / 1e9 - late_s for r in outcome.rulings if r.stands]
    assert times == pytest.approx([play["time"] for play in STOOD], abs=0.1)


def mild_spoilings(seed):
    uniform = random.Random(seed).uniform
    border = round(uniform(20, 60))
    return {
        "border": f"pad=iw+{2 * border}:ih+{2 * border}:{border}:{border}",
        "contrast": f"eq=contrast={uniform(0.7, 0.85)}:brightness={uniform(-0.08, 0.08)}",
        "scale": f"scale=trunc(iw*{uniform(0.8, 0.95)}/2)*2:-2",
        "colour": f"eq=saturation={uniform(0.5, 0.7)}:gamma_b={uniform(0.85, 1.15)}",
        "a frame's shift": "trim=start_frame=1,setpts=PTS-STARTPTS",
    }


@pytest.mark.parametrize("spoiling", mild_spoilings(0))
def test_a_mildly_spoiled_race_is_never_surely_ruled_another_way(tmp_path, models, spoiling):
    from_s, to_s = 3.5, 7.3
    film = made(tmp_path / "a.mp4", f"-vf {mild_spoilings(0)[spoiling]}", from_s, to_s)
    rulings = watched(film, models)[0].rulings
    true = [
        (p["player"], p["card"], p["ruling"]) for p in TRUTH["plays"] if from_s < p["time"] < to_s
    ]
    sure = [(r.landing.player, str(r.landing.card), r.verdict) for r in rulings if r.sure]
    assert set(sure) <= set(true)
    assert {str(ruling.landing.card) for ruling in rulings} == {card for _, card, _ in true}


def test_one_stamp_that_is_wild_by_a_day(tmp_path, models):
    with av.open(made(tmp_path / "a.mkv", "")) as source, av.open(tmp_path / "b.mkv", "w") as wild:
        stream = wild.add_stream_from_template(source.streams[0])
        for number, packet in enumerate(p for p in source.demux() if p.pts is not None):
            packet.pts, packet.stream = packet.pts + 86_400_000 * (number == 70), stream
            wild.mux(packet)
    check_clean(watched(tmp_path / "b.mkv", models)[0])


def test_parts_of_one_take_are_one_film_whether_joined_or_not(tmp_path, models):
    parts = [made(tmp_path / f"{n}.ts", "", *span) for n, span in enumerate([(0, 3), (3, END_S)])]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    check_clean(watched(tmp_path / "joined.ts", models)[0])
    scored = json.loads(referee("score", *parts, *SEAT_FLAGS, "--json").stdout)
    assert (scored["foundation_cards"], scored["gaps"]) == (true_counts(to_s=END_S), [])
    for film in (Chapters(parts), VideoFile(tmp_path / "joined.ts")):
        times = [frame.time_ns / 1e9 for frame in film.between(2_950_000_000, 4_010_000_000)]
        assert times == pytest.approx(np.arange(89, 121) / 30, abs=0.002)
    assert "given twice" in referee("score", parts[0], parts[0], *SEAT_FLAGS).stderr


def test_a_black_start_that_fades_in(tmp_path, models):
    path = made(
        tmp_path / "a.mp4", "-vf tpad=start_duration=1:start_mode=clone,fade=in:st=0.5:d=0.5"
    )
    check_clean(watched(path, models)[0], late_s=1)


def test_a_recorder_that_writes_nothing_while_nothing_moves(tmp_path, models):
    path = made(tmp_path / "a.mp4", "-vf setpts=PTS+gte(T\\,0.5)*4/TB -fps_mode vfr")
    outcome, _ = watched(path, models)
    check_clean(outcome, late_s=4)
    assert outcome.record.gaps == []


@pytest.mark.parametrize("first", [10, round(STOOD[1]["time"] * 30) - 6])
def test_a_frozen_picture_is_a_gap_and_its_cards_are_asked_about(tmp_path, models, first):
    """It freezes on a still table, or while a card is on its way."""
    last = round(END_S * 30) - 20
    graph = f"split[a][b];[a][b]freezeframes={first}:{last}:{first},tpad=stop=60:stop_mode=clone"
    outcome, _ = watched(made(tmp_path / "a.mp4", f"-filter_complex {graph}"), models)
    (gap,) = outcome.record.gaps
    assert gap.after_ns / 1e9 <= first / 30 + 0.001 < last / 30 <= gap.by_ns / 1e9
    standing = [ruling for ruling in outcome.rulings if ruling.stands]
    assert sorted(str(r.landing.card) for r in standing) == sorted(play["card"] for play in STOOD)
    assert sum(r.sure for r in standing) <= sum(play["time"] < first / 30 for play in STOOD)


@pytest.mark.parametrize(("rate", "is_sure"), [(15, True), (6, False)])
def test_repeated_pictures_are_warned_of_and_timed_loosely(tmp_path, models, rate, is_sure):
    outcome, warnings = watched(made(tmp_path / "a.mp4", f"-vf fps={rate},fps=30"), models)
    assert Trouble.REPEATED in warnings
    assert (Trouble.FEW_PICTURES not in warnings) == is_sure
    for play in STOOD[1:]:
        windows = (r.landing.window for r in outcome.rulings if str(r.landing.card) == play["card"])
        assert any(w.after_ns - 34e6 <= play["time"] * 1e9 <= w.by_ns + 34e6 for w in windows)


def test_a_live_picture_that_freezes_or_goes_black_raises_the_alarm():
    faults, until_ns = PictureFaults(), round((STOOD[0]["time"] - 0.15) * 1e9)
    for frame in VideoFile(CENTRE_CLIP).between(0, until_ns):
        faults.sound(frame)
    assert faults.trouble is None
    for step in range(1, 40):
        faults.sound(replace(frame, time_ns=until_ns + step * 33_000_000))
    assert faults.trouble == FROZEN
    faults.sound(Frame.of_picture(frame.picture * 0, 2 * until_ns + 10**9))
    assert faults.trouble == BLACK


def test_a_phone_that_turns_its_picture_does_not_move_the_seats():
    upright = Upright()
    for number, frame in enumerate(VideoFile(CENTRE_CLIP).between(3 * 10**9, 4 * 10**9)):
        turned = np.ascontiguousarray(np.rot90(frame.picture, [0, 2, 1, 3, 0, 3][number // 6]))
        got = upright.frame(av.VideoFrame.from_ndarray(turned, "bgr24"), frame.time_ns)
        assert cv2.absdiff(got.picture, frame.picture).mean() < 4
