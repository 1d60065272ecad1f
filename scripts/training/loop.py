"""The training loop: fresh pictures, a checkpoint every few minutes, and export to ONNX."""

from __future__ import annotations

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from datasets.drawing.assets import Assets
from datasets.drawing.random_choices import Rng
from scripts.training.muon import Muon

CHECKPOINT_SECONDS = 180
WARM_UP_STEPS = 60
AVERAGING = 0.99
"""What is exported is a running mean of the weights, which is steadier than the last of them."""
POOL_SIZE = 30_000
Batch = dict[str, Tensor]


class Task(Protocol):
    """One model, with its examples and its loss."""

    net: nn.Module
    batch_size: int
    outputs: tuple[str, ...]
    free_axes: dict[int, str]

    def example(self, rng: Rng, assets: Assets) -> Any: ...
    def batch(self, rng: Rng, examples: Sequence[Any]) -> Batch: ...
    def losses(self, batch: Batch) -> dict[str, Tensor]: ...


def as_tensor(pictures: Sequence[Any]) -> Tensor:
    return torch.from_numpy(np.stack(pictures))


def recolour(pixels: Tensor) -> Tensor:
    """A slightly different lamp for each picture, so that none is seen twice the same."""
    gain = 1 + 0.04 * torch.randn(len(pixels), 3, 1, 1, device=pixels.device)
    return pixels * gain + 0.03 * torch.randn_like(gain)


@dataclass(frozen=True)
class Plan:
    """It ends after `steps` or `minutes`, whichever comes first. `rate` is the highest learning
    rate. Drawing a picture costs as much as learning from it, so each is shown about `reuse` times.
    """

    steps: int
    minutes: float
    rate: float
    reuse: int
    workers: int
    half: bool
    seed: int


class _Batches(IterableDataset[Batch]):
    """Each worker gathers assets of its own."""

    def __init__(self, task: Task, gather: Callable[[Rng], Assets], plan: Plan, step: int) -> None:
        self.task, self.gather, self.seed, self.reuse = task, gather, [plan.seed, step], plan.reuse

    def __iter__(self) -> Iterator[Batch]:
        worker, size = get_worker_info(), self.task.batch_size
        rng = np.random.default_rng([*self.seed, worker.id if worker else 0])
        assets = self.gather(rng)
        pool: deque[Any] = deque(maxlen=POOL_SIZE)
        while True:
            count = size if len(pool) < 20 * size else size // self.reuse
            fresh = [self.task.example(rng, assets) for _ in range(count)]
            pool.extend(fresh)
            # Leaning to the recent ones keeps the first pictures from being shown most.
            ages = (len(pool) * rng.random(size - count) ** 1.5).astype(int)
            yield self.task.batch(rng, fresh + [pool[-1 - age] for age in ages])


def _optimisers(net: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    learning = [p for p in net.parameters() if p.requires_grad]
    hidden = [p for p in learning if p.ndim > 1 and 32 <= len(p) <= p[0].numel()]
    rest = [p for p in learning if all(p is not h for h in hidden)]
    return [Muon(hidden, rate, 0.05), torch.optim.AdamW(rest, rate / 3, weight_decay=0)]


def export(task: Task, net: nn.Module, sample: Tensor, path: Path) -> None:
    """Weights keep their names, for `start_from`. ONNX Runtime folds them when it loads them."""
    axes = {"pictures": task.free_axes} | {name: {0: "n"} for name in task.outputs}
    draft = path.with_suffix(".draft")
    torch.onnx.export(
        net.eval(), (sample[:1],), draft, dynamo=False, opset_version=17, do_constant_folding=False,
        input_names=["pictures"], output_names=list(task.outputs), dynamic_axes=axes,
    )  # fmt: skip
    draft.replace(path)


def start_from(net: nn.Module, model: Path) -> None:
    """Takes the weights of an exported model, so that training can go on with no checkpoint.
    The numbered reader's `digits` are new to it if it starts from the ordinary one."""
    stored = {t.name: numpy_helper.to_array(t) for t in onnx.load(model).graph.initializer}
    for name, values in net.state_dict().items():
        if not values.is_floating_point() or (name.startswith("digits.") and name not in stored):
            continue
        if name not in stored or stored[name].shape != values.shape:
            raise ValueError(f"{model} is another kind of model: it has no {name} of this size")
        values.copy_(torch.tensor(stored[name]))


def train(task: Task, gather: Callable[[Rng], Assets], folder: Path, plan: Plan) -> Path:
    """Goes on from the folder's checkpoint. Returns the ONNX file."""
    steps, half, began = plan.steps, plan.half, time.monotonic()
    device = torch.device(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    net = task.net.to(device, memory_format=torch.channels_last)
    optimisers, done = _optimisers(net, plan.rate), 0
    checkpoint, exported = folder / "checkpoint.pt", folder / "model.onnx"
    folder.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        saved = torch.load(checkpoint, device)
        net.load_state_dict(saved["net"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        done = saved["step"]
    # The pool must have a process of its own. Here, each small picture that it keeps would split a
    # block that PyTorch has just freed, and the heap would grow by megabytes at every step.
    batches = DataLoader(_Batches(task, gather, plan, done), None, num_workers=max(1, plan.workers))
    mean = AveragedModel(net, multi_avg_fn=get_ema_multi_avg_fn(AVERAGING), use_buffers=True)
    sums: Counter[str] = Counter()
    since, saved_at = done, time.monotonic()
    net.train()
    for step, drawn in zip(range(done + 1, steps + 1), batches, strict=False):
        batch = {name: values.to(device) for name, values in drawn.items()}
        with torch.autocast(device.type, torch.bfloat16, enabled=half):
            losses = task.losses(batch)
        net.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 10)
        left = max(0, 1 - max(step / steps, (time.monotonic() - began) / 60 / plan.minutes))
        share = min((step - done) / WARM_UP_STEPS, 1, left / 0.7 + 0.01)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * share
            with torch.autocast(device.type, torch.bfloat16, enabled=half):
                optimiser.step()
        mean.update_parameters(net)
        sums.update({name: loss.item() for name, loss in losses.items()})
        seconds = time.monotonic() - saved_at
        if seconds > CHECKPOINT_SECONDS or not left:
            states = [optimiser.state_dict() for optimiser in optimisers]
            draft = checkpoint.with_suffix(".draft")
            torch.save({"net": net.state_dict(), "optimisers": states, "step": step}, draft)
            draft.replace(checkpoint)
            export(task, mean.module, batch["pictures"], exported)
            means = " ".join(f"{name} {total / (step - since):.3f}" for name, total in sums.items())
            print(
                f"step {step}/{steps}, {(step - since) / seconds:.2f} a second: {means}", flush=True
            )
            sums.clear()
            since, saved_at = step, time.monotonic()
        if not left:
            break
    return exported
