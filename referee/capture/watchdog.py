"""Reading a camera whose driver may never return."""

from __future__ import annotations

import queue
import threading
from contextlib import closing, suppress

from referee.capture.frame import Frame
from referee.capture.source import Frames

OPENING_S, SILENT_S = 20.0, 3.0
"""Windows can take 12 s to open a camera."""


def until_silent(frames: Frames) -> Frames:
    """The same frames, ending when they stop coming. On macOS, FFmpeg waits for ever for a camera
    that has been unplugged; the thread that reads it is then left behind."""
    waiting: queue.Queue[Frame | Exception | None] = queue.Queue(4)
    is_over = threading.Event()

    def put(item: Frame | Exception | None) -> None:
        while not is_over.is_set():
            with suppress(queue.Full):
                return waiting.put(item, timeout=0.1)
        return None

    def read() -> None:
        try:
            with closing(frames):
                for frame in frames:
                    put(frame)
                    if is_over.is_set():
                        return
            put(None)
        except Exception as error:
            put(error)

    (reader := threading.Thread(target=read, name="camera", daemon=True)).start()
    try:
        with suppress(queue.Empty):
            item = waiting.get(timeout=OPENING_S)
            while item is not None:
                if isinstance(item, Exception):
                    raise item
                yield item
                item = waiting.get(timeout=SILENT_S)
    finally:
        is_over.set()
        reader.join(0.5)  # So that the camera is free to be opened again.
