"""Choosing among a file's video tracks. A cover picture or a set of thumbnails may be one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import av
from av.container import InputContainer

from referee.capture.frame import Frame
from referee.capture.frame_filter import has_changed

LEAST_CHANGES, AMPLE_CHANGES = 5, 30
"""A track moves if this many of its frames show a change. Once one has shown ample changes, the
others have had their chance."""
ALONE_AFTER = 120
"""A track with this many frames, while no other has a second, is the film though it lies still."""


def video_tracks(container: InputContainer) -> list[av.VideoStream]:
    """The video tracks that can be decoded, and are not marked as a cover."""
    cover = av.stream.Disposition.attached_pic
    return [s for s in container.streams.video if s.codec_context and cover not in s.disposition]


def moving_track(container: InputContainer, tracks: Sequence[av.VideoStream]) -> av.VideoStream:
    """The largest that moves, or else the one with the most frames. It reads on in `container`."""
    frames, changes, last = Counter[int](), Counter[int](), dict[int, Frame]()
    with suppress(av.FFmpegError):  # Damage is reported when the film is read.
        for packet in container.demux(list(tracks)):
            index = packet.stream.index
            with suppress(av.InvalidDataError):
                for decoded in packet.decode():
                    assert isinstance(decoded, av.VideoFrame)
                    frames[index] += 1
                    if has_changed(last.setdefault(index, frame := Frame.of(decoded, 0)), frame):
                        last[index], changes[index] = frame, changes[index] + 1
            is_alone = frames[index] >= ALONE_AFTER and frames.total() - frames[index] < len(tracks)
            if is_alone or changes[index] >= AMPLE_CHANGES:
                break
    if moving := [track for track in tracks if changes[track.index] >= LEAST_CHANGES]:
        return max(moving, key=lambda track: track.codec_context.width * track.codec_context.height)
    return max(tracks, key=lambda track: frames[track.index])
