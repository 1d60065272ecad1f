"""One picture with its time."""

from __future__ import annotations

import threading
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from referee.capture.containers import PYAV
from referee.capture.sound import Sound

MOST_PREVIEW_PX, SMALL = 1100, 2
_FULL_RANGE, _BT709, _BT2020 = 2, 1, 9
"""FFmpeg's numbers for them."""
_RED_AND_BLUE = {_BT709: (0.2126, 0.0722), _BT2020: (0.2627, 0.0593)}
_BT601_RED_AND_BLUE = (0.299, 0.114)
Pixels = NDArray[Any]


class _Converter(threading.local):
    """Setting one up costs more than using it, and it cannot be shared between threads."""

    def __init__(self) -> None:
        self.reformat = VideoReformatter().reformat


_CONVERTER = _Converter()


@cache
def _to_bgr(colour_space: int, full_range: bool) -> NDArray[Any]:
    red, blue = _RED_AND_BLUE.get(colour_space, _BT601_RED_AND_BLUE)
    u, v, green = 2 * (1 - blue), 2 * (1 - red), 1 - red - blue
    mix = np.array([[1, u, 0], [1, -u * blue / green, -v * red / green], [1, 0, v]])
    if not full_range:
        mix *= 255 / np.array([219, 224, 224])
    return np.c_[mix, -mix @ (0 if full_range else 16, 128, 128)].astype(np.float32)  # type: ignore[no-any-return]


def halved(pixels: Pixels) -> Pixels:
    """Several times quicker than shrinking by any other factor."""
    height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
    if not height or not width:
        return pixels
    even = pixels[: 2 * height, : 2 * width]
    return cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)


@cache
def enlarging(times: float) -> NDArray[Any]:
    """The homography onto a picture that is so many times as large."""
    return np.array([[times, 0, (times - 1) / 2], [0, times, (times - 1) / 2], [0, 0, 1]])


def _scaled(plane: Pixels, size: tuple[int, int]) -> Pixels:
    while plane.shape[1] >= 2 * size[0] and plane.shape[0] >= 2 * size[1]:
        plane = halved(plane)
    return plane if plane.shape[::-1] == size else cv2.resize(plane, size)


def _preview(luma: Pixels) -> tuple[Pixels, int]:
    """With how many times smaller a side it is."""
    shrink = 1
    while max(luma.shape) > MOST_PREVIEW_PX:
        luma, shrink = halved(luma), shrink * 2
    return luma, shrink


@dataclass(frozen=True)
class Rotation:
    """How a file asks to be shown: rows for columns, and then either axis backwards."""

    transposed: bool = False
    steps: tuple[int, int] = (1, 1)

    @classmethod
    def of(cls, source: VideoFrame) -> Rotation:
        if (matrix := source.side_data.get("DISPLAYMATRIX")) is None:
            return cls()
        (a, b, _), (c, d, _), _ = np.frombuffer(matrix, np.int32).reshape(3, 3).tolist()
        down, across = (b, c) if abs(b) > abs(a) else (d, a)
        return cls(abs(b) > abs(a), (-1 if down < 0 else 1, -1 if across < 0 else 1))

    def __call__(self, plane: Pixels) -> Pixels:
        plane = cv2.transpose(plane) if self.transposed else plane
        way = {(-1, 1): 0, (1, -1): 1, (-1, -1): -1}.get(self.steps)
        return plane if way is None else cv2.flip(plane, way)


_AS_IT_IS = Rotation()
_ONE_THREAD: dict[str, Any] = {"threads": 1} if PYAV >= 18 else {}
"""Older PyAV, which macOS 13 is left with, has no such option and uses one."""


