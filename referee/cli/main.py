"""The commands and their options. Each loads its work late, so that --help is quick."""

from __future__ import annotations

import io
import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from referee.cli import options as o
from referee.cli.signals import stop_cleanly_on_signals
from referee.errors import RefereeError
from referee.game.rules import DEFAULT_PRESET, Rules
from referee.service.memory import share_one_heap
from referee.store.house_rules import rules_named

if TYPE_CHECKING:
    from referee.service.deck_teaching import DeckTeacher

NO_RUNTIME = (
    "Install the Microsoft Visual C++ Redistributable from "
    "https://aka.ms/vs/17/release/vc_redist.x64.exe. On Windows N, add the Media Feature Pack too."
)
app = Typer(
    help="A camera referee and scorer for Racing Demon.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _rules(name: str | None, data: Path | None) -> Rules:
    return rules_named(name or DEFAULT_PRESET, o.data_folder(data))


def _teacher(data: Path | None, indices: str, rules: Rules, quick: bool = True) -> DeckTeacher:
    from referee.service.deck_teaching import DeckTeacher

    return DeckTeacher(o.data_folder(data), indices, quick, rules.deck)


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
    rules: o.Preset = None,
) -> None:
    """Name the uncovered cards in photos."""
    from referee.cli.read import read_photos

    teacher = _teacher(data, indices, _rules(rules, data), quick=False)
    read_photos(photos, as_json, draw, teacher.models)


@app.command()
def learn_deck(
    name: Annotated[str, Argument(metavar="NAME")],
    photos: Annotated[list[Path], Argument(metavar="PHOTO...", readable=False)],
    indices: o.Indices = "english",
    data: o.Data = None,
    rules: o.Preset = None,
) -> None:
    """Teach a deck that reads badly.

    Lay each suit out from Ace to King, or each colour from 1 up, in rows, in one photo or several.
    """
    from referee.capture.photos import load_photo

    teacher = _teacher(data, indices, _rules(rules, data), quick=False)
    path = teacher.teach(name, [load_photo(photo) for photo in photos])
    print(f"Learned {name}. It is kept in {path}")


@app.command()
def score(
    videos: Annotated[list[Path], Argument(metavar="VIDEO...", readable=False)],
    seat: o.Seats = None,
    left: Annotated[
        list[str] | None, Option(metavar="NAME=N", help="Cards left in a Demon pile. Repeat it.")
    ] = None,
    caller: Annotated[str | None, Option(metavar="NAME", help="Who called Demon.")] = None,
    rules: o.Preset = None,
    start: o.From = "0",
    call_at: o.CallAt = None,
    centre: o.Centre = None,
    as_json: o.Json = False,
    indices: o.Indices = "english",
    data: o.Data = None,
    review: Annotated[bool, Option("--review", help="Then open the round's replays.")] = False,
    port: o.Port = o.DEFAULT_PORT,
    browser: o.Browser = True,
    rounds: Annotated[
        bool,
        Option("--rounds", help="Find the rounds in a long film, and with no --seat the seats."),
    ] = False,
    listen: Annotated[bool, Option(help="With --rounds, listen for the calls.")] = True,
) -> None:
    """Referee and score a filmed round. Several files are the parts of one film, in order."""
    from referee.cli.score import score_film
    from referee.service.file_scoring import RoundOptions

    options = RoundOptions(
        [] if rounds and not seat else o.parse_seats(seat or []),
        _rules(rules, data),
        o.parse_centre(centre),
        *o.parse_span_ns(start, call_at),
        caller,
        o.parse_left(left or []),
    )
    teacher, folder = _teacher(data, indices, options.rules), o.data_folder(data)
    if rounds and review:
        raise RefereeError(
            "--review is for one round. For several, use `referee play`, Score a film."
        )
    if rounds:
        from referee.cli.evening import score_evening

        return score_evening(videos, options, teacher.models, listen, as_json)
    if not review:
        return score_film(videos, options, teacher.models, folder, as_json)
    from referee.cli.review import review_film

    return review_film(videos, options, teacher, folder, as_json, port, browser)


@app.command()
def landings(
    videos: Annotated[list[Path], Argument(metavar="VIDEO...", readable=False)],
    seat: o.Seats = None,
    start: o.From = "0",
    centre: o.Centre = None,
    as_json: o.Json = False,
    draw: Annotated[
        Path | None,
        Option(metavar="OUT.mp4", help="Save the film with its tracks, readings and arms."),
    ] = None,
    save: Annotated[
        Path | None,
        Option(
            metavar="OUT.observations", help="Save what was seen, to use in place of the video."
        ),
    ] = None,
    indices: o.Indices = "english",
    data: o.Data = None,
    rules: o.Preset = None,
) -> None:
    """List the cards that were seen to land, with no rules applied."""
    from referee.cli.landings import list_landings
    from referee.service.file_scoring import RoundOptions

    seats, from_ns = o.parse_seats(seat or []), o.parse_time_ns("--from", start)
    options = RoundOptions(seats, _rules(rules, data), o.parse_centre(centre), from_ns)
    list_landings(
        videos, options, _teacher(data, indices, options.rules).models, as_json, draw, save
    )


@app.command()
def count(
    photo: Annotated[Path, Argument(metavar="PHOTO", readable=False)],
    seat: o.Seats = None,
    as_json: o.Json = False,
    draw: Annotated[Path | None, Option(metavar="OUT", help="Save it with outlines.")] = None,
    rules: o.Preset = None,
    data: o.Data = None,
) -> None:
    """Count dealt-out cards, by seat and by back."""
    from referee.cli.count import count_photo

    seats = o.parse_seats(seat) if seat else []
    count_photo(photo, seats, _rules(rules, data).deck, as_json, draw)


