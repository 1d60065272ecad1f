"""Saving every match as one file, and adding the matches of such a file."""

from __future__ import annotations

import asyncio
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response

from referee.errors import RefereeError
from referee.service.game_night import GameNight
from referee.service.restoring import restore
from referee.store.backup import MOST_BYTES, read_backup, write_backup
from referee.web.base_app import Json
from referee.web.uploads import save_upload


def backup_routes(night: GameNight) -> APIRouter:
    router = APIRouter(prefix="/backup")

    def data() -> Path:
        if night.data is None:
            raise RefereeError("The demo saves nothing. Keep backups in `referee play`.")
        return night.data

    @router.get("")
    def back_up() -> Response:
        with night.runner.turn_when_caught_up():
            folder = data()
        try:
            with tempfile.TemporaryDirectory() as spare:
                write_backup(night.log, folder, path := Path(spare, "backup"))
                body = path.read_bytes()
        except OSError as error:
            raise RefereeError(f"Cannot make a backup: {error.strerror}. Make room.") from error
        name = f"referee-{datetime.now():%Y-%m-%d}.zip"
        headers = {"Content-Disposition": f"attachment; filename={name}"}
        return Response(body, 200, headers, "application/zip")

    def add(path: Path, name: str) -> Json:
        backup = read_backup(path, name)
        with night.runner.turn_when_caught_up() as state:
            restored = restore(backup, state, data())
        night.teacher.reload()
        return {"added": restored.added, "said": str(restored)}

    @router.post("")
    async def restore_backup(
        request: Request,
        name: Annotated[str, Query(min_length=1, max_length=300)] = "That file",
        content_length: Annotated[int, Header(include_in_schema=False)] = 0,
    ) -> Json:
        if content_length > MOST_BYTES:
            raise RefereeError(f"{name} is too large to be a referee's backup.")
        with tempfile.TemporaryDirectory() as spare:
            if not await save_upload(request, path := Path(spare, "backup"), name):
                raise RefereeError(f"{name} did not arrive whole. Try again.")
            return await asyncio.to_thread(add, path, name)

    return router
