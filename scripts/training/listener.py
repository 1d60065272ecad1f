"""The listener: marks where a call begins in two seconds of sound.

    python -m scripts.training.listener WHISPER_TINY.safetensors VOICES.npz

Synthetic voices are too few to learn speech from. So the sound goes through the encoder of Whisper
tiny, which has heard real people. The layers after it are trained first. Then its own upper layers
are tuned, gently and on sound that they hear only once, to short windows and to people talking over
each other.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from datasets.drawing.random_choices import Rng, pick
from datasets.speech import room, voices
from referee.capture.sound import RATE, Samples
from referee.tracking.listener import CALLS, STEP, WINDOW

WIDTH, HEADS, LAYERS, MELS, FFT = 384, 6, 4, 80, 400
STEPS, BATCH, TUNED_LAYERS = WINDOW // STEP, 32, 3
LEAD_IN = RATE // 2
"""Sound before the window, whose echo falls in it."""
ASKED = slice(8, 52)
"""The steps at which a call's start has some sound before it, and the whole word after."""


def _mel_filters() -> Tensor:
    """Slaney's, as Whisper was trained with."""
    mels = np.linspace(0, 15 + 27 * np.log(8) / np.log(6.4), MELS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * 6.4 ** ((mels - 15) / 27))
    hertz = np.linspace(0, RATE / 2, FFT // 2 + 1)
    three = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return torch.tensor(
        np.array([np.interp(hertz, e, (0, 2 / (e[2] - e[0]), 0)) for e in three]),
        dtype=torch.float32,
    )


class _Block(nn.Module):
    """Its names are those of Whisper's weights."""

    def __init__(self) -> None:
        super().__init__()
        self.self_attn = nn.ModuleDict(
            {f"{n}_proj": nn.Linear(WIDTH, WIDTH, n != "k") for n in ("q", "k", "v", "out")}
        )
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, steps: Tensor) -> Tensor:
        normed = self.self_attn_layer_norm(steps)
        heads = (
            self.self_attn[f"{n}_proj"](normed)
            .view(-1, STEPS, HEADS, WIDTH // HEADS)
            .transpose(1, 2)
            for n in "qkv"
        )
        mixed = functional.scaled_dot_product_attention(*heads).transpose(1, 2)
        steps = steps + self.self_attn["out_proj"](mixed.reshape(-1, STEPS, WIDTH))
        return steps + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(steps))))


