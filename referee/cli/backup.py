"""`referee backup` and `referee restore`."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

from referee.cli.stored import stored_log
from referee.errors import RefereeError
from referee.files import atomic_write
from referee.service.game_state import GameState
from referee.service.restoring import restore
from referee.service.startup import AlreadyRunningError, folder_lock, last_match
from referee.store.backup import read_backup, write_backup
from referee.store.event_log import FILE_NAME, EventLog


def back_up(data: Path, out: Path) -> None:
    if out.exists():
        raise RefereeError(f"{out} exists already. Choose another name.")
    with stored_log(data) as log, atomic_write(out) as draft:
        count = write_backup(log, data, draft)
    print(f"Saved {out}, with {count} match{'es' * (count != 1)}")


def restore_from(data: Path, path: Path) -> None:
    backup = read_backup(path, str(path))
    try:
        with folder_lock(data), closing(EventLog(data / FILE_NAME)) as log:
            print(restore(backup, GameState(last_match(log)), data))
    except AlreadyRunningError as error:
        raise RefereeError(
            "The referee is running. Restore it on the page, under Matches, or stop the referee."
        ) from error
