"""Loading the models."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from referee.bundled import MODELS
from referee.errors import RefereeError
from referee.game.cards import Deck

# It is read as ONNX Runtime loads, before any call could turn its reports to Microsoft off.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime


def _checked(path: Path) -> bytes:
    """A model with spoilt weights would load, and misread in silence."""
    with suppress(OSError):
        sums, packed = path.with_name("SHA256SUMS").read_bytes(), path.read_bytes()
        if hashlib.sha256(packed).hexdigest().encode() in sums.split():
            return packed
    raise RefereeError(f"The model {path} is missing or damaged. Install referee again.")


def model_for(name: str, deck: Deck) -> Path:
    """Numbered cards have models of their own, so that neither kind costs the other anything."""
    return MODELS / f"{'numbered-' * deck.is_numbered}{name}.onnx"


def load(path: Path, quick: bool = False, keeps_memory: bool = True) -> Any:
    """A session on one thread: the inputs are small, and the decoder needs the other cores.

    A `quick` one is in 8 bits if it has such a copy. One that `keeps_memory` holds on to what its
    largest input took.
    """
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = keeps_memory
    options.enable_mem_pattern = False  # It would keep a plan for every size of input.
    options.log_severity_level = 4

    small = path.with_suffix(".int8.onnx")
    packed = _checked(small if quick and small.exists() else path)
    return onnxruntime.InferenceSession(packed, options, providers=["CPUExecutionProvider"])
