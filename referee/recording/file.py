"""A round's film: H.264 packets and JPEGs in SQLite, each under its frame's capture time.

A video container would round the times and could be left unreadable by a crash.
"""

from __future__ import annotations

import heapq
import sqlite3
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

import av
from av.video.frame import PictureType

from referee.capture.frame import Frame
from referee.errors import RefereeError
from referee.recording.sqlite_uri import sqlite_uri

FORMAT_VERSION = 1
COMMIT_EVERY_NS = 250_000_000
FRAMES_A_KEY = 10
"""It bounds how far back a reader must go for a key. A JPEG is one."""
_JPEG = b"\xff\xd8"
LIVE = {"preset": "ultrafast", "crf": "23"}
COMPACT = {"preset": "veryfast", "crf": "24"}
LOSSLESS = {"preset": "ultrafast", "qp": "0"}
_SCHEMA = f"""
BEGIN;
CREATE TABLE frames (time_ns INTEGER PRIMARY KEY, is_key INTEGER NOT NULL, packet BLOB NOT NULL);
CREATE TABLE compacted (at_all INTEGER);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_FROM_KEY = """
SELECT time_ns, is_key, packet FROM frames WHERE time_ns <= :to AND time_ns >= coalesce(
    (SELECT time_ns FROM frames WHERE time_ns <= :from AND is_key ORDER BY time_ns DESC LIMIT 1), 0
) ORDER BY time_ns
"""
_READ_AT_ONCE_NS = 5_000_000_000


Row = tuple[int, bool, bytes]
"""A frame's time, whether it is a key, and its packet."""


def is_jpeg(packet: bytes) -> bool:
    return packet.startswith(_JPEG)


class FrameEncoder:
    def __init__(self, options: Mapping[str, str] = LIVE) -> None:
        self._options = options
        self._encoder: av.VideoCodecContext | None = None
        self._size, self._count, self._needs_a_key = (0, 0), 0, False

    def row(self, frame: Frame, hurry: bool = False) -> Row:
        """In a `hurry` it keeps the camera's own JPEG, which is larger but costs no time."""
        jpeg = frame.jpeg or b""
        if hurry and is_jpeg(jpeg):
            self._needs_a_key = True
            return frame.time_ns, True, jpeg
        packet = self._encoded(frame)
        return frame.time_ns, packet.is_keyframe, bytes(packet)

    def _encoded(self, frame: Frame) -> av.Packet[Any]:
        picture = frame.for_encoding()
        if self._encoder is None or frame.size != self._size:
            self._encoder, self._size = av.VideoCodecContext.create("libx264", "w"), frame.size
            encoder = self._encoder
            encoder.width, encoder.height, encoder.pix_fmt = (
                picture.width,
                picture.height,
                "yuv420p",
            )
            encoder.time_base, encoder.gop_size, encoder.thread_count = (
                Fraction(1, 30),
                FRAMES_A_KEY,
                1,
            )
            encoder.colorspace, encoder.color_range = frame.colour_space, 1 + frame.full_range
            # With no delay, each frame comes straight back as one packet.
            encoder.options = {**self._options, "tune": "zerolatency", "forced-idr": "1"}
        picture.pts = self._count = self._count + 1
        if self._needs_a_key:
            picture.pict_type, self._needs_a_key = PictureType.I, False
        (packet,) = self._encoder.encode(picture)
        return packet


class FrameDecoder:
    """Gives each packet's frame at once. It needs all of an encoder's packets, in order."""

    def __init__(self) -> None:
        self._h264 = av.VideoCodecContext.create("h264", "r")
        self._jpeg = av.VideoCodecContext.create("mjpeg", "r")
        self._h264.thread_count = self._jpeg.thread_count = 1

    def frame(self, time_ns: int, packet: bytes) -> Frame:
        (decoded,) = (self._jpeg if is_jpeg(packet) else self._h264).decode(av.Packet(packet))
        return Frame.of(decoded, time_ns)


