"""Makes the 8-bit copies of the models that watch a round, and every model's checksum.

    python -m scripts.training.quantise --artwork DECKS --hands HANDS

Run it after any model in models/ has changed. Needs the `train` extra.
"""

from __future__ import annotations

import argparse
import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
from onnxruntime import quantization

from datasets.drawing.assets import Assets
from datasets.drawing.random_choices import Rng
from datasets.pictures import scenes_and_crops
from datasets.pictures.motion_frames import reaching
from referee.bundled import MODELS
from referee.vision.geometry import Picture
from referee.vision.model_io import motion_input
from referee.vision.runtime import model_for

EXAMPLES = 400
PICTURES: dict[str, Callable[[Rng, Assets], Picture]] = {
    "finder": lambda rng, assets: scenes_and_crops.scene(rng, assets).picture,
    "reader": lambda rng, assets: scenes_and_crops.crop(rng, assets).picture,
    "motion": lambda rng, assets: motion_input(cv2.split(reaching(rng, assets).pictures)),
}


class _Examples:
    def __init__(self, pictures: list[Picture]) -> None:
        self._rest = ({"pictures": picture[None]} for picture in pictures)

    def get_next(self) -> dict[str, Any] | None:
        return next(self._rest, None)


def with_four_channels(path: Path) -> None:
    """ONNX Runtime's quick 8-bit convolution needs a multiple of four, so each layer that takes a
    picture is given its last channel again, with no weight, until it has one."""
    import onnx

    graph = (model := onnx.load(path)).graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    for index, node in reversed(list(enumerate(graph.node))):
        if node.op_type == "QLinearConv" and (weights := stored[node.input[3]]).dims[1] % 4:
            more = (0, -weights.dims[1] % 4)
            order = np.pad(np.arange(weights.dims[1]), more, "edge")
            padded = np.pad(onnx.numpy_helper.to_array(weights), ((0, 0), more, (0, 0), (0, 0)))
            weights.CopyFrom(onnx.numpy_helper.from_array(padded, weights.name))
            graph.initializer.append(onnx.numpy_helper.from_array(order, f"{node.name}/order"))
            given, node.input[0] = [node.input[0], f"{node.name}/order"], f"{node.name}/four"
            gather = onnx.helper.make_node("Gather", given, [node.input[0]], axis=1)
            graph.node.insert(index, gather)
    onnx.save(model, path)


def quantise(model: Path, assets: Assets) -> None:
    """Only the hidden layers: the answers keep their precision."""
    import onnx

    rng, draw = np.random.default_rng(0), PICTURES[model.stem.removeprefix("numbered-")]
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = folded = f"{folder}/folded.onnx"
        onnxruntime.InferenceSession(model, options)
        nodes = onnx.load(folded).graph.node
        rectified = {node.input[0] for node in nodes if node.op_type == "Relu"}
        hidden = [n for n in nodes if n.op_type == "Conv" and n.output[0] in rectified]
        hidden += [
            n for n in nodes if n.op_type == "Relu" and any(n.input[0] in c.output for c in hidden)
        ]
        made = {output for node in hidden for output in node.output}
        for node in nodes:  # Joins between hidden layers, so that values stay in 8 bits.
            if node.op_type == "Add" and set(node.input) <= made:
                hidden.append(node)
                made.update(node.output)
        quantization.quantize_static(
            folded,
            model.with_suffix(".int8.onnx"),
            _Examples([draw(rng, assets) for _ in range(EXAMPLES)]),
            quantization.QuantFormat.QOperator,
            per_channel=True,
            reduce_range=True,  # Without it, sums overflow on processors from before 2019.
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_quantize=[node.name for node in hidden],
            extra_options={"CalibMovingAverage": True},
        )
    with_four_channels(model.with_suffix(".int8.onnx"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--artwork", type=Path, help="a folder of card designs")
    parser.add_argument("--hands", type=Path, help="a folder of photos of hands")
    parser.add_argument("--numbered", action="store_true", help="those for numbered cards")
    args, rng = parser.parse_args(), np.random.default_rng(0)
    assets = Assets.gather(rng, args.artwork, None, 20, hands=args.hands, numbered=args.numbered)
    for name in PICTURES:
        quantise(model_for(name, assets.decks[0].deck), assets)
    sums = (
        f"{hashlib.sha256(p.read_bytes()).hexdigest()}  {p.name}\n"
        for p in sorted(MODELS.glob("*.onnx"))
    )
    (MODELS / "SHA256SUMS").write_text("".join(sums), "utf-8")


if __name__ == "__main__":
    main()
