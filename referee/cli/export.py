"""`referee export`."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from referee.errors import RefereeError
from referee.service.match import Match
from referee.store.export import match_json, matches_csv


def export_matches(matches: Sequence[Match], as_json: bool, out: Path | None) -> None:
    """A CSV file starts with a byte order mark, without which Excel garbles accents."""
    if as_json or (out and out.suffix.lower() == ".json"):
        packed = json.dumps({"matches": list(map(match_json, matches))}).encode() + b"\n"
    else:
        packed = matches_csv(matches).encode("utf-8-sig" if out else "utf-8")
    if out is None:
        sys.stdout.buffer.write(packed)
        return
    try:
        with out.open("xb") as file:
            file.write(packed)
    except OSError as error:
        raise RefereeError(f"Cannot write {out}: {error.strerror}. Choose another name.") from error
    print(f"Saved {out}")
