"""Names, seats and teams change in mid-match, and no point is lost."""

import csv
import io

from playwright.sync_api import expect

from scripts.harness import phone
from tests.web.sheet_helpers import play_round, press, table, totals


def test_a_renamed_player_keeps_their_score_and_their_phone(page):
    with table(page, rounds=2) as host:
        host.tell("phones", on=True)
        with phone(host.link("players"), "Ben") as bens:
            play_round(host, 5, 30, 4)
            press(page, "Set-up")
            page.get_by_label("Player 2's name").fill("Benedict")
            page.keyboard.press("Tab")
            expect(page.locator("#seat-advice")).to_contain_text("with the same score")
            host.wait_for(lambda state: "Benedict" in state["match"]["players"])
            assert bens.get("api/state").json()["player"] == "Benedict"
        play_round(host, 5, 6, 4)
        assert totals(host) == {"Benedict": 32, "Ada": 30, "Cy": 4}
        expect(page.locator("#match .winner")).to_have_text("Benedict wins")


def test_the_next_tables_names_do_not_change_who_won():
    with table(rounds=1) as host:
        play_round(host, 5, 3, 4)
        host.tell("seats", seats=[{"name": "Dee", "hours": [6]}, {"name": "Ben", "hours": [12]}])
        assert host.state["match"]["winners"] == ["Ada"]


def test_teams_are_made_joined_and_renamed_in_mid_match(page):
    with table(page) as host:
        play_round(host, 5, 12, 4)
        press(page, "Set-up")
        page.get_by_label("Teams").select_option("Two teams")
        press(page, "Add a player")
        page.keyboard.type("Dee")
        page.keyboard.press("Tab")
        expect(page.get_by_label("Player 4's team")).to_have_value("Team B")
        play_round(host, 1, 3, 3, 3)
        assert totals(host) == {"Team A": 28 + 1, "Team B": 11 + 1}
        press(page, "Set-up")
        for number in (1, 3):
            page.get_by_label(f"Player {number}'s team").fill("Reds")
            page.keyboard.press("Tab")
        host.wait_for(lambda state: state["match"]["sides"][0]["name"] == "Reds")
        assert totals(host) == {"Reds": 29, "Team B": 12}
        text = host.get("api/matches/1/export?kind=csv").text
    rows = [row for row in csv.DictReader(io.StringIO(text)) if row["round"] == "2"]
    assert {(r["team"], r["team_score"], r["team_total"]) for r in rows} == {
        ("Reds", "12", "29"),
        ("Team B", "2", "12"),
    }
