"""Saving observations, and loading them again: gzipped JSON, with a line for each snapshot."""

from __future__ import annotations

import gzip
import json
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import TypeAdapter

from referee.errors import RefereeError
from referee.files import atomic_write
from referee.inference.observations import Snapshot

SUFFIX, VERSION = ".observations", 1
_SNAPSHOT = TypeAdapter(Snapshot)


@contextmanager
def saving(path: Path) -> Iterator[Callable[[Snapshot], object]]:
    """Gives the function that adds a snapshot. The file appears whole or not at all."""
    with atomic_write(path) as draft, gzip.open(draft, "wb", compresslevel=5) as file:
        file.write(json.dumps({"observations": VERSION}).encode() + b"\n")
        yield lambda seen: file.write(_SNAPSHOT.dump_json(seen, exclude_defaults=True) + b"\n")


def load(path: Path) -> Generator[Snapshot, None, None]:
    try:
        with gzip.open(path, "rb") as file:
            if json.loads(file.readline())["observations"] > VERSION:
                raise RefereeError(f"{path} was saved by a newer referee. Upgrade to open it.")
            yield from map(_SNAPSHOT.validate_json, file)
    except FileNotFoundError as error:
        raise RefereeError(f"{path} does not exist. Check its name and folder.") from error
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
        raise RefereeError(
            f"{path} is cut off, or holds no observations. Save them again with `referee landings`."
        ) from error
