"""Installs referee as a user would, outside the checkout and with nothing pinned, and runs it.

    python3 scripts/try_install.py readme                  # the README's own line
    python3 scripts/try_install.py readme --python PYTHON  # the same, with another Python
    python3 scripts/try_install.py oldest --python PYTHON  # and the oldest of each dependency
    python3 scripts/try_install.py zip                     # install-linux.sh, and then an upgrade

It needs Git, unzip and uv, and otherwise only the standard library.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import shutil
import signal
import ssl
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SEATS = ["--seat=South=6", "--seat=West=9.5", "--seat=North=12", "--seat=East=3"]
_PREPARE = """
import importlib.util, pathlib, referee, referee.capture.video_file as f, referee.capture.photos as p
assert not importlib.util.find_spec("torch") and "site-packages" in referee.__file__
assert pathlib.Path(referee.__file__).with_name("py.typed").exists()
p.save_photo(pathlib.Path("photo.png"), next(f.VideoFile(pathlib.Path("round.mp4")).between(7 * 10**9, 8 * 10**9)).picture)
"""  # noqa: E501
_OFFLINE = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto") and arguments[1][0] != "127.0.0.1":
        raise RuntimeError("referee reached for the network")
sys.addaudithook(refuse)
"""
_fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def _run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def _repository() -> Path:
    """A new one that holds the checkout as it is now, committed or not."""
    _run("git", "init", "--quiet", "--bare", path := Path("referee.git").resolve())
    git = ["git", f"--git-dir={path}", f"--work-tree={ROOT}"]
    _run(*git, "add", "--all")
    _run(*git, "-c", "user.name=CI", "-c", "user.email=", "commit", "--quiet", "--message=All")
    return path


@contextmanager
def _serving(*command: str | Path) -> Iterator[str]:
    """Gives the dashboard's address."""
    with subprocess.Popen(
        [*command, "--port=0", "--no-browser"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as server:
        try:
            lines = server.stdout or ()
            found = next(filter(None, (re.search(r"http://\S+", line) for line in lines)), None)
            assert found, f"{command[0]} opened no dashboard."
            yield found[0]
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def _has_begun(state: dict[str, Any], until_a_play: bool) -> bool:
    return bool((state["round"] or {}).get("plays") if until_a_play else state["camera"]["flowing"])


def _try_demo(referee: Path, until_a_play: bool) -> None:
    with _serving(referee, "demo") as address:
        for page in ("", "main.js", "common/base.css", "api/picture"):
            _fetch(address + page).close()
        deadline = time.monotonic() + 400  # CI runs this with the time that the tests leave.
        while not _has_begun(json.load(_fetch(address + "api/state")), until_a_play):
            assert time.monotonic() < deadline, "The demo did not begin."
            time.sleep(0.2)


def _try_phones(referee: Path) -> None:
    """The camera's page has a certificate that the referee has made itself."""
    trusting = ssl.create_default_context()
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    phone = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPCookieProcessor(),
        urllib.request.HTTPSHandler(context=trusting),
    )
    with _serving(referee, "play", "--source=phone", "--phones") as address:
        pages = json.load(_fetch(address + "api/state"))["phones"]
        for kind in ("players", "camera"):
            phone.open(re.sub(r"//[\d.]+", "//127.0.0.1", pages[kind][0]["link"])).close()


def _try_commands(until_a_play: bool) -> None:
    tool, referee = Path("tools/referee").resolve(), Path("bin/referee").resolve()
    next(tool.glob("lib/*/site-packages")).joinpath("sitecustomize.py").write_text(_OFFLINE)
    shutil.copy(ROOT / "tests" / "data" / "bare-centre.mp4", "round.mp4")
    _run(tool / "bin/python", "-c", _PREPARE)
    cards = json.loads(_run(referee, "read", "photo.png", "--json"))["cards"]
    assert sorted(card["card"] for card in cards) == ["2H", "AD", "AS", "AS"], cards
    assert json.loads(_run(referee, "count", "photo.png", "--json"))["count"] >= len(cards)
    report = json.loads(_run(referee, "score", "round.mp4", "--call-at=6.5", "--json", *SEATS))
    assert list(report["foundation_cards"].values()) == [2, 1, 2, 0], report
    _try_demo(referee, until_a_play)
    _try_phones(referee)
    python = _run(tool / "bin/python", "--version").strip()
    print(f"With {python}, referee read a photo, scored a film, ran the demo and served phones.")


def _install_by_readme(python: str | None, *options: str) -> None:
    (line,) = re.findall(r"^ +(uv tool install .*)", (ROOT / "README.md").read_text("utf-8"), re.M)
    command = shlex.split(line.replace("URL", _repository().as_uri()))
    if python:
        command[command.index("--python") + 1] = python
    _run(*command, *options)


def _oldest(python: str | None) -> list[str]:
    """To `uv tool install`, only referee is a direct dependency, so its own are pinned here."""
    lowest = ["--quiet", "--no-deps", "--resolution=lowest", "--output-file=oldest.txt"]
    lowest += ["--python", python] if python else []
    _run("uv", "pip", "compile", *lowest, ROOT / "pyproject.toml")
    return ["--constraints=oldest.txt"]


def _install_from_zip() -> None:
    _run("git", f"--git-dir={_repository()}", "archive", "--output=referee.zip", "HEAD")
    _run("unzip", "-q", "referee.zip", "-d", folder := Path("Zoë's downloads").resolve())
    for release in ("first", "second"):
        (folder / "referee/web/pages/common/release.txt").write_text(release)
        with _serving(folder / "scripts/install-linux.sh", "--source=none") as address:
            served = _fetch(address + "common/release.txt").read().decode()
            assert served == release, f"The {release} install serves the {served} release."
    assert Path("share/applications/referee.desktop").exists(), "There is no launcher."
    shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("way", choices=["readme", "oldest", "zip"])
    parser.add_argument("--python", help="In place of the README's. Not for zip.")
    given = parser.parse_args()
    if given.way == "zip" and given.python:
        parser.error("The installer chooses its own Python, so leave out --python.")
    for name in ("PYTHONPATH", "UV_CONSTRAINT", "DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(name, None)
    os.environ.setdefault("UV_PYTHON_INSTALL_DIR", _run("uv", "python", "dir").strip())
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ.update(
            REFEREE_DATA=f"{folder}/data",
            UV_TOOL_DIR=f"{folder}/tools",
            UV_TOOL_BIN_DIR=f"{folder}/bin",
            XDG_DATA_HOME=f"{folder}/share",
        )
        if given.way == "zip":
            _install_from_zip()
        elif given.way == "oldest":
            _install_by_readme(given.python, *_oldest(given.python))
        else:
            _install_by_readme(given.python)
        # Each way scores a film. The demo's deal is long, so only the README's own waits it out.
        _try_commands(until_a_play=given.way == "readme" and not given.python)


if __name__ == "__main__":
    main()
