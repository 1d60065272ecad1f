"""The routes are promised, so the manual lists every one."""

import re

from referee.web.camera_app import camera_app
from referee.web.dashboard_app import dashboard_app
from referee.web.phone_servers import PhoneServers
from referee.web.player_app import player_app
from referee.web.room_app import room_pages
from scripts.harness import ROOT
from tests.web.sheet_helpers import table

SHORT = {
    "P": "R/plays/{play}",
    "R": "M/rounds/{number}",
    "M": "matches/{match}",
    "Q": "rounds/{number}/plays/{play}",
}


def listed():
    rows = (line.split("|") for line in (ROOT / "docs" / "http.md").read_text("utf-8").splitlines())
    for row in (row for row in rows if len(row) == 5):
        for verb, cell in zip(("get", "post"), row[2:4], strict=True):
            for path in re.findall("`(.*?)`", cell):
                for letter, whole in SHORT.items():
                    path = path.replace(letter, whole)
                yield verb, f"/api/{path}"


def test_the_manual_lists_every_route_and_no_other():
    with table() as host:
        night, phones = host.night, PhoneServers(host.night, 0)
        apps = [dashboard_app(night, phones), player_app(night), camera_app(night, phones.aiming)]
        paths = [app.openapi()["paths"] for app in (*apps, room_pages(night, lambda _: True))]
    served = {(verb, path) for own in paths for path, verbs in own.items() for verb in verbs}
    assert served | {("get", "/api/live")} == set(listed())
