"""Decoding only a film's key frames while its table lies still."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any

import av

from referee.capture.clock import stamp_ns
from referee.capture.frame import Frame
from referee.capture.frame_filter import STILL_STEP_NS, has_changed

STILL_FOR_NS, LONGEST_GROUP_NS = 4_000_000_000, 12_000_000_000
LEAST_PACKETS, MOST_PACKETS, QUIET_PACKETS = 4, 800, 60
MOST_GROWTH = 1.3
"""A packet this much larger than any of a still table's may show a hand that came and went."""
Stamped = tuple[int, av.VideoFrame]
Group = list["av.Packet[Any]"]
"""A key frame's packet, and those that follow it."""


def stamped(frames: Iterable[av.VideoFrame]) -> Iterator[Stamped]:
    """The frames that have a timestamp, each with its time."""
    return ((time_ns, frame) for frame in frames if (time_ns := stamp_ns(frame)) is not None)


def _groups(packets: Iterable[av.Packet[Any]]) -> Iterator[Group]:
    group: Group = []
    for packet in packets:
        if group and (packet.is_keyframe or len(group) == MOST_PACKETS):
            yield group
            group = []
        group.append(packet)
    yield group


def _is_leading(packet: av.Packet[Any], group: Group) -> bool:
    """In an open group, such a frame is shown before the key, and needs the group before, too."""
    return packet.pts is not None and packet.pts < (group[0].pts or 0)


def _from_its_key(group: Group) -> Group:
    return [packet for packet in group if not _is_leading(packet, group)]


def _through_its_leading(group: Group) -> Group:
    """As much of it as its leading frames need, which is nothing if it has none."""
    ends = (count for count, packet in enumerate(group, 1) if _is_leading(packet, group))
    return group[: max(ends, default=0)]


class StillSpells:
    """A group is passed over if the table lay still before it, looks the same after it, and none
    of its packets is large. `decode` gives a packet's frames."""

    def __init__(
        self, stream: av.VideoStream, decode: Callable[[av.Packet[Any]], list[av.VideoFrame]]
    ) -> None:
        self._stream, self._decode = stream, decode
        self._rest: Frame | None = None
        self._looked_ns = 0
        self._sizes: deque[int] = deque(maxlen=QUIET_PACKETS)

    def frames(self, packets: Iterable[av.Packet[Any]]) -> Iterator[Stamped]:
        """The key frame of a group that is passed over stands in for the rest."""
        key: av.VideoFrame | None = None
        for group, following in pairwise(chain(_groups(packets), [Group()])):
            is_drained = key is not None
            if self._is_quiet(group, following):
                yield from self._up_to_the_key([] if is_drained else group)
                key, is_drained = key or self._alone(group), True
                later = self._alone(following) if self._is_still else None
                if key and later and self._is_at_rest(later):
                    times_ns = stamp_ns(group[0]) or 0, stamp_ns(following[0]) or 0
                    yield from ((ns, key) for ns in range(*times_ns, STILL_STEP_NS // 2))
                    key = later
                    continue
            key = None
            for packet in _from_its_key(group) if is_drained else group:
                self._sizes += [packet.size] * (not packet.is_keyframe)
                yield from self._watched(self._decode(packet), STILL_STEP_NS)

    def _up_to_the_key(self, group: Group) -> Iterator[Stamped]:
        """The frames that are shown before it, while the decoder still has what they need."""
        frames = [frame for packet in _through_its_leading(group) for frame in self._decode(packet)]
        key_ns = stamp_ns(group[0]) if group else None
        for time_ns, decoded in self._watched(frames + self._drained(), every_ns=0):
            if key_ns is None or time_ns < key_ns:
                yield time_ns, decoded

    @property
    def _is_still(self) -> bool:
        return self._rest is not None and self._looked_ns - self._rest.time_ns > STILL_FOR_NS

    def _is_quiet(self, group: Group, following: Group) -> bool:
        if not (self._is_still and len(group) >= LEAST_PACKETS and following and self._sizes):
            return False
        from_ns, to_ns = stamp_ns(group[0]), stamp_ns(following[0])
        passed_over = group[1:] + _through_its_leading(following)[1:]
        return (
            group[0].is_keyframe
            and following[0].is_keyframe
            and from_ns is not None
            and to_ns is not None
            and 0 < to_ns - from_ns < LONGEST_GROUP_NS
            and max(packet.size for packet in passed_over) <= MOST_GROWTH * max(self._sizes)
        )

    def _is_at_rest(self, decoded: av.VideoFrame) -> bool:
        return self._rest is not None and not has_changed(self._rest, Frame.of(decoded, 0))

    def _watched(self, frames: list[av.VideoFrame], every_ns: int) -> Iterator[Stamped]:
        for time_ns, decoded in stamped(frames):
            if abs(time_ns - self._looked_ns) >= every_ns:
                frame, self._looked_ns = Frame.of(decoded, time_ns), time_ns
                if self._rest is None or has_changed(self._rest, frame):
                    self._rest = frame
            yield time_ns, decoded

    def _drained(self) -> list[av.VideoFrame]:
        """The frames that the decoder still holds. It then starts afresh."""
        end: av.Packet[Any] = av.Packet()
        end.stream, end.time_base = self._stream, self._stream.time_base or Fraction(1)
        frames = self._decode(end)
        self._stream.codec_context.flush_buffers()
        return frames

    def _alone(self, group: Group) -> av.VideoFrame | None:
        return next(iter([*self._decode(group[0]), *self._drained()]), None)
