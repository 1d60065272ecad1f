"""The bare centre's truth, and short ways to run the product."""

import json
import subprocess
from collections import Counter
from contextlib import contextmanager
from functools import cache
from itertools import pairwise

from axe_playwright_python.sync_playwright import Axe

from datasets.simulator.network_camera import jpegs_of
from referee.web.dashboard_app import dashboard_app
from referee.web.phone_servers import PhoneServers
from referee.web.server import ServerThread, address, listen
from scripts.harness import CENTRE_CLIP, COMMAND, ROOT, Dashboard

TRUTH = json.loads((ROOT / "tests" / "data" / "bare-centre.json").read_text())
SEAT_FLAGS = [f"--seat={name}={hour}" for name, hour in TRUTH["seats"].items()]


def referee(*arguments, typed=""):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, cwd=ROOT, timeout=600
    )


def true_counts(from_s=0, to_s=1e9):
    standing = [p for p in TRUTH["plays"] if p["ruling"] == "stands" and from_s < p["time"] < to_s]
    counts = Counter(play["player"] for play in standing)
    return {name: counts[name] for name in TRUTH["seats"]}


def lull_after(time_s):
    """The middle of the first second and a half with no landing."""
    times = [play["time"] for play in TRUTH["plays"]]
    return next((a + b) / 2 for a, b in pairwise(times) if a > time_s and b - a > 1.5)


@cache
def centre_jpegs():
    return jpegs_of(CENTRE_CLIP, 23)


def centre_frames(from_s, to_s):
    return centre_jpegs()[round(from_s * TRUTH["fps"]) : round(to_s * TRUTH["fps"])]


def tally(state):
    return {line["name"]: line["played"] for line in state["round"]["lines"]}


@contextmanager
def served(table):
    """Serves a table from this process."""
    where = address(listener := listen(0))
    with PhoneServers(table, listener.getsockname()[1]) as phones, Dashboard(where) as client:
        server = ServerThread(dashboard_app(table, phones), listener)
        try:
            yield client
        finally:
            server.shut()


def hold_the_picture(page):
    """The page gets one live picture. Drawing more would cost as much as the refereeing."""
    answered = []

    def answer(route):
        if 200 not in answered:
            answered.append((response := route.fetch()).status)
            route.fulfill(response=response)

    page.route("**/api/picture*", answer)


def grab(page, handle, x, y):
    """Pulls it to a place on the picture, in shares, and keeps hold."""
    handle.hover()
    box = page.locator("#picture").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)


def drag(page, handle, x, y):
    grab(page, handle, x, y)
    page.mouse.up()


def saved(page, button):
    """The path of the file that a button saves."""
    with page.expect_download(timeout=300_000) as download:
        page.get_by_role("button", name=button).last.click()
    return str(download.value.path())


def check_access(page):
    """Axe finds no serious fault, in light or dark."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    for scheme, rules in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        faults = page.evaluate(
            "async (options) => (await axe.run(options)).violations",
            {"resultTypes": ["violations"], **rules},
        )
        serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
        assert [(f["id"], [node["html"] for node in f["nodes"]]) for f in serious] == []
