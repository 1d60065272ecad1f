import onnxruntime
import pytest

from referee.bundled import MODELS
from referee.vision.runtime import load

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


@pytest.mark.parametrize(
    ("works", "switch", "provider", "model"),
    [
        (True, "", CUDA, "reader"),
        (False, "", CPU, "reader.int8"),
        (True, "off", CPU, "reader.int8"),
    ],
)
def test_one_that_is_offered_is_used_if_it_works(monkeypatch, works, switch, provider, model):
    class Session:
        def __init__(self, packed, _, providers):
            if not works and CUDA in providers:
                raise RuntimeError("no driver")
            self.packed, self.get_providers = packed, lambda: providers

    offered = ["AzureExecutionProvider", CUDA, CPU]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: offered)
    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setenv("REFEREE_ACCELERATOR", switch)
    session = load(MODELS / "reader.onnx", quick=True)
    assert session.get_providers()[0] == provider
    assert session.packed == (MODELS / f"{model}.onnx").read_bytes()
