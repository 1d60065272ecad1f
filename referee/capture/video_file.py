"""Video files."""

from __future__ import annotations

import logging
import os
from collections import defaultdict
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, takewhile
from pathlib import Path

import av
from av.container import InputContainer

from referee.capture.clock import stamp_ns
from referee.capture.containers import open_container
from referee.capture.decoding import as_shown, sampled_sizes, timed
from referee.capture.frame import Frame, Rotation
from referee.capture.frame_rates import BARE_FORMATS, LEAST_SLOWING, bare_fps, slowing
from referee.capture.matroska import ends_whole
from referee.capture.sound import Resampler, Sound, SoundTrack
from referee.capture.source import Frames, Source, check_size
from referee.capture.steady_size import Size, SteadySize, is_same_shape
from referee.capture.timestamps import TimestampMender
from referee.capture.video_tracks import moving_track, video_tracks
from referee.errors import RefereeError

logger = logging.getLogger(__name__)
MOST_HOURS, LEAST_FPS, MOST_FPS = 6, 8, 1000
SEEK_BACK_NS = (0, 2_000_000_000, 12_000_000_000)
MOST_IN_A_PHOTO = 4
"""A JPEG can hold a preview, a depth map and the like, and then looks like a bare stream."""
SHORT_BY_S = 0.5
"""Frames that end this long before the header says show that the file was cut off."""
_FORMATS = ",".join(["mov,matroska,avi,mpegts,mpeg,flv,asf,nut,ogg,ivf", *BARE_FORMATS])
"""FFmpeg would also play a photo, a text file, or a list of addresses to fetch."""
_ADVICE = "Give a video file, such as an MP4 or MOV."


def _promised_s(container: InputContainer, stream: av.VideoStream) -> float | None:
    """The picture's length by the header. Sound may run longer, and the start need not be 0."""
    if container.format.name == "avi" and stream.frames and stream.time_base:
        return float(stream.frames * stream.time_base)
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    start_s = float((stream.start_time or 0) * (stream.time_base or 0))
    with suppress(KeyError, ValueError):
        hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
        return hours * 3600 + minutes * 60 + seconds - start_s
    return container.duration / av.time_base - start_s if container.duration else None


