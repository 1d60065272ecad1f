"""Loading the models."""

from __future__ import annotations

import hashlib
import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import onnxruntime

from referee.errors import RefereeError

logger = logging.getLogger(__name__)
ACCELERATORS = tuple(f"{name}ExecutionProvider" for name in ("CUDA", "Dml", "OpenVINO", "CoreML"))
"""In order of choice. Others that ONNX Runtime lists are slow to start, or call a server."""
_CPU = "CPUExecutionProvider"


def _checked(path: Path) -> bytes:
    """A model with spoilt weights would load, and misread in silence."""
    with suppress(OSError):
        sums, packed = path.with_name("SHA256SUMS").read_bytes(), path.read_bytes()
        if hashlib.sha256(packed).hexdigest().encode() in sums.split():
            return packed
    raise RefereeError(f"The model {path} is missing or damaged. Install referee again.")


def _accelerators() -> list[str]:
    offered = onnxruntime.get_available_providers()
    is_wanted = os.environ.get("REFEREE_ACCELERATOR") != "off"
    return [name for name in ACCELERATORS if is_wanted and name in offered]


def load(path: Path, quick: bool = False, keeps_memory: bool = True) -> Any:
    """A session on one thread: the inputs are small, and the decoder needs the other cores.

    A `quick` one is on an accelerator if there is one, and otherwise in 8 bits if it has such a
    copy. One that `keeps_memory` holds on to what its largest input took.
    """
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = keeps_memory
    options.enable_mem_pattern = False  # It would keep a plan for every size of input.
    options.log_severity_level = 4
    for accelerator in _accelerators() if quick else ():
        packed = _checked(path)
        try:
            session = onnxruntime.InferenceSession(packed, options, providers=[accelerator, _CPU])
            if accelerator in session.get_providers():
                return session
            cause = "it did not start"
        except Exception as error:  # Offered is not working, and its errors share no base class.
            cause = str(error)
        logger.warning("%s is not used for %s: %s", accelerator, path.name, cause)
    small = path.with_suffix(".int8.onnx")
    packed = _checked(small if quick and small.exists() else path)
    return onnxruntime.InferenceSession(packed, options, providers=[_CPU])
