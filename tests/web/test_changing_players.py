"""Names, seats and teams change in mid-match, and no point is lost."""

import csv
import io

from playwright.sync_api import expect

from referee.game.seats import Seat
from scripts.harness import phone
from tests.game_events import lands
from tests.helpers import check_access
from tests.web.sheet_helpers import agree, find_seats, play_round, press, table, totals, type_in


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
        expect(page.locator("#team-list .members")).to_have_text(["Ada and Cy", "Ben and Dee"])
        type_in(page, page.get_by_label("Team 1's name"), "team b")
        expect(page.locator("body > .notices")).to_contain_text("Another team is called")
        type_in(page, page.get_by_label("Team 1's name"), "Reds")
        expect(page.get_by_label("Player 3's team")).to_have_value("Reds")
        check_access(page)
        host.wait_for(lambda state: state["match"]["sides"][0]["name"] == "Reds")
        assert totals(host) == {"Reds": 29, "Team B": 12}
        text = host.get("api/matches/1/export?kind=csv").text
    rows = [row for row in csv.DictReader(io.StringIO(text)) if row["round"] == "2"]
    assert {(r["team"], r["team_score"], r["team_total"]) for r in rows} == {
        ("Reds", "12", "29"),
        ("Team B", "2", "12"),
    }


def test_a_team_that_leaves_takes_its_points_and_finds_them_on_its_return(page):
    with table(page) as host:
        page.get_by_label("Teams").select_option("Three teams")
        host.wait_for(lambda state: state["setup"]["seats"][2]["team"])
        play_round(host, 40, 22, 12)
        press(page, "Set-up")
        press(page, "Remove Player 1")
        page.get_by_label("Teams").select_option("Two teams")
        press(page, "Start next round")
        expect(page.locator("#match tbody th")).to_have_text(
            ["Team BBen", "Team CCy", "Team A (left)Ada"]
        )
        expect(page.locator("#match td.total")).to_have_text(["20", "10", "50"])
        host.tell("matches/1/rounds/2/cancel")
        seats = [*host.state["setup"]["seats"], {"name": "Ada", "hours": [6]}]
        host.tell("seats", seats=seats)
        host.tell("start")
        assert totals(host) == {"Team A": 50, "Team B": 20, "Team C": 10}


def test_a_leaver_is_shown_with_their_team_and_has_no_win_in_players(page):
    with table(page, rounds=2) as host:
        ada, ben, cy = (
            Seat("Ada", (6,), "Reds"),
            Seat("Ben", (12,), "Blues"),
            Seat("Cy", (3,), "Reds"),
        )
        host.night.seat([ada, ben, cy])
        play_round(host, 30, 3, 4)
        host.night.seat([ben, cy])
        play_round(host, 3, 4)
        expect(page.locator("#match tbody th").first).to_have_text("RedsCy and Ada (left)")
        press(page, "Players")
        press(page.locator("#record"), "Ada", exact=True)
        expect(page.locator("#record .total").nth(1)).to_have_text("0")
        expect(page.locator("#record tbody tr").last).to_contain_text("Left early")


def test_set_up_tells_of_a_new_name_only_once_it_is_saved(page):
    with table(page) as host:
        play_round(host, 5, 3, 4)
        press(page, "Set-up")
        type_in(page, page.get_by_label("Player 2's name"), "Ada")
        expect(page.locator("body > .notices")).to_contain_text("Two seats are named")
        expect(page.locator("#seat-advice")).to_have_text("That has not been saved.")
        type_in(page, page.get_by_label("Player 2's name"), "Bea")
        expect(page.locator("#seat-advice")).to_contain_text("Ben is now Bea")


def test_a_handicap_is_in_view_and_is_not_carried_into_another_game(page):
    with table(page) as host:
        host.night.seat([Seat("Ada", (6,), demon_pile=11), Seat("Ben", (12,))])
        expect(page.get_by_text("Handicap: a Demon pile of 11")).to_be_visible()
        page.get_by_label("Rules", exact=True).select_option("dutch-blitz")
        expect(page.locator("#seat-advice")).to_have_text("No handicap is left.")
        press(page, "Start round")
        lines = host.wait_for(lambda state: state["round"])["round"]["lines"]
        assert [line["demon_pile"] for line in lines] == [10, 10]


def test_removing_a_found_seat_is_undone_in_its_turn(page):
    agree(page)
    with table(page, seen=[]) as host:
        night, found = host.night, Seat("Player 4", (9,), id="found")
        find_seats(host, [*night.match.rounds[0].record.start.seats, found])
        night.match.saw(1, [lands("AS", "found", 100)], 0)
        host.tell("matches/1/rounds/1/add", player="Ada", cards=1)
        press(page, "There is no Player 4")
        expect(page.locator("#players .name")).to_have_count(3)
        find_seats(host, night.match.rounds[0].record.start.seats)  # By the camera.
        press(page, "Undo removing Player 4")
        expect(page.locator("#players .count")).to_have_text(["1", "0", "0", "1"])
        assert host.state["setup"]["seats"][-1]["name"] == "Player 4"
        press(page, "Redo removing Player 4")
        expect(page.locator("#players .name")).to_have_count(3)
        assert len(host.state["setup"]["seats"]) == 3
