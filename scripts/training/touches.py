"""Trains the network that spots touches and lifts, on clips from saved streams."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from referee.inference.spotting import STEPS_EACH_WAY
from referee.inference.touch_network import (
    IS_TO_COME,
    LAYERS,
    SECTORS,
    WAYS,
    Parameters,
    inputs,
    logits,
)
from scripts.training.muon import Muon
from scripts.training.touch_examples import Example, spoiled

CHANNELS, BATCH_STEPS, RATE, DECAY = 32, 900, 0.005, 0.1
ARM_STRAYS = math.radians(45)
"""A rate this near to the true way of the arm counts for its event."""
PRECISION = 0.3
"""What the moment and the way of an event count for, beside finding it."""
Tensors = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Batch:
    """Clips end to end. Each event has the `cells` that count for it, as indices into the flattened
    rates, a `mask` of those that do, and `targets` for its step and its sector. `empty` marks the
    rates that count for no event."""

    own: torch.Tensor
    shared: torch.Tensor
    cells: torch.Tensor
    mask: torch.Tensor
    step_targets: torch.Tensor
    way_targets: torch.Tensor
    empty: torch.Tensor

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Batch:
        own, shared = map(np.concatenate, zip(*(inputs(e.clip) for e in examples), strict=True))
        starts = np.cumsum([0, *(example.clip.steps for example in examples)])
        events = np.concatenate([example.events for example in examples])
        times = np.concatenate(
            [e.events["time"] + s for e, s in zip(examples, starts, strict=False)]
        )
        steps = times.round().astype(int)[:, None] + np.arange(-STEPS_EACH_WAY, STEPS_EACH_WAY + 1)
        cells = ((steps % len(own))[..., None] * SECTORS + np.arange(SECTORS)) * 2
        cells = cells + events["kind"][:, None, None]
        late, astray = steps - times[:, None], np.abs(np.angle(events["way"][:, None] / WAYS))
        apart = (late[..., None] / STEPS_EACH_WAY) ** 2 + (astray[:, None] / ARM_STRAYS) ** 2
        least = np.full(len(own) * SECTORS * 2, np.inf)
        np.minimum.at(least, cells, apart)
        mask = (apart == least[cells]) & (astray[:, None] < ARM_STRAYS)
        empty = ~np.broadcast_to(shared[..., [IS_TO_COME]] > 0, (len(own), SECTORS, 2)).ravel()
        empty[cells[mask]] = False
        targets = np.maximum(0, 1 - np.abs(late)), np.maximum(0, 1 - astray * SECTORS / math.tau)
        arrays = own, shared, cells, mask, *(t.astype("f4") for t in targets), empty
        return cls(*map(torch.from_numpy, arrays))

    def losses(self, parameters: Tensors) -> tuple[torch.Tensor, torch.Tensor]:
        """For finding the events and nothing else, and for placing them. Both are sums."""
        rates = torch.nn.functional.softplus(
            logits(parameters, self.own, self.shared, torch)
        ).ravel()
        own = rates[self.cells] * self.mask + 1e-9
        whole = own.sum((1, 2))
        finding = (rates * self.empty).sum() - torch.log(1e-4 - torch.expm1(-whole)).sum()
        shares = own / whole[:, None, None]
        placing = -(self.step_targets * torch.log(shares.sum(2) + 0.003)).sum()
        return finding, placing - (self.way_targets * torch.log(shares.sum(1) + 0.01)).sum() / 2


def _batches(examples: Sequence[Example]) -> Iterator[Batch]:
    batch: list[Example] = []
    for example in examples:
        batch.append(example)
        if sum(one.clip.steps for one in batch) >= BATCH_STEPS:
            yield Batch.of(batch)
            batch = []


def _untrained(first: Batch) -> Tensors:
    def weights(rows: int, columns: int = CHANNELS, gain: float = 0.4) -> torch.Tensor:
        return torch.randn(rows, columns) * gain / math.sqrt(rows)

    parameters = {
        "own": weights(first.own.shape[2], gain=2),
        "shared": weights(first.shared.shape[2], gain=1),
        "bias": torch.zeros(CHANNELS),
        "out": weights(CHANNELS, 2),
        "out bias": torch.full((2,), -7.0),
    }
    for number, reach in enumerate(LAYERS):
        parameters[f"layer {number}"] = weights(3 * CHANNELS)
        parameters[f"bias {number}"] = torch.zeros(CHANNELS)
        parameters |= {} if reach else {f"others {number}": weights(CHANNELS)}
    return parameters


def trained(
    fitting: Sequence[Example],
    choosing: Sequence[Example],
    passes: int,
    start: Parameters | None,
) -> Iterator[dict[str, NDArray[Any]]]:
    """The parameters after each pass over the `fitting` clips. The others are only reported on."""
    rng, checks = np.random.default_rng(0), list(_batches(choosing))
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    parameters = {k: torch.tensor(v) for k, v in start.items()} if start else _untrained(checks[0])
    every = [parameter.requires_grad_() for parameter in parameters.values()]
    inner = [p for p in every if p.ndim == 2 and p.shape[1] == CHANNELS]
    others = [p for p in every if all(p is not one for one in inner)]
    optimisers = Muon(inner, RATE, DECAY), torch.optim.Adam(others)
    for number in range(passes):
        shuffled = [spoiled(rng, fitting[n]) for n in rng.permutation(len(fitting))]
        count = sum(example.clip.steps for example in shuffled) / BATCH_STEPS
        for index, batch in enumerate(_batches(shuffled)):
            done = (number + index / count) / passes
            for group in (group for one in optimisers for group in one.param_groups):
                group["lr"] = RATE * min(done * 30 + 0.01, 1, (1 - done) * 1.2)
            finding, placing = batch.losses(parameters)
            (finding + PRECISION * placing).backward()
            torch.nn.utils.clip_grad_norm_(parameters.values(), 30)
            for optimiser in optimisers:
                optimiser.step()
                optimiser.zero_grad()
        with torch.no_grad():
            losses = np.sum([[float(loss) for loss in b.losses(parameters)] for b in checks], 0)
        each = losses / sum(len(batch.cells) for batch in checks)
        print(f"pass {number + 1}: finding {each[0]:.3f}, placing {each[1]:.3f}", flush=True)
        yield {name: tensor.detach().numpy().copy() for name, tensor in parameters.items()}
