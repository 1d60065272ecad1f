"""A phone as the camera. Its page sends each frame with the time at which the phone took it."""

from __future__ import annotations

import logging
import queue
import secrets
import struct
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import av

from referee.capture.source import Frames, Source, check_size
from referee.capture.steady_size import SteadySize
from referee.capture.upright import Upright
from referee.errors import RefereeError

logger = logging.getLogger(__name__)
CODECS = ("h264", "vp8", "mjpeg")
HEADER = struct.Struct("<dBI")
"""Before each packet: the phone's clock in ms, an index into CODECS, and the packet's length."""
MOST_WAITING, MOST_PIXELS = 60, 4096 * 2304
WAIT_S, SILENT_S = 0.2, 2.0
Packet = tuple[int, str, bytes]
"""Its time in ns, its codec and its bytes."""


def _packets(body: bytes) -> Iterator[Packet]:
    start = 0
    while start < len(body):
        taken_ms, codec, size = HEADER.unpack_from(body.ljust(start + HEADER.size, b"\xff"), start)
        start += HEADER.size + size
        if not (0 <= taken_ms < 1e12 and codec < len(CODECS) and size and start <= len(body)):
            raise RefereeError("Those are not frames from the camera page. Load it again.")
        yield round(taken_ms * 1e6), CODECS[codec], body[start - size : start]


@dataclass
class _Connection:
    """One loading of the page, which has a clock of its own."""

    ticket: str = field(default_factory=secrets.token_urlsafe)
    waiting: queue.Queue[Packet] = field(default_factory=lambda: queue.Queue(MOST_WAITING))
    last_ns: int = -1
    heard_s: float = -SILENT_S


class PhoneCamera(Source):
    """One phone at a time. `is_held` asks it to hold its focus."""

    name = "the phone"
    address: str | None = "phone"

    def __init__(self) -> None:
        self.is_held, self._connection = False, _Connection()
        self._upright = Upright()

    def hold_focus(self, held: bool) -> None:
        self.is_held = held

    def close(self) -> None:
        self._connection = _Connection()

    def connect(self) -> str:
        """Returns a ticket for `take`."""
        if time.monotonic() - self._connection.heard_s < SILENT_S:
            raise RefereeError("Another phone is the camera. Close its page to use this one.")
        self._connection = connection = _Connection(heard_s=time.monotonic())
        return connection.ticket

    def take(self, ticket: str, body: bytes) -> float:
        """Waits for room. Returns the phone's time, in ms, of the last packet that has come, so
        that an empty `body` asks what is still to send. One that comes twice is used once."""
        connection = self._connection
        if not secrets.compare_digest(ticket.encode(), connection.ticket.encode()):
            raise RefereeError("This phone is no longer the camera. It will try again.")
        for packet in _packets(body):
            while packet[0] > connection.last_ns and connection is self._connection:
                with suppress(queue.Full):
                    connection.waiting.put(packet, timeout=WAIT_S)
                    connection.last_ns, connection.heard_s = packet[0], time.monotonic()
        return connection.last_ns / 1e6

    def frames(self) -> Frames:
        """When a frame arrives is of no account, so Wi-Fi cannot move it."""
        connection, last_ns, has_warned = self._connection, -1, False
        decoders: dict[str, av.VideoCodecContext] = {}
        steady = SteadySize()
        while connection is self._connection:
            try:
                pictures = _decode(sent := connection.waiting.get(timeout=WAIT_S), decoders)
            except queue.Empty:
                continue
            except av.FFmpegError as error:
                if last_ns >= 0 and not has_warned:  # Before its first key frame, none can be.
                    logger.warning("Some of the phone's frames cannot be read: %s", error.strerror)
                    has_warned = True
                continue
            for decoded in pictures:
                if decoded.pts is not None and decoded.pts > last_ns:
                    check_size(self.name, decoded.width, decoded.height)
                    jpeg = sent[2] if sent[:2] == (decoded.pts, "mjpeg") else None
                    yield steady(self._upright.frame(decoded, last_ns := decoded.pts, jpeg))


def _decode(sent: Packet, decoders: dict[str, av.VideoCodecContext]) -> list[av.VideoFrame]:
    time_ns, codec, data = sent
    if codec not in decoders:
        decoder = av.CodecContext.create(codec, "r")
        assert isinstance(decoder, av.VideoCodecContext)
        decoders[codec] = decoder
        decoder.options = {"max_pixels": str(MOST_PIXELS)}
    (packet := av.Packet(data)).pts = time_ns
    return decoders[codec].decode(packet)
