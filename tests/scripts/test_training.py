"""A few steps of each training task. They need the `train` extra, and .ci/run gives them that."""

import importlib.util
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest

from referee.bundled import MODELS
from referee.inference.weights import fitted
from scripts.harness import ROOT
from scripts.train import STEPS
from scripts.training.touch_examples import examples
from tests.inference.test_saved_rounds import STREAMS

pytestmark = [
    pytest.mark.training,
    pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed"),
]


def shapes(model):
    session = onnxruntime.InferenceSession(model)
    return [
        (one.name, one.type, len(one.shape)) for one in session.get_inputs() + session.get_outputs()
    ]


@pytest.mark.parametrize("model", STEPS)
def test_a_model_goes_on_from_its_file_and_is_exported_like_it(model, tmp_path):
    start, few = MODELS / f"{model}.onnx", ["--steps=2", "--batch=4", "--decks=3", "--threads=1"]
    command = [sys.executable, ROOT / "scripts" / "train.py", model, "--start", start, *few]
    said = subprocess.run([*command, "--out", tmp_path], check=True, stdout=subprocess.PIPE).stdout
    assert b"step 2/2" in said
    assert b"nan" not in said.splitlines()[-2]
    assert shapes(tmp_path / "model.onnx") == shapes(start)
    assert (tmp_path / "model.onnx").read_bytes() != start.read_bytes()


def test_the_touch_network_learns_from_nothing(capsys):
    from scripts.training.touches import trained

    clips = list(examples(STREAMS[0]))
    *_, network = trained(clips * 4, clips, 3, None)
    first, *_, last = (float(line.split()[3][:-1]) for line in capsys.readouterr().out.splitlines())
    assert last < first
    assert {name: np.shape(one) for name, one in network.items()} == {
        name: one.shape for name, one in fitted().network.items()
    }
