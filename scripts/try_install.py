"""Installs referee in a clean environment outside the checkout, and runs it there.

    python3 scripts/try_install.py          # from a wheel built here
    python3 scripts/try_install.py --git    # from this repository's last commit

Standard library only.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SEATS = ["--seat=South=6", "--seat=West=9.5", "--seat=North=12", "--seat=East=3"]
_PREPARE = """
import importlib.util, pathlib, shutil, referee.bundled, referee.capture.video_file as f, referee.capture.photos as p
assert not importlib.util.find_spec("torch") and "site-packages" in referee.__file__
assert pathlib.Path(referee.__file__).with_name("py.typed").exists()
shutil.copy(referee.bundled.DEMO_CLIP, "round.mp4")
p.save_photo(pathlib.Path("photo.png"), next(f.VideoFile(pathlib.Path("round.mp4")).between(7 * 10**9, 8 * 10**9)).picture)
"""  # noqa: E501
_OFFLINE = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto") and arguments[1][0] != "127.0.0.1":
        raise RuntimeError("referee reached for the network")
sys.addaudithook(refuse)
"""


def _run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def _try_demo(referee: Path) -> None:
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    command = [str(referee), "demo", "--port=0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            found = re.search(r"http://\S+", demo.stdout.readline() if demo.stdout else "")
            assert found, "The demo did not start."
            for page in ("", "main.js", "common/base.css", "api/picture"):
                fetch(found[0] + page).close()
            deadline = time.monotonic() + 60
            while not (json.load(fetch(found[0] + "api/state"))["round"] or {}).get("plays"):
                assert time.monotonic() < deadline, "The demo saw no card."
                time.sleep(0.2)
        finally:
            demo.terminate()


def try_install(from_git: bool) -> None:
    """In the current folder."""
    _run(sys.executable, "-m", "venv", "env")
    programs = Path("env", "Scripts" if os.name == "nt" else "bin").resolve()
    pip: list[str | Path] = [programs / "python", "-m", "pip", "--quiet"]
    if not from_git:
        _run(*pip, "wheel", "--no-deps", "--wheel-dir", ".", ROOT)
    package = f"git+{ROOT.as_uri()}" if from_git else next(Path().glob("*.whl"))
    _run(*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", package)
    next(Path("env").rglob("site-packages")).joinpath("sitecustomize.py").write_text(_OFFLINE)
    _run(programs / "python", "-c", _PREPARE)
    referee = programs / "referee"
    cards = json.loads(_run(referee, "read", "photo.png", "--json"))["cards"]
    assert sorted(card["card"] for card in cards) == ["2H", "AD", "AS", "AS"], cards
    assert json.loads(_run(referee, "count", "photo.png", "--json"))["count"] >= len(cards)
    report = json.loads(_run(referee, "score", "round.mp4", "--call-at=6.5", "--json", *SEATS))
    assert list(report["foundation_cards"].values()) == [2, 1, 2, 0], report
    _try_demo(referee)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--git", action="store_true")
    from_git = parser.parse_args().git
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONPATH", None)
        os.environ["REFEREE_DATA"] = folder
        os.chdir(folder)
        try:
            try_install(from_git)
        finally:
            os.chdir(ROOT)
    print("The installed referee read a photo, counted it, scored a film and ran the demo.")


if __name__ == "__main__":
    main()
