"""Everything can be taken back, and nothing vanishes."""

from playwright.sync_api import expect

from scripts.harness import dashboard, phone
from tests.helpers import check_access
from tests.web.sheet_helpers import agree, box, play_round, press, table, totals


def test_a_round_started_by_mistake_keeps_the_winner_and_is_cancelled(page):
    with table(page, rounds=1) as host:
        play_round(host, 5, 3, 4)
        press(page, "One more round")
        expect(page.locator("#status")).to_have_text("Round 2: playing")
        expect(page.locator("#match .winner")).to_have_text("Ada wins")
        press(page, "Cancel round")
        expect(page.locator("#status")).to_have_text("Ada wins")
        check_access(page)
        press(page, "Bring it back")
        expect(page.locator("#status")).to_have_text("Round 2: playing")


def test_one_undo_too_many_keeps_what_is_known_and_is_redone(page):
    with table(page) as host:
        play_round(host, 5, 3, 4, left=2)
        whole = totals(host)
        press(page, "Undo Ben's 2 left, Cy's 2 left")
        expect(page.locator("#match .caution")).to_have_text(
            "Round 1 still needs Ben's Demon pile and Cy's Demon pile."
        )
        assert totals(host) == {"Ada": 15, "Ben": 3, "Cy": 4}
        press(page, "Redo Ben's 2 left")
        expect(page.locator("#match .caution")).to_be_hidden()
        assert totals(host) == whole


def test_changing_an_earlier_rounds_caller_keeps_the_rest_of_it(page):
    with table(page) as host:
        play_round(host, 5, 3, 4)
        play_round(host, 5, 3, 4)
        press(page, "Open round 1")
        page.locator("#round").get_by_label("Caller").select_option("Ben")
        expect(page.locator("#round-undo")).to_have_text("Undo making Ben the caller")
        expect(page.locator("#match .caution")).to_have_text(
            "Round 1 still needs Ada's Demon pile."
        )
        assert totals(host) == {"Ada": 20, "Ben": 14, "Cy": 4}


def test_counts_do_not_outlast_a_false_call(page):
    with table(page, seen=[]) as host:
        host.tell("phones", on=True)
        with phone(host.link("players"), "Ben") as bens:
            host.tell("call", player="Ada")
            bens.post("api/count", json={"round": 1, "left": 9}).raise_for_status()
            box(page, "Cards Cy has left").fill("8")
            press(page, "False call")
            press(page, "Demon! for Ada")
            expect(page.locator("#status")).to_contain_text("Ada called")
            for name in ("Ben", "Cy"):
                expect(box(page, f"Cards {name} has left")).to_have_value("")
            bens.post("api/count", json={"round": 1, "left": 2}).raise_for_status()


def test_a_match_is_ended_named_deleted_brought_back_and_resumed(page):
    agree(page)
    with table(page) as host:
        play_round(host, 5, 3, 4)
        press(page, "End the match")
        expect(page.locator("#status")).to_have_text("Ada wins")
        press(page, "Reopen the match")
        expect(page.locator("#status")).to_have_text("Round 1: scored")
        press(page, "Matches")
        page.get_by_label("A name for this match").fill("<i>Boxing Day</i>")
        page.keyboard.press("Enter")
        expect(page.locator("#matches .name")).to_have_text("<i>Boxing Day</i>")
        press(page, "Delete this match")
        expect(page.locator("#matches li")).to_have_count(0)
        host.tell("seats", seats=[{"name": "Zed", "hours": [1]}])
        page.get_by_text("Deleted matches").click()
        check_access(page)
        press(page, "Bring it back")
        press(page, "Go on with this match")
        expect(page.locator("#status")).to_have_text("Round 1: scored")
        play_round(host, 5, 3, 4)
        assert totals(host) == {"Ada": 30, "Cy": 4, "Ben": 2}


def test_new_rules_on_the_command_line_go_on_with_the_match(tmp_path):
    play = ["play", "--source=none", "--data", tmp_path]
    with dashboard(*play, "--seat=Ada=6", "--seat=Ben=12") as host:
        play_round(host, 5, 3)
    with dashboard(*play, "--rules=flat") as host:
        play_round(host, 5, 3)
        assert totals(host) == {"Ada": 20, "Ben": 2}
    with dashboard(*play, "--new-match") as host:
        play_round(host, 1, 1)
        host.tell("matches/1/resume")
    with dashboard(*play) as host:
        assert totals(host) == {"Ada": 20, "Ben": 2}


def test_saved_rules_are_replaced_and_deleted_only_when_the_table_says_so(page, tmp_path):
    with table(data=tmp_path) as host:
        host.tell("rules", settings={"rounds": 7}, save_as="Ours")
        host.tell("rules", settings={"rounds": 9})
        page.goto(str(host.base_url))
        page.get_by_label("A name for these rules").fill("ours")
        page.once("dialog", lambda question: question.dismiss())
        with page.expect_event("dialog") as asked:
            press(page, "Save")
        assert "Ours already" in asked.value.message
        assert host.get("api/rules").json()["Ours"]["rounds"] == 7
        agree(page)
        press(page, "Save")
        expect(page.get_by_label("Rules", exact=True)).to_have_value("Ours")
        assert host.get("api/rules").json()["Ours"]["rounds"] == 9
        press(page, "Delete these rules")
        expect(page.get_by_label("Rules", exact=True)).to_have_value("")
        assert host.get("api/rules/saved").json() == []
