"""Routes for aiming the camera, and for trying it."""

from __future__ import annotations

from dataclasses import asdict

from fastapi import APIRouter
from pydantic import BaseModel

from referee.service.aiming import Aim, Aiming
from referee.service.game_night import GameNight
from referee.service.trial import trial_result
from referee.web.base_app import Json


class TrialEnd(BaseModel):
    keep: bool


def aim_json(aim: Aim) -> Json:
    cards = [
        {"corners": card.corners.round().astype(int).tolist(), "is_read": card.is_read}
        for card in aim.cards
    ]
    return {
        "instruction": aim.instruction,
        "is_ready": aim.is_ready,
        "cost": aim.cost,
        "size": aim.size,
        "cards": cards,
        "piles": [pile.corners for pile in aim.piles],
    }


def aiming_routes(night: GameNight, aiming: Aiming) -> APIRouter:
    router = APIRouter()

    @router.get("/checks")
    def checks() -> list[Json]:
        return list(map(asdict, aiming.look().checks))

    @router.get("/aim")
    def aim() -> Json:
        now = aiming.look()
        return {**aim_json(now), "checks": list(map(asdict, now.checks))}

    @router.get("/trial")
    def trial() -> Json:
        match, worker = night.match, night.watch_worker
        outcome = match.rounds[-1] if match.rounds else None
        troubles = filter(None, [night.capture.trouble, worker.trouble, *worker.warnings])
        return asdict(trial_result(outcome, list(troubles), night.runner.behind_s))

    @router.post("/trial/end", status_code=204)
    def end_trial(body: TrialEnd) -> None:
        """Only the first end counts, so a second tap cannot cancel a real round."""
        match, is_first = night.match, not night.setup.tried
        night.change(tried=True)
        if is_first and not body.keep and len(match.rounds) == 1:
            night.cancel_round(match.id, 1)

    return router
