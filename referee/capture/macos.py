"""macOS tells a program of cameras that come and go only while its main thread's run loop turns."""

from __future__ import annotations

import ctypes
from collections.abc import Callable

_CORE_FOUNDATION = "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation"


def run_loop_turner() -> Callable[[], object]:
    """Gives a function that handles what is waiting, and returns. Call it on the main thread."""
    library = ctypes.CDLL(_CORE_FOUNDATION)
    run = library.CFRunLoopRunInMode
    run.argtypes, run.restype = (ctypes.c_void_p, ctypes.c_double, ctypes.c_bool), ctypes.c_int32
    mode = ctypes.c_void_p.in_dll(library, "kCFRunLoopDefaultMode")
    return lambda: run(mode, 0, False)