class _Encoder(nn.Module):
    def __init__(self, weights: Path) -> None:
        super().__init__()
        self.conv1, self.conv2 = nn.Conv1d(MELS, WIDTH, 3, 1, 1), nn.Conv1d(WIDTH, WIDTH, 3, 2, 1)
        self.layers = nn.Sequential(*(_Block() for _ in range(LAYERS)))
        self.layer_norm = nn.LayerNorm(WIDTH)
        stored = {k.removeprefix("model.encoder."): v for k, v in load_file(weights).items()}
        self.load_state_dict({name: stored[name] for name in self.state_dict()})
        turns = torch.outer(torch.arange(FFT // 2 + 1), torch.arange(FFT)) * 2 * torch.pi / FFT
        waves = torch.cat([turns.cos(), turns.sin()]) * torch.hann_window(FFT)
        self.waves, self.mels = waves[:, None], _mel_filters()
        self.places = stored["embed_positions.weight"][:STEPS].clone()

    def forward(self, sound: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            sound = sound / (sound.abs().amax(1, True) + 1e-4) / 2
            parts = functional.conv1d(sound[:, None], self.waves, None, STEP // 2, FFT // 2)[
                ..., :-1
            ]
            real, imaginary = (parts**2).chunk(2, 1)
            logs = (self.mels @ (real + imaginary)).clamp(min=1e-10).log10()
            logs = torch.maximum(logs, logs.amax((1, 2), True) - 8) / 4 + 1
        steps = functional.gelu(self.conv2(functional.gelu(self.conv1(logs)))).transpose(1, 2)
        return self.layer_norm(self.layers(steps + self.places))


class _Head(nn.Module):
    def __init__(self, width: int = 96) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Dropout(0.15), nn.Linear(WIDTH, width), nn.ReLU())
        self.wider = nn.ModuleList(
            nn.Sequential(
                nn.Conv1d(width, width, 5, 1, 2 * gap, gap), nn.BatchNorm1d(width), nn.ReLU()
            )
            for gap in (1, 3, 9, 4, 1)
        )
        self.last = nn.Conv1d(width, len(CALLS), 1)
        nn.init.constant_(self.last.bias, -5)

    def forward(self, steps: Tensor) -> Tensor:
        steps = self.first(steps).transpose(1, 2)
        for widen in self.wider:
            steps = steps + widen(steps)
        return self.last(steps).float()


def _example(
    rng: Rng, calls: Sequence[tuple[int, Samples]], talk: Sequence[Samples]
) -> tuple[Samples, Any]:
    """A window, and the heat of each call's start. Other words are shouted just as calls are."""
    sound = room.chatter(rng, talk, LEAD_IN + WINDOW) * pick(rng, (0.02, 0.3, 0.6, 1))
    heat = np.zeros((len(CALLS), STEPS), np.float32)
    if (luck := rng.random()) < 0.85:
        word, said = pick(rng, calls) if luck < 0.4 else (-1, pick(rng, talk))
        at = round(
            rng.uniform(-10, ASKED.stop + 4) * STEP
            if rng.random() < 0.2
            else rng.uniform(ASKED.start, ASKED.stop) * STEP
        )
        room.with_call(rng, sound, said, LEAD_IN + at)
        if word >= 0:
            heat[word] = np.exp(-(((np.arange(STEPS) - at / STEP) / 3) ** 4))
    return room.recorded(rng, sound)[LEAD_IN:], heat


def _examples(path: Path, seed: int, batches: int) -> Iterator[tuple[Tensor, Tensor]]:
    rng, (calls, talk) = np.random.default_rng(seed), voices.load(path)
    for _ in range(batches):
        sounds, heats = zip(*(_example(rng, calls, talk) for _ in range(BATCH)), strict=True)
        yield torch.from_numpy(np.stack(sounds)), torch.from_numpy(np.stack(heats))


def _encoded(encoder: _Encoder, path: Path, batches: int) -> tuple[Tensor, Tensor]:
    with torch.no_grad(), torch.autocast("cpu"):
        parts = [
            (encoder(sounds).bfloat16(), heats) for sounds, heats in _examples(path, 0, batches)
        ]
    features, heats = zip(*parts, strict=True)
    return torch.cat(features), torch.cat(heats)


def _train(
    net: nn.Module,
    rates: dict[nn.Module, float],
    batches: Iterable[tuple[Tensor, Tensor]],
    count: int,
) -> None:
    net.requires_grad_(False)
    groups = [{"params": part.requires_grad_().parameters()} for part in rates]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [*rates.values()], count, pct_start=0.1
    )
    surprise, total = functional.binary_cross_entropy_with_logits, 0.0
    for step, (given, heats) in enumerate(batches, 1):
        with torch.autocast("cpu"):
            logits, heats = net(given.float())[..., ASKED], heats[..., ASKED]
        # Each window is judged by its highest answer too, as it is in use.
        loss = surprise(logits, heats, reduction="sum") / 6
        loss += surprise(logits.amax(2), heats.amax(2), reduction="sum")
        optimiser.zero_grad()
        (loss / BATCH).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 3)
        optimiser.step()
        schedule.step()
        total += loss.item() / BATCH / 200
        if step % 200 == 0:
            print(f"step {step}/{count}: {total:.3f}", flush=True)
            total = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("whisper", type=Path, help="model.safetensors of openai/whisper-tiny")
    parser.add_argument("voices", type=Path, help="from datasets.speech.voices")
    parser.add_argument("--out", type=Path, default=Path("runs/listener"))
    parser.add_argument(
        "--steps", type=int, default=1500, help="batches, for each of the two stages"
    )
    args = parser.parse_args()
    torch.manual_seed(0)
    args.out.mkdir(parents=True, exist_ok=True)
    encoder, head, kept = _Encoder(args.whisper), _Head(), args.out / "features.pt"
    if not kept.exists():
        torch.save(_encoded(encoder, args.voices, args.steps // 2), kept)
    features, heats = torch.load(kept)
    chosen = torch.randint(len(features), (args.steps, BATCH))
    _train(head, {head: 0.004}, ((features[rows], heats[rows]) for rows in chosen), args.steps)
    whole, rates = (
        nn.Sequential(encoder, head),
        {head: 0.001, encoder.layers[-TUNED_LAYERS:]: 0.0001},
    )
    _train(whole, rates, _examples(args.voices, 1, args.steps), args.steps)
    whole.eval()
    torch.onnx.export(
        whole, (torch.zeros(1, WINDOW),), args.out / "full.onnx", dynamo=False, opset_version=17,
        input_names=["sound"], output_names=["starts"],
    )  # fmt: skip
    quantize_dynamic(
        args.out / "full.onnx", args.out / "model.onnx", ["MatMul"], True, reduce_range=True
    )


if __name__ == "__main__":
    main()
