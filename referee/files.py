"""Writing a file so that it appears whole or not at all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.errors import RefereeError


@contextmanager
def atomic_write(path: Path, advice: str = "Choose another place.") -> Iterator[Path]:
    """Gives a draft to write, which takes the file's place if all goes well."""
    draft = path.with_name(f"{path.name}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise RefereeError(f"Cannot write {path}: {error.strerror}. {advice}") from error
    finally:
        if draft.exists():
            draft.unlink()
