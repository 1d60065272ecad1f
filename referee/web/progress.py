"""How far the match has got, as every page is told it."""

from __future__ import annotations

from referee.game.match_state import MatchState
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.web.page_states import Progress
from referee.web.views import match_view, phase


def progress(night: GameNight, match: Match, state: MatchState) -> Progress:
    """No round is scored, and no match won, until all of its play has been watched."""
    view, worker = match_view(match.id, state), night.watch_worker
    if view and worker.is_catching_up(match):
        view = {**view, "is_over": False, "winners": [], "level": False, "highlights": []}
        return {"phase": "counting", "match": view, "behind_s": worker.behind_s}
    behind_s = worker.behind_s if match.is_in_play else 0
    return {"phase": phase(state.rounds), "match": view, "behind_s": behind_s}
