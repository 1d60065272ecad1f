import os
import time

import pytest

from referee.bundled import MODELS
from referee.vision import runtime

CPU, CORE_ML = "CPUExecutionProvider", "CoreMLExecutionProvider"


@pytest.mark.parametrize("model", ["finder", "reader", "motion"])
@pytest.mark.parametrize(
    ("fault", "switch", "cause"),
    [
        (None, "", None),
        (None, "off", None),
        ("driver", "", "no driver"),
        ("wrong", "", "not the processor's"),
        ("nan", "", "not the processor's"),
        ("slow", "", "the processor is quicker"),
    ],
)
def test_one_is_used_only_if_it_is_right_and_quicker(
    monkeypatch, caplog, model, fault, switch, cause
):
    real, clock = runtime.onnxruntime.InferenceSession, [0]

    class Session:
        def __init__(self, packed, options, providers):
            self.fault = fault if CORE_ML in providers else "the processor"
            if self.fault == "driver":
                raise RuntimeError("no driver")
            self.packed, self.own = packed, real(packed, options, providers=[CPU])
            self.get_providers, self.get_inputs = lambda: providers, self.own.get_inputs

        def run(self, *arguments):
            clock[0] += {"the processor": 2, "slow": 3}.get(self.fault, 1)
            times = {"wrong": 0.5, "nan": float("nan")}.get(self.fault, 1)
            return [output * times for output in self.own.run(*arguments)]

    offered = ["AzureExecutionProvider", CORE_ML, CPU]
    monkeypatch.setattr(runtime.onnxruntime, "get_available_providers", lambda: offered)
    monkeypatch.setattr(runtime.onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    monkeypatch.setenv("REFEREE_ACCELERATOR", switch)
    session = runtime.load(MODELS / f"{model}.onnx", quick=True)
    is_used = not (fault or switch)
    assert session.get_providers()[0] == (CORE_ML if is_used else CPU)
    small = ".int8" * (model != "motion" and not is_used)
    assert session.packed == (MODELS / f"{model}{small}.onnx").read_bytes()
    assert cause in caplog.text if cause else not caplog.text


def test_telemetry_is_off():
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
