import os

import pytest

from referee.bundled import MODELS
from referee.vision import runtime


@pytest.mark.parametrize(
    ("model", "quick", "file"),
    [("finder", True, "finder.int8"), ("finder", False, "finder"), ("counter", True, "counter")],
)
def test_a_quick_model_is_its_8_bit_copy_if_it_has_one(monkeypatch, model, quick, file):
    monkeypatch.setattr(runtime.onnxruntime, "InferenceSession", lambda packed, *_, **__: packed)
    assert runtime.load(MODELS / f"{model}.onnx", quick) == (MODELS / f"{file}.onnx").read_bytes()


def test_telemetry_is_off():
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
