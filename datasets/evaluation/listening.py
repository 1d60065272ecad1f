"""Measures the listener, and pocketsphinx beside it, on voices that training leaves out.

    python -m datasets.evaluation.listening VOICES.npz [--pocketsphinx 1e-10] [--rounds FOLDER]

Talk goes on throughout, in a new room every half minute. Calls are shouted over other talk. The
folder is one of datasets.evaluation.rounds, whose rounds are then played under the talk in turn.
"""

from __future__ import annotations

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

from datasets.drawing.random_choices import pick
from datasets.speech import room, voices
from referee.capture.sound import RATE, Samples, Sound
from referee.inference.rounds import RoundFinder
from referee.tracking import stream
from referee.tracking.listener import CALLS, Ear, Listener

ROOM_S, CALL_EVERY_S, NEAR_S, AFTER_S = 30, 5, 0.5, 0.4
Hearer = Callable[[Samples], dict[str, list[float]]]
"""Gives the seconds at which each word's calls began."""


def _ours(sound: Samples) -> dict[str, list[float]]:
    steps = [*(ear := Ear()).hear(Sound(0, sound)), *ear.finish()]
    return {word: [ns / 1e9 for ns in Listener(word).calls_in(steps)] for word in CALLS}


def _pocketsphinx(threshold: float) -> Hearer:
    from pocketsphinx import Decoder

    decoder = Decoder(keyphrase="demon", kws_threshold=threshold, loglevel="FATAL")

    def hear(sound: Samples) -> dict[str, list[float]]:
        decoder.start_utt()
        decoder.process_raw((sound * 32767).astype("<i2").tobytes(), full_utt=True)
        decoder.end_utt()
        heard = [word.start_frame / 100 for word in decoder.seg() or ()]
        return {word: heard if word == "demon" else [] for word in CALLS}

    return hear


def _rooms(
    path: Path, count: int, with_calls: bool
) -> Iterator[tuple[Samples, list[tuple[int, float]]]]:
    """Each one's sound, and its calls' words and times."""
    rng, (calls, talk) = np.random.default_rng(with_calls), voices.load(path)
    for _ in range(count):
        sound, called = room.chatter(rng, talk, ROOM_S * RATE) * pick(rng, (0.3, 0.6, 1)), []
        for time_s in range(1, ROOM_S - 2, CALL_EVERY_S) if with_calls else ():
            (word, said), at_s = pick(rng, calls), time_s + rng.random()
            room.with_call(rng, sound, said, round(at_s * RATE))
            called.append((word, at_s))
        yield room.recorded(rng, sound), called


def _under_talk(path: Path, shouts_ns: Sequence[int]) -> tuple[bool, tuple[int, ...]]:
    """Whether play was ever taken to have stopped, and the calls that the round ends with."""
    finder, was_stopped, before_ns = RoundFinder(), False, -1
    for seen in stream.load(path):
        heard = tuple(ns for ns in shouts_ns if before_ns < ns <= seen.time_ns)
        finder.see(replace(seen, shouts_ns=heard))
        was_stopped |= bool(finder.round and finder.round.calls_ns)
        before_ns = seen.time_ns
    return was_stopped, tuple(ns for found in finder.finish() for ns in found.calls_ns)


def _stopped_rounds(folder: Path, shouts_s: Sequence[float], seconds: float) -> Counter[str]:
    """Each hears the talk until its last play. It is played with no call, and again with a true
    one just after that play."""
    counts, from_s = Counter[str](), 0.0
    for path in cycle(sorted(folder.glob("*.observations"))):
        plays = json.loads(path.with_suffix(".json").read_text("utf-8"))["plays"]
        last_s = max(play["time"] for play in plays if play["ruling"] == "stands")
        counts["played"] += 1
        if own := [round((s - from_s) * 1e9) for s in shouts_s if 0 <= s - from_s < last_s]:
            was_stopped, calls_ns = _under_talk(path, own)
            counts["paused"] += was_stopped and not calls_ns
            counts["ended, with no true call"] += bool(calls_ns)
            _, calls_ns = _under_talk(path, [*own, true_ns := round((last_s + AFTER_S) * 1e9)])
            counts["ended before the true call"] += bool(calls_ns) and true_ns not in calls_ns
            counts["asked about cards before it"] += true_ns in calls_ns[1:]
        if (from_s := from_s + last_s) >= seconds:
            break
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", type=Path, help="held-out ones, from datasets.speech.voices")
    parser.add_argument("--minutes", type=int, default=60, help="of talk with no call")
    parser.add_argument("--calls", type=int, default=600)
    parser.add_argument("--pocketsphinx", type=float, metavar="THRESHOLD", help='for "demon" alone')
    parser.add_argument("--rounds", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    hear = _pocketsphinx(args.pocketsphinx) if args.pocketsphinx else _ours
    errors: dict[str, list[float]] = {word: [] for word in CALLS}
    for sound, called in _rooms(args.voices, args.calls * CALL_EVERY_S // ROOM_S, True):
        heard = hear(sound)
        for word, at_s in called:
            error_s = min((abs(time_s - at_s) for time_s in heard[CALLS[word]]), default=np.inf)
            errors[CALLS[word]].append(error_s)
    for name, all_s in errors.items():
        near_ms = [1000 * error_s for error_s in all_s if error_s < NEAR_S] or [np.nan]
        count, (half, most) = sum(e < NEAR_S for e in all_s), np.percentile(near_ms, (50, 95))
        print(f"{name}: {count} of {len(all_s)} heard; ms out: median {half:.0f}, p95 {most:.0f}")
    talk = [hear(sound) for sound, _ in _rooms(args.voices, args.minutes * 60 // ROOM_S, False)]
    for name in CALLS:
        false_s = [ROOM_S * n + time_s for n, heard in enumerate(talk) for time_s in heard[name]]
        print(f"{name}: {len(false_s)} false calls in {args.minutes} minutes of talk")
        if args.rounds:
            print("  rounds:", dict(_stopped_rounds(args.rounds, false_s, args.minutes * 60)))


if __name__ == "__main__":
    main()
