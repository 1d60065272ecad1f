"""The part of `speed` that says where the processor's time goes."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2

from referee.cli.options import parse_seats
from referee.inference.landings import LandingFinder
from referee.inference.plays import PlayReporter
from referee.service.file_scoring import RoundOptions, read_round, referee_round
from referee.service.match import Match
from referee.tracking import movement
from referee.tracking.background import BackgroundModel
from referee.tracking.moving_cards import MovingCards
from referee.tracking.pile_scanner import PileScanner
from referee.vision.models import Models

STAGES = {
    "background": ((BackgroundModel, "see"), (BackgroundModel, "learn")),
    "motion model": ((movement, "find"),),
    "reading moving cards": ((MovingCards, "read"),),
    "finding and reading piles": ((PileScanner, "scan"),),
    "landings": ((LandingFinder, "see"),),
    "plays": ((PlayReporter, "update"),),
    "rules and log": ((Match, "saw"),),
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


def stages(film: Path, seats: Sequence[str]) -> None:
    options = RoundOptions(parse_seats([seat.removeprefix("--seat=") for seat in seats]))
    models, spent_ns = Models(), Counter[str]()
    cv2.setNumThreads(1)
    with _timed(spent_ns):
        began_ns = time.process_time_ns()
        referee_round(read_round([film], options), options, models)
        whole_ns = time.process_time_ns() - began_ns
    shares = {"decoding and the rest": whole_ns - spent_ns.total(), **spent_ns}
    print(f"{whole_ns / 1e9:.0f} s of the processor's time:")
    print(*(f"  {stage}: {ns / whole_ns:.0%}" for stage, ns in shares.items()), sep="\n")
