"""Writes the types of the pages' states for their scripts, from those that the server is held to.

python scripts/page_types.py
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from referee.web.page_states import DashboardState, PhoneState, RoomState

TARGET = Path(__file__).resolve().parents[1] / "referee" / "web" / "pages" / "state.d.ts"
STATES = (DashboardState, PhoneState, RoomState)
_PLAIN = {
    str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null",
    object: "unknown", Any: "Untyped",
}  # fmt: skip
_HEADER = """\
// Written by scripts/page_types.py, from referee/web/page_states.py. Do not edit it.

type Untyped = any;
"""


def _written(hint: Any, named: list[Any]) -> str:
    """In TypeScript. Each TypedDict that it names is added to `named`."""
    origin, arguments = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        named += [hint] * (hint not in named)
        return str(hint.__name__)
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    parts = [_written(argument, named) for argument in arguments]
    if origin in (Union, UnionType):
        return " | ".join(dict.fromkeys(parts))
    if origin in (Sequence, list):
        return f"({parts[0]})[]" if " | " in parts[0] else f"{parts[0]}[]"
    if origin in (Mapping, dict):
        return f"Record<{', '.join(parts)}>"
    return _PLAIN[hint]


def declarations() -> str:
    named: list[Any] = list(STATES)
    blocks = [_HEADER]
    for model in named:  # It grows as it is read.
        hints = ({"revision": int} if model in STATES else {}) | get_type_hints(model)
        fields = "".join(f"  {key}: {_written(hint, named)};\n" for key, hint in hints.items())
        blocks.append(f"interface {model.__name__} {{\n{fields}}}\n")
    return "\n".join(blocks)


if __name__ == "__main__":
    TARGET.write_text(declarations(), "utf-8", newline="\n")
