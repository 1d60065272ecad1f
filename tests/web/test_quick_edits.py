"""News of one edit reaches the page after the next has begun, and must not undo it."""

import pytest
from playwright.sync_api import expect

from tests.helpers import drag, grab
from tests.web.sheet_helpers import SEATS, choose_rules, open_more, table

SLOW_NEWS = """
window.WebSocket = class extends WebSocket {
  set onmessage(hear) {
    super.onmessage = (event) => (window.held ? held.push(() => hear(event)) : hear(event));
  }
};
"""


@pytest.fixture
def host():
    with table() as host:
        host.night.seat(SEATS[:2])
        yield host


@pytest.fixture
def page(page, host):
    page.add_init_script(SLOW_NEWS)
    page.goto(str(host.base_url))
    expect(page.locator(".marker")).to_have_count(2)
    return page


def hold_news_of(page, edit):
    """Gives a function that lets the page hear of this edit, though of none after it."""
    page.evaluate("window.held = []")
    edit()
    count = page.wait_for_function("() => held.length").json_value()
    return lambda: page.evaluate("(count) => held.splice(0, count).map((hear) => hear())", count)


def catch_up(page):
    page.evaluate("() => { held.map((hear) => hear()); held = null; }")


def test_a_drag_outlasts_news_of_the_last(page, host):
    hear = hold_news_of(page, lambda: drag(page, page.get_by_label("Ada, at"), 0.1, 0.5))
    grab(page, page.get_by_label("Ben, at"), 0.7, 0.2)
    hear()
    page.mouse.up()
    catch_up(page)
    page.get_by_role("button", name="Start round").click()
    lines = host.wait_for(lambda state: state["round"])["round"]["lines"]
    assert [line["hours"] for line in lines] == [[9], [1.75]]


def test_every_nudge_of_a_corner_counts(page, host):
    open_more(page)
    page.get_by_label("Mark the centre").check()
    corner = page.get_by_label("Corner 1")
    expect(corner).to_be_visible()
    hear = hold_news_of(page, lambda: corner.press("ArrowLeft"))
    corner.press("ArrowLeft")
    hear()
    corner.press("ArrowUp")
    setup = host.wait_for(lambda state: state["setup"]["centre"][0][1] < 0.2)["setup"]
    assert setup["centre"][0] == pytest.approx([0.16, 0.18])


def test_a_preset_and_each_change_to_it_are_kept(page, host):
    page.get_by_text("House rules").click()
    preset = page.get_by_label("Rules", exact=True)
    expect(preset).not_to_have_value("")
    hear = hold_news_of(page, lambda: choose_rules(page, "king-bonus"))
    page.get_by_label("Going out first").fill("7")
    page.keyboard.press("Tab")
    hear()
    page.get_by_label("A misplay", exact=True).fill("-3")
    page.keyboard.press("Tab")
    rules = host.wait_for(lambda state: state["setup"]["rules"]["misplay"] == -3)["setup"]["rules"]
    assert rules == host.get("api/rules").json()["king-bonus"] | {"caller_bonus": 7, "misplay": -3}


def test_every_tap_on_the_sheet_counts_and_undo_shows(page, host):
    host.tell("rules", settings={"by_hand": True})
    host.tell("start")
    host.tell("call", player="Ada")
    more = page.get_by_label("Cards Ben has left: one more")
    left = page.get_by_label("Cards Ben has left", exact=True)
    expect(more).to_be_visible()
    hear = hold_news_of(page, more.click)
    more.click()
    hear()
    more.click()
    assert left.input_value() == "3"
    catch_up(page)
    expect(page.locator("#undo")).to_have_text("Undo Ben's 3 left")
    page.locator("#undo").click()
    expect(left).to_have_value("2")


def test_another_screens_edit_shows_after_this_ones(page, host):
    page.get_by_label("Player 2's name").fill("Bea")
    page.keyboard.press("Tab")
    host.wait_for(lambda state: state["setup"]["seats"][1]["name"] == "Bea")
    host.tell("seats", seats=[{"name": "Ada", "hours": [6]}, {"name": "Ben", "hours": [12]}])
    expect(page.get_by_label("Player 2's name")).to_have_value("Ben")


def test_edits_keep_the_one_socket_and_each_gives_the_revision_that_shows_it(page, host):
    opened = []
    page.on("websocket", lambda socket: opened.append(socket))
    with page.expect_response("**/api/rules") as answer:
        page.get_by_label("Rounds", exact=True).fill("7")
        page.keyboard.press("Tab")
    expect(page.locator("#status")).to_have_text("Highest score after 7 rounds")
    assert (answer.value.headers["referee-revision"], host.state["revision"]) == ("1", 1)
    assert opened == []
