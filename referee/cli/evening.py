"""`referee score --rounds`."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from referee.capture.chapters import open_film
from referee.cli.score import summary, warn
from referee.errors import RefereeError
from referee.game.events import Sign
from referee.game.outcome import Outcome
from referee.game.text import clock, describe_seat
from referee.service.evening_scoring import Evening, no_round
from referee.service.file_scoring import RoundOptions, check_readable
from referee.service.match import Match
from referee.store.event_log import EventLog
from referee.store.round_json import found_round_json
from referee.tracking import stream
from referee.vision.models import Models


def _round(number: int, outcome: Outcome) -> str:
    record, call = outcome.record, outcome.record.call
    ending = "until the film ends"
    if call and call.at_ns is not None:
        how = "called" if call.sign is Sign.HEARD else "with no call heard"
        if call.sign is Sign.EMPTIED and call.player:
            how = f"when {call.player} went out"
        ending = f"to {clock(call.at_ns)}, {how}"
    title = f"Round {number}: from {clock(record.start.at_ns)} {ending}"
    return f"{title}\n\n{summary(outcome, is_alone=False)}"


def score_evening(
    videos: Sequence[Path], options: RoundOptions, models: Models, listens: bool, as_json: bool
) -> None:
    if options.call_ns is not None or options.caller or options.left:
        raise RefereeError(
            "--call-at, --caller and --left are for one round, and --rounds finds several. "
            "Leave them out, and give any counts on the page: `referee play`, Score a film."
        )
    is_saved, console = check_readable(videos, options), Console(stderr=True)
    with (
        tempfile.TemporaryDirectory() as spare,
        Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        task = bar.add_task("Watching", total=1)
        evening = Evening(
            None if is_saved else open_film(videos),
            videos[0] if is_saved else Path(spare, f"film{stream.SUFFIX}"),
            models,
            options.rules,
            lambda done: bar.update(task, completed=done),
            seated=options.seats,
        )
        spans = (
            evening.spans() if is_saved else evening.watch(options.centre, options.from_ns, listens)
        )
        seats, match = options.seats or evening.seats(spans), Match(EventLog())
        match.replace_rounds(evening.events(spans, seats))
    warnings = sorted(evening.warnings | (set() if spans else {no_round(options.rules)}))
    warn(set(warnings) - (evening.film.warnings if evening.film else set()))  # It logs its own.
    if as_json:
        hours = {seat.name: seat.hours[0] for seat in seats}
        rounds = list(map(found_round_json, match.rounds))
        print(json.dumps({"seats": hours, "rounds": rounds, "warnings": warnings}))
    elif spans:
        print("\n  ".join(["Seats", *map(describe_seat, seats)]), end="\n\n")
        print(*(_round(*one) for one in enumerate(match.rounds, 1)), sep="\n\n")
