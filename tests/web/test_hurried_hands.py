"""Double taps, stray keys and quick typing change only what was meant."""

import pytest
from playwright.sync_api import expect

from referee.game.events import Doubt
from tests.game_events import lands
from tests.helpers import tally
from tests.web.sheet_helpers import box, press, table

WHOSE = (Doubt.PLAYER,)


def double_tap(page, target):
    """The second tap comes once the page has moved on, as on a slow finger or a quick computer."""
    place = target.bounding_box()
    x, y = place["x"] + place["width"] / 2, place["y"] + place["height"] / 2
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    page.mouse.click(x, y)
    return lambda: (page.mouse.click(x, y), page.clock.resume())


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


@pytest.mark.parametrize("key", ["Tab", "Enter"])
def test_counts_are_typed_straight_down_the_sheet_and_rubbed_out(page, key):
    with table(page) as host:
        host.tell("start")
        host.tell("call", player="Ben")
        box(page, "Cards Ada played").click()
        for count in ("12", "3", "20", "7", "11"):
            page.keyboard.type(count)
            page.keyboard.press(key)
        expect(page.locator("#sheet .round-score")).to_have_text(["6", "30", "\N{MINUS SIGN}15"])
        box(page, "Cards Ada has left").fill("")
        page.keyboard.press(key)
        expect(page.locator("#match .caution")).to_contain_text("Ada's Demon pile")
        assert host.state["round"]["lines"][0]["left"] is None
