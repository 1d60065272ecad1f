"""A file's path in the form that SQLite takes with options."""

from __future__ import annotations

import os
from pathlib import PurePath
from urllib.parse import quote


def sqlite_uri(path: PurePath) -> str:
    """SQLite's address for an absolute path. `Path.as_uri` makes a network drive's server the host
    of the URI, which SQLite refuses. Here the host is empty, and the server begins the path."""
    return "file:///" + quote(os.fsencode(path.as_posix()), safe="/:").removeprefix("/")
