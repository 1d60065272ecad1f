"""`referee score`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console
from rich.progress import Progress

from referee.capture.sources import Film
from referee.errors import RefereeError
from referee.game.rules import Rules
from referee.game.ruling import Ruling
from referee.game.seats import Seat
from referee.game.words import clock, describe, question
from referee.store.log import Log
from referee.table.filmed import watch_film
from referee.table.match import Match, Outcome
from referee.table.report import round_json
from referee.watch.watcher import Watcher


@dataclass(frozen=True)
class Ending:
    caller: str | None
    call_ns: int | None
    left: dict[str, int]


def _line(ruling: Ruling) -> str:
    landing = ruling.landing
    who = f"{landing.player or 'Somebody'}, {landing.card}"
    when = clock(landing.window.middle_ns)
    return f"  {when}  {who}: {describe(ruling)}. {question(ruling)}".rstrip()


def _summary(outcome: Outcome) -> str:
    width = max(map(len, outcome.foundation_cards))
    sure = [ruling for ruling in outcome.rulings if ruling.sure]
    scores = {player: str(score) for player, score in outcome.scores.items()}
    sections = {
        "Foundation cards": [f"  {p:{width}}  {n}" for p, n in outcome.foundation_cards.items()],
        "Races": [_line(ruling) for ruling in sure if ruling.rival],
        "Misplays and late cards": [_line(r) for r in sure if not r.rival and not r.stands],
        "To check against the film": [_line(r) for r in outcome.rulings if not r.sure],
        "Score": [
            f"  {player:{width}}  {scores.get(player, 'needs --left or --caller')}"
            for player in outcome.record.players
        ],
    }
    return "\n\n".join("\n".join([title, *lines]) for title, lines in sections.items() if lines)


def watched(
    film: Film, watcher: Watcher, rules: Rules, seats: Sequence[Seat], from_ns: int, ending: Ending
) -> Match:
    """A match of one round, watched behind a progress bar."""
    if ending.call_ns is not None and ending.call_ns <= from_ns:
        raise RefereeError("--call-at is not after --from. Check the two times.")
    match = Match(Log(), rules, seats)
    match.start_round(from_ns)
    match.call(ending.caller, ending.call_ns)
    for player, left in ending.left.items():
        match.count(player, left)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Watching", total=film.seconds)
        watch_film(film, watcher, match, lambda seconds: bar.update(task, completed=seconds))
    return match


def report(match: Match, as_json: bool) -> None:
    outcome = match.rounds[-1]
    print(json.dumps(round_json(outcome)) if as_json else _summary(outcome), flush=True)
