"""Options that several commands share, and reading their values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from typer import Option

from referee.errors import RefereeError
from referee.game.names import find_name
from referee.game.rules import PRESETS, SECOND_NS
from referee.game.seats import Seat, check_seats

Seats = Annotated[
    list[str] | None,
    Option(
        "--seat",
        metavar="NAME=HOUR",
        help="A player, and their hour on a clock laid over the picture (12 on top). Repeat it.",
    ),
]
Preset = Annotated[
    str | None,
    Option(
        "--rules",
        metavar="RULES",
        help=f"A TOML file, rules that you saved, or one of {', '.join(PRESETS)}.",
    ),
]
Centre = Annotated[
    str | None,
    Option(
        metavar='"X,Y X,Y ..."',
        help="The corners of the centre, in pixels. Other cards are ignored.",
    ),
]
From = Annotated[str, Option("--from", metavar="TIME", help="When the dealing is over.")]
CallAt = Annotated[str | None, Option(metavar="TIME", help="When play stopped.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Port = Annotated[int, Option(min=0, max=65535, help="The dashboard's port; 0 takes any free one.")]
Browser = Annotated[bool, Option(help="Open the dashboard in a browser.")]
Data = Annotated[
    Path | None,
    Option(
        envvar="REFEREE_DATA", help="The folder for scores and decks. Default: your data folder."
    ),
]
Indices = Annotated[
    str,
    Option(help="Court letters: english (JQK), french (VDR), german (BDK) or dutch (BVH)."),
]
MatchNumber = Annotated[
    int | None, Option("--match", help="The match's number. Default: the latest.")
]
EveryMatch = Annotated[bool, Option("--all", help="Every match.")]
DEFAULT_PORT = 8052


def data_folder(data: Path | None) -> Path:
    return data or user_data_path("referee", appauthor=False)


def parse_seats(texts: Sequence[str]) -> list[Seat]:
    seats = [Seat.parse(text) for text in texts]
    check_seats(seats)
    return seats


def parse_left(texts: Sequence[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for text in texts:
        name, _, count = (part.strip() for part in text.rpartition("="))
        if not name or not count.isdecimal():
            raise RefereeError(f"--left {text!r} is not NAME=N. Write one such as Ada=4.")
        name = find_name(name, counts) or name
        if counts.setdefault(name, int(count)) != int(count):
            raise RefereeError(f"--left gives {name} two different counts. Keep the right one.")
    return counts


def parse_time_ns(flag: str, text: str) -> int:
    """Seconds, or minutes and seconds as a video player shows them."""
    try:
        parts = [float(part) for part in text.split(":")]
    except ValueError:
        parts = []
    if not 1 <= len(parts) <= 3 or not all(0 <= part < 1e6 for part in parts):
        raise RefereeError(f"{flag} {text!r} is not a time. Give seconds, such as 83.5, or 1:23.5.")
    return round(sum(part * 60.0**i for i, part in enumerate(reversed(parts))) * SECOND_NS)


def parse_span_ns(start: str, call_at: str | None) -> tuple[int, int | None]:
    call_ns = None if call_at is None else parse_time_ns("--call-at", call_at)
    return parse_time_ns("--from", start), call_ns


def parse_centre(text: str | None) -> list[tuple[float, float]] | None:
    if text is None:
        return None
    try:
        corners = [(float(x), float(y)) for x, y in (pair.split(",") for pair in text.split())]
    except ValueError:
        corners = []
    if len(corners) < 3 or not all(math.isfinite(x + y) for x, y in corners):
        raise RefereeError(
            f"--centre {text!r} is not three or more corners. "
            'Write them as "400,220 1500,240 1470,830".'
        )
    return corners
