"""Loading the models."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import onnxruntime

from referee.errors import RefereeError


def load(path: Path) -> Any:
    """A session on one thread: the inputs are small, and the decoder needs the other cores."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base class.
        raise RefereeError(
            f"The model {path} is missing or damaged. Install referee again."
        ) from error