@dataclass(frozen=True, eq=False)
class Frame:
    """`time_ns` may be out by `doubt_ns` either way. Everything is the right way up.

    The picture stays as the decoder left it, and only the parts asked for are turned to colour.
    `preview` is its brightness, `shrink` times smaller a side; most frames need little more.
    `jpeg` is the picture as the camera sent it, if it sent it so. If the picture has just jumped,
    `frozen_ns` is since when it had stood. If it `was_repeated`, the source shows each picture
    more than once. `sounds` are what has been heard since the last frame, timed from this one.
    `skipped` is how many just before it were not decoded, since the table lay still.
    """

    time_ns: int
    preview: Pixels
    shrink: int
    _planes: tuple[Pixels, ...]
    colour_space: int
    full_range: bool
    doubt_ns: int = 0
    jpeg: bytes | None = None
    frozen_ns: int | None = None
    was_repeated: bool = False
    sounds: tuple[Sound, ...] = ()
    skipped: int = 0

    @classmethod
    def of(cls, source: VideoFrame, time_ns: int, turn: Rotation = _AS_IT_IS) -> Frame:
        if source.format.name not in ("yuv420p", "yuvj420p"):
            source = _CONVERTER.reformat(source, format="yuv420p", **_ONE_THREAD)
        rows = (
            np.asarray(p).reshape(-1, p.line_size)[: p.height, : p.width] for p in source.planes
        )
        planes = tuple(map(turn, rows))
        preview, shrink = _preview(planes[0])
        full_range = source.color_range == _FULL_RANGE or source.format.name == "yuvj420p"
        return cls(time_ns, preview, shrink, planes, source.colorspace, full_range)

    @classmethod
    def of_picture(cls, picture: Pixels, time_ns: int) -> Frame:
        """From BGR pixels."""
        return cls.of(VideoFrame.from_ndarray(picture, "bgr24"), time_ns)

    @property
    def heard(self) -> list[Sound]:
        """The frame's sounds, timed on the frame's clock."""
        return [sound.shifted(self.time_ns) for sound in self.sounds]

    @property
    def size(self) -> tuple[int, int]:
        """Width and height of the full picture."""
        return self._planes[0].shape[1], self._planes[0].shape[0]

    @property
    def picture(self) -> Pixels:
        return self.resized(max(self.size))

    @cached_property
    def small(self) -> Pixels:
        """In colour, SMALL times smaller a side than the preview."""
        height, width = (max(1, side // SMALL) for side in self.preview.shape)
        return self.cut((0, 0, *self.size), (width, height))

    @cached_property
    def cells(self) -> Pixels:
        """The preview in squares of 8 pixels, in which a sensor's noise is lost."""
        return halved(halved(halved(self.preview))).astype(np.float32)

    def for_encoding(self) -> VideoFrame:
        """Upright, and cut to even sides."""
        width, height = (side // 2 for side in self.size)
        luma, *chroma = self._planes
        parts = [luma[: 2 * height, : 2 * width], *(plane[:height, :width] for plane in chroma)]
        packed = np.concatenate([part.ravel() for part in parts]).reshape(-1, 2 * width)
        return VideoFrame.from_ndarray(packed, "yuv420p")

    def scaled(self, box: tuple[int, int, int, int], size: tuple[int, int]) -> Frame:
        """A frame of `size` that shows a box (left, top, right, bottom) of this one."""
        planes = []
        for plane, step in zip(self._planes, (1, 2, 2), strict=True):
            left, top, right, bottom, width, height = (-(-px // step) for px in (*box, *size))
            planes.append(_scaled(plane[top:bottom, left:right], (width, height)))
        preview, shrink = _preview(planes[0])
        return replace(self, preview=preview, shrink=shrink, _planes=tuple(planes))

    def resized(self, long_side: int) -> Pixels:
        scale = long_side / max(self.size)
        width, height = (max(1, round(side * scale)) for side in self.size)
        return self.cut((0, 0, *self.size), (width, height))

    def cut(self, box: tuple[int, int, int, int], size: tuple[int, int]) -> Pixels:
        """BGR pixels of a box (left, top, right, bottom) within the picture, scaled to `size`.

        The box is exact when its sides are multiples of 2 and of `shrink`.
        """
        small = size[0] * self.shrink <= box[2] - box[0]
        luma = (self.preview, self.shrink) if small else (self._planes[0], 1)
        parts = []
        for plane, step in (luma, (self._planes[1], 2), (self._planes[2], 2)):
            left, top, right, bottom = (
                box[0] // step,
                box[1] // step,
                *(-(-b // step) for b in box[2:]),
            )
            parts.append(_scaled(plane[top:bottom, left:right], size))
        return cv2.transform(cv2.merge(parts), _to_bgr(self.colour_space, self.full_range))

    def warped(self, onto: NDArray[Any], size: tuple[int, int], fine: int, grey: int) -> Pixels:
        """BGR pixels of `size`, with `grey` beyond the picture. The homography `onto` takes the
        picture to one that is `fine` times as large, at which brightness is sampled."""
        large = size[0] * fine, size[1] * fine
        beyond = grey if self.full_range else 16 + grey * 219 / 255
        luma = cv2.warpPerspective(self._planes[0], onto, large, borderValue=beyond)
        coarse = max(1, fine // 2)
        onto = enlarging(coarse / fine) @ onto @ enlarging(2)
        small = size[0] * coarse, size[1] * coarse
        chroma = (cv2.warpPerspective(p, onto, small, borderValue=128) for p in self._planes[1:])
        parts = [cv2.resize(p, size, interpolation=cv2.INTER_AREA) for p in (luma, *chroma)]
        return cv2.transform(cv2.merge(parts), _to_bgr(self.colour_space, self.full_range))
