"""Makes the checkout's virtual environment. Standard library only; standard output stays clean."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = FOLDER / "installed.txt"
CONSTRAINTS = ROOT / "constraints.txt"


def _requirements(extras: tuple[str, ...]) -> list[str]:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"referee needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [name for extra in extras for name in project["optional-dependencies"][extra]]
    return [*project["dependencies"], *wanted]


def _succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode == 0


def prepare(*extras: str) -> None:
    """Installs the project's needs, and those of the extras, unless that is done already."""
    requirements = _requirements(extras)
    wanted = {*requirements, *CONSTRAINTS.read_text("utf-8").splitlines()}
    is_made = PYTHON.exists() and INSTALLED.exists()
    if is_made and wanted <= set(INSTALLED.read_text("utf-8").splitlines()):
        return
    print(f"Installing what referee needs in {FOLDER} ...", file=sys.stderr)
    if not is_made and not _succeeds(sys.executable, "-m", "venv", FOLDER):
        sys.exit("Could not make a virtual environment. On Debian or Ubuntu, install python3-venv.")
    install: list[str | Path] = [PYTHON, "-m", "pip", "install", "--quiet", *requirements]
    # The pinned versions are the tested ones, but not every system has a build of each.
    pinned = _succeeds(*install, "--only-binary", ":all:", "--constraint", CONSTRAINTS)
    if not pinned and not _succeeds(*install, "--prefer-binary"):
        sys.exit("Could not install what referee needs. Check the network and run this again.")
    INSTALLED.write_text("\n".join(sorted(wanted)), "utf-8")


def run_module(*arguments: str) -> NoReturn:
    """Becomes `python -m ...` in the environment, with the checkout importable."""
    os.environ["PYTHONPATH"] = str(ROOT)
    command = [str(PYTHON), "-P", "-m", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    prepare(*sys.argv[1:])
