"""The frames that wait while a computer is too slow for its camera."""

from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from referee.capture.video_file import VideoFile
from referee.game.events import RoundStarted
from referee.game.rules import Rules
from referee.service import backlog_file
from referee.service.backlog import MOST_IN_MEMORY, Backlog
from referee.service.backlog_file import BacklogFile
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.store.event_log import EventLog
from referee.store.setup import Setup
from scripts.harness import CENTRE_CLIP
from tests.game_events import MS, SEATS, lands
from tests.web.sheet_helpers import teacher


@pytest.fixture(scope="module")
def frames():
    return list(islice(VideoFile(CENTRE_CLIP).between(2 * 10**9, 10**10), MOST_IN_MEMORY + 12))


def taken(waiting):
    while waiting.wait(0):
        yield waiting.first()
        waiting.done()


def is_like(frame, other):
    return np.abs(frame.small.astype(int) - other.small).mean() < 2


def test_frames_come_back_from_the_disk_in_order_with_all_that_was_known(frames, tmp_path):
    given = [replace(f, doubt_ns=n, frozen_ns=n, was_repeated=True) for n, f in enumerate(frames)]
    waiting = Backlog(BacklogFile(tmp_path, is_kept=True))
    assert all(waiting.put(frame, can_wait=False) for frame in given)
    assert waiting.is_on_disk
    assert waiting.span_ns == (given[0].time_ns, given[-1].time_ns)
    for n, (back, frame) in enumerate(zip(taken(waiting), given, strict=True)):
        facts = back.time_ns, back.doubt_ns, back.frozen_ns, back.was_repeated
        assert facts == (frame.time_ns, n, n, True)
        assert (back.picture == frame.picture).all()
    assert (waiting.is_on_disk, list(tmp_path.iterdir())) == (False, [])


def test_a_frame_that_is_unpacked_ahead_of_its_turn_is_the_one_that_comes(frames, tmp_path):
    waiting, promised = Backlog(BacklogFile(tmp_path)), None
    assert all(waiting.put(frame, can_wait=False) for frame in frames)
    for back, frame in zip(taken(waiting), frames, strict=True):
        assert back is (promised or frames[0])
        assert is_like(back, frame)
        promised = waiting.second()
    assert (promised, waiting.is_on_disk) == (None, False)


def test_a_long_backlog_is_packed_small_after_a_while(frames, tmp_path, monkeypatch):
    monkeypatch.setattr("referee.service.backlog.MOST_LOSSLESS_BYTES", 1)
    waiting = Backlog(BacklogFile(tmp_path))
    assert all(waiting.put(frame, can_wait=False) for frame in frames)
    pairs = list(zip(taken(waiting), frames, strict=True))
    assert all(is_like(back, frame) for back, frame in pairs)
    assert sum((a.picture == b.picture).all() for a, b in pairs) == MOST_IN_MEMORY + 1


def test_a_frame_that_the_disk_cannot_take_spoils_no_other(frames, tmp_path, monkeypatch):
    waiting, kept = Backlog(BacklogFile(tmp_path)), []
    for n, frame in enumerate(frames):
        monkeypatch.setattr(backlog_file, "SPARE_BYTES", 10**18 * (n == MOST_IN_MEMORY + 3))
        kept += [frame] * waiting.put(frame, can_wait=False)
    assert len(kept) == len(frames) - 1
    assert all(is_like(back, frame) for back, frame in zip(taken(waiting), kept, strict=True))


def test_a_file_that_was_cut_off_by_a_kill_gives_its_whole_frames(frames, tmp_path):
    with closing(Backlog(BacklogFile(tmp_path, is_kept=True))) as waiting:
        assert all(waiting.put(frame, can_wait=False) for frame in frames)
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-5])
    wanted = frames[MOST_IN_MEMORY + 3 : -1]
    (waiting := Backlog(BacklogFile(tmp_path, is_kept=True))).resume(wanted[0].time_ns, [])
    for back, frame in zip(taken(waiting), wanted, strict=True):
        assert (back.time_ns, is_like(back, frame)) == (frame.time_ns, True)


def test_a_log_that_an_earlier_release_left_behind_says_what_was_never_watched():
    with closing(EventLog()) as log:
        (match := Match(log)).start_round(RoundStarted(SEATS, Rules()))
        match.saw(1, [lands("AS", "Ada", 1000)], 0)
        match.call("Ada", 9000 * MS)
        log.save_setup(Setup(is_behind=True))
        with GameNight(match, teacher()):
            pass
        (gap,) = match.round(1).record.gaps_in_play
        assert (gap.after_ns, gap.by_ns, log.setup().is_behind) == (1050 * MS, 9000 * MS, False)
