"""The screen for the room: who may see it, and what it shows at 1280x720."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from referee.game.seats import Seat
from referee.web.room_app import room_app
from referee.web.short_code import MOST_WRONG, MOST_WRONG_IN_ALL, ShortCode
from scripts.harness import phone
from tests.game_events import centre, lands
from tests.helpers import check_access
from tests.web.sheet_helpers import play_round, press, table

TV = {"viewport": {"width": 1280, "height": 720}}
LONG_NAMES = [
    f"{name} Featherstonehaugh-Cholmondeley"
    for name in ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lou"]
]
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("header *, main *")]
  .filter((e) => e.offsetParent && e.textContent && !e.children.length && !e.matches("button"))
  .map((e) => parseFloat(getComputedStyle(e).fontSize)))"""
OFF_SCREEN = """() => [...document.querySelectorAll("main li")].filter((e) => {
  const [own, main] = [e, document.querySelector("main")].map((e) => e.getBoundingClientRect());
  return e.offsetParent && (own.bottom > main.bottom + 1 || own.right > main.right + 1);
}).map((e) => e.textContent)"""
HEAR_THE_CALLER = """
localStorage.setItem("sound", "caller");
window.said = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [
  { name: "on a server", lang: "en-US", localService: false },
  { name: "here", lang: "en-GB", localService: true },
];
speechSynthesis.speak = ({ text, voice }) => said.push([voice.name, text]);
"""


def wrong(code):
    return f"{(int(code) + 1) % 10**6:06}"


def bare_link(host):
    return host.link("room").partition("?")[0]


def test_the_room_is_off_until_it_is_turned_on_and_opens_by_its_code(new_page):
    page, tv = new_page(), new_page(**TV)
    with table(page) as host:
        assert "room" not in host.state["phones"]
        press(page, "TV")
        press(page, "Turn the TV page on")
        expect(page.locator("#tv-code")).to_have_text(re.compile(r"^\d{3} \d{3}$"))
        check_access(page)
        tv.goto(bare_link(host))
        check_access(tv)
        tv.get_by_label("The code").fill(wrong(host.state["room_code"]))
        tv.keyboard.press("Enter")
        expect(tv.locator("h1")).to_have_text("That was not the code")
        tv.get_by_label("The code").fill(page.locator("#tv-code").inner_text())
        tv.keyboard.press("Enter")
        expect(tv.locator("#players .name")).to_have_text(["Ada", "Ben", "Cy"])
        host.tell("start")
        expect(tv.locator("#status")).to_have_text("Round 1")
        press(page, "Turn the TV page off")
        expect(tv.locator(".notices")).to_contain_text("not answering")
        host.tell("room", on=True)
        expect(tv.get_by_label("The code")).to_be_visible()


def test_the_room_shows_nothing_without_its_code_and_changes_nothing_with_it():
    with table(seen=[centre("4H"), alone := lands("5H", "Ada", 1000)]) as host:
        host.tell("room", on=True)
        host.tell("phones", on=True)
        players_key = host.link("players").partition("?")[2]
        with httpx.Client(base_url=bare_link(host), trust_env=False) as stranger:
            for path in ("", "api/state", "room.js", "common/dom.js", f"?{players_key}"):
                answer = stranger.get(path, headers={"Accept": "text/html"})
                assert (answer.status_code, "Ada" in answer.text) == (403, False)
        before = host.state
        with phone(host.link("room")) as tv:
            assert tv.get("api/state").json()["round"]["lines"][0]["played"] == 1
            for path in ("api/picture", "api/matches", "api/players"):
                assert tv.get(path).status_code == 404
            frames = tv.get(f"api/matches/1/rounds/1/plays/{alone.play}/frames")
            assert frames.json()["detail"] == "The room shows only races."
            assert tv.post("api/call", json={"player": "Ada"}).status_code == 405
            assert "key=" not in tv.get("api/state").text
        assert host.state == before
        paths = room_app(host.night, ShortCode()).openapi()["paths"]
        assert {verb for verbs in paths.values() for verb in verbs} == {"get"}


