"""Webcams."""

from __future__ import annotations

import logging
import os
import struct
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace

import av
import cv2

from referee.capture import devices
from referee.capture.clock import LiveClock
from referee.capture.devices import Device
from referee.capture.frame import Frame
from referee.capture.source import Frames, Source
from referee.capture.stream import live_frames
from referee.capture.watchdog import until_silent
from referee.errors import RefereeError

logger = logging.getLogger(__name__)
PREFIX = "camera:"
_GET_CONTROL, _SET_CONTROL, _AUTOFOCUS = 0xC008561B, 0xC008561C, 0x9A090C
"""From linux/videodev2.h."""


def _swap_autofocus(path: str, value: int) -> int | None:
    """Returns what it was, or None if this system or camera has no such control."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError), open(path, "rb+", buffering=0) as device:  # noqa: PTH123
            before = fcntl.ioctl(device, _GET_CONTROL, struct.pack("Ii", _AUTOFOCUS, 0))
            fcntl.ioctl(device, _SET_CONTROL, struct.pack("Ii", _AUTOFOCUS, value))
            return int(struct.unpack("Ii", before)[1])
    return None


class Camera(Source):
    """It is looked for again at each connection: one that is plugged back in may have moved."""

    def __init__(self, which: str) -> None:
        """`which` is its name, its number in the list, or its device."""
        self.name = f"camera {which}" if which.isdecimal() else which
        self.address: str | None = PREFIX + which
        self._which, self._path = which, ""
        self._autofocus: int | None = None

    def check(self) -> None:
        self._find()

    def _find(self) -> tuple[int, Device]:
        for number, device in enumerate(devices.list_devices()):
            if self._which in (str(number), device.name) or (
                os.path.realpath(self._which) == device.path
            ):
                self.name = self._which = device.name
                self.address, self._path = PREFIX + device.name, device.path
                return number, device
        raise RefereeError(
            f"Cannot open {self.name}. Plug it in and allow camera access; "
            "`referee cameras` lists those that there are."
        )

    def hold_focus(self, held: bool) -> None:
        if held and self._autofocus is None:
            self._autofocus = _swap_autofocus(self._path, 0)
        elif not held and self._autofocus is not None:
            _swap_autofocus(self._path, self._autofocus)
            self._autofocus = None

    def frames(self) -> Frames:
        number, device = self._find()
        # macOS gives only the rates that it lists, which may all be too high.
        least_ns, last_ns = 0.7e9 / (device.best.most_fps if device.best else 60), None
        is_too_quick = (
            devices.DRIVER == "avfoundation"
            and device.best
            and (device.best.fps or 0) > 1.5 * device.best.most_fps
        )
        with closing(until_silent(self._read(number, device))) as frames:
            for frame in frames:
                if not is_too_quick or last_ns is None or frame.time_ns - last_ns >= least_ns:
                    last_ns = frame.time_ns
                    yield frame
        raise RefereeError(f"{self.name} stopped sending. Check its cable.")

    def _read(self, number: int, device: Device) -> Frames:
        options = devices.options_for(devices.DRIVER, device.best)
        try:
            container = av.open(device.path, format=devices.DRIVER, container_options=options)
        except (av.FFmpegError, OSError) as error:
            cause = error.strerror
            yield from self._by_opencv(number, device, cause)
        else:
            yield from live_frames(container, self.name)

    def _by_opencv(self, number: int, device: Device, cause: str | None) -> Frames:
        """For a camera that FFmpeg cannot open. Its frames are timed as they arrive."""
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        # Elsewhere it takes a number, which is surely the same camera only if there is one.
        is_known = devices.DRIVER == "v4l2" or len(devices.list_devices()) == 1
        capture, clock = cv2.VideoCapture(), LiveClock()
        if not (is_known and capture.open(device.path if devices.DRIVER == "v4l2" else number)):
            raise RefereeError(
                f"Cannot open {self.name}. Close other programs that use it, and allow access."
            )
        logger.warning(
            "FFmpeg cannot open %s: %s. OpenCV is used, whose frames are timed less exactly.",
            self.name,
            cause,
        )
        try:
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
            capture.set(cv2.CAP_PROP_FPS, 30)
            while capture.grab():
                time_ns = clock.time_ns(None, time.perf_counter_ns())
                whole, picture = capture.retrieve()
                if whole:
                    yield replace(Frame.of_picture(picture, time_ns), doubt_ns=clock.doubt_ns)
        finally:
            capture.release()
