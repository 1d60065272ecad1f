"""House rules from a TOML file."""

from __future__ import annotations

import difflib
import re
import tomllib
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from referee.errors import RefereeError
from referee.game.rules import DEFAULT_PRESET, PRESETS, SECOND_NS, Rules, preset

MOST_POINTS, MOST_SECONDS = 1000, 60
_KEYS = {field.name.replace("_ns", "_seconds"): field for field in fields(Rules)}


def _value(key: str, value: Any) -> Any:
    """As Rules holds it."""
    if key not in _KEYS:
        close = difflib.get_close_matches(key, ["preset", *_KEYS], 1)
        advice = f"Did you mean {close[0]}?" if close else f"Use {', '.join(_KEYS)}."
        raise ValueError(f"there is no rule called {key!r}. {advice}")
    if key.endswith("_seconds"):
        if type(value) not in (int, float) or not 0 <= value <= MOST_SECONDS:
            raise ValueError(f"{key} cannot be {value!r}. Give 0 to {MOST_SECONDS}.")
        return round(value * SECOND_NS)
    if isinstance(_KEYS[key].default, bool):
        if not isinstance(value, bool):
            raise ValueError(f"{key} cannot be {value!r}. Give true or false.")
    elif type(value) is not int or abs(value) > MOST_POINTS:
        raise ValueError(f"{key} cannot be {value!r}. Give whole points, such as 10 or -2.")
    return value


def _read(path: Path) -> tuple[str, dict[str, Any]]:
    try:
        packed = path.read_bytes()
        text = packed.decode("utf-16" if packed[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        return text, tomllib.loads(text)
    except OSError as error:
        raise RefereeError(f"Cannot open {path}: {error.strerror}. Check its name.") from error
    except ValueError as error:
        raise RefereeError(
            f"{path} is not TOML: {error}. Write lines such as caller_bonus = 5."
        ) from error


def rules_named(name: str) -> Rules:
    """A preset, or a file of changes to one."""
    if name in PRESETS or not (name.lower().endswith(".toml") or Path(name).is_file()):
        return preset(name)
    text, table = _read(Path(name))
    rules, changes = preset(DEFAULT_PRESET), {}
    for key, value in table.items():
        try:
            if key == "preset":
                rules = preset(str(value))
            else:
                checked = _value(key, value)
                changes[_KEYS[key].name] = checked
        except (ValueError, RefereeError) as error:
            found = re.search(rf"^[ \t\[\"']*{re.escape(key)}\b", text, re.MULTILINE)
            line = text.count("\n", 0, found.start() if found else 0) + 1
            raise RefereeError(f"{name}, line {line}: {error}") from None
    return replace(rules, **changes)
