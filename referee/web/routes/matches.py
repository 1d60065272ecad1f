"""Whole matches: listing, exporting, naming, ending, resuming and deleting them."""

from __future__ import annotations

import json
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from referee.service import commands
from referee.service.game_night import GameNight
from referee.store.export import match_json, matches_csv
from referee.web.base_app import Json
from referee.web.progress import settled_view
from referee.web.view_models import MatchView


class Title(BaseModel):
    name: str


class NewName(BaseModel):
    player: str
    name: str


def match_routes(night: GameNight) -> APIRouter:
    router, archive = APIRouter(prefix="/matches"), night.archive

    @router.get("")
    def history(deleted: bool = False, latest: int = 0) -> list[Json]:
        """The latest first, and with `latest`, only from among so many. A match whose rounds are
        all cancelled is listed while it has film."""
        return [
            {
                "match": match,
                "began": entry.began.isoformat(),
                "is_current": match == night.match.id,
                **summary,
            }
            for match, entry in list(archive.game().log.matches().items())[-latest:][::-1]
            if (summary := archive.summary(match))["is_deleted"] == deleted
            and (summary["rounds"] or summary["has_film"])
        ]

    @router.get("/{match}", response_model=None)
    def one_match(match: int) -> MatchView | None:
        chosen = archive.match(match)
        return settled_view(night, chosen, chosen.state)

    @router.get("/{match}/export")
    def export(match: int, kind: Literal["csv", "json"]) -> Response:
        chosen = archive.settled(match)
        text = f"\ufeff{matches_csv([chosen])}" if kind == "csv" else json.dumps(match_json(chosen))
        headers = {"Content-Disposition": f"attachment; filename=match-{match}.{kind}"}
        return Response(text, 200, headers, "text/csv" if kind == "csv" else "application/json")

    @router.post("/{match}/delete-film", status_code=204)
    def delete_film(match: int) -> None:
        night.delete_film(match)

    @router.post("/{match}/name", status_code=204)
    def name(match: int, body: Title) -> None:
        night.submit(commands.NameMatch(match, body.name))

    @router.post("/{match}/rename", status_code=204)
    def rename(match: int, body: NewName) -> None:
        night.submit(commands.RenamePlayer(match, body.player, body.name.strip()))

    @router.post("/{match}/end", status_code=204)
    def end(match: int) -> None:
        night.submit(commands.EndMatch(match))

    @router.post("/{match}/reopen", status_code=204)
    def reopen(match: int) -> None:
        night.submit(commands.EndMatch(match, ended=False))

    @router.post("/{match}/restore-round", status_code=204)
    def restore_round(match: int) -> None:
        night.submit(commands.RestoreRound(match))

    @router.post("/{match}/resume", status_code=204)
    def resume(match: int) -> None:
        night.resume(match)

    @router.post("/{match}/delete", status_code=204)
    def delete(match: int) -> None:
        """The match's scores can be brought back, but its film cannot."""
        night.submit(commands.DeleteMatch(match))
        night.delete_film(match)

    @router.post("/{match}/restore", status_code=204)
    def restore(match: int) -> None:
        night.submit(commands.DeleteMatch(match, deleted=False))

    return router
