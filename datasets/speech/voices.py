"""Synthesises calls and talk, and saves them.

    python -m datasets.speech.voices PIPER_VOICES OUT.npz [--held-out]

It needs the `train` extra, the programs flite and espeak-ng, and a word list.
"""

from __future__ import annotations

import argparse
import io
import json
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np

from datasets.drawing.random_choices import Rng, log_uniform, pick
from datasets.speech import phrases
from referee.capture.sound import RATE, Resampler, Samples
from referee.tracking.listener import CALLS

Voice = Callable[[Rng, str, float], Samples]
"""Says a text, at so many times its usual length."""
_ACCENTS = ("en-gb", "en-us", "en-gb-scotland", "en-gb-x-rp", "en-029", "en-gb-x-gbclan")
_ESPEAKERS = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "f5", "klatt", "klatt3")


def _from_program(*command: object) -> Samples:
    wav = subprocess.run([*map(str, command)], capture_output=True, check=True).stdout
    with av.open(io.BytesIO(wav), "r") as container:
        return np.concatenate(list(map(Resampler(), container.decode(audio=0))))


def _flite(name: str, rng: Rng, text: str, length: float) -> Samples:
    settings = f"duration_stretch={length}", f"int_f0_target_mean={log_uniform(rng, 100, 300)}"
    options = [part for setting in settings for part in ("--setf", setting)]
    return _from_program("flite", "-voice", name, *options, "-t", text, "-o", "/dev/stdout")


def _espeak(rng: Rng, text: str, length: float) -> Samples:
    voice, speed = f"{pick(rng, _ACCENTS)}+{pick(rng, _ESPEAKERS)}", round(170 / length)
    pitch = rng.integers(30, 99)
    return _from_program("espeak-ng", "-v", voice, "-s", speed, "-p", pitch, "--stdout", text)


def _piper(model: Path) -> Voice:
    import onnxruntime
    from piper import PiperConfig, PiperVoice, SynthesisConfig

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_text("utf-8")))
    voice = PiperVoice(onnxruntime.InferenceSession(model, options), config)

    def say(rng: Rng, text: str, length: float) -> Samples:
        noise, rhythm = rng.uniform(0.4, 0.9), rng.uniform(0.5, 1.1)
        style = SynthesisConfig(length_scale=length, noise_scale=noise, noise_w_scale=rhythm)
        said = np.concatenate([part.audio_float_array for part in voice.synthesize(text, style)])
        frame = av.AudioFrame.from_ndarray(said[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = config.sample_rate
        return Resampler()(frame)

    return say


def _trimmed(said: Samples) -> Samples:
    """From its first sound to its last, with its loudest hundredth of a second at 1."""
    levels = np.sqrt(np.convolve(said**2, np.full(RATE // 100, 100 / RATE), "same"))
    heard = np.flatnonzero(levels > 0.05 * levels.max())
    return np.asarray(said[heard[0] : heard[-1]] / levels.max(), np.float16)


def load(path: Path) -> tuple[list[tuple[int, Samples]], list[Samples]]:
    """The calls, each with its place in CALLS, and the talk."""
    with np.load(path) as saved:
        clips = [(int(key.split("_")[0]), saved[key].astype(np.float32)) for key in saved]
    return [clip for clip in clips if clip[0] >= 0], [said for word, said in clips if word < 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("piper", type=Path, help="a folder with Piper's ljspeech, john and cori")
    parser.add_argument("out", type=Path)
    parser.add_argument("--held-out", action="store_true", help="voices that training leaves out")
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--words", type=Path, default=Path("/usr/share/dict/words"))
    args = parser.parse_args()
    voices: list[Voice]
    if args.held_out:
        voices = [_piper(args.piper / "en_GB-cori-high.onnx"), *[partial(_flite, "rms")] * 2]
    else:
        voices = [_piper(args.piper / f"en_US-{n}-medium.onnx") for n in ("ljspeech", "john")] * 2
        voices += [_espeak, _espeak, *(partial(_flite, name) for name in ("awb", "slt", "kal16"))]
    rng, clips = np.random.default_rng(args.held_out + args.seed), dict[str, Any]()
    words = [w for w in args.words.read_text("utf-8").split() if w.isalpha() and w.islower()]
    words = [word for word in words if not word.startswith(CALLS)]
    for number in range(args.count):
        word = pick(rng, (0, 0, *range(len(CALLS)))) if rng.random() < 0.3 else -1
        text = phrases.call(rng, CALLS[word]) if word >= 0 else phrases.talk(rng, CALLS, words)
        length = log_uniform(rng, 0.8, 1.2 if " " in text else 1.9)
        clips[f"{word}_{number}"] = _trimmed(pick(rng, voices)(rng, text, length))
    np.savez(args.out, **clips)


if __name__ == "__main__":
    main()
