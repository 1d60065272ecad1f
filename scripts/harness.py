"""Running the product as a user does, for the tests, the benchmarks and the long runs."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
from playwright.sync_api import Browser, BrowserType, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "referee"]
PATIENCE_S = 60
CENTRE_CLIP = ROOT / "tests" / "data" / "bare-centre.mp4"
"""Four players, and only the centre in view. In its ending they call, and deal out what is left."""
CENTRE_ENDING = CENTRE_CLIP.with_stem("bare-centre-ending")
CENTRE_SEATS = {"South": 6, "West": 9.5, "North": 12, "East": 3}
_FEATURES_OFF = (
    # The address bar's own pages take a second of processor time for each window.
    "WebUIOmniboxPopup", "WebUIOmniboxAimPopup",
    # This list replaces Playwright's, so it has those too.
    "AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades",
    "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding",
    "PreconnectToSearch", "SuppressFullscreenFromUnfocusedView", "TcpPortRandomizationWin",
    "ThirdPartyStoragePartitioning", "msEdgeUpdateLaunchServicesPreferredVersion",
    "msForceBrowserSignIn",
)  # fmt: skip
_QUIET = [
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]
State = dict[str, Any]


class Dashboard(httpx.Client):
    """The host's side of a running referee."""

    def __init__(self, where: str, process: subprocess.Popen[str] | None = None) -> None:
        super().__init__(base_url=where, timeout=60, trust_env=False)
        self.process = process

    @property
    def state(self) -> State:
        return dict(self.get("api/state").json())

    def tell(self, command: str, **body: Any) -> None:
        answer = self.post(f"api/{command}", json=body)
        assert answer.is_success, answer.text

    def wait_for(self, condition: Callable[[State], Any], patience_s: float = PATIENCE_S) -> State:
        deadline = time.monotonic() + patience_s
        while not condition(state := self.state):
            assert time.monotonic() < deadline, state
            time.sleep(0.1)
        return state

    def start_round(self) -> None:
        """Once there is a picture."""
        self.wait_for(lambda state: state["camera"]["flowing"])
        self.tell("start")

    def link(self, server: str) -> str:
        """What the QR code for "players", "camera" or "room" holds, but by way of loopback."""
        return re.sub(r"//[0-9.]+:", "//127.0.0.1:", self.state["phones"][server][0]["link"])


@contextmanager
def dashboard(*arguments: object) -> Iterator[Dashboard]:
    command = [*COMMAND, *map(str, arguments), "--port=0", "--no-browser"]
    with subprocess.Popen(
        command, text=True, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        try:
            said = ""
            while not (found := re.search(r"dashboard is at (http://[^\s#]+)", said)):
                said += (line := process.stdout.readline() if process.stdout else "")
                assert line, said
            with Dashboard(found[1], process) as client:
                yield client
        finally:
            process.terminate()


@contextmanager
def phone(link: str, player: str | None = None) -> Iterator[httpx.Client]:
    """One that has scanned the code, and chosen a name if one is given."""
    where = link.partition("?")[0]
    with httpx.Client(base_url=where, timeout=60, trust_env=False, verify=False) as client:
        client.get(link, follow_redirects=True).raise_for_status()
        if player:
            client.post("api/join", json={"player": player}).raise_for_status()
        yield client


def launch(kind: BrowserType, *flags: str) -> Browser:
    """The system's, or the one that CHROMIUM names, or else Chrome, or Edge on Windows."""
    names = ("chromium", "chromium-browser")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    channel = None if path else "msedge" if os.name == "nt" else "chrome"
    return kind.launch(executable_path=path, channel=channel, args=[*_QUIET, *flags])


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch(playwright.chromium)


def memory_mb(process: psutil.Process) -> float:
    """With its helpers'. What they share counts once. Linux only."""
    total = 0
    for one in (process, *process.children()):
        with suppress(psutil.NoSuchProcess):
            total += one.memory_full_info().pss
    return total / 1e6
