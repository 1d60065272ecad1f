"""`referee score`."""

from __future__ import annotations

import json

from rich.console import Console
from rich.progress import Progress

from referee.capture.film import Film
from referee.game.outcome import Outcome
from referee.game.ruling import Ruling
from referee.game.words import clock, describe, question
from referee.table.filmed import Filmed, watch_film
from referee.table.match import Match
from referee.table.report import round_json
from referee.table.vigil import Vigil
from referee.vision.models import Models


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
        "Gaps in the film": [
            f"  {clock(gap.after_ns)} to {clock(gap.by_ns)}" for gap in outcome.record.gaps_in_play
        ],
        "Score": [
            f"  {player:{width}}  {scores.get(player, 'needs --left or --caller')}"
            for player in outcome.record.players
        ],
    }
    return "\n\n".join("\n".join([title, *lines]) for title, lines in sections.items() if lines)


def watched(film: Film, filmed: Filmed, models: Models) -> Vigil:
    """Behind a progress bar."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Watching", total=film.seconds)
        return watch_film(film, filmed, models, lambda seconds: bar.update(task, completed=seconds))


def report(match: Match, as_json: bool) -> None:
    outcome = match.round(1)
    print(json.dumps(round_json(outcome)) if as_json else _summary(outcome), flush=True)
