"""Loading the models."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import onnxruntime

from referee.errors import RefereeError


def _checked(path: Path) -> bytes:
    """A model with spoilt weights would load, and misread in silence."""
    with suppress(OSError):
        sums, packed = path.with_name("SHA256SUMS").read_bytes(), path.read_bytes()
        if hashlib.sha256(packed).hexdigest().encode() in sums.split():
            return packed
    raise RefereeError(f"The model {path} is missing or damaged. Install referee again.")


def load(path: Path, keeps_memory: bool = True) -> Any:
    """A session on one thread: the inputs are small, and the decoder needs the other cores.

    One that `keeps_memory` is quicker, but holds what its largest input took.
    """
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = keeps_memory
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(_checked(path), options, providers=["CPUExecutionProvider"])
