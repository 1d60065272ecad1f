"""How far the match has got, as every page is told it."""

from __future__ import annotations

from referee.game.match_state import MatchState
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.web.match_views import match_view
from referee.web.page_states import Progress
from referee.web.view_models import MatchView
from referee.web.views import phase


def settled_view(night: GameNight, match: Match, state: MatchState) -> MatchView | None:
    """No match is won until all of its play has been watched."""
    if (view := match_view(match.id, state)) and night.runner.is_catching_up(match):
        return {**view, "is_over": False, "winners": [], "level": False, "highlights": []}
    return view


def progress(night: GameNight, match: Match, state: MatchState) -> Progress:
    """No round is scored until all of its play has been watched."""
    runner, view = night.runner, settled_view(night, match, state)
    if view and runner.is_catching_up(match):
        return {"phase": "counting", "match": view, "behind_s": runner.behind_s}
    return {"phase": phase(state.rounds), "match": view, "behind_s": runner.behind_s}
