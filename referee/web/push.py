"""Sending a page its state over a WebSocket, as it changes."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from fastapi import WebSocket, WebSocketDisconnect

from referee.web.revisions import State

Listeners = set[Callable[[], None]]


@contextmanager
def _wake_event(listeners: Listeners) -> Iterator[asyncio.Event]:
    """An event that any thread sets by calling the listeners."""
    loop, event = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        with suppress(RuntimeError):  # The server has just stopped.
            loop.call_soon_threadsafe(event.set)

    listeners.add(wake)
    try:
        yield event
    finally:
        listeners.discard(wake)


def _changes(state: Callable[[], State | None], sent: State) -> tuple[State | None, str]:
    """The state, and as JSON the parts of it that are not as `sent`, if there are any."""
    now = state()
    changed = {
        key: part
        for key, part in (now or {}).items()
        if key not in sent or (sent[key] is not part and sent[key] != part)
    }
    return now, json.dumps(changed, separators=(",", ":")) if changed else ""


async def push(
    socket: WebSocket,
    state: Callable[[], State | None],
    every_s: float,
    listeners: Listeners | None = None,
) -> None:
    """Sends each part of the state when it changes, until there is none or the page goes.

    It looks `every_s`, and at once when `listeners` are called. A page that has stalled holds up
    only its own turn, and then gets the state as it is by then. The state is worked out on a
    thread, so that a long round holds up no other request.
    """
    await socket.accept()
    sent: State = {}
    gone = asyncio.ensure_future(socket.receive())
    with (
        suppress(WebSocketDisconnect),
        _wake_event(set() if listeners is None else listeners) as woken,
    ):
        while not gone.done():
            now, text = await asyncio.to_thread(_changes, state, sent)
            if now is None:
                break
            if text:
                await socket.send_text(text)
            sent = now
            with suppress(TimeoutError):
                async with asyncio.timeout(every_s):
                    await woken.wait()
            woken.clear()
    gone.cancel()
