"""Resolves wheels for each system that docs/camera.md calls supported. Nothing is installed."""

from __future__ import annotations

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SUPPORTED = (
    ("x86_64-manylinux_2_28", "", ("3.11", "3.14")),
    ("aarch64-manylinux_2_28", "", ("3.11", "3.14")),
    ("x86_64-pc-windows-msvc", "", ("3.11", "3.14")),
    ("aarch64-pc-windows-msvc", "", ("3.12", "3.14")),
    ("x86_64-apple-darwin", "12.0", ("3.12",)),
    ("x86_64-apple-darwin", "13.0", ("3.11", "3.13")),
    ("aarch64-apple-darwin", "13.0", ("3.11", "3.13")),
    ("aarch64-apple-darwin", "14.0", ("3.11", "3.14")),
)
"""Each system, its oldest macOS, and its oldest and newest Python."""


def resolves(system: str, macos: str, python: str) -> bool:
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary", ":all:"]
    command += ["--python-platform", system, "--python-version", python, "pyproject.toml"]
    settings = {"UV_SYSTEM_CERTS": "1", "MACOSX_DEPLOYMENT_TARGET": macos or "13.0"}
    if index := os.environ.get("PIP_INDEX_URL"):
        settings["UV_DEFAULT_INDEX"] = index
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | settings, capture_output=True, text=True
    )
    print(
        f"{system} {macos} with Python {python}: {done.stderr if done.returncode else 'resolves'}"
    )
    return done.returncode == 0


if __name__ == "__main__":
    cases = [(system, macos, python) for system, macos, pythons in SUPPORTED for python in pythons]
    with ThreadPoolExecutor(4) as pool:
        sys.exit(not all(list(pool.map(lambda case: resolves(*case), cases))))
