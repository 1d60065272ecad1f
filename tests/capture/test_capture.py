from fractions import Fraction

import av
import numpy as np
import pytest

from referee.capture.clock import LiveClock
from referee.capture.frame import Frame
from referee.capture.frame_filter import FrameFilter
from referee.capture.video_file import VideoFile

MS = 1_000_000


def write_film(path, times_ms, rotation=0):
    picture = np.zeros((96, 160, 3), np.uint8)
    picture[:24, :24] = 255
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 30, width=160, height=96)
        stream.codec_context.time_base = Fraction(1, 1000)
        stream.set_display_rotation(rotation)
        for time_ms in times_ms:
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts, frame.time_base = time_ms, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return VideoFile(path)


def test_times_are_the_file_s_own_from_its_first_frame(tmp_path):
    film = write_film(tmp_path / "uneven: rate.mkv", [500, 533, 600, 617, 900])
    assert [frame.time_ns // MS for frame in film.frames()] == [0, 33, 100, 117, 400]


def test_a_sideways_phone_clip_is_turned_upright(tmp_path):
    frame = next(write_film(tmp_path / "phone.mp4", [0, 33], rotation=-90).frames())
    assert frame.size == frame.picture.shape[1::-1] == (96, 160)
    assert frame.picture[5, -5].min() > 200
    assert frame.preview[5, -5] > 200


@pytest.mark.parametrize(
    ("stamps_ms", "expected_ms"),
    [
        ([100, 133, 166], [0, 33, 66]),
        ([0, 0, 0], [0, 50, 60]),
        ([None, None, None], [0, 50, 60]),
        ([9000, 9033, 0], [0, 33, 43]),
        ([0, 33, 99_000], [0, 33, 43]),
    ],
)
def test_a_live_clock_trusts_stamps_only_while_they_rise_sensibly(stamps_ms, expected_ms):
    clock = LiveClock()
    times = [
        clock.time_ns(None if stamp is None else stamp * MS, arrival * MS) // MS
        for stamp, arrival in zip(stamps_ms, [1000, 1050, 1060], strict=True)
    ]
    assert times == expected_ms


def test_frames_are_thinned_only_when_too_close_or_the_table_lies_still():
    rng, frame_filter = np.random.default_rng(0), FrameFilter()

    def frame(ms):
        """Under a flickering lamp, a faint hand comes in at 3 s."""
        picture = rng.normal(120 + 8 * (ms // 10 % 2), 4, (360, 640, 3))
        picture[100:200, : max(0, ms - 3000) // 2] *= 0.85
        return Frame.of_picture(picture.astype(np.uint8), ms * MS)

    kept_ms = [f.time_ns // MS for ms in range(0, 3400, 10) for f in frame_filter.kept(frame(ms))]
    assert kept_ms[:76] == list(range(0, 1520, 20))
    assert set(np.diff([ms for ms in kept_ms if 1500 <= ms <= 3000])) == {250}
    assert np.diff([ms for ms in kept_ms if ms >= 3000]).max() <= 20
