"""Files, network streams and cameras, each as a run of frames whose times rise."""

from __future__ import annotations

import logging
import re
import time
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import chain, takewhile
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

import av
import cv2
from av.container import InputContainer

from referee.capture.frame import Frame
from referee.errors import RefereeError

logger = logging.getLogger(__name__)
STREAM_SCHEMES = ("rtsp", "rtsps", "http", "https")
STREAM_TIMEOUT_S = 8.0
SEEK_BACK_NS = (0, 2_000_000_000, 12_000_000_000)
CLOCK_JUMP_NS = 5_000_000_000
_UNTIMED_FORMATS = ("mpjpeg", "mjpeg", "jpeg_pipe")
"""FFmpeg makes up 25 frames a second for these."""
_NOT_FILM = re.compile(r"image2|.*_pipe|tty")
"""FFmpeg will play a photo, and even a text file."""
Frames = Generator[Frame, None, None]


class Source(Protocol):
    """Making one opens it, so that a fault shows at once. A `live` source does not wait."""

    name: str
    live: bool

    def frames(self) -> Frames: ...


class Reel(Protocol):
    """Film that can be looked at again."""

    def between(self, from_ns: int, to_ns: int) -> Frames: ...


class Film:
    """A video file. Each call of `frames` starts again from its beginning."""

    live = False

    def __init__(self, path: Path) -> None:
        self.name, self._path = path.name, path
        with self._open() as container:
            self.seconds = container.duration / av.time_base if container.duration else None

    def _open(self) -> InputContainer:
        path = self._path
        if not path.is_file():
            fault = "is not a file" if path.exists() else "does not exist"
            raise RefereeError(f"{path} {fault}. Check the video's name and folder.")
        advice = "Give a video file, such as an MP4 or MOV."
        try:
            container = av.open(f"file:{path}")
        except PermissionError as error:
            raise RefereeError(f"{path} may not be read. Check its permissions.") from error
        except (av.FFmpegError, OSError) as error:
            raise RefereeError(f"{path} is not a video that can be read. {advice}") from error
        if not container.streams.video or _NOT_FILM.fullmatch(container.format.name):
            container.close()
            raise RefereeError(f"{path} holds no video. {advice}")
        return container

    def frames(self) -> Frames:
        first_ns, last_ns = None, -1
        with self._open() as container:
            stream = container.streams.video[0]
            stream.thread_type = "AUTO"
            try:
                for decoded in container.decode(stream):
                    if (stamp_ns := _stamp_ns(decoded)) is None:
                        continue
                    first_ns = stamp_ns if first_ns is None else first_ns
                    if stamp_ns - first_ns > last_ns:
                        last_ns = stamp_ns - first_ns
                        yield Frame.of(decoded, last_ns)
            except av.FFmpegError:
                if last_ns >= 0:
                    logger.warning(
                        "%s is damaged after %.1f s, and ends there.", self.name, last_ns / 1e9
                    )
        if last_ns < 0:
            raise RefereeError(
                f"{self._path} has no timed frames that can be read. Export it again as MP4."
            )

    def between(self, from_ns: int, to_ns: int) -> Frames:
        """The frames that `frames` gives for these times. Seeks can overshoot, so are checked."""
        with self._open() as container:
            stream = container.streams.video[0]
            stream.thread_type = "AUTO"
            with suppress(av.FFmpegError, StopIteration):
                first_ns = next(
                    t for f in container.decode(stream) if (t := _stamp_ns(f)) is not None
                )
                for back_ns in (b for b in SEEK_BACK_NS if b < from_ns):
                    container.seek((first_ns + from_ns - back_ns) // 1000)
                    stamped = ((_stamp_ns(f), f) for f in container.decode(stream))
                    timed = ((t - first_ns, f) for t, f in stamped if t is not None)
                    if (landed := next(timed, None)) and landed[0] <= from_ns:
                        wanted = takewhile(lambda pair: pair[0] <= to_ns, chain([landed], timed))
                        yield from (Frame.of(f, t) for t, f in wanted if t >= from_ns)
                        return
        with closing(self.frames()) as frames:
            so_far = takewhile(lambda frame: frame.time_ns <= to_ns, frames)
            yield from (frame for frame in so_far if frame.time_ns >= from_ns)


def _stamp_ns(frame: av.VideoFrame) -> int | None:
    if frame.pts is None or frame.time_base is None:
        return None
    return int(frame.pts * frame.time_base * 1_000_000_000)


class LiveClock:
    """A live source's own times while they rise, and otherwise the times at which frames arrive."""

    def __init__(self) -> None:
        self._last: tuple[int | None, int] | None = None
        self._time_ns = 0

    def time_ns(self, stamp_ns: int | None, arrival_ns: int) -> int:
        if self._last:
            last_stamp_ns, last_arrival_ns = self._last
            step_ns = max(1, arrival_ns - last_arrival_ns)
            own_ns = 0 if stamp_ns is None or last_stamp_ns is None else stamp_ns - last_stamp_ns
            self._time_ns += own_ns if 0 < own_ns < step_ns + CLOCK_JUMP_NS else step_ns
        self._last = stamp_ns, arrival_ns
        return self._time_ns


class Stream:
    """An RTSP or MJPEG address. Its `name` leaves out any password, path or query."""

    live = True

    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._address, self._clock = address, LiveClock()
        self._container: InputContainer | None = self._open()

    def _open(self) -> InputContainer:
        options = {"rtsp_transport": "tcp", "analyzeduration": "200000"}
        advice = "Check the address, and that the camera is on."
        try:
            container = av.open(self._address, options=options, timeout=STREAM_TIMEOUT_S)
        except (av.FFmpegError, OSError) as error:
            raise RefereeError(f"No video from {self.name}: {error.strerror}. {advice}") from None
        if not container.streams.video:
            container.close()
            raise RefereeError(f"{self.name} sends no video. {advice}")
        return container

    def frames(self) -> Frames:
        """Ends with an error when the stream does. Calling it again reconnects."""
        container, self._container = self._container or self._open(), None
        timed = container.format.name not in _UNTIMED_FORMATS
        with container:
            try:
                for decoded in container.decode(video=0):
                    stamp_ns = _stamp_ns(decoded) if timed else None
                    yield Frame.of(decoded, self._clock.time_ns(stamp_ns, time.perf_counter_ns()))
            except (av.FFmpegError, OSError):
                pass
        raise RefereeError(f"{self.name} stopped sending. Check the camera and the network.")


class Camera:
    """A webcam, by number or device path. Its frames are timed as they arrive."""

    live = True

    def __init__(self, device: int | str) -> None:
        self.name, self._device, self._clock = f"camera {device}", device, LiveClock()
        self._capture: cv2.VideoCapture | None = self._open()

    def _open(self) -> cv2.VideoCapture:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(self._device)
        if not capture.isOpened():
            raise RefereeError(
                f"Cannot open {self.name}. Plug one in and allow camera access, "
                "name another with --source, or try `referee demo`."
            )
        # Uncompressed, most webcams manage only a few frames a second at this size.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
        capture.set(cv2.CAP_PROP_FPS, 30)
        return capture

    def frames(self) -> Frames:
        """Ends with an error when the camera stops. Calling it again reopens it."""
        capture, self._capture = self._capture or self._open(), None
        try:
            while capture.grab():
                time_ns = self._clock.time_ns(None, time.perf_counter_ns())
                whole, picture = capture.retrieve()
                if whole:
                    yield Frame.of_picture(picture, time_ns)
        finally:
            capture.release()
        raise RefereeError(f"{self.name} stopped sending. Check its cable.")


def open_source(name: str) -> Source:
    """A camera's number or device, a stream's address, or a file."""
    if re.fullmatch(r"[0-9]{1,3}", name):
        return Camera(int(name))
    if name.startswith("/dev/"):
        return Camera(name)
    scheme, is_address, _ = name.partition("://")
    if not is_address:
        return Film(Path(name))
    try:
        if scheme.lower() in STREAM_SCHEMES and urlsplit(name).hostname:
            return Stream(name)
    except ValueError:
        pass
    raise RefereeError(
        "That is not a stream's address. Give one such as rtsp://HOST/PATH or http://HOST/PATH."
    )
