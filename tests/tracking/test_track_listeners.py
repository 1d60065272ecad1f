"""A call is heard once, whichever tracks and channels it is on."""

import subprocess

import av
import pytest

from referee.capture.sound import RATE
from referee.capture.stream import live_frames
from referee.capture.video_file import VideoFile
from referee.tracking.track_listeners import TrackListeners
from tests.stream_servers import ffmpeg
from tests.tracking.test_listener import with_shouts

SOUNDS = {
    "after a silent track": "anullsrc=d=4;[1]anull",
    "after a loud track": "anoisesrc=d=4:a=1;[1]volume=0.05",
    "on two tracks": "[1]anull;[1]adelay=80",
    "in channels that cancel": "[1]pan=stereo|c0=c0|c1=-1*c0",
    "in the right channel": "[1]pan=stereo|c1=c0",
    "in one channel of eight": "[1]pan=7.1|c4=c0",
}


@pytest.mark.parametrize("is_live", [False, True])
@pytest.mark.parametrize("where", SOUNDS)
def test_a_call_is_heard_once(tmp_path, where, is_live):
    with_shouts(1.5, seconds=4).tofile(raw := tmp_path / "room")
    inputs = ["-f", "lavfi", "-i", "color=s=64x64:d=4", "-f", "f32le", "-ar", RATE, "-i", raw]
    path = tmp_path / "a.mkv"
    subprocess.run(
        ffmpeg(*inputs, "-filter_complex", SOUNDS[where], "-c:a", "aac", path), check=True
    )
    (film := VideoFile(path)).listens = True
    frames = live_frames(av.open(path), "a stream", listens=True) if is_live else film.frames()
    listeners = TrackListeners("demon")
    calls_ns = [ns for frame in frames for sound in frame.heard for ns in listeners.hear(sound)]
    assert [*calls_ns, *listeners.finish()] == pytest.approx([1.5e9], abs=0.15e9)
