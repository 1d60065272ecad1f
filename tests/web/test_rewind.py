"""Rewinding a whole table's film in the browser, and putting right what the camera got wrong."""

import cmath

from playwright.sync_api import expect

from referee.game.events import Doubt, RoundStarted
from tests.game_events import MS, centre, lands
from tests.helpers import check_access
from tests.planted_faults import (
    TRUTH,
    as_filmed,
    in_review,
    refereed,
    true_play,
    true_scores,
    turned,
    unread_among_own_cards,
    unseen,
)
from tests.web.sheet_helpers import SEATS, joined, press, table, totals

MISPLAY, FIRST, BENS = true_play("3S", "Ada"), true_play("4D", "Cy"), true_play("3C", "Ben")


def with_three_faults():
    seen = unseen(as_filmed(), MISPLAY, 30.2, 33.1)
    seen = unread_among_own_cards(unseen(unseen(seen, FIRST, 32.6, 33.5), FIRST, 35, 36), FIRST)
    return refereed(turned(unread_among_own_cards(seen, BENS), BENS, cmath.rect(1, -1.9)))


def tap_time(page, time_s):
    """On the timeline, by the slider under it."""
    track, slider = page.locator("#timeline .track"), page.locator("#timeline input")
    first_s, last_s = (float(slider.get_attribute(end)) for end in ("min", "max"))
    x = track.bounding_box()["width"] * (time_s - first_s) / (last_s - first_s)
    track.click(position={"x": x, "y": 4})


def tap_place(page, at):
    """In the review's picture of the whole table."""
    expect(shot := page.locator("#still")).to_be_visible()
    scale = shot.bounding_box()["width"] / TRUTH["size"][0]
    shot.click(position={"x": at[0] * scale, "y": at[1] * scale})


def test_a_missed_misplay_a_missed_rival_and_a_wrong_owner_each_take_five_taps_at_most(page):
    review = page.locator("#review")

    def tap(name, within=review):
        within.get_by_role("button", name=name, exact=True).first.click()

    def counted(taps):
        """It has closed the review, with one more tap."""
        tap("Close")
        assert page.evaluate("taps") - 1 == taps <= 5
        page.evaluate("taps = 0")

    with in_review(with_three_faults()) as host:
        page.goto(str(host.base_url))
        assert (host.state["round"]["questions"], totals(host)["Ada"]) == ([], -9)
        page.evaluate("taps = 0; addEventListener('pointerup', () => taps++, true)")

        tap_time(page, MISPLAY["time"])
        tap_place(page, MISPLAY["at"])
        tap("Ada", page.locator("#missed-card"))
        check_access(page)
        tap("3♠", page.locator("#missed"))
        expect(page.locator("#verdict")).to_have_text(
            "Ada put it on 2♣, the wrong suit: costs 1 point"
        )
        counted(4)

        press(page, "The round")
        expect(page.locator("#story")).to_contain_text("The piles hold 22 cards, and 22 are")
        check_access(page)
        tap("4♦, Ben's", page.locator("#story"))
        page.get_by_text("The camera missed a card").click()
        tap("Cy", page.locator("#missed-rival"))
        expect(page.locator("#verdict")).to_have_text("Who got the 4♦ down first?")
        tap("Cy", page.locator("#last-word"))
        expect(page.locator("#verdict")).to_have_text("The table decided: Cy first")
        counted(5)

        tap("3♣, Ada's", page.locator("#story"))
        expect(page.locator("#still .marker")).to_have_text(["Ada", "Ben", "Cy"])
        page.get_by_text("It was not Ada's 3♣").click()
        tap("Ben", page.locator("#last-word"))
        expect(page.locator("#verdict")).to_contain_text("Ben played it on 2♣")
        counted(3)
        assert totals(host) == true_scores()


