"""A whole match in the browser: six players in two teams, and two phones. One round is filmed and
one is scored by hand. All is done by the buttons."""

import csv
import io
import math
import re
from collections import Counter

import numpy as np
import pytest
from playwright.sync_api import expect

from datasets.pictures.leftovers import leftovers
from datasets.simulator.network_camera import NetworkCamera, jpegs_of
from referee.capture.photos import as_jpeg
from referee.game.found_seats import hours_apart
from scripts.harness import PATIENCE_S, dashboard
from tests.films import stored
from tests.helpers import check_access, drag, referee, tally
from tests.web.sheet_helpers import box, open_more, type_in

HOURS = {"Ada": 7, "Ben": 9, "Cy": 11, "Dee": 1, "=Eve": 3, "Zoë": 5}
TEAMS = {"Team A": ["Ada", "Cy", "=Eve"], "Team B": ["Ben", "Dee", "Zoë"]}
LEFT = {"Ada": 2, "Cy": 6, "Dee": 4, "=Eve": 8, "Zoë": 1}
BY_HAND = {"Ada": (9, 0), "Ben": (3, 5), "Cy": (4, 4), "Dee": (7, 1), "=Eve": (1, 9), "Zoë": (8, 2)}
"""The cards played and left in the second round."""
PHONE = {"viewport": {"width": 390, "height": 780}}


def shown(number):
    return str(number).replace("-", "\N{MINUS SIGN}")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def film(name):
    """Its frames and its truth, with the players named by where they sit."""
    path, truth = stored(name)
    for play in truth["plays"]:
        hour = truth["seats"][play["player"]]
        play["player"] = min(HOURS, key=lambda name: hours_apart(HOURS[name], hour))
    return jpegs_of(path), truth


def set_up(page, host, camera, frames, truth):
    """The first player to play claims their seat by reaching in, and the others drag theirs."""
    for number, name in enumerate(HOURS, 1):
        if number > 2:
            press(page, "Add a player")
        page.get_by_label(f"Player {number}'s name").fill(name)
        page.keyboard.press("Tab")
    first = truth["plays"][0]
    press(page, f"Reach in: Player {list(HOURS).index(first['player']) + 1}")
    expect(page.locator("#seat-advice")).to_contain_text("reach into the middle")
    camera.show(frames[:1] * 15 + frames[: round(first["time"] * 30) + 5])
    expect(page.locator("#seat-advice")).to_contain_text(f"{first['player']} is seated")
    for name, hour in HOURS.items():
        if name != first["player"]:
            x, y = np.sin(hour * np.pi / 6) * 9 / 16, -np.cos(hour * np.pi / 6)
            drag(page, page.locator(".marker", has_text=name), 0.5 + 0.4 * x, 0.5 + 0.4 * y)
    page.get_by_label("Teams").select_option("Two teams")
    page.get_by_label("Rounds", exact=True).fill("2")
    page.keyboard.press("Tab")
    camera.show(frames[-1:])
    expect(page.locator("#checks .good")).to_have_count(6)
    check_access(page)
    setup = host.wait_for(lambda state: state["setup"]["rules"]["rounds"] == 2)["setup"]
    for seat in setup["seats"]:
        assert seat["hours"] == [pytest.approx(HOURS[seat["name"]], abs=0.5)]
        assert seat["name"] in TEAMS[seat["team"]]


def join_phones(page, host, new_page):
    press(page, "Phones")
    press(page, "Turn phones on")
    expect(page.locator("#players-code img")).to_be_visible()
    check_access(page)
    phones = {name: new_page(**PHONE) for name in ("Ada", "Ben")}
    for name, phone in phones.items():
        phone.goto(host.link("players"))
        expect(phone.get_by_role("button", name=name)).to_be_visible()
        if name == "Ada":
            check_access(phone)
        press(phone, name)
        expect(phone.locator("#me")).to_have_text(name)
    page.keyboard.press("Escape")
    return phones


def answer_questions(page, host, truth):
    """As a table would that saw everything."""
    while (now := host.state["round"])["questions"]:
        expect(page.locator("#loop")).to_be_visible()
        check_access(page)
        contest = next(c for c in now["contests"] if c["plays"][0] == now["questions"][0])
        plays = [play for play in now["plays"] if play["id"] in contest["plays"]]
        stood = [
            real["player"]
            for real in truth["plays"]
            if (real["card"], real["ruling"]) == (plays[0]["card"], "stands")
            and math.dist(real["at"], plays[0]["at"]) < truth["card_px"] / 2
        ]
        subject = contest["asks"]["subject"]
        if subject == "challenge":
            answer = "The ruling is right"
        elif subject in ("first", "player", "unseen"):
            answer = stood[0] if stood else "No card landed"
        else:
            answer = "Yes" if bool(stood) != (subject in ("foul", "taken_back")) else "No"
        page.locator("#question").get_by_role("button", name=answer).first.click()
        host.wait_for(lambda state, before=now: state["round"] != before)


