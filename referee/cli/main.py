"""The commands and their options. Each loads its work late, so that --help is quick."""

from __future__ import annotations

import io
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from referee.bundled import DEMO_CLIP, DEMO_SEATS
from referee.cli import options as o
from referee.errors import RefereeError
from referee.game.rules import DEFAULT_PRESET, preset
from referee.game.seats import Seat
from referee.store.house_rules import rules_named

if TYPE_CHECKING:
    from referee.table.teacher import Teacher

app = Typer(
    help="A camera referee and scorer for Racing Demon.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _teacher(data: Path | None, indices: str) -> Teacher:
    from referee.table.teacher import Teacher

    return Teacher(o.data_folder(data), indices)


@app.command()
def read(
    photos: Annotated[list[str], Argument(metavar="PHOTO...")],
    as_json: o.Json = False,
    draw: Annotated[
        Path | None,
        Option(metavar="OUT", help="Save the picture with outlines. For several photos, a folder."),
    ] = None,
    indices: o.Indices = "english",
    data: o.Data = None,
) -> None:
    """Name the uncovered cards in photos."""
    from referee.cli.read import read_photos

    read_photos(photos, as_json, draw, _teacher(data, indices).models)


@app.command()
def learn_deck(
    name: Annotated[str, Argument(metavar="NAME")],
    photos: Annotated[list[Path], Argument(metavar="PHOTO...", readable=False)],
    indices: o.Indices = "english",
    data: o.Data = None,
) -> None:
    """Teach a deck that reads badly.

    Lay each suit out from Ace to King, in rows, in one photo or several.
    """
    from referee.capture.photos import load_photo

    path = _teacher(data, indices).teach(name, [load_photo(photo) for photo in photos])
    print(f"Learned {name}. It is kept in {path}")


@app.command()
def score(
    video: Annotated[Path, Argument(metavar="VIDEO", readable=False)],
    seat: o.Seats = None,
    left: Annotated[
        list[str] | None, Option(metavar="NAME=N", help="Cards left in a Demon pile. Repeat it.")
    ] = None,
    caller: Annotated[str | None, Option(metavar="NAME", help="Who called Demon.")] = None,
    rules: o.Preset = DEFAULT_PRESET,
    start: o.From = "0",
    call_at: o.CallAt = None,
    centre: o.Centre = None,
    as_json: o.Json = False,
    indices: o.Indices = "english",
    data: o.Data = None,
    review: Annotated[bool, Option("--review", help="Then open the round's replays.")] = False,
    port: o.Port = o.DEFAULT_PORT,
    browser: o.Browser = True,
) -> None:
    """Referee and score a filmed round."""
    from referee.capture.sources import Film
    from referee.cli.score import Ending, report, watched
    from referee.watch.watcher import Watcher

    seats, (from_ns, call_ns) = o.parse_seats(seat or []), o.parse_span_ns(start, call_at)
    ending, house = Ending(caller, call_ns, o.parse_left(left or [])), rules_named(rules)
    film, teacher = Film(video), _teacher(data, indices)
    watcher = Watcher(seats, teacher.models, o.parse_centre(centre))
    if not review:
        return report(watched(film, watcher, house, seats, from_ns, ending), as_json)
    from referee.cli.review import review_film
    from referee.web.server import listen

    with listen(port) as listener:
        report(match := watched(film, watcher, house, seats, from_ns, ending), as_json)
        return review_film(film, match, teacher, listener, browser)


@app.command()
def replay(
    play: Annotated[
        str | None,
        Argument(metavar="[ROUND.PLAY]", help="Export this one, as a clip and a picture."),
    ] = None,
    match: Annotated[int | None, Option(help="The match's number. Default: the latest.")] = None,
    every: Annotated[bool, Option("--all", help="List every match.")] = False,
    out: Annotated[
        Path | None, Option(metavar="NAME", help="Writes NAME.mp4 and NAME.png.")
    ] = None,
    data: o.Data = None,
) -> None:
    """List a match's contested plays, or export one."""
    from referee.cli.replay import replay

    replay(o.data_folder(data), match, every, play, out)


@app.command()
def label(
    video: Annotated[Path, Argument(metavar="VIDEO", readable=False)],
    out: Annotated[Path, Argument(metavar="OUT", help="Writes OUT.mp4 and OUT.json.")],
    seat: o.Seats = None,
    start: o.From = "0",
    call_at: o.CallAt = None,
    centre: o.Centre = None,
    indices: o.Indices = "english",
    data: o.Data = None,
) -> None:
    """Correct a filmed round's plays, and save it as a clip with its truth."""
    from referee.cli.label import label_film

    seats, span_ns = o.parse_seats(seat or []), o.parse_span_ns(start, call_at)
    label_film(video, out, seats, span_ns, o.parse_centre(centre), _teacher(data, indices).models)


@app.command()
def play(
    source: Annotated[
        str, Option(help="A camera's number, an RTSP or MJPEG address, or a video file.")
    ] = "0",
    seat: o.Seats = None,
    rules: o.Preset = DEFAULT_PRESET,
    centre: o.Centre = None,
    port: o.Port = o.DEFAULT_PORT,
    browser: o.Browser = True,
    indices: o.Indices = "english",
    data: o.Data = None,
    record: Annotated[bool, Option(help="Keep each round's film, for replays.")] = True,
    film_cap: Annotated[
        float, Option(metavar="GB", min=0, help="Past this, the oldest film is dropped.")
    ] = 5,
) -> None:
    """Referee a live game, with the dashboard."""
    from referee.cli.play import Hosting, host

    seats = o.parse_seats(seat) if seat else []
    hosting = Hosting(
        port, browser, o.data_folder(data), film_cap * 1e9 if record else None, indices
    )
    host(source, seats, rules_named(rules), o.parse_centre(centre), hosting)


@app.command()
def demo(port: o.Port = o.DEFAULT_PORT, browser: o.Browser = True) -> None:
    """Watch the referee at work on a bundled clip. Nothing is saved."""
    from referee.cli.play import Hosting, host

    seats = [Seat(name, (hour,)) for name, hour in DEMO_SEATS.items()]
    host(
        str(DEMO_CLIP),
        seats,
        preset(DEFAULT_PRESET),
        None,
        Hosting(port, browser, start_at_once=True),
    )


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows pipe cannot hold every name.
            stream.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="referee: %(message)s")
    try:
        app(prog_name="referee")
    except RefereeError as error:
        sys.exit(f"referee: {error}")
