"""The part of `speed` that says where the processor's time goes."""

from __future__ import annotations

import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2

from referee.capture.video_file import VideoFile
from referee.game.rules import Rules
from referee.inference.landings import LandingFinder
from referee.inference.plays import PlayReporter
from referee.inference.rounds import RoundFinder
from referee.service.evening_scoring import Evening
from referee.service.file_scoring import read_round, referee_round
from referee.service.match import Match
from referee.tracking import movement
from referee.tracking.attention import AttentionFinder
from referee.tracking.background import BackgroundModel
from referee.tracking.listener import Listener
from referee.tracking.moving_cards import MovingCards
from referee.tracking.pile_scanner import PileScanner
from referee.vision.models import Models
from scripts.benchmarks.film import Film

STAGES = {
    "background": ((BackgroundModel, "see"), (BackgroundModel, "learn")),
    "motion model": ((movement, "find"),),
    "reading moving cards": ((MovingCards, "read"),),
    "finding and reading piles": ((PileScanner, "scan"),),
    "mapping the table": ((AttentionFinder, "after"), (RoundFinder, "see")),
    "landings": ((LandingFinder, "see"),),
    "plays": ((PlayReporter, "update"),),
    "rules and log": ((Match, "saw"),),
    "listening": ((Listener, "hear"),),
}


@contextmanager
def _timed(spent_ns: Counter[str]) -> Iterator[None]:
    def timing(stage: str, work: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            began_ns, result = time.thread_time_ns(), work(*arguments)
            spent_ns[stage] += time.thread_time_ns() - began_ns
            return result

        return timed

    with ExitStack() as patches:
        for stage, methods in STAGES.items():
            for owner, name in methods:
                patches.enter_context(
                    patch.object(owner, name, timing(stage, getattr(owner, name)))
                )
        yield


def _score(film: Film, models: Models) -> None:
    if not film.is_evening:
        referee_round(read_round([film.path], film.options), film.options, models)
        return
    with tempfile.TemporaryDirectory() as folder:
        evening = Evening(VideoFile(film.path), Path(folder, "seen"), models, Rules(), cores=1)
        evening.events(spans := evening.watch(), evening.seats(spans))


def stages(film: Film) -> None:
    """The processor's time, summed over every thread."""
    models, spent_ns = Models(), Counter[str]()
    cv2.setNumThreads(1)
    with _timed(spent_ns):
        began_ns = time.process_time_ns()
        _score(film, models)
        whole_ns = time.process_time_ns() - began_ns
    shares = {"decoding and the rest": whole_ns - spent_ns.total(), **spent_ns}
    print(f"{whole_ns / 1e9:.0f} s of the processor's time:")
    print(*(f"  {stage}: {ns / whole_ns:.0%}" for stage, ns in shares.items()), sep="\n")
