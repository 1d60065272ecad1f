"""The cameras on this computer, and how each system's FFmpeg driver is asked for a mode."""

from __future__ import annotations

import logging
import re
import sys
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av
import av.logging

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
_known_modes: dict[tuple[str, str], tuple[Mode, ...]] = {}
_VIRTUAL = re.compile(r"virtual|@device_sw_|loopback|dummy|desk view|\bobs\b", re.IGNORECASE)
LINUX_CAMERAS = Path("/sys/class/video4linux")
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
    def most_fps(self) -> int:
        """Above 720p, more than 30 is more than a small laptop can watch and record."""
        return 60 if self.width * self.height <= SMALL_PIXELS else 30

    @property
    def merit(self) -> tuple[bool, bool, int, bool, float]:
        """Quick enough first, then the largest up to 1080p, then compressed, then the rate that is
        nearest to the most that is wanted."""
        pixels, packed = self.width * self.height, self.coding == "mjpeg"
        quick = self.fps >= LEAST_FPS if self.fps else packed or pixels <= SLOW_RAW_PIXELS
        fits = pixels <= MOST_PIXELS
        return (
            quick,
            fits,
            pixels if fits else -pixels,
            packed,
            -abs((self.fps or 0) - self.most_fps),
        )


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
    if mode is None:
        return {"framerate": "30"}
    most = mode.most_fps
    size = {"video_size": f"{mode.width}x{mode.height}"}
    if driver == "v4l2":  # The driver gives the nearest rate that it has.
        return {**size, "framerate": str(most), "input_format": mode.coding}
    if driver == "dshow":  # The size and the rate choose the coding.
        return {**size, "framerate": f"{min(most, mode.fps or most):g}", "rtbufsize": "64M"}
    return {**size, "framerate": f"{mode.fps:f}", "pixel_format": "nv12"}  # Only a listed rate.


def _log_of(path: str, options: dict[str, str]) -> str:
    """FFmpeg tells what it finds only in its log, and then refuses to open."""
    level = av.logging.get_level()
    av.logging.set_level(av.logging.INFO)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as lines, suppress(av.FFmpegError, OSError):
            av.open(path, format=DRIVER, container_options=options).close()
    finally:
        av.logging.set_level(level)
    return "".join(message for _, _, message in lines)


def parse_devices(driver: str, log: str) -> list[tuple[str, str]]:
    """Each camera's name and path."""
    if driver == "dshow":
        found = re.findall(r'"(.*)" \((.*)\)\s+Alternative name "(.*)"', log)
        return [(name, f"video={path}") for name, kinds, path in found if kinds != "audio"]
    found = re.findall(r"\[(\d+)\] (.+?)(?: +\[uid:.*)?$", log.partition("audio devices")[0], re.M)
    return [(name, number) for number, name in found if not name.startswith("Capture screen")]


def _cameras() -> list[tuple[str, str]]:
    """FFmpeg's own call for this fails on Windows if there is no microphone. Its log does not."""
    if DRIVER != "v4l2":
        return parse_devices(DRIVER, _log_of("", {"list_devices": "true"}))
    nodes = sorted(LINUX_CAMERAS.glob("video*/name"), key=lambda p: (len(str(p)), p))
    return [
        (node.read_text("utf-8", "replace").strip(), f"/dev/{node.parent.name}") for node in nodes
    ]


def list_devices() -> list[Device]:
    """Real cameras come before virtual ones. Asking a camera for its modes opens it, which can
    disturb one that is in use, so each is asked once for as long as it stays plugged in."""
    devices: list[Device] = []
    seen: Counter[str] = Counter()
    with _listening:
        cameras = _cameras()
        for gone in _known_modes.keys() - cameras:
            del _known_modes[gone]
        for name, path in sorted(cameras, key=lambda c: bool(_VIRTUAL.search(" ".join(c)))):
            if not (modes := _known_modes.get((name, path))):
                modes = _known_modes[name, path] = parse_modes(
                    DRIVER, _log_of(path, _LIST_MODES[DRIVER])
                )
            if modes or DRIVER != "v4l2":  # Linux gives each camera a second node, for metadata.
                seen[name] += 1
                devices.append(Device(name + f" ({seen[name]})" * (seen[name] > 1), path, modes))
    return devices
