"""Everything that a round needs, from players' phones."""

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from referee.capture.video_file import VideoFile
from referee.game import events as ev
from referee.game.cards import Card
from referee.web.player_app import player_app
from scripts.harness import CENTRE_CLIP, phone
from tests.helpers import check_access
from tests.web.sheet_helpers import find_round, joined, press, table


def test_a_round_starts_when_all_are_ready_and_a_player_names_themselves(new_page):
    with table() as host:
        host.tell("phones", on=True)
        ada = joined(new_page, host, "Ada")
        ada.get_by_role("button", name="Ready").dblclick(delay=60)
        expect(ada.locator("#who-is-ready")).to_contain_text("Ready: Ada.")
        check_access(ada)
        with phone(host.link("players"), "Ben") as ben, phone(host.link("players"), "Cy") as cy:
            assert "Choose another name" in ben.post("api/name", json={"name": "ADA"}).text
            assert ben.post("api/name", json={"name": " <i>Benji "}).is_success
            ben.post("api/ready", json={"ready": True})
            assert (host.state["phase"], host.state["ready"]) == ("ready", ["Ada", "<i>Benji"])
            cy.post("api/ready", json={"ready": True})
            assert host.state["round"]["players"] == ["Ada", "<i>Benji", "Cy"]
            assert host.state["ready"] == []
            assert "not scored yet" in cy.post("api/start").text
        expect(ada.locator("#starting")).to_be_hidden()


@pytest.fixture
def asked():
    """Ada's first card may not have touched. Her second may be Ben's."""
    seen = [
        ev.Landing(
            n, Card.parse("AS"), "Ada", n, ev.Window(n * 10**9, n * 10**9 + 1), doubts=(why,)
        )
        for n, why in enumerate((ev.Doubt.TOUCH, ev.Doubt.PLAYER), 1)
    ]
    with table(seen=seen) as host:
        host.night.match.call("Ben", 5 * 10**9)
        host.night.use(VideoFile(CENTRE_CLIP))
        host.tell("phones", on=True)
        yield host


def test_a_player_answers_their_own_question_and_corrects_their_count(new_page, asked):
    ada = joined(new_page, asked, "Ada")
    expect(ada.locator("#question h2")).to_have_text("Did Ada's A♠ touch the pile?")
    expect(ada.locator("#for-the-table")).to_have_text("Another question is on the table's screen.")
    expect(ada.locator("#loop")).to_be_hidden()
    asked.tell("phones/replays", on=True)
    expect(ada.locator("#loop")).to_be_visible()
    check_access(ada)
    press(ada, "No", exact=True)
    expect(ada.locator("#asking")).to_be_hidden()
    assert asked.state["round"]["questions"] == [2]

    for count, wanted in (("5", None), ("3", "Correct my count")):
        if wanted:
            press(ada, wanted)
        ada.get_by_label("Left in your Demon pile").fill(count)
        press(ada, "Send")
        expect(ada.locator("#sum")).to_contain_text(f"{count} left")
    asked.tell("matches/1/rounds/1/count", what="left", counts={"Cy": 1})
    press(ada, "Start now")
    expect(ada.locator("#status")).to_contain_text("Round 2")


def test_a_phone_neither_sees_nor_answers_what_is_not_its_own(asked):
    link, yes = asked.link("players"), {"about": "touch", "yes": True}
    with phone(link, "Ada") as ada, phone(link, "Ben") as ben:
        assert "not chosen to show" in ada.get("api/rounds/1/plays/1/frames").text
        asked.tell("phones/replays", on=True)
        assert ada.get("api/rounds/1/plays/1/frames").is_success
        refused = [
            ben.get("api/rounds/1/plays/1/frames"),
            ben.post("api/rounds/1/plays/1/answer", json=yes),
            ada.get("api/rounds/1/plays/2/frames"),
            ada.post("api/rounds/1/plays/2/answer", json=yes),
            ada.post("api/rounds/1/plays/1/card", json={"card": "AH"}),
        ]
    assert all("not yours to answer" in answer.text for answer in refused)


def test_a_phone_says_that_it_went_out_and_counts_after_the_next_round_has_begun(new_page):
    with table(seen=[]) as host:
        host.tell("phones", on=True)
        ada, ben = (joined(new_page, host, name) for name in ("Ada", "Ben"))
        host.tell("call", player=None)
        press(ada, "I went out")
        expect(ben.locator("#status")).to_have_text("Round 1: Ada called Demon")
        ben.get_by_label("Left in").fill("4")
        find_round(host)
        expect(ben.locator("#call")).to_be_visible()
        expect(ben.locator("#count-title")).to_have_text("Your count for round 1")
        press(ben, "Send")
        expect(ben.locator("#count")).to_be_hidden()
        assert host.get("api/matches/1/rounds/1").json()["lines"][1]["left"] == 4


def test_a_device_gets_a_second_name_only_if_the_host_lets_it(page):
    """The phones' app is called in this process, as if from these addresses."""
    with table(page) as host:
        host.tell("phones", on=True)
        app, key = player_app(host.night), host.link("players").partition("?")[2]

        def join(address, name):
            own = TestClient(app, "http://127.0.0.1", client=(address, 1))
            own.get(f"/?{key}")
            own.post("/api/join", json={"player": name}).raise_for_status()
            return lambda: own.get("/api/state").json()["player"]

        first, second = join("192.0.2.1", "Ada"), join("192.0.2.1", "Ben")
        assert (first(), second()) == ("Ada", None)
        press(page.locator("#requests"), "Refuse")
        expect(page.locator("#requests")).to_be_hidden()
        assert (second(), join("192.0.2.2", "Ben")()) == (None, "Ben")
        third = join("192.0.2.1", "Cy")
        press(page.locator("#requests"), "Let it")
        expect(page.locator("#requests")).to_be_hidden()
        assert third() == "Cy"
