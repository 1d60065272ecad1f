"""The dashboard's routes."""

from __future__ import annotations

import asyncio
import mimetypes
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
from fastapi import APIRouter, FastAPI, Request, Response, WebSocket, WebSocketDisconnect
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from referee.errors import RefereeError
from referee.game.seats import Seat
from referee.table.archive import Archive
from referee.table.lookout import Lookout
from referee.table.teacher import Teacher
from referee.web.guard import OwnPagesOnly
from referee.web.review import review_routes
from referee.web.view import state

PAGES = Path(__file__).parent / "pages"
PICTURE_PX = 1280
PUSH_EVERY_S = 0.05


class Start(BaseModel):
    seats: list[Seat] | None = None


class Call(BaseModel):
    player: str | None


class Count(BaseModel):
    player: str
    left: int


class Lesson(BaseModel):
    name: str


def _lessons(lookout: Lookout, teacher: Teacher) -> APIRouter:
    router = APIRouter(prefix="/deck")

    @router.post("/show", status_code=204)
    def show() -> None:
        if lookout.frame is None:
            raise RefereeError("The camera has sent no picture yet. Wait for one.")
        teacher.show(lookout.frame.picture)

    @router.post("/start-again", status_code=204)
    def start_again() -> None:
        teacher.start_again()

    @router.post("/teach", status_code=204)
    def teach(body: Lesson) -> None:
        teacher.teach(body.name.strip())

    return router


def _commands(lookout: Lookout) -> APIRouter:
    router, match = APIRouter(), lookout.match

    @router.post("/start", status_code=204)
    def start(body: Start) -> None:
        lookout.start_round(body.seats)

    @router.post("/call", status_code=204)
    def call(body: Call) -> None:
        lookout.call(body.player)

    @router.post("/false-call", status_code=204)
    def false_call() -> None:
        match.false_call()

    @router.post("/count", status_code=204)
    def count(body: Count) -> None:
        match.count(body.player, body.left)

    return router


def _views(lookout: Lookout, teacher: Teacher) -> APIRouter:
    router = APIRouter()

    @router.get("/state")
    def current_state() -> dict[str, Any]:
        return state(lookout, teacher)

    @router.get("/picture")
    def picture() -> Response:
        if (frame := lookout.frame) is None:
            return Response(status_code=204)
        pixels = frame.resized(min(PICTURE_PX, max(frame.size)))
        packed = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
        return Response(
            packed.tobytes(), media_type="image/jpeg", headers={"Cache-Control": "no-store"}
        )

    @router.websocket("/live")
    async def live(socket: WebSocket) -> None:
        """Sends each part of the state when it changes, until the page says anything or goes."""
        await socket.accept()
        sent: dict[str, Any] = {}
        gone = asyncio.ensure_future(socket.receive())
        with suppress(WebSocketDisconnect):
            while not gone.done():
                now = state(lookout, teacher)
                if news := {k: part for k, part in now.items() if k not in sent or sent[k] != part}:
                    await socket.send_json(news)
                sent = now
                await asyncio.wait([gone], timeout=PUSH_EVERY_S)
        gone.cancel()

    return router


def create_app(lookout: Lookout, teacher: Teacher, archive: Archive) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(title="referee", docs_url=None, redoc_url=None)
    app.add_middleware(OwnPagesOnly)
    app.include_router(_commands(lookout), prefix="/api")
    app.include_router(_lessons(lookout, teacher), prefix="/api")
    app.include_router(review_routes(archive), prefix="/api")
    app.include_router(_views(lookout, teacher), prefix="/api")
    # The Windows registry may call scripts plain text, and browsers then refuse them as modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=PAGES, html=True))

    @app.exception_handler(RefereeError)
    def refuse(_: Request, error: RefereeError) -> Response:
        return JSONResponse({"detail": str(error)}, 409)

    return app
