"""The Muon optimiser for convolutions.

PyTorch's own takes only matrices, and works in bfloat16, which most laptop CPUs lack.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9


def _orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps towards the nearest orthogonal matrix."""
    x: Tensor = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x


class Muon(torch.optim.Optimizer):
    """Steps are scaled to AdamW's size, so one learning rate serves both."""

    def __init__(self, weights: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                speed = self.state[weight].setdefault("speed", torch.zeros_like(weight.grad))
                speed.mul_(MOMENTUM).add_(weight.grad)
                update = _orthogonal((weight.grad + MOMENTUM * speed).flatten(1))
                size = 0.2 * max(update.shape) ** 0.5
                weight.data.mul_(1 - group["lr"] * group["weight_decay"])
                weight.data.sub_(update.reshape(weight.shape), alpha=group["lr"] * size)
