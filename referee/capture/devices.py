"""The cameras on this computer, and how each system's FFmpeg driver is asked for a mode."""

from __future__ import annotations

import logging
import re
import sys
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import av
import av.logging

logger = logging.getLogger(__name__)
DRIVER = {"darwin": "avfoundation", "win32": "dshow"}.get(sys.platform, "v4l2")
MOST_PIXELS, SMALL_PIXELS = 1920 * 1080, 1280 * 720
LEAST_FPS, SLOW_RAW_PIXELS = 24, 640 * 480
"""USB 2 carries no more than this uncompressed at 30 frames a second."""
_LIST_MODES = {
    "v4l2": {"list_formats": "all"},
    "dshow": {"list_options": "true"},
    "avfoundation": {"framerate": "0.1"},  # It lists what it has when it refuses a rate.
}
_MODE = {
    "dshow": r"(?:vcodec|pixel_format)=(?P<coding>\w+) .*max s=(?P<w>\d+)x(?P<h>\d+) fps=(?P<fps>[\d.]+)",  # noqa: E501
    "avfoundation": r"(?P<coding>)(?P<w>\d+)x(?P<h>\d+)@\[[\d.]+ (?P<fps>[\d.]+)\]fps",
}
_listening = threading.Lock()
logging.getLogger("libav").propagate = False  # Its messages can hold a stream's password.
logging.getLogger("libav").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Mode:
    """`fps` is the highest rate. Linux does not list it, and macOS does not list the `coding`."""

    width: int
    height: int
    fps: float | None
    coding: str

    def __str__(self) -> str:
        rate = f"at {self.fps:.0f} fps" if self.fps else ""
        return " ".join(filter(None, (f"{self.width}x{self.height}", rate, self.coding)))

    @property
    def merit(self) -> tuple[bool, bool, int, bool, float]:
        """Quick enough first, then the largest up to 1080p, then compressed, then the quickest."""
        pixels, packed = self.width * self.height, self.coding == "mjpeg"
        quick = self.fps >= LEAST_FPS if self.fps else packed or pixels <= SLOW_RAW_PIXELS
        fits = pixels <= MOST_PIXELS
        return quick, fits, pixels if fits else -pixels, packed, self.fps or 0


@dataclass(frozen=True)
class Device:
    """`name` stays the same from one evening to the next; `path` may not."""

    name: str
    path: str
    modes: tuple[Mode, ...]

    @property
    def best(self) -> Mode | None:
        return max(self.modes, key=lambda mode: (mode.merit, mode.width), default=None)


def parse_modes(driver: str, log: str) -> tuple[Mode, ...]:
    if driver == "v4l2":
        lines = re.findall(r"(?:Raw|Compressed) *: *(\w+) :.* :(.*)", log)
        modes = [
            Mode(int(width), int(height), None, coding)
            for coding, sizes in lines
            for width, height in re.findall(r"(\d+)(?:, \d+\})?x(?:\{\d+-)?(\d+)", sizes)
            if coding != "Unsupported"
        ]
    else:
        found = re.finditer(_MODE[driver], log)
        modes = [Mode(int(m["w"]), int(m["h"]), float(m["fps"]), m["coding"]) for m in found]
    return tuple(dict.fromkeys(modes))


def options_for(driver: str, mode: Mode | None) -> dict[str, str]:
    """Above 720p, more than 30 frames a second is more than a small laptop can watch and record."""
    if mode is None:
        return {"framerate": "30"}
    most = 60 if mode.width * mode.height <= SMALL_PIXELS else 30
    size = {"video_size": f"{mode.width}x{mode.height}"}
    if driver == "v4l2":  # The driver gives the nearest rate that it has.
        return {**size, "framerate": str(most), "input_format": mode.coding}
    if driver == "dshow":  # The size and the rate choose the coding.
        return {**size, "framerate": f"{min(most, mode.fps or most):g}", "rtbufsize": "64M"}
    return {**size, "framerate": f"{mode.fps:f}", "pixel_format": "nv12"}  # Only a listed rate.


def _modes(path: str) -> tuple[Mode, ...]:
    """FFmpeg tells them only in its log."""
    level = av.logging.get_level()
    av.logging.set_level(av.logging.INFO)
    try:
        with av.logging.Capture() as lines, suppress(av.FFmpegError, OSError):
            av.open(path, format=DRIVER, container_options=_LIST_MODES[DRIVER]).close()
    finally:
        av.logging.set_level(level)
    return parse_modes(DRIVER, "".join(message for _, _, message in lines))


@cache
def _warn_once(message: str) -> None:
    """The set-up page asks for the list every few seconds."""
    logger.warning("%s", message)


def _enumerate() -> list[av.DeviceInfo]:
    try:
        return av.enumerate_input_devices(DRIVER)
    except (av.FFmpegError, OSError, ValueError) as error:
        _warn_once(f"This computer's cameras cannot be listed: {error}")
        return []


def list_devices() -> list[Device]:
    devices: list[Device] = []
    seen: Counter[str] = Counter()
    with _listening:
        for info in sorted(_enumerate(), key=lambda info: (len(info.name), info.name)):
            is_video = "video" in (info.media_types or ["video"])
            if not is_video or info.description.startswith("Capture screen"):
                continue
            modes = _modes(path := f"video={info.name}" if DRIVER == "dshow" else info.name)
            if modes or DRIVER != "v4l2":  # Linux gives each camera a second node, for metadata.
                seen[name := info.description] += 1
                devices.append(Device(name + f" ({seen[name]})" * (seen[name] > 1), path, modes))
    return devices
