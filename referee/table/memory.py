"""Keeping a long evening's memory level. Only glibc needs, or has, these calls.

It gives each thread a heap of its own and keeps what is freed there, so every thread that has ever
handled a frame holds on to its own peak.
"""

from __future__ import annotations

import ctypes
import gc
from contextlib import suppress

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before any thread starts."""
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").mallopt(_M_ARENA_MAX, 1)


def hand_back() -> None:
    """What the last round left behind. It takes a few hundredths of a second."""
    gc.collect()
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)
