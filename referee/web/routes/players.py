"""Everyone who has played, and how they have done."""

from __future__ import annotations

from dataclasses import asdict
from datetime import datetime

from fastapi import APIRouter
from pydantic import AwareDatetime

from referee.errors import RefereeError
from referee.game.careers import Result, careers, result_of, rivalries
from referee.game.found_seats import is_unnamed
from referee.service.game_night import GameNight
from referee.web.base_app import Json

Moment = AwareDatetime | None


def player_routes(night: GameNight) -> APIRouter:
    router, archive = APIRouter(prefix="/players"), night.archive

    def played(since: Moment, before: Moment) -> list[tuple[int, datetime, list[Result]]]:
        """By when each match began. "Player 3" may be someone else each time, so is left out."""
        if since and before and since >= before:
            raise RefereeError("The first date is after the last. Change one of them.")
        return [
            (match, entry.began, [r for r in archive.results(match) if not is_unnamed(r.name)])
            for match, entry in archive.log.matches().items()
            if not (since and entry.began < since) and not (before and entry.began >= before)
        ]

    @router.get("")
    def table_of_standings(since: Moment = None, before: Moment = None) -> list[Json]:
        return list(map(asdict, careers(results for *_, results in played(since, before))))

    @router.get("/record")
    def record(name: str, since: Moment = None, before: Moment = None) -> Json:
        own = [(*match, r) for match in played(since, before) if (r := result_of(name, match[2]))]
        if not own:
            raise RefereeError(f"{name} has no scored round in those dates.")
        return {
            **asdict(careers([result] for *_, result in own)[0]),
            "rivals": list(map(asdict, rivalries(name, [results for _, _, results, _ in own]))),
            "history": [
                {
                    "match": match,
                    "began": began.isoformat(),
                    "place": result.place,
                    "has_left": result.has_left,
                    "points": sum(result.round_scores),
                    "others": [other.name for other in results if other is not result],
                }
                for match, began, results, result in reversed(own)
            ],
        }

    return router
