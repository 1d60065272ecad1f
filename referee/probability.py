"""Scores as probabilities."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def softmax(scores: ArrayLike) -> NDArray[Any]:
    """Along the last axis."""
    scores = np.asarray(scores)
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))


def sigmoid(logits: ArrayLike) -> Any:
    """Logits beyond 20 count as 20, so the result is never exactly 0 or 1."""
    return 1 / (1 + np.exp(-np.minimum(np.maximum(logits, -20), 20)))
