"""Telling what kind of source a name stands for."""

from __future__ import annotations

import os
import re
from pathlib import Path

from referee.capture.camera import PREFIX, Camera
from referee.capture.devices import list_devices
from referee.capture.phone import PhoneCamera
from referee.capture.source import Source
from referee.capture.stream import Stream
from referee.capture.video_file import VideoFile

NO_CAMERA = "none"


def open_source(name: str) -> Source | None:
    """A camera's number, name or device, a stream's address, a phone, or a file.

    A file is checked at once. Nothing live is touched until its frames are asked for.
    """
    if name == NO_CAMERA:
        return None
    if name == PhoneCamera.address:
        return PhoneCamera()
    if "://" in name:
        return Stream(name)
    if re.fullmatch(r"[0-9]{1,3}", name) or name.startswith((PREFIX, "/dev/video", "/dev/v4l/")):
        return Camera(name.removeprefix(PREFIX))
    if not os.path.exists(name) and name in (d.name for d in list_devices()):  # noqa: PTH110
        return Camera(name)
    return VideoFile(Path(name))