def test_the_film_goes_earlier_later_and_wide_and_the_call_has_a_picture(page):
    def shown_s():
        expect(page.locator("#no-film")).to_be_empty()
        return float(page.locator("#frame-time").inner_text().partition(":")[2])

    with in_review(refereed(as_filmed(), 34)) as host:
        page.goto(str(host.base_url))
        press(page, "The round")
        press(page, "goes ahead for good")
        press(page, "Pause")
        began_s = shown_s()
        press(page, "Later")
        press(page, "Later")
        assert shown_s() > began_s + 1.5
        press(page, "Whole table")
        expect(page.locator("#zoom")).to_have_text("Close-up")
        press(page, "Close", exact=True)

        page.locator("#timeline .notable").last.click()
        page.locator("#review-timeline .notable").last.click()
        page.get_by_label("Frame", exact=True).fill("33.9")
        expect(page.locator("#still .beside-call")).to_have_text("Before the call")
        page.get_by_label("Frame", exact=True).fill("34.3")
        expect(page.locator("#still .beside-call")).to_have_text("Play has stopped")
        press(page, "Close", exact=True)

        slider = page.locator("#timeline input").element_handle()
        slider.fill("30")
        expect(page.locator("#timeline .call-picture li")).to_have_text(["Ada", "Ben", "Cy"])
        host.wait_for(lambda state: state["round"]["call"]["at"] == 30)
        expect(page.locator("#sheet")).to_contain_text("The piles hold 19 cards")
        assert slider.is_visible()
        expect(page.locator("#timeline .call-picture .shot")).to_be_visible()


def test_next_question_leads_through_every_round_and_the_winners_come_first(page):
    hovers = [
        lands(f"A{suit}", "Cy", 1000, pile, doubts=(Doubt.TOUCH,)) for pile, suit in enumerate("SH")
    ]
    with table(page, hovers, caller_bonus=0, per_demon_card=-5) as host:
        match = host.night.match
        match.call("Ada", 9000 * MS)
        match.count(1, {"Ben": 1, "Cy": 9})
        match.start_round(RoundStarted(SEATS, match.round(1).record.start.rules, 10_000 * MS))
        match.saw(2, [lands("AD", "Ben", 11_000, doubts=(Doubt.TOUCH,))], 0)
        match.call("Ben", 19_000 * MS)
        match.count(2, {"Ada": 1, "Cy": 9})
        press(page, "Match", exact=True)
        expect(page.locator("#match")).to_contain_text("3 open questions. 1 could change who leads")
        expect(page.locator("#match tbody .query")).to_have_text(
            ["1 open question", "2 open questions"]
        )
        press(page, "Next question")
        for question, answer in [
            ("Did Ben's A♦", "No"),
            ("Did Cy's A♠", "Can't tell"),
            ("Did Cy's A♥", "That is their own card"),
        ]:
            expect(page.locator("#verdict")).to_contain_text(question)
            page.locator("#last-word").get_by_role("button", name=answer, exact=True).first.click()
        expect(page.locator("#review")).to_be_hidden()
        expect(page.locator("#match .query")).to_have_count(0)
        assert totals(host) == {"Ada": -5, "Ben": -5, "Cy": -89}


def test_a_challenge_opens_on_the_shared_screen_and_a_phone_gets_its_round(page, new_page):
    race = [centre("4H"), lands("5H", "Ada", 1000), lands("5H", "Ben", 1300)]
    with table(page, race) as host:
        host.tell("phones", on=True)
        ben = joined(new_page, host, "Ben")
        ben.get_by_text("Challenge a play").click()
        press(ben, "Ada got there before Ben")
        expect(page.locator("#verdict")).to_have_text("Ben challenges this play.")
        press(page, "Ben's scores")
        host.wait_for(lambda state: not state["round"]["questions"])
        host.night.match.call("Ada", 30_000 * MS)
        host.night.match.count(1, {"Ben": 1, "Cy": 2})
        expect(ben.locator("#own-round")).to_have_text(
            "Your round1card played2cards a minute1race won0races lost"
        )