def test_wrong_guesses_lock_a_device_out_until_the_host_makes_another():
    with table() as host:
        host.tell("room", on=True)
        code = host.state["room_code"]
        with httpx.Client(base_url=bare_link(host), trust_env=False, follow_redirects=True) as tv:
            for guess in [wrong(code)] * MOST_WRONG + [code]:
                answer = tv.get("", params={"code": guess}, headers={"Accept": "text/html"})
                assert answer.status_code == 403
            assert "Too many wrong codes" in answer.text
            assert host.state["room_code"] == code
            host.tell("room/new-code")
            assert tv.get("", params={"code": host.state["room_code"]}).status_code == 200


def test_wrong_guesses_lock_no_other_device_out_unless_there_are_very_many():
    digits = (code := ShortCode()).digits
    for _ in range(MOST_WRONG_IN_ALL):
        assert not code.accepts(wrong(digits), "a child's tablet")
    assert (code.accepts(digits, "a child's tablet"), code.accepts(digits, "TV")) == (False, True)
    for number in range(MOST_WRONG_IN_ALL):
        code.accepts(wrong(digits), f"address {number}")
    assert not code.accepts(digits, "TV")


@pytest.mark.parametrize(
    ("gap_ms", "verdict"),
    [(200, "Ada first, by about a fifth of a second"), (20, "Too close to call")],
)
def test_a_race_ends_on_its_verdict_in_words_and_aloud(new_page, gap_ms, verdict):
    tv = new_page(**TV)
    tv.add_init_script(HEAR_THE_CALLER)
    old_race = [centre("4S", 2), lands("5S", "Cy", 100, 2), lands("5S", "Ben", 400, 2)]
    with table(seen=[centre("4H"), *old_race]) as host:
        tv.goto(f"{host.base_url}room/")
        expect(tv.locator("#players .total")).to_have_text(["0", "0", "1"])
        host.night.match.saw(1, [lands("5H", "Ada", 1000), lands("5H", "Ben", 1000 + gap_ms)], 0)
        expect(tv.locator("#race .verdict")).to_have_text(verdict)
        assert tv.evaluate("said") == [["here", verdict.replace(" ms", " milliseconds")]]


@pytest.mark.parametrize("more", [0, 4], ids=["eight", "twelve"])
def test_a_match_of_many_long_names_fits_and_can_be_read_from_a_sofa(new_page, more):
    tv, names, others = new_page(**TV, reduced_motion="reduce"), LONG_NAMES[: 8 + more], [1] * more

    def check_screen():
        assert tv.evaluate(SMALLEST_TEXT) >= 26
        assert tv.evaluate(OFF_SCREEN) == []
        assert tv.evaluate("document.getAnimations().length") == 0
        check_access(tv)

    with table(rounds=3) as host:
        host.night.seat([Seat(name, (1 + n,)) for n, name in enumerate(names)])
        tv.goto(f"{host.base_url}room/")
        play_round(host, 1, 30, 5, 5, 5, 5, 5, 5, *others)
        play_round(host, 30, 1, 2, 3, 4, 5, 6, 7, *others)
        expect(tv.locator("#status")).to_have_text(f"{LONG_NAMES[0]} takes the lead, with 51")
        expect(tv.locator(".board li").first).to_contain_text("▲ passed Bo Feathersto…")
        check_screen()
        host.tell("start")
        expect(tv.locator("#players li").first).to_contain_text("Match: 51")
        check_screen()
        host.tell("matches/1/rounds/3/cancel")
        play_round(host, 1, 1, 1, 1, 1, 1, 1, 1, *others)
        expect(tv.locator(".top li").first).to_have_text(f"★ {LONG_NAMES[0]}1st62")
        expect(tv.locator("#caption")).to_contain_text("From 17 behind to the top")
        check_screen()
