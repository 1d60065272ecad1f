"""One suite for every kind of source. Each shows a film whose frames spell their own numbers."""

import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count, islice, pairwise

import av
import numpy as np
import pytest

from referee.capture import devices
from referee.capture.open_source import open_source
from referee.capture.phone import HEADER
from referee.capture.photos import as_jpeg
from referee.errors import RefereeError
from referee.service.capture_worker import CaptureWorker, FileCaptureWorker
from tests.recording.test_recording import eventually, number_in, numbered
from tests.stream_servers import free_port, mjpeg_server, rtsp_server

SIZE, FPS = (320, 180), 30


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    with av.open(path := tmp_path_factory.mktemp("film") / "numbers.mp4", "w") as container:
        stream = container.add_stream("libx264", FPS, {"g": "5", "bf": "0"})
        stream.codec_context.width, stream.codec_context.height = SIZE
        for index in range(900):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(numbered(index, SIZE), "bgr24")))
        container.mux(stream.encode())
    return path


class Kinds:
    """Each serves the film while it is entered, and gives the source to read it from."""

    def __init__(self, film, patch):
        self._film, self._patch, self._port, self._source = film, patch, free_port(), None

    def _opened(self, name):
        self._source = self._source or open_source(name)
        return self._source

    @contextmanager
    def file(self):
        yield self._opened(str(self._film))

    @contextmanager
    def rtsp(self):
        with rtsp_server(self._film, self._port) as address:
            yield self._opened(address)

    @contextmanager
    def mjpeg(self):
        with mjpeg_server(self._film, self._port) as address:
            yield self._opened(address)

    @contextmanager
    def _webcam(self, driver, path):
        """With no camera to be had, FFmpeg's filter device or OpenCV plays the film."""
        self._patch.setattr(devices, "DRIVER", driver)
        self._patch.setattr(devices, "list_devices", lambda: [devices.Device("Cam", path, ())])
        yield self._opened("camera:Cam")
        self._patch.setattr(devices, "list_devices", list)

    def webcam(self):
        return self._webcam("lavfi", f"movie='{self._film}',trim=end=1.5,realtime")

    def webcam_by_opencv(self):
        return self._webcam("v4l2", str(self._film))

    @contextmanager
    def phone(self):
        source, stopping = self._opened("phone"), threading.Event()
        source.close()
        ticket = source.connect()

        def send():
            with suppress(RefereeError):
                for index in count():
                    jpeg = as_jpeg(numbered(index, SIZE))
                    source.take(ticket, HEADER.pack(index * 1000 / FPS, 2, len(jpeg)) + jpeg)
                    if stopping.wait(1 / FPS):
                        return

        threading.Thread(target=send, daemon=True).start()
        yield source
        stopping.set()


LIVE = ["rtsp", "mjpeg", "webcam", "webcam_by_opencv", "phone"]
UNTIMED = ["mjpeg", "webcam_by_opencv"]


@pytest.mark.parametrize("kind", ["file", *LIVE])
def test_frames_come_whole_in_order_and_timed_or_doubted(film, monkeypatch, kind):
    with getattr(Kinds(film, monkeypatch), kind)() as source, closing(source.frames()) as coming:
        frames = list(islice(coming, 40))[5:]
    assert {frame.size for frame in frames} == {SIZE}
    assert set(np.diff([number_in(frame.picture) for frame in frames])) == {1}
    steps_ms = np.diff([frame.time_ns for frame in frames]) / 1e6
    assert steps_ms.min() > 0
    assert {frame.doubt_ns > 0 for frame in frames} == {kind in UNTIMED}
    if kind not in UNTIMED:
        assert steps_ms == pytest.approx(1000 / FPS, abs=1)
    assert "hunter2" not in f"{source.name} {source.address}"


@pytest.mark.parametrize("kind", LIVE)
def test_a_live_source_that_is_lost_is_shown_and_found_again(film, monkeypatch, kind):
    serving, times_ns = getattr(Kinds(film, monkeypatch), kind), []
    with serving() as source:
        feed = CaptureWorker.of(source, lambda frame: times_ns.append(frame.time_ns))
        feed.start()
        eventually(lambda: len(times_ns) > 5)
    with closing(feed):
        eventually(lambda: feed.trouble)
        assert source.name in feed.trouble
        before = len(times_ns)
        with serving():
            eventually(lambda: len(times_ns) > before + 5)
    assert all(a < b for a, b in pairwise(times_ns))


def test_a_file_waits_for_its_cue_and_keeps_its_own_times(film):
    times_ns, cues = [], [None]
    feed = CaptureWorker.of(
        open_source(str(film)),
        lambda frame: times_ns.append(frame and frame.time_ns),
        0,
        lambda: cues[-1],
    )
    with closing(feed):
        feed.start()
        eventually(lambda: feed.frame)
        time.sleep(0.1)
        assert isinstance(feed, FileCaptureWorker)
        assert times_ns == []
        cues.append(29_900_000_000)
        eventually(lambda: feed.has_ended)
    assert times_ns == [29_900_000_000, 29_933_333_333, 29_966_666_666, None]


@pytest.mark.parametrize("way", ["redirect", "playlist", "proxy", "file"])
def test_nothing_leads_the_referee_to_another_server(way, monkeypatch, tmp_path):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.server)
            self.send_response(302 if way == "redirect" else 200)
            self.send_header("Location", elsewhere)
            self.send_header("Content-Type", "application/vnd.apple.mpegurl")
            self.end_headers()
            self.wfile.write(playlist)

        def log_message(self, *_):
            pass

    named, other = (HTTPServer(("127.0.0.1", 0), Handler) for _ in range(2))
    elsewhere = f"http://127.0.0.1:{other.server_port}/a.ts"
    playlist = (
        f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{elsewhere}\n#EXT-X-ENDLIST\n".encode()
    )
    (tmp_path / "a.m3u8").write_bytes(playlist)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", elsewhere if way == "proxy" else "")
    for server in (named, other):
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    name = tmp_path / "a.m3u8" if way == "file" else f"http://127.0.0.1:{named.server_port}/a.m3u8"
    with named, other:
        with pytest.raises(RefereeError):
            open_source(str(name)).check()
        named.shutdown()
        other.shutdown()
    assert asked == [named] * (way != "file")
