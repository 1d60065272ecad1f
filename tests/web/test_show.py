"""The dashboard's moments, players' records and words, and help on a small phone."""

from datetime import date, timedelta

import cv2
from playwright.sync_api import expect

from referee.game.seats import Seat
from tests.game_events import centre, lands
from tests.helpers import check_access, saved
from tests.web.sheet_helpers import choose_rules, play_round, press, table

SMALL_PHONE = {"viewport": {"width": 360, "height": 640}}
NOTE_TOTALS = """() => {
  window.totals = new Set();
  const note = () => totals.add(document.querySelector("#match .board .total")?.textContent);
  new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
}"""


def test_scores_count_up_and_the_match_ends_on_a_podium_that_is_taken_home(page):
    with table(page, rounds=3) as host:
        play_round(host, 1, 30, 5)
        expect(page.locator(".board .total")).to_have_text(["28", "11", "3"])
        page.evaluate(NOTE_TOTALS)
        play_round(host, 30, 1, 2)
        expect(page.locator(".board li")).to_have_text(
            ["1Ada▲ passed Ben+4051", "2Ben\N{MINUS SIGN}127", "3Cy+03"]
        )
        assert page.evaluate("[...totals].some((total) => total > 28 && total < 51)")
        check_access(page)
        play_round(host, 1, 1, 1)
        expect(page.locator("#match .top .name")).to_have_text(["★ Ada", "Ben", "Cy"])
        press(page, "Best comeback")
        expect(page.locator("#highlight .board li").first).to_contain_text("Ada▲ passed Ben")
        check_access(page)
        page.keyboard.press("Escape")
        assert cv2.imread(saved(page, "Save the match as a picture")).shape[1] == 1280


def test_players_are_remembered_with_their_records(page):
    race = [centre("4H"), lands("5H", "Ben", 1000), lands("5H", "Ada", 1300)]
    with table(page, seen=race, rounds=1) as host:
        host.tell("call", player="Ada")
        host.tell("matches/1/rounds/1/count", what="left", counts={"Ben": 1, "Cy": 1})
        host.tell("new-match")
        host.night.seat([Seat("ben", (6,)), Seat("<i>Di</i>", (12,))])
        press(page, "Seat Ada")
        host.wait_for(lambda state: len(state["setup"]["seats"]) == 3)
        expect(page.locator("#remembered button")).to_have_text(["+ Cy"])
        play_round(host, 20, 3, 4)

        press(page, "Players")
        rows = page.locator("#record tbody tr")
        expect(rows.locator("th")).to_have_text(["ben", "Ada", "<i>Di</i>", "Cy"])
        expect(rows.first.locator("td")).to_have_text(["1", "2", "14.5", "30", "1 won, 0 lost"])
        check_access(page)
        press(page, "Ada", exact=True)
        expect(page.locator("#record .total")).to_have_text(["2", "1", "10", "0", "1"])
        expect(rows.first.locator("th, td")).to_have_text(["ben", "1", "0", "1", "0 won, 1 lost"])
        check_access(page)
        press(page, "All players")
        page.get_by_label("To", exact=True).fill(str(date.today() - timedelta(2)))
        expect(page.locator("#record")).to_contain_text("Nobody")
        page.get_by_label("From", exact=True).fill(str(date.today()))
        expect(page.locator("#record")).to_contain_text("The first date is after the last")
        press(page, "All time")
        expect(rows).to_have_count(4)


def test_the_timeline_has_a_legend_and_marks_for_a_finger(page):
    wrong = [lands(card, "Ben", 1000 + 10 * n, n) for n, card in enumerate(("9S", "9D", "9C"), 2)]
    with table(page, seen=[centre("4H"), *wrong, lands("5H", "Ada", 9000)], misplay=-1):
        expect(page.locator("#feed li").first).to_contain_text(
            "Ben began a pile with the wrong card: costs 1 point"
        )
        expect(page.locator("#timeline .legend")).to_contain_text("✕ wrong card")
        expect(shared := page.locator("#timeline .notable")).to_have_text("3")
        assert [shared.bounding_box()[side] for side in ("width", "height")] == [44, 44]
        tick = page.locator("#timeline .mark:not(.notable)").bounding_box()
        page.mouse.click(tick["x"] + tick["width"] / 2, tick["y"] + tick["height"] / 2)
        expect(page.locator("#verdict")).to_have_text("Ada played it on 4♥: scores 1 point")
        page.keyboard.press("Escape")
        for card in ("9♠", "9♦", "9♣"):
            shared.click()
            expect(page.locator("#review-title")).to_contain_text(card)
            page.keyboard.press("Escape")


def test_a_nerts_table_never_reads_demon_and_help_is_on_every_page(new_page):
    page, phone = new_page(), new_page(**SMALL_PHONE)
    with table(page) as host:
        expect(page.locator("#preset option:not([hidden])")).to_have_text(
            ["Racing Demon", "Nerts", "Dutch Blitz", "Ligretto", "Other ways to score…"]
        )
        choose_rules(page, "nerts-light")
        expect(page.locator("#rules-summary")).to_have_text(
            "Each card played scores 1 point, each left in your Nerts pile costs 1 point, "
            "“Nerts!” scores 10 points. First to 100."
        )
        host.tell("phones", on=True)
        phone.goto(host.link("players").partition("?")[0])
        expect(phone.locator("h1")).to_have_text("Scan the code to join")
        check_access(phone)
        phone.goto(host.link("players"))
        press(phone, "Ada")
        host.tell("start")
        expect(page.get_by_label("Nerts! for Ben")).to_be_visible()
        press(phone, "Nerts!")
        expect(page.locator("#status")).to_have_text("Round 1: Ada called Nerts")
        page.keyboard.press("?")
        press(phone, "Help")
        for screen in (page, phone):
            expect(screen.locator("#help")).to_contain_text("Empty your Nerts pile")
            assert "Demon" not in screen.locator("body").inner_text()
            assert screen.evaluate("document.documentElement.scrollWidth <= innerWidth")
            check_access(screen)
        page.keyboard.press("Escape")
        page.keyboard.press("s")
        page.wait_for_function("() => document.fullscreenElement")
