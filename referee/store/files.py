"""Files in the data folder: their names, and who may read them."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from referee.files import atomic_write


def as_file_name(name: str) -> str:
    """With nothing in it that a file system could misread. `unquote` gives the name back."""
    return "".join(
        c if c.isalnum() or c in " -" else quote(c, safe="").replace(".", "%2E") for c in name
    )


def make_private(database: Path) -> None:
    """Only its owner may read this SQLite file, which is made if there is none."""
    if not database.exists():  # Closing a file would drop this process's locks on it.
        database.touch(0o600)
    for ending in ("", "-wal", "-shm"):
        with suppress(OSError):  # It is missing or someone else's, or the disk has no permissions.
            database.with_name(database.name + ending).chmod(0o600)


def write_whole(path: Path, content: bytes, private: bool = False) -> None:
    """The file changes all at once, or not at all. Only its owner may read a `private` one."""
    with atomic_write(path, "Choose another --data folder.") as draft:
        draft.touch(0o600 if private else 0o666)
        draft.write_bytes(content)
