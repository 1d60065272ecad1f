"""Scores as probabilities."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def softmax(scores: ArrayLike) -> NDArray[Any]:
    """Along the last axis."""
    raised = np.exp(scores - np.max(scores, -1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))


def sigmoid(logits: ArrayLike, limit: float = 20) -> Any:
    """Logits beyond the `limit` count as the limit, so the result is never exactly 0 or 1."""
    return 1 / (1 + np.exp(-np.clip(logits, -limit, limit)))
