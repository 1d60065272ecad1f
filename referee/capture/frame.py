"""One picture with its time."""

from __future__ import annotations

import threading
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

PREVIEW_PX = 768


class _Scalers(threading.local):
    """Setting a scaler up costs more than using it, and one cannot be shared between threads."""

    def __init__(self) -> None:
        self.by_size: dict[int, VideoReformatter] = defaultdict(VideoReformatter)


_SCALERS = _Scalers()


@dataclass(frozen=True, eq=False)
class Frame:
    """`time_ns` counts from the source's first frame. Pictures are BGR and the right way up.

    `preview` is the picture shrunk to PREVIEW_PX on its long side, and most frames need no more.
    """

    time_ns: int
    preview: NDArray[Any]
    _source: VideoFrame

    @classmethod
    def of(cls, source: VideoFrame, time_ns: int) -> Frame:
        return cls(time_ns, _converted(source, PREVIEW_PX), source)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height of the full picture."""
        size = self._source.width, self._source.height
        return size[::-1] if _quarter_turns(self._source) % 2 else size

    @cached_property
    def picture(self) -> NDArray[Any]:
        return self.resized(max(self.size))

    def resized(self, long_side: int) -> NDArray[Any]:
        return _converted(self._source, long_side)


def _quarter_turns(source: VideoFrame) -> int:
    return round(source.rotation / 90) % 4


def _converted(source: VideoFrame, long_side: int) -> NDArray[Any]:
    scale = long_side / max(source.width, source.height)
    width, height = (max(1, round(side * scale)) for side in (source.width, source.height))
    scaler = _SCALERS.by_size[long_side]
    converted = scaler.reformat(source, width, height, "bgr24", interpolation="AREA", threads=1)
    return np.ascontiguousarray(np.rot90(converted.to_ndarray(), _quarter_turns(source)))
