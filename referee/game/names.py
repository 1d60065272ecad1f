"""What will do as a name, and when two names are the same."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Sequence

from referee.errors import RefereeError

LONGEST_NAME = 40
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
"""Bidirectional controls, which would also turn round the scores beside a name."""


def folded(name: str) -> str:
    """The same for names that differ only in case, spacing, encoding or invisible marks."""
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    shown = (c for c in plain if unicodedata.category(c) != "Cf" and c not in "\ufe0e\ufe0f")
    return " ".join("".join(shown).split())


def check_name(name: str) -> None:
    has_control = any(
        unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(c) in _REORDERING
        for c in name
    )
    if has_control or not folded(name) or len(name) > LONGEST_NAME:
        shown = name[:LONGEST_NAME] + "..." * (len(name) > LONGEST_NAME)
        raise RefereeError(
            f"{shown!r} will not do as a name. Use 1 to {LONGEST_NAME} printable characters."
        )


def find_name(name: str, names: Collection[str]) -> str | None:
    """Its spelling among `names`. An exact one comes first: an old match may have Ada and ada."""
    if name in names:
        return name
    alike = [other for other in names if folded(other) == folded(name)]
    return alike[0] if len(alike) == 1 else None


def listed(words: Sequence[str]) -> str:
    """Such as "Ada, Ben and Cy"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
