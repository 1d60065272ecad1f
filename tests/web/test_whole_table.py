"""A whole table in the browser: live with no set-up, from the deal on, and as the demo."""

import json
from collections import Counter

import av
import pytest
from playwright.sync_api import expect

from referee.bundled import DEMO_CLIP
from referee.capture.video_file import VideoFile
from referee.game.found_seats import hours_apart
from referee.service.startup import StartOptions, open_game_night
from scripts.harness import ROOT, dashboard
from tests.helpers import check_access, hold_the_picture, saved, served
from tests.scripted_camera import ScriptedCamera
from tests.web.sheet_helpers import agree, press

TRUTH = json.loads((ROOT / "tests" / "data" / "demo.json").read_text())
UNTIL_S = 16.3
"""After nine plays and a race. tests/service/test_any_delay.py has the round to its end."""
LONG_MS = 300_000
NOTE_WHAT_IS_SHOWN = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  window.shown = {};
  new MutationObserver(() => {
    for (const count of all("#players .in-pile")) shown[count.textContent] = true;
    shown[`${all("#roles .role.demon").length} Demon piles`] = true;
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}"""
"""To stop the film and look would change the times of what follows."""


def true_names(host):
    """In the order of the page."""
    seats, lines = TRUTH["seats"], host.state["round"]["lines"]
    return [min(seats, key=lambda n: hours_apart(seats[n], line["hours"][0])) for line in lines]


@pytest.mark.usefixtures("patient_capture")
def test_a_live_table_is_seated_and_its_plays_and_demon_piles_are_followed(page, tmp_path):
    frames = VideoFile(DEMO_CLIP).between(0, round(UNTIL_S * 1e9))
    with (
        open_game_night(tmp_path, StartOptions("none"), "english", 1e9) as night,
        served(night) as host,
    ):
        hold_the_picture(page)
        page.goto(str(host.base_url))
        night.use(camera := ScriptedCamera(night, next(frames)))
        page.evaluate(NOTE_WHAT_IS_SHOWN)
        camera.show(frames)
        names, lines = true_names(host), host.state["round"]["lines"]
        for name, line in zip(names, lines, strict=True):
            times = TRUTH["demon_piles"][name]["cards_left_it_at"]
            gone = [sum(time_s < by_s for time_s in times) for by_s in (UNTIL_S - 1.5, UNTIL_S)]
            assert 13 - line["in_pile"] in gone
        assert {"13 left", "12 left", "11 left", "3 Demon piles"} <= set(page.evaluate("shown"))

        host.tell("call", player=None)
        host.wait_for(lambda state: state["round"]["stopped"] and not night.setup.watching)
        plays = (p for p in TRUTH["plays"] if p["ruling"] == "stands" and p["time"] < UNTIL_S)
        played, now = Counter(play["player"] for play in plays), host.state["round"]
        assert [line["played"] for line in now["lines"]] == [played[name] for name in names]
        assert now["questions"] == []
        host.tell("matches/1/rounds/1/count", what="left", counts=dict.fromkeys(now["players"], 9))

        agree(page)
        press(page, "End the match")
        press(page, "Closest race")
        expect(page.locator("#highlight .film")).to_be_visible()
        page.keyboard.press("Escape")
        with av.open(saved(page, "Save its highlights as a film")) as film:
            assert 5 < film.duration / av.time_base < 45


def test_the_demo_starts_itself_replays_a_race_and_saves_nothing(page, tmp_path):
    with dashboard("play", "--data", tmp_path) as client:
        page.goto(str(client.base_url))
        expect(page.locator(".ways strong")).to_have_text(
            ["Watch the demo", "Set up a camera", "Score a film"]
        )
        check_access(page)
        press(page, "Watch the demo")
        expect(page.locator("#news")).to_have_text("This round started by itself.", timeout=LONG_MS)
        expect(page.locator("#piles .pile").first).to_be_visible()
        expect(page.locator("#feed .beaten").first).to_contain_text("beaten by", timeout=LONG_MS)
        expect(page.locator("#race .film")).to_be_visible()
        expect(page.locator("#race .verdict")).to_contain_text(" first, by ")

        press(page, "Leave the demo")
        press(page, "Set up a camera")
        expect(page.get_by_label("Player 1's name")).to_be_visible()
        assert client.get("api/matches").json() == []
