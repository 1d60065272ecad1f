"""A phone as the camera. Its page sends each frame with the time at which the phone took it."""

from __future__ import annotations

import queue
import secrets
import struct
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import av

from referee.capture.frame import Frame
from referee.capture.source import Frames, Source, check_size
from referee.errors import RefereeError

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
class _Line:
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
        self.is_held, self._line = False, _Line()

    def hold_focus(self, held: bool) -> None:
        self.is_held = held

    def close(self) -> None:
        self._line = _Line()

    def connect(self) -> str:
        """Returns a ticket for `take`."""
        if time.monotonic() - self._line.heard_s < SILENT_S:
            raise RefereeError("Another phone is the camera. Close its page to use this one.")
        self._line = line = _Line(heard_s=time.monotonic())
        return line.ticket

    def take(self, ticket: str, body: bytes) -> None:
        """Waits for room. Packets may be sent again, since Wi-Fi can lose the answer."""
        line = self._line
        if not secrets.compare_digest(ticket.encode(), line.ticket.encode()):
            raise RefereeError("This phone is no longer the camera. It will try again.")
        for packet in _packets(body):
            while packet[0] > line.last_ns and line is self._line:
                with suppress(queue.Full):
                    line.waiting.put(packet, timeout=WAIT_S)
                    line.last_ns, line.heard_s = packet[0], time.monotonic()

    def frames(self) -> Frames:
        """When a frame arrives is of no account, so Wi-Fi cannot move it."""
        line, last_ns = self._line, -1
        decoders: dict[str, av.VideoCodecContext] = {}
        while line is self._line:
            with suppress(queue.Empty, av.FFmpegError):
                time_ns, codec, data = line.waiting.get(timeout=WAIT_S)
                if codec not in decoders:
                    decoder = av.CodecContext.create(codec, "r")
                    assert isinstance(decoder, av.VideoCodecContext)
                    decoders[codec] = decoder
                    decoder.options = {"max_pixels": str(MOST_PIXELS)}
                (packet := av.Packet(data)).pts = time_ns
                for decoded in decoders[codec].decode(packet):
                    if decoded.pts is not None and decoded.pts > last_ns:
                        check_size(self.name, decoded.width, decoded.height)
                        yield Frame.of(decoded, last_ns := decoded.pts)
