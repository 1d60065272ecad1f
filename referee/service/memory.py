"""Keeping a long evening's memory level. Only glibc needs, or has, these calls.

It gives each thread a heap of its own and keeps what is freed there, so every thread that has ever
handled a frame holds on to its own peak.
"""

from __future__ import annotations

import ctypes
import gc
import platform

_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL("libc.so.6") if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Call it before any thread starts."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    """Returns freed memory to the system. It takes a few hundredths of a second."""
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