class RecordingWriter:
    """Raises sqlite3.Error or OSError when the disk will take no more."""

    def __init__(self, path: Path, compact: bool = False) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(path, check_same_thread=False)
        self._encoder, self._committed_ns = FrameEncoder(COMPACT if compact else LIVE), 0
        self._waiting: list[Row] = []
        try:
            self._db.execute("PRAGMA synchronous = NORMAL")
            if self._db.execute("PRAGMA user_version").fetchone() == (0,):
                self._db.executescript(_SCHEMA + "INSERT INTO compacted VALUES (1);" * compact)
        except sqlite3.Error:
            self._db.close()
            raise

    def write(self, frame: Frame, hurry: bool = False) -> None:
        self.add([self._encoder.row(frame, hurry)])

    def add(self, rows: Sequence[Row]) -> None:
        self._waiting += rows
        if rows and abs(rows[-1][0] - self._committed_ns) >= COMMIT_EVERY_NS:
            self.commit()
            self._committed_ns = rows[-1][0]

    def commit(self) -> None:
        waiting, self._waiting = self._waiting, []
        with self._db:
            self._db.executemany("INSERT OR IGNORE INTO frames VALUES (?, ?, ?)", waiting)

    def close(self) -> None:
        with closing(self._db):
            self.commit()


class Recording:
    """It may be read while it is being written."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def _rows(self, query: str, **values: int) -> list[Any]:
        try:
            with closing(
                sqlite3.connect(f"{sqlite_uri(self.path.resolve())}?mode=rw", uri=True)
            ) as db:
                if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                    raise RefereeError(f"{self.path} was recorded by a newer referee. Upgrade.")
                return db.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise RefereeError(
                f"The film {self.path} is damaged. The scores are unharmed."
            ) from error

    @property
    def is_compact(self) -> bool:
        return bool(self._rows("SELECT * FROM compacted"))

    @property
    def last_ns(self) -> int:
        """The time of the recording's last frame, or 0."""
        return int(self._rows("SELECT coalesce(max(time_ns), 0) FROM frames")[0][0])

    def rows_from(self, from_ns: int) -> list[Row]:
        """From the last key frame at or before this time, to the end."""
        return self._rows(_FROM_KEY, **{"from": from_ns, "to": 2**62})

    def between(self, from_ns: int, to_ns: int) -> Generator[Frame, None, None]:
        whole = self._rows(_FROM_KEY, **{"from": from_ns, "to": to_ns})
        rows = [(time_ns, packet) for time_ns, _, packet in whole]
        encoded = [row for row in rows if not is_jpeg(row[1])]
        jpegs = [row for row in rows if is_jpeg(row[1]) and row[0] >= from_ns]
        both = _decoded("h264", encoded, from_ns), _decoded("mjpeg", jpegs, from_ns)
        try:
            yield from heapq.merge(*both, key=lambda frame: frame.time_ns)
        except av.FFmpegError as error:
            raise RefereeError(
                f"The film {self.path} is damaged. The scores are unharmed."
            ) from error

    def compact(self, go_on: Callable[[], bool]) -> None:
        """Encodes it again, smaller, with the same times. If stopped, it is left as it was."""
        draft = self.path.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        times = [time_ns for time_ns, *_ in self._rows("SELECT time_ns FROM frames ORDER BY 1")]
        try:
            with closing(RecordingWriter(draft, compact=True)) as writer:
                for start_ns in range(times[0], times[-1] + 1, _READ_AT_ONCE_NS) if times else ():
                    for frame in self.between(start_ns, start_ns + _READ_AT_ONCE_NS - 1):
                        if not go_on():
                            return
                        writer.write(frame)
            if go_on():
                draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)


def _decoded(
    codec: Literal["h264", "mjpeg"], rows: Sequence[tuple[int, bytes]], from_ns: int
) -> Iterator[Frame]:
    decoder = av.VideoCodecContext.create(codec, "r")
    decoder.thread_type = "AUTO"
    for packet in [*(_packet(*row) for row in rows), None]:
        for decoded in decoder.decode(packet):
            if decoded.pts is not None and decoded.pts >= from_ns:
                yield Frame.of(decoded, decoded.pts)


def _packet(time_ns: int, data: bytes) -> av.Packet[av.stream.Stream]:
    packet = av.Packet(data)
    packet.pts = time_ns
    return packet
