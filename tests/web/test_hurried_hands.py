"""Double taps, stray keys and quick typing change only what was meant."""

import pytest
from playwright.sync_api import expect

from referee.game.events import Doubt
from tests.game_events import lands
from tests.helpers import tally
from tests.web.sheet_helpers import box, press, table, type_in

WHOSE = (Doubt.PLAYER,)
DOUBLE_TAP_MS = 500
"""The most that systems allow unless it has been changed."""


def double_tap(page, target):
    """The second tap comes once the page has moved on, as on a slow finger or a quick computer."""
    place = target.bounding_box()
    x, y = place["x"] + place["width"] / 2, place["y"] + place["height"] / 2
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    page.mouse.click(x, y)
    return lambda: (page.clock.run_for(DOUBLE_TAP_MS), page.mouse.click(x, y), page.clock.resume())


def test_a_double_tap_answers_one_question(page):
    page.clock.install()
    seen = [lands("AS", "Ada", 100, pile, doubts=WHOSE) for pile in (1, 2, 3)]
    with table(page, seen) as host:
        host.tell("call", player=None)
        again = double_tap(page, page.locator("#question").get_by_role("button", name="Ben"))
        expect(page.locator("#question")).to_contain_text("1 more after this")
        again()
        press(page.locator("#question"), "Cy")
        expect(page.locator("#steps")).to_contain_text("Questions (1)")
        assert tally(host.state) == {"Ada": 1, "Ben": 1, "Cy": 1}


def test_a_double_tap_on_start_does_not_press_what_comes_under_it(page):
    page.clock.install()
    with table(page) as host:
        again = double_tap(page, page.locator("#start"))
        expect(page.locator("#stop")).to_be_visible()
        again()
        press(page, "Demon! for Ben")
        expect(page.locator("#status")).to_contain_text("Ben called")
        assert host.state["round"]["undo"] == "Ben's call"


def test_space_stops_play_whatever_has_the_focus(page):
    with table(page, []) as host:
        press(page, "One card more for Ada")
        page.keyboard.press("Space")
        expect(page.locator("#status")).to_have_text("Round 1: stopped")
        page.keyboard.press("Space")
        assert tally(host.state)["Ada"] == 1


@pytest.mark.parametrize(
    "call", [lambda p: p.keyboard.press("2"), lambda p: press(p, "Demon! Ben")]
)
def test_a_player_can_call_while_a_review_is_open(page, call):
    with table(page, [lands("9S", "Ada", 100)]):
        page.locator("#feed button").click()
        expect(page.locator("#review")).to_be_visible()
        call(page)
        expect(page.locator("#status")).to_contain_text("Ben called")


def test_counts_are_typed_straight_down_the_sheet_and_rubbed_out(page):
    with table(page) as host:
        for key in ("Tab", "Enter"):
            host.tell("new-match")
            expect(page.locator("#sheet")).to_be_hidden()
            host.tell("start")
            host.tell("call", player="Ben")
            box(page, "Cards Ada played").click()
            for count in ("12", "3", "20", "7", "11"):
                page.keyboard.type(count)
                page.keyboard.press(key)
            scores = page.locator("#sheet .round-score")
            expect(scores).to_have_text(["6", "30", "\N{MINUS SIGN}15"])
            box(page, "Cards Ada has left").fill("")
            page.keyboard.press(key)
            expect(page.locator("#match .caution")).to_contain_text("Ada's Demon pile")
            assert host.state["round"]["lines"][0]["left"] is None


def test_half_a_number_is_never_scored_and_a_refusal_stays_by_its_box(page):
    page.clock.install()
    with table(page, []) as host:
        host.tell("call", player="Ada")
        box(page, "Cards Ben has left").click()
        page.keyboard.type("1")
        page.clock.run_for(5000)
        page.keyboard.type("5")
        page.keyboard.press("Enter")
        type_in(page, box(page, "Cards Cy has left"), 3)
        expect(page.locator("#undo")).to_have_text("Undo Cy's 3 left")
        assert host.state["round"]["lines"][1]["left"] is None
        expect(page.locator("#sheet .refused")).to_contain_text("Ben cannot have 15 cards left")
        type_in(page, box(page, "Cards Ben has left"), 5)
        expect(page.locator("#sheet .refused")).to_have_count(0)
        box(page, "Cards Ben has left").press("ArrowUp")
        expect(page.locator("#undo")).to_have_text("Undo Ben's 6 left")


def test_naming_a_seat_keeps_the_correction_on_its_badge(page):
    """The camera's picture and its counts are stood in for."""

    def dealt(route):
        players = host.state["round"]["players"][1:]
        route.fulfill(json=[{"player": name, "cards": [], "sure": True} for name in players])

    def with_a_camera(socket):
        socket.connect_to_server().on_message(
            lambda news: socket.send(news.replace('"flowing":false', '"flowing":true'))
        )

    page.route("**/api/dealt?*", dealt)
    page.route_web_socket("**/api/live", with_a_camera)
    with table(page, []) as host:
        host.tell("call", player="Ada")
        page.locator("#badges").get_by_label("Ben: one more").click()
        host.tell("matches/1/rename", player="Ben", name="Bea")
        expect(page.locator("#badges .name")).to_have_text(["Bea", "Cy"])
        expect(page.locator("#badges .count")).to_have_text(["1", "0"])