@app.command()
def cameras(as_json: o.Json = False) -> None:
    """List this computer's cameras and their modes."""
    from referee.cli.cameras import list_cameras

    list_cameras(as_json)


@app.command()
def doctor(data: o.Data = None) -> None:
    """Check the models, cameras, speed and network, for a bug report."""
    from referee.cli.doctor import examine

    examine(o.data_folder(data))


@app.command()
def export(
    match: o.MatchNumber = None,
    every: o.EveryMatch = False,
    as_json: o.Json = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Save it as .csv or .json.")] = None,
    data: o.Data = None,
) -> None:
    """Give a match's scores as CSV or JSON."""
    from referee.cli.export import export_matches
    from referee.cli.stored import stored

    with stored(o.data_folder(data), match, every) as matches:
        export_matches(matches, as_json, out)


@app.command()
def backup(
    out: Annotated[Path, Argument(metavar="FILE", help="Such as referee.zip.")], data: o.Data = None
) -> None:
    """Save every match, with saved rules and taught decks, as one file."""
    from referee.cli.backup import back_up

    back_up(o.data_folder(data), out)


@app.command()
def restore(
    file: Annotated[Path, Argument(metavar="FILE", readable=False)], data: o.Data = None
) -> None:
    """Add a backup's matches to those that are here. None is lost."""
    from referee.cli.backup import restore_from

    restore_from(o.data_folder(data), file)


@app.command()
def replay(
    play: Annotated[
        str | None,
        Argument(metavar="[ROUND.PLAY]", help="Export this one, as a clip and a picture."),
    ] = None,
    match: o.MatchNumber = None,
    every: o.EveryMatch = False,
    out: Annotated[
        Path | None, Option(metavar="NAME", help="Writes NAME.mp4 and NAME.png.")
    ] = None,
    data: o.Data = None,
) -> None:
    """List a match's contested plays, or export one."""
    from referee.cli.replay import export_play, list_contests
    from referee.cli.stored import stored

    with stored(folder := o.data_folder(data), match, every) as matches:
        if play is not None:
            return export_play(folder, matches[-1], play, out)
        for one in matches:
            list_contests(one)
    return None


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
    rules: o.Preset = None,
) -> None:
    """Correct a filmed round's plays, and save it as a clip with its truth."""
    from referee.cli.label import label_film
    from referee.service.file_scoring import RoundOptions

    seats, span_ns = o.parse_seats(seat or []), o.parse_span_ns(start, call_at)
    options = RoundOptions(seats, _rules(rules, data), o.parse_centre(centre), *span_ns)
    label_film(video, out, options, _teacher(data, indices, options.rules).models, rules)


@app.command()
def play(
    source: Annotated[
        str | None,
        Option(
            help="A camera's number or name, an RTSP or MJPEG address, a video file, phone, or "
            "none. Default: as last time."
        ),
    ] = None,
    seat: o.Seats = None,
    rules: o.Preset = None,
    centre: o.Centre = None,
    port: o.Port = o.DEFAULT_PORT,
    browser: o.Browser = True,
    indices: o.Indices = "english",
    data: o.Data = None,
    record: Annotated[bool, Option(help="Keep each round's film, for replays.")] = True,
    film_cap: Annotated[
        float, Option(metavar="GB", min=0, help="Past this, the oldest film is dropped.")
    ] = 5,
    phones: Annotated[bool, Option("--phones", help="Let players' phones join at once.")] = False,
    network: Annotated[
        str | None,
        Option(metavar="NAME", help="The network that phones are on, by its name or this address."),
    ] = None,
    new_match: Annotated[
        bool, Option("--new-match", help="Start a new match. An unfinished one is kept.")
    ] = False,
) -> None:
    """Referee a live game, with the dashboard. If one is running, open it."""
    from referee.cli.play import play
    from referee.service.startup import StartOptions
    from referee.web.networks import check_network

    check_network(network)
    folder, seats = o.data_folder(data), o.parse_seats(seat) if seat else []
    house = rules_named(rules, folder) if rules else None
    options = StartOptions(source, seats, house, o.parse_centre(centre), new_match)
    play(folder, options, indices, film_cap * 1e9, record, port, browser, phones, network)


@app.command()
def launcher(
    remove: Annotated[bool, Option("--remove", help="Take it away again.")] = False,
    data: o.Data = None,
) -> None:
    """Add an icon to this computer's apps that starts the referee."""
    from referee.cli.launcher import add_launcher, remove_launcher

    print(remove_launcher() if remove else add_launcher(data))


@app.command()
def demo(port: o.Port = o.DEFAULT_PORT, browser: o.Browser = True) -> None:
    """Watch the referee at work on a bundled clip. Nothing is saved."""
    from referee.cli.play import demonstrate
    from referee.web.server import listen

    with listen(port) as listener:
        demonstrate(listener, browser)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows pipe cannot hold every name.
            stream.reconfigure(errors="backslashreplace")
    # The arrays are small: these libraries' own threads would only spin, on the decoder's cores.
    for library in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(library, "1")
    # Tracking gives up the interpreter many times a frame, and waits this long to get it back.
    # Windows waits in whole milliseconds, so with less its waiting threads would spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0001)
    share_one_heap()
    stop_cleanly_on_signals()
    logging.basicConfig(format="referee: %(message)s")
    try:
        try:
            app(prog_name="referee")
        finally:
            sys.stdout.flush()
    except RefereeError as error:
        sys.exit(f"referee: {error}")
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        sys.exit(f"referee: {error}. {NO_RUNTIME}")
    except MemoryError:
        sys.exit(
            "referee: There is not enough memory. Close other programs, or give a smaller file."
        )
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Else Python tries to write it again at exit.
        sys.exit(
            f"referee: Cannot use {error.filename or 'the output'}: {error.strerror or error}."
        )
