"""Stopping as Ctrl+C does when the window is closed, or the system asks the program to end."""

from __future__ import annotations

import signal
from types import FrameType

NAMES = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
"""No system has them all."""


def stop_cleanly_on_signals() -> None:
    """A signal that is being ignored, as under nohup, still is. Only the first signal is acted on,
    since a closing terminal sends several."""
    numbers = [getattr(signal, name) for name in NAMES if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]

    def stop(_: int, frame: FrameType | None) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        on_ctrl_c = signal.getsignal(signal.SIGINT)
        (on_ctrl_c if callable(on_ctrl_c) else signal.default_int_handler)(signal.SIGINT, frame)

    for number in numbers:
        signal.signal(number, stop)
