"""What a room and a microphone make of voices."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from datasets.drawing.random_choices import Rng, log_uniform, pick
from referee.capture.sound import RATE, Samples


def _filtered(sound: Samples, gains: Samples) -> Samples:
    """`gains` are evenly spread from no frequency to the highest."""
    size = 1 << len(sound).bit_length()
    spectrum = np.fft.rfft(sound, size)
    spectrum *= np.interp(np.linspace(0, 1, len(spectrum)), np.linspace(0, 1, len(gains)), gains)
    return np.fft.irfft(spectrum)[: len(sound)]


def spoken(rng: Rng, said: Samples, is_raised: bool) -> Samples:
    """By a larger or a smaller person. A raised voice is higher, brighter and rougher."""
    pace = log_uniform(rng, 0.85, 1.45 if is_raised else 1.3)
    steps = pace * (
        1 + rng.normal(0, 0.07) * np.sin(np.linspace(0, rng.uniform(1, 6), len(said) * 2))
    )
    places = steps.cumsum()
    said = np.interp(places[places < len(said)], np.arange(len(said)), said)
    if is_raised:
        said = np.diff(said, prepend=0) * rng.uniform(0, 2) + said
        said = np.tanh(said * (drive := log_uniform(rng, 0.1, 1.5))) / math.tanh(drive)
    return np.asarray(said / (np.abs(said).max() + 1e-6))


def add(sound: Samples, part: Samples, at: int) -> None:
    """What does not fit is left out."""
    first, last = max(at, 0), min(at + len(part), len(sound))
    if first < last:
        sound[first:last] += part[first - at : last - at]


def chatter(rng: Rng, talk: Sequence[Samples], length: int) -> Samples:
    """Up to three people at once, some of them shouting, and cards being slapped down."""
    sound = np.zeros(length)
    for _ in range(pick(rng, (1, 1, 2, 2, 3))):
        at = -int(rng.integers(RATE * 2))
        while (at := at + round(RATE * rng.exponential(1.2))) < length:
            is_raised = rng.random() < 0.25
            said = spoken(rng, pick(rng, talk), is_raised)
            add(sound, said * log_uniform(rng, *((0.3, 1) if is_raised else (0.05, 0.5))), at)
            at += len(said)
    for at in rng.integers(length, size=rng.poisson(1.5 * length / RATE)).tolist():
        slap = rng.normal(size=1500) * np.exp(-np.arange(1500) / log_uniform(rng, 40, 400))
        add(sound, _filtered(slap, rng.random(5) ** 2) * log_uniform(rng, 0.03, 0.6), at)
    return sound


def recorded(rng: Rng, sound: Samples) -> Samples:
    """With an echo, an uneven microphone, noise, and now and then clipping."""
    times = np.arange(RATE // 2) / RATE
    echo = rng.normal(size=len(times)) * np.exp(-6.9 * times / rng.uniform(0.15, 0.8))
    echo *= log_uniform(rng, 0.1, 1.3) / np.linalg.norm(echo) * (times > 0.004)
    echo[0], size = 1, 1 << (len(sound) + len(echo)).bit_length()
    sound = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(echo, size))[: len(sound)]
    highest = pick(rng, (33, 33, 33, 26, 16))
    gains = np.exp(np.interp(np.arange(33), np.linspace(0, 32, 7), rng.normal(0, 0.5, 7)))
    sound = _filtered(sound, gains * (np.arange(33) < highest))
    noise = _filtered(rng.normal(size=len(sound)), np.arange(1, 60) ** -rng.uniform(0, 1.2))
    sound += noise / noise.std() * log_uniform(rng, 0.0005, 0.04)
    return np.asarray(np.clip(sound * log_uniform(rng, 0.05, 1.5), -1, 1), np.float32)


def with_call(rng: Rng, sound: Samples, said: Samples, at: int) -> Samples:
    add(sound, spoken(rng, said, rng.random() < 0.75) * log_uniform(rng, 0.5, 1.5), at)
    return sound