def count_leftovers(page, camera):
    dealt = leftovers(np.random.default_rng(2), {HOURS[name]: n for name, n in LEFT.items()})
    camera.show([as_jpeg(dealt, 90)])
    expect(page.locator(".badge .count")).to_have_text(
        [re.compile(rf"^{n}\??$") for n in LEFT.values()], timeout=2000 * PATIENCE_S
    )
    check_access(page)
    press(page, "Use these counts")


def play_filmed_round(page, host, phones, camera, frames, truth):
    """Ben calls falsely as the cards are still landing, and truly at the end. Gives the scores.
    The round has no race, whose freeze would come before the challenge."""
    camera.show(frames[:1] * 20)
    press(page, "Start round")
    expect(page.locator("#countdown")).to_be_visible()
    camera.show(frames[:1] * 90 + frames[:120])
    camera.show(frames[120:], wait=False)
    press(phones["Ben"], "Demon!")
    press(page, "False call")
    camera.show(frames[-1:] * 60)
    played = Counter(p["player"] for p in truth["plays"] if p["ruling"] == "stands")
    assert played.total() >= 4
    phones["Ben"].get_by_text("Challenge a play").click()
    phones["Ben"].locator("#plays button").last.click()
    expect(page.locator("#review")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#freeze")).to_contain_text("Ben wants a look")
    for screen in (page, phones["Ben"]):
        check_access(screen)
    press(phones["Ben"], "Demon!")
    expect(page.locator("#status")).to_contain_text("Ben called Demon")
    host.wait_for(lambda state: not state["behind_s"])
    camera.show(frames[-1:] * 90)
    answer_questions(page, host, truth)
    assert tally(host.state) == {name: played[name] for name in HOURS}
    phones["Ada"].get_by_label("Left in your Demon pile").fill("2")
    check_access(phones["Ada"])
    press(phones["Ada"], "Send")
    expect(box(page, "Cards Ada has left")).to_have_value("2")
    count_leftovers(page, camera)
    scores = {name: played[name] - 2 * LEFT.get(name, 0) for name in HOURS}
    expect(page.locator("#sheet .round-score")).to_have_text(list(map(shown, scores.values())))
    expect(phones["Ben"].locator("#figure")).to_have_text(shown(scores["Ben"]))
    expect(page.locator("#offer")).to_be_visible()
    return scores


def play_round_by_hand(page):
    """Ada goes out. Gives the scores."""
    press(page, "Set-up")
    press(page.locator("#cameras"), "No camera")
    press(page, "Start next round, by hand")
    expect(page.locator("#stop")).to_be_visible()
    page.keyboard.press("1")
    for name, (played, left) in BY_HAND.items():
        type_in(page, box(page, f"Cards {name} played"), played)
        if left:
            type_in(page, box(page, f"Cards {name} has left"), left)
    return {name: played - 2 * left + 10 * (not left) for name, (played, left) in BY_HAND.items()}


def test_a_team_match_from_set_up_to_winner(new_page, tmp_path):
    page, (frames, truth) = new_page(), film("night-1")
    with (
        NetworkCamera(frames[0]) as camera,
        dashboard("play", "--source", camera.address, "--data", tmp_path) as host,
    ):
        page.goto(str(host.base_url))
        open_more(page)
        for switch in ("Start and end rounds", "Find seats", "Count leftovers"):
            page.get_by_label(switch).uncheck()
        set_up(page, host, camera, frames, truth)
        phones = join_phones(page, host, new_page)
        totals = Counter(play_filmed_round(page, host, phones, camera, *film("night-2")))
        totals.update(play_round_by_hand(page))

        press(page, "Open round 1")
        page.locator("#round").get_by_label("Cards Zoë has left: one fewer").click()
        totals["Zoë"] += 2
        expect(page.locator("#round-undo")).to_have_text("Undo Zoë's 0 left")
        check_access(page)
        page.keyboard.press("Escape")

        pooled = Counter({team: sum(totals[n] for n in names) for team, names in TEAMS.items()})
        (winner, most), (_, fewer) = pooled.most_common()
        expect(page.locator("#match td.total")).to_have_text([shown(most), shown(fewer)])
        expect(page.locator("#match .winner")).to_have_text(f"{winner} wins")
        expect(phones["Ada"].locator("#status")).to_have_text(f"{winner} wins")
        for screen in (page, phones["Ada"]):
            check_access(screen)
        press(page, "Matches")
        expect(page.locator("#old-match .winner")).to_have_text(f"{winner} wins")
        check_access(page)

    rows = list(csv.DictReader(io.StringIO(referee("export", "--data", tmp_path).stdout)))
    assert {row["player"].removeprefix("'"): int(row["total"]) for row in rows[-6:]} == dict(totals)
