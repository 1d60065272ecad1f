"""Adding a backup's matches to those of a game."""

from __future__ import annotations

from pathlib import Path

from referee.errors import RefereeError
from referee.service.game_state import GameState
from referee.store.backup import Backup, Restored


def restore(backup: Backup, state: GameState, data: Path) -> Restored:
    """The current match stays the current one."""
    if state.match.is_in_play or state.setup.watching:
        raise RefereeError("A round is being played. Restore the backup once it is over.")
    if state.log.commands():
        raise RefereeError("The referee has not caught up. Run `referee play` until it has.")
    restored = backup.add_to(state.log, data)
    state.keep_current()
    for match_id in restored.extended:
        state.reread(match_id)
    return restored
