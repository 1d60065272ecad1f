"""Writing a request's body to a file."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from fastapi import Request
from starlette.requests import ClientDisconnect

from referee.errors import RefereeError

LOOK_EVERY_S, STALLED_S = 0.2, 60.0


async def save_upload(
    request: Request, path: Path, name: str, is_cancelled: Callable[[], bool] = lambda: False
) -> bool:
    """False if the sender went away or it `is_cancelled`. Errors call the file `name`."""
    heard_s = time.monotonic()

    async def copy() -> None:
        nonlocal heard_s
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            async for part in request.stream():
                await asyncio.to_thread(file.write, part)
                heard_s = time.monotonic()

    copying = asyncio.create_task(copy())
    try:
        while not (await asyncio.wait([copying], timeout=LOOK_EVERY_S))[0]:
            if is_cancelled():
                return False
            if time.monotonic() - heard_s > STALLED_S:
                raise RefereeError(f"{name} stopped arriving. Try again.")
        copying.result()
    except ClientDisconnect:
        return False
    except OSError as error:
        raise RefereeError(f"Cannot keep {name}: {error.strerror}. Make room.") from error
    finally:
        copying.cancel()
        await asyncio.wait([copying])  # Windows cannot delete the file until it is closed.
    return True
