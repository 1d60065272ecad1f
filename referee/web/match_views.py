"""A match as the pages show it. It is kept, since pages ask many times a second."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import cast

from referee.game.highlights import TITLES, highlights
from referee.game.limits import missing
from referee.game.match_state import MatchState
from referee.game.open_questions import OpenQuestion, open_questions
from referee.game.requests import open_requests
from referee.game.rules import Ending
from referee.game.standings import Side, aim
from referee.game.statistics import closest_finish, player_stats
from referee.web import view_models as view


def _side(side: Side, asked: Sequence[OpenQuestion]) -> view.SideView:
    return {
        "name": side.name,
        "players": side.players,
        "leavers": side.leavers,
        "rounds": side.rounds,
        "wins": side.wins,
        "is_playing": side.is_playing,
        "place": side.place,
        "total": side.total,
        "open_questions": sum(side.key in question.sides for question in asked),
    }


@lru_cache(maxsize=2)
def match_view(match_id: int, state: MatchState) -> view.MatchView | None:
    if not (rounds := state.rounds):
        return None
    table, rules, finish = state.standings, state.standings.rules, closest_finish(rounds)
    asked = open_questions(state)
    return {
        "match": match_id,
        "players": list(dict.fromkeys(p for o in reversed(rounds) for p in o.record.players)),
        "title": state.title,
        "ended_early": state.is_ended_early,
        "cut_short": state.is_cut_short,
        "is_over": bool(table.winners) and rounds[-1].scored,
        "due": table.is_due,
        "missing": [
            {"round": number, "what": lacks}
            for number, outcome in enumerate(rounds, 1)
            if (lacks := missing(outcome))
        ],
        "requests": [
            {"round": number, "player": request.player, "words": said}
            for number, outcome in enumerate(rounds, 1)
            for said, request in open_requests(outcome).items()
        ],
        "aim": aim(rules),
        "by_wins": rules.ending is Ending.WINS,
        "sides": [_side(side, asked) for side in table.sides],
        "winners": table.winners,
        "level": table.is_level,
        "unsettled": [
            number
            for number, outcome in enumerate(rounds, 1)
            if outcome.record.call
            and (outcome.questions or outcome.doubted_call or not outcome.scored)
        ],
        "questions": [{"round": q.round, "play": q.play, "decisive": q.is_decisive} for q in asked],
        "highlights": [
            {
                "kind": h.kind,
                "title": TITLES[h.kind],
                "who": h.who,
                "what": h.what,
                "rounds": h.rounds,
            }
            for h in (highlights(rounds) if table.winners else ())
        ],
        "forms": [cast(view.FormView, asdict(form)) for form in player_stats(rounds)],
        "closest": cast(view.FinishView, asdict(finish)) if finish else None,
    }
