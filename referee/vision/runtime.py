"""Loading the models."""

from __future__ import annotations

import hashlib
import logging
import os
import time
import timeit
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from referee.bundled import MODELS
from referee.errors import RefereeError
from referee.game.cards import Deck
from referee.vision.model_io import motion_input

# It is read as ONNX Runtime loads, before any call could turn its reports to Microsoft off.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

logger = logging.getLogger(__name__)
ACCELERATORS = tuple(f"{name}ExecutionProvider" for name in ("CUDA", "Dml", "OpenVINO", "CoreML"))
"""In order of choice. Others that ONNX Runtime lists are slow to start, or call a server."""
MOST_ERROR, SAMPLE_PX = 0.02, 192
"""The first is a share of an output's largest value."""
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


def _sample(session: Any) -> dict[str, Any]:
    """A card on a table, in the shape that the model takes."""
    picture = np.full((SAMPLE_PX, SAMPLE_PX, 3), (60, 110, 50), np.uint8)
    cv2.rectangle(picture, (60, 45), (130, 145), (240, 240, 240), -1)
    cv2.putText(picture, "7", (64, 70), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (30, 30, 200), 2)
    cv2.circle(picture, (95, 95), 12, (30, 30, 200), -1)
    (given,) = session.get_inputs()
    if given.shape[-1] != 3:  # The motion model takes three frames, plane by plane.
        frames = picture, np.roll(picture, 8, 1), np.full_like(picture, picture[0, 0])
        return {given.name: motion_input([p for frame in frames for p in cv2.split(frame)])[None]}
    height, width = (n if isinstance(n, int) else SAMPLE_PX for n in given.shape[1:3])
    return {given.name: cv2.resize(picture, (width, height))[None]}


def _unfit(session: Any, exact: Any, usual: Any) -> str | None:
    """Why not to use it, beside the processor's `exact` model and the `usual` one for film."""
    sample = _sample(exact)
    for own, right in zip(session.run(None, sample), exact.run(None, sample), strict=True):
        if not np.abs(own - right).max() <= MOST_ERROR * max(1, np.abs(right).max()):
            return "its answer is not the processor's"
    is_quicker = _seconds(session, sample) < _seconds(usual, sample)
    return None if is_quicker else "the processor is quicker"


def _seconds(session: Any, sample: dict[str, Any]) -> float:
    return min(timeit.repeat(lambda: session.run(None, sample), timer=time.perf_counter, number=1))


def model_for(name: str, deck: Deck) -> Path:
    """Numbered cards have models of their own, so that neither kind costs the other anything."""
    return MODELS / f"{'numbered-' * deck.is_numbered}{name}.onnx"


def load(path: Path, quick: bool = False, keeps_memory: bool = True) -> Any:
    """A session on one thread: the inputs are small, and the decoder needs the other cores.

    A `quick` one is in 8 bits if it has such a copy, or on an accelerator that proves right and
    quicker. One that `keeps_memory` holds on to what its largest input took.
    """
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = keeps_memory
    options.enable_mem_pattern = False  # It would keep a plan for every size of input.
    options.log_severity_level = 4

    def session(model: Path, *accelerator: str) -> Any:
        return onnxruntime.InferenceSession(
            _checked(model), options, providers=[*accelerator, _CPU]
        )

    small = path.with_suffix(".int8.onnx")
    usual = session(small if quick and small.exists() else path)
    for accelerator in _accelerators() if quick else ():
        exact = session(path)
        try:
            tried = session(path, accelerator)
            has_started = accelerator in tried.get_providers()
            cause = _unfit(tried, exact, usual) if has_started else "it did not start"
        except Exception as error:  # Offered is not working, and its errors share no base class.
            cause = str(error)
        if cause is None:
            return tried
        logger.warning("%s is not used for %s: %s.", accelerator, path.name, cause)
    return usual
