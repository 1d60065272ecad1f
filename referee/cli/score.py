"""`referee score`."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2
from rich.console import Console
from rich.progress import Progress

from referee.capture.chapters import open_film
from referee.capture.frame import Frame
from referee.game.demon_piles import followed
from referee.game.limits import queries
from referee.game.outcome import Outcome
from referee.game.ruling import Ruling
from referee.game.settings import unlikely
from referee.game.table_words import call_question
from referee.game.text import clock, describe, describe_seat, question
from referee.inference.observations import Snapshot
from referee.service.file_scoring import RoundOptions, read_round, referee_round
from referee.service.round_watcher import RoundWatcher
from referee.service.saved_reviews import SavedReview
from referee.store.round_json import round_json
from referee.tracking import stream
from referee.vision.models import Models

logger = logging.getLogger(__name__)


def _line(ruling: Ruling) -> str:
    landing = ruling.landing
    who = f"{landing.player or 'Somebody'}, {landing.card}"
    when = clock(landing.window.middle_ns)
    return f"  {when}  {who}: {describe(ruling)}. {question(ruling)}".rstrip()


def _demon_piles(outcome: Outcome, width: int) -> list[str]:
    """A line for each pile that the camera followed."""
    record, lines = outcome.record, []
    for player in followed(record):
        left = record.left.get(player)
        count = "in doubt" if left is None else f"{left} left"
        if player == record.caller:
            count = "went out"
        is_given = player not in record.followed and (left is not None or player == record.caller)
        is_given &= player not in record.camera_counted
        lines.append(f"  {player:{width}}  {count}{', as given' * is_given}")
    if doubted := outcome.doubted_call:
        lines.append(f"  {call_question(doubted, record.start.rules)}")
    return lines


def summary(outcome: Outcome, is_alone: bool = True) -> str:
    """The round as text. One of several rounds is given without its seats."""
    lacking = "needs --left or --caller" if is_alone else "needs a count of what is left"
    centre = outcome.record.start.rules.call.centre_pile
    width = max(map(len, outcome.foundation_cards))
    sure = [ruling for ruling in outcome.rulings if ruling.sure]
    scores = {player: str(score) for player, score in outcome.scores.items()}
    sections = {
        "Seats": [f"  {describe_seat(seat)}" for seat in outcome.record.start.seats if is_alone],
        f"{centre[0].upper()}{centre[1:]} cards": [
            f"  {p:{width}}  {n}" for p, n in outcome.foundation_cards.items()
        ],
        f"{outcome.record.start.rules.call.pile}s": _demon_piles(outcome, width),
        "Races": [_line(ruling) for ruling in sure if ruling.rival],
        "Misplays and late cards": [_line(r) for r in sure if not r.rival and not r.stands],
        "To check against the film": [_line(r) for r in outcome.rulings if not r.sure],
        "Gaps in the film": [
            f"  {clock(gap.after_ns)} to {clock(gap.by_ns)}" for gap in outcome.record.gaps_in_play
        ],
        "Score": [
            f"  {player:{width}}  {scores.get(player, lacking)}"
            for player in outcome.record.players
        ],
    }
    return "\n\n".join("\n".join([title, *lines]) for title, lines in sections.items() if lines)


def read_with_progress(
    videos: Sequence[Path], options: RoundOptions, faults: set[str]
) -> Iterator[Frame | Snapshot]:
    console = Console(stderr=True)
    is_shown = console.is_terminal and videos[0].suffix != stream.SUFFIX
    with Progress(console=console, transient=True, disable=not is_shown) as bar:
        task = bar.add_task("Watching", total=open_film(videos).seconds if is_shown else None)
        for seen in read_round(videos, options, faults):
            bar.update(task, completed=seen.time_ns / 1e9)
            yield seen


def warn(warnings: Iterable[str]) -> None:
    for warning in sorted(warnings):
        logger.warning("%s", warning)


def watched(videos: Sequence[Path], options: RoundOptions, models: Models) -> RoundWatcher:
    watcher = referee_round(
        read_with_progress(videos, options, faults := set[str]()),
        options,
        models,
        cv2.getNumberOfCPUs(),
    )
    warn(watcher.warnings)
    watcher.warnings |= faults
    return watcher


def report(outcome: Outcome, warnings: Iterable[str], as_json: bool) -> None:
    for player in outcome.record.players:
        warn(f"{player}: {query}" for query in queries(outcome, player))
    whole = round_json(outcome) | {"warnings": sorted(warnings)}
    print(json.dumps(whole) if as_json else summary(outcome), flush=True)


def score_film(
    videos: Sequence[Path], options: RoundOptions, models: Models, data: Path, as_json: bool
) -> None:
    warn(unlikely(options.rules))
    watcher = watched(videos, options, models)
    report(watcher.match.round(1), watcher.warnings, as_json)
    if SavedReview(data, videos, options).has_answers:
        warn(["This is the camera's word alone. Add --review for the answers that were given."])
