"""One picture with its time."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

PREVIEW_PX = 768


@dataclass(frozen=True, eq=False)
class Frame:
    """`time_ns` counts from the source's first frame. Pictures are BGR and the right way up.

    `preview` is the picture shrunk to PREVIEW_PX on its long side, and most frames need no more.
    """

    time_ns: int
    preview: NDArray[Any]
    _source: VideoFrame

    @property
    def size(self) -> tuple[int, int]:
        """Width and height of the full picture."""
        size = self._source.width, self._source.height
        return size[::-1] if _quarter_turns(self._source) % 2 else size

    @cached_property
    def picture(self) -> NDArray[Any]:
        return self.resized(max(self.size))

    def resized(self, long_side: int) -> NDArray[Any]:
        return _converted(self._source, long_side, VideoReformatter())


def _quarter_turns(source: VideoFrame) -> int:
    return round(source.rotation / 90) % 4


def _converted(source: VideoFrame, long_side: int, scaler: VideoReformatter) -> NDArray[Any]:
    scale = long_side / max(source.width, source.height)
    width, height = (max(1, round(side * scale)) for side in (source.width, source.height))
    converted = scaler.reformat(source, width, height, "bgr24", interpolation="AREA")
    return np.ascontiguousarray(np.rot90(converted.to_ndarray(), _quarter_turns(source)))


class FrameMaker:
    """Keeps one scaler for a whole source, since setting one up costs more than using it."""

    def __init__(self) -> None:
        self._scaler = VideoReformatter()

    def __call__(self, source: VideoFrame, time_ns: int) -> Frame:
        return Frame(time_ns, _converted(source, PREVIEW_PX, self._scaler), source)
