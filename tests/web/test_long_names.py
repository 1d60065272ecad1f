"""A long name is shown whole where there is room, and never pushes a score off the screen."""

from playwright.sync_api import expect

from referee.game.seats import Seat
from tests.web.sheet_helpers import joined, play_round, table

NAMES = ["Maximiliana Cholmondeley", "Bartholomew", "Anne-Charlotte de Montmorency", "Di"]
WHOLE = r"""(selector) => [...document.querySelectorAll(selector)].filter((e) => {
  const texts = [...e.childNodes].filter((node) => node.data);
  const isBroken = texts.some((text) => [...text.data.matchAll(/\p{L}+/gu)].some((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }));
  const isCut = e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 12;
  return e.offsetParent && (isBroken || isCut || e.textContent.includes("…"));
}).length === 0"""
IN_VIEW = """(selector) => document.documentElement.scrollWidth <= innerWidth
  && [...document.querySelectorAll(selector)]
    .every((e) => e.getBoundingClientRect().right <= innerWidth)"""


def test_long_names_are_whole_on_the_tv_and_the_sheet_and_leave_a_phone_its_totals(new_page):
    page, tv = (
        new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce") for _ in "12"
    )
    with table(page, rounds=2) as host:
        host.night.seat([Seat(name, (3 * n,)) for n, name in enumerate(NAMES, 1)])
        host.tell("phones", on=True)
        phone = joined(new_page, host, "Di", width=360)
        tv.goto(f"{host.base_url}room/")
        expect(tv.locator("#players .name")).to_have_text(NAMES)
        tv.wait_for_function(WHOLE, arg=".name")
        for status in ("leads", "wins"):
            play_round(host, 30, 3, 4, 5)
            expect(tv.locator("#status")).to_contain_text(f"{NAMES[0]} {status}")
            tv.wait_for_function(WHOLE, arg=".name, #status")
        expect(page.locator("#sheet .name")).to_have_text(NAMES)
        page.wait_for_function(WHOLE, arg="#sheet .name")
        page.set_viewport_size({"width": 360, "height": 740})
        for screen, totals in ((phone, "#standings .total"), (page, "#match td.total")):
            expect(screen.locator(totals)).to_have_text(["80", "6", "4", "2"])
            screen.wait_for_function(IN_VIEW, arg=totals)
