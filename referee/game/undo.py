"""Which of a round's events still hold, after its undos and redos."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from referee.game import events as ev


@dataclass(frozen=True)
class History:
    """`events` are those that hold, in their first order."""

    events: list[ev.Event]
    to_undo: ev.UserEvent | None
    to_redo: ev.UserEvent | None


def history(events: Iterable[ev.Event]) -> History:
    every = dict(enumerate(events))
    done: list[tuple[int, ev.UserEvent]] = []
    undone: list[tuple[int, ev.UserEvent]] = []
    for index, event in every.items():
        if isinstance(event, ev.UserEvent):
            done.append((index, event))
            undone.clear()
        elif isinstance(event, ev.Undone) and done:
            undone.append(done.pop())
        elif isinstance(event, ev.Redone) and undone:
            done.append(undone.pop())
    held = {index for index, _ in done}
    return History(
        [e for index, e in every.items() if index in held or not isinstance(e, ev.UserEvent)],
        done[-1][1] if done else None,
        undone[-1][1] if undone else None,
    )