class VideoFile(Source):
    """Each call of `frames` starts again from its beginning. `seconds` is None if it is unknown.
    If it `skims`, a long still spell is a few pictures, each given several times. `warnings` say
    what has been found wrong with it so far; each is logged once."""

    skims = False

    def __init__(self, path: Path) -> None:
        self.name, self._path, self._warnings = path.name, path, set[str]()
        self._track: int | None = None
        container, stream = self._open()
        self.address: str | None = str(path.resolve())
        with container:
            self._format, self._slowing = container.format.name, slowing(container, stream)
            self.has_sound = bool(container.streams.audio)
            if self._format in BARE_FORMATS:
                fps = bare_fps(stream)
                self.seconds: float | None = self._count_pictures(container, stream) / fps
            else:
                fps = float(stream.average_rate or 0) * self._slowing
                self.seconds = (_promised_s(container, stream) or 0) / self._slowing or None
            check_size(self.name, stream.codec_context.width, stream.codec_context.height)
        if (self.seconds or 0) > MOST_HOURS * 3600 and (
            self._format in BARE_FORMATS or self._by_stamps[0] > MOST_HOURS * 3600e9
        ):
            raise RefereeError(f"{path} lasts over {MOST_HOURS} hours. Cut out the round first.")
        if fps > MOST_FPS:
            raise RefereeError(
                f"{path} has over {MOST_FPS} frames a second. Export it again at 30 or 60."
            )
        if 0 < fps < LEAST_FPS:
            self._warn(f"has under {LEAST_FPS} frames a second, so plays can be missed.")

    @property
    def warnings(self) -> set[str]:
        return set(self._warnings)

    def _warn(self, fault: str) -> None:
        if (warning := f"{self.name} {fault}") not in self._warnings:
            self._warnings.add(warning)
            logger.warning("%s", warning)

    def _count_pictures(self, container: InputContainer, stream: av.VideoStream) -> int:
        count = 0
        with suppress(av.FFmpegError):  # `frames` reports damage.
            for packet in container.demux(stream):
                count += bool(packet.size)
        if count <= MOST_IN_A_PHOTO:
            raise RefereeError(f"{self._path} is not a video that can be read. {_ADVICE}")
        return count

    def _open(self) -> tuple[InputContainer, av.VideoStream]:
        path = self._path
        if not os.path.isfile(path):  # noqa: PTH113
            fault = "is not a file" if os.path.exists(path) else "does not exist"  # noqa: PTH110
            raise RefereeError(f"{path} {fault}. Check the video's name and folder.")
        options = {"protocol_whitelist": "file", "format_whitelist": _FORMATS}
        try:
            container = open_container(f"file:{path}", options)
        except PermissionError as error:
            raise RefereeError(f"{path} may not be read. Check its permissions.") from error
        except (av.FFmpegError, OSError) as error:
            with suppress(OSError), path.open("rb") as file:
                if file.read(8).endswith(b"ftyp") and path.suffix.lower() in (".mp4", ".mov"):
                    raise RefereeError(
                        f"{path} was cut off before its index was written, or is damaged. "
                        "Copy it from the camera again."
                    ) from error
            raise RefereeError(f"{path} is not a video that can be read. {_ADVICE}") from error
        if not (tracks := video_tracks(container)):
            container.close()
            raise RefereeError(f"{path} holds no video. {_ADVICE}")
        if self._track is None and tracks[1:]:
            with container:
                self._track = tracks.index(moving_track(container, tracks))
            return self._open()
        stream = tracks[self._track or 0]
        stream.codec_context.thread_type = "AUTO"
        return container, stream

    @cached_property
    def _by_stamps(self) -> tuple[int, bool]:
        """The film's length in ns as far as the limit, and whether its stamps are sound. The
        header's length is that of the wildest stamp. This reads the file, but decodes nothing."""
        (container, stream), mender, length_ns = self._open(), TimestampMender(), 0
        with container, suppress(av.FFmpegError):  # `frames` reports damage.
            stamps = (p.pts * p.time_base for p in container.demux(stream) if p.pts is not None)
            for length_ns, _ in mender.times((int(s * 10**9), None) for s in as_shown(stamps)):
                if length_ns > MOST_HOURS * 3600e9:
                    break
        return length_ns, not mender.has_mended

    @cached_property
    def size(self) -> Size | None:
        """At which its frames are given, the right way up. A recorder can change size on the way,
        and often starts small, so it is the largest of a sample."""
        container, stream = self._open()
        with container:
            if (start := next(timed(container, stream, set()), None)) is None:
                return None
            first, is_turned = (start[1].width, start[1].height), Rotation.of(start[1]).transposed
            seconds = (self.seconds or self._by_stamps[0] / 1e9) * self._slowing
            sizes = sampled_sizes(container, stream, 0 if self._format in BARE_FORMATS else seconds)
            width, height = max(size for size in (first, *sizes) if is_same_shape(size, first))
        check_size(self.name, width, height)
        return (height, width) if is_turned else (width, height)

    def frames(self) -> Frames:
        """Damage is stepped over, with a warning."""
        steady, (container, stream) = SteadySize(self.size), self._open()
        faults: set[str] = set()
        last_ns, turn, mender = -1, None, TimestampMender()
        with container, closing(self._sounds()) as sounds:
            track = SoundTrack(sounds)
            for last_ns, decoded in mender.times(timed(container, stream, faults, self.skims)):
                turn, own_ns = turn or Rotation.of(decoded), stamp_ns(decoded) or 0
                # Once a stamp has been mended, the sound's own would put a call at the wrong time.
                heard = () if mender.has_mended else track.until(own_ns // self._slowing)
                yield replace(steady(Frame.of(decoded, last_ns, turn)), sounds=heard)
        if last_ns < 0:
            raise RefereeError(
                f"{self._path} has no timed frames that can be read. Export it again as MP4."
            )
        if mender.has_mended:
            self._warn("has faulty timestamps. Its frames are timed by the sound ones.")
        elif self._is_cut_off(last_ns / 1e9):
            self._warn(f"is cut off. It is read as far as {last_ns / 1e9:.1f} s.")
        elif faults:
            self._warn("is damaged or cut off. What could be read was used.")

    def _is_cut_off(self, last_s: float) -> bool:
        if self.seconds is None:
            return "matroska" in self._format and not ends_whole(self._path)
        return self.seconds - last_s > SHORT_BY_S

    def _sounds(self) -> Generator[Sound, None, None]:
        """The sound of every track, timed by the file's own stamps."""
        if not self.listens:
            return
        container, resamplers = self._open()[0], defaultdict[int, Resampler](Resampler)
        with container:
            streams = [stream for stream in container.streams.audio if stream.codec_context]
            if streams and self._slowing > 1 and self._is_slowed(streams[0]):
                self._warn("is in slow motion, so no call can be heard. Export it at true speed.")
                return
            try:
                for packet in container.demux(streams) if streams else ():
                    track = packet.stream.index
                    with suppress(av.InvalidDataError):  # The listener starts afresh after a gap.
                        for frame in packet.decode():
                            assert isinstance(frame, av.AudioFrame)
                            yield Sound(stamp_ns(frame) or 0, resamplers[track](frame), track)
            except av.FFmpegError:
                self._warn("has sound that cannot be read to its end.")

    def _is_slowed(self, sound: av.AudioStream) -> bool:
        """Some phones stretch the sound with the picture, and some leave it at its true length."""
        seconds = float((sound.duration or 0) * (sound.time_base or 0))
        return not 0 < seconds < LEAST_SLOWING * (self.seconds or 0)

    def between(self, from_ns: int, to_ns: int) -> Frames:
        """The frames that `frames` gives for these times. Seeks can overshoot, so are checked."""
        steady, (container, stream) = SteadySize(self.size), self._open()
        with container:
            if (start := next(timed(container, stream, set()), None)) is None:
                return
            first_ns, turn = start[0], Rotation.of(start[1])
            backs_ns = () if self._format in BARE_FORMATS else SEEK_BACK_NS
            for back_ns in (b for b in backs_ns if b < from_ns and self._by_stamps[1]):
                own_s = Fraction((first_ns + from_ns - back_ns) * self._slowing, 10**9)
                try:
                    container.seek(round(own_s / (stream.time_base or 1)), stream=stream)
                except av.FFmpegError:
                    logger.warning("%s cannot be searched, so replays open slowly.", self.name)
                    break
                rest = ((t - first_ns, f) for t, f in timed(container, stream, set()))
                if (landed := next(rest, None)) and landed[0] <= from_ns:
                    sizes = ((frame.width, frame.height) for frame in (start[1], landed[1]))
                    if not is_same_shape(*sizes):  # How it fits is known only from the change.
                        break
                    wanted = takewhile(lambda pair: pair[0] <= to_ns, chain([landed], rest))
                    yield from (steady(Frame.of(f, t, turn)) for t, f in wanted if t >= from_ns)
                    return
        with closing(self.frames()) as frames:
            so_far = takewhile(lambda frame: frame.time_ns <= to_ns, frames)
            yield from (frame for frame in so_far if frame.time_ns >= from_ns)
