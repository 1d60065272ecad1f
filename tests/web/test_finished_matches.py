"""A match that is won changes only when the host corrects or reopens it."""

import pytest
from playwright.sync_api import expect

from referee.game.events import Doubt
from scripts.harness import phone
from tests.game_events import lands
from tests.helpers import check_access
from tests.web.sheet_helpers import (
    agree,
    box,
    find_round,
    joined,
    play_round,
    press,
    table,
    totals,
    type_in,
)


def winners(host):
    return host.get("api/matches/1").json()["winners"]


def test_everyone_ready_after_a_win_begins_a_new_match(new_page):
    with table(rounds=1) as host:
        host.tell("phones", on=True)
        ada = joined(new_page, host, "Ada")
        play_round(host, 5, 3, 4)
        for name in ("Ben", "Cy"):
            with phone(host.link("players"), name) as own:
                own.post("api/ready", json={"ready": True}).raise_for_status()
        press(ada, "Ready")
        expect(ada.locator("#status")).to_have_text("Round 1: playing")
        host.tell("call", player="Ben")
        assert (host.state["match"]["match"], winners(host)) == (2, ["Ada"])


def test_a_losers_correction_is_a_request_that_the_table_answers(page, new_page):
    with table(page, rounds=1) as host:
        host.tell("phones", on=True)
        ben = joined(new_page, host, "Ben")
        play_round(host, 5, 3, 4)
        for answer, winner in (("Refuse", "Ada"), ("Change it", "Ben")):
            press(ben, "Correct my count")
            ben.get_by_label("Cards you played").fill("30")
            press(ben, "Send")
            asked = "Round 1: Ben asks for 30 played instead of 3."
            expect(ben.locator("#requested")).to_contain_text(asked)
            expect(page.locator("#requests")).to_contain_text(asked)
            assert winners(host) == ["Ada"]
            press(page, answer)
            expect(ben.locator("#requested")).to_be_hidden()
            assert winners(host) == [winner]
        press(page, "Undo granting Ben's request")
        expect(page.locator("#requests")).to_contain_text(asked)
        assert winners(host) == ["Ada"]
        check_access(page)


def test_a_number_that_the_host_typed_is_settled_before_the_round_is_whole():
    with table(seen=[]) as host:
        host.tell("phones", on=True)
        host.tell("call", player="Ada")
        host.tell("matches/1/rounds/1/count", what="left", counts={"Ben": 5})
        with phone(host.link("players"), "Ben") as ben:
            for left in (1, 2):
                ben.post("api/count", json={"round": 1, "left": left, "correcting": True})
            ben.post("api/went-out", json={"round": 1})
        assert totals(host)["Ben"] == -10
        assert [request["words"] for request in host.state["match"]["requests"]] == [
            "Ben asks for 2 left instead of 5",
            "Ben asks to be the caller, not Ada",
        ]
        stale = {"words": "Ben asks for 1 left instead of 5", "granted": True}
        assert "has been changed" in host.post("api/matches/1/rounds/1/request", json=stale).text
        host.tell(
            "matches/1/rounds/1/request", words="Ben asks to be the caller, not Ada", granted=True
        )
        assert totals(host)["Ben"] == 10


def test_a_won_matchs_open_question_is_not_for_a_phone():
    with table(seen=[ace := lands("AS", "Ada", 100, doubts=(Doubt.TOUCH,))], rounds=1) as host:
        host.tell("phones", on=True)
        host.night.match.call(None, 10**10)
        host.tell("matches/1/rounds/1/count", what="left", counts={"Ada": 1, "Ben": 1, "Cy": 1})
        with phone(host.link("players"), "Ada") as ada:
            assert ada.get("api/state").json()["questions"] == []
            no = {"about": "touch", "yes": False}
            assert "been won" in ada.post(f"api/rounds/1/plays/{ace.play}/answer", json=no).text


def test_a_name_typed_over_the_winners_is_someone_new_and_a_typo_is_mended(page):
    with table(page, rounds=1) as host:
        play_round(host, 5, 3, 4)
        press(page, "Set-up")
        type_in(page, page.get_by_label("Player 1's name"), "Zed")
        press(page, "One more round")
        press(page, "Cancel round")
        expect(page.locator("#status")).to_have_text("Ada wins")
        press(page.locator("#steps"), "Match")
        page.locator("#match").get_by_text("Mend a name").click()
        page.once("dialog", lambda question: question.accept("Adah"))
        press(page.locator("#match details"), "Ada")
        expect(page.locator("#status")).to_have_text("Adah wins")
        assert [seat["name"] for seat in host.state["setup"]["seats"]] == ["Zed", "Ben", "Cy"]


def test_nobody_wins_until_the_kings_are_in(page):
    with table(page, rounds=1, king_bonus=5) as host:
        host.tell("phones", on=True)
        play_round(host, 13, 23, 4)
        expect(page.locator("#status")).to_contain_text("no winner until")
        assert winners(host) == []
        with phone(host.link("players"), "Cy") as cy:
            assert "still needs Ada's Kings" in cy.post("api/start").text
        type_in(page, box(page, "Ben's kings"), 1)
        press(page, "No other Kings")
        expect(page.locator("#status")).to_have_text("Ben wins")


def test_the_last_rounds_call_can_still_be_found_false(page):
    with table(page, rounds=1) as host:
        play_round(host, 5, 3, 4)
        expect(page.locator("#status")).to_have_text("Ada wins")
        press(page, "False call")
        expect(page.locator("#status")).to_have_text("Round 1: playing")
        assert winners(host) == []


def test_cutting_the_rounds_ends_the_match_once_the_table_agrees(page):
    with table(page) as host:
        play_round(host, 5, 3, 4)
        press(page, "Set-up")
        rounds = page.get_by_label("Rounds", exact=True)
        with page.expect_event("dialog") as asked:
            page.once("dialog", lambda question: question.dismiss())
            type_in(page, rounds, 1)
        assert asked.value.message == "That ends this match now: Ada wins. Go ahead?"
        expect(rounds).to_have_value("5")
        agree(page)
        type_in(page, rounds, 1)
        expect(page.locator("#status")).to_have_text("Ada wins")
        host.tell("rules", settings={"rounds": 3})
        assert winners(host) == ["Ada"]
        press(page.locator("#steps"), "Match")
        press(page, "Reopen the match")
        expect(page.locator("#status")).to_have_text("Round 1: scored")


@pytest.mark.parametrize(("rounds", "match"), [(1, 2), (2, 1)])
def test_a_round_that_is_found_while_the_last_of_a_match_is_counted_begins_another(rounds, match):
    with table(seen=[], rounds=rounds) as host:
        host.tell("call", player="Ada")
        find_round(host)
        assert host.state["round"]["match"] == match
