"""Demon piles and the roles of piles on the pages, driven by the events that a camera logs."""

from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from playwright.sync_api import expect

from referee.capture.frame import Frame
from referee.capture.video_file import VideoFile
from referee.game import events as ev
from referee.game.cards import Card
from referee.game.rules import SECOND_NS
from referee.inference.own_cards import OwnPileView
from referee.inference.plays import PileView
from scripts.harness import CENTRE_CLIP, phone
from tests.game_events import demon_pile, lands
from tests.helpers import check_access
from tests.scripted_camera import ScriptedCamera
from tests.web.sheet_helpers import box, press, table, totals

THIRTEEN = range(1000, 14_000, 1000)
ADA_OUT = demon_pile("Ada", *THIRTEEN, is_empty=True)
BEN, CY = demon_pile("Ben", 2000, 3000), demon_pile("Cy", 4000)
EMPTIED = ev.Called(None, 13_100_000_000, sign=ev.Sign.EMPTIED)
HEARD = ev.Called(None, 14 * SECOND_NS, 14 * SECOND_NS, True, ev.Sign.HEARD)
GREEN = np.full((720, 1280, 3), (60, 110, 40), np.uint8)
MINUS = "\N{MINUS SIGN}"


def signed(*scores):
    return [str(score).replace("-", MINUS) for score in scores]


def sees(host, *events):
    host.night.match.saw(1, events, 0)


def stops(host, call):
    host.night.match.say(1, lambda _: call)


def corners(x, y):
    return [[x - 35, y - 50], [x + 35, y - 50], [x + 35, y + 50], [x - 35, y + 50]]


@contextmanager
def in_view(page, *seen):
    """The picture flows, and nothing watches it, so the test alone says what is seen."""
    with table(page, list(seen)) as host:
        host.night.watch_worker.take = lambda *_, **__: None
        host.night.automate(counts=False)
        host.night.use(ScriptedCamera(host.night, Frame.of_picture(GREEN, 0)))
        host.wait_for(lambda state: state["camera"]["flowing"])
        yield host


def test_each_count_runs_down_on_every_screen_and_the_round_scores_itself(new_page):
    page, tv, adas = new_page(), new_page(), new_page(viewport={"width": 390, "height": 800})
    with in_view(page, demon_pile("Ada"), demon_pile("Ben")) as host:
        host.tell("phones", on=True)
        tv.goto(f"{host.base_url}room/")
        adas.goto(host.link("players"))
        press(adas, "Ada")
        expect(page.locator("#players .in-pile")).to_have_text(["13 left", "13 left", ""])
        expect(adas.locator("#in-pile")).to_have_text("13 left in your Demon pile")
        sees(host, demon_pile("Ada", *THIRTEEN[:6]), replace(BEN, lost_ns=5 * SECOND_NS), CY)
        expect(page.locator("#players .in-pile")).to_have_text(["7 left", "", "12 left"])
        expect(tv.locator("#players .in-pile")).to_have_text(["7 left", "12 left"])
        expect(adas.locator("#in-pile strong")).to_have_text("7")
        for screen in (page, tv, adas):
            check_access(screen)
        sees(host, ADA_OUT, BEN)
        expect(adas.locator("#in-pile strong")).to_have_text("0")
        stops(host, EMPTIED)
        expect(page.locator("#sheet .round-score")).to_have_text(signed(10, -22, -24))
        expect(page.locator("#sheet .sum").first).to_contain_text("seen to go out")
        expect(tv.locator("#status")).to_have_text("Ada leads, with 10")
        with phone(host.link("players"), "Ben") as bens:
            bens.post("api/count", json={"round": 1, "left": 10}).raise_for_status()
        expect(page.locator("#sheet .sum").nth(1)).to_contain_text("the camera had 11 left")
        page.locator("#play-on").dblclick()
        expect(page.locator("#status")).to_have_text("Round 1: playing")
        assert host.state["round"]["lines"][0]["false_calls"] == 0


def test_only_the_pile_that_was_not_followed_is_left_to_count(page):
    with in_view(page, ADA_OUT, BEN) as host:
        stops(host, EMPTIED)
        expect(page.locator("#count-advice")).to_contain_text("Cy: Deal what is left")
        expect(page.locator("#followed .badge")).to_have_text([f"Ben{MINUS}11+by camera"])
        expect(page.locator("#badges .name")).to_have_text(["Cy"])
        check_access(page)
        page.locator("#followed").get_by_label("Ben: one fewer").dblclick()
        expect(page.locator("#followed .badge")).to_have_text([f"Ben{MINUS}9+corrected"])
        box(page, "Cards Cy has left").fill("4")
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_have_text("Round 1: scored")
        assert totals(host) == {"Ada": 10, "Ben": -18, "Cy": -8}


def test_the_one_player_out_of_view_can_be_taken_for_the_caller(page):
    with in_view(page, BEN, CY) as host:
        stops(host, HEARD)
        press(page, "Use these counts: Ada called")
        expect(page.locator("#status")).to_have_text("Round 1: scored")
        assert totals(host) == {"Ada": 10, "Ben": -22, "Cy": -24}


def test_a_call_with_cards_in_the_pile_is_asked_about_and_each_answer_can_be_undone(page):
    scores = page.locator("#sheet .round-score")
    with in_view(page, demon_pile("Ada", *THIRTEEN[:11]), BEN, CY) as host:
        stops(host, ev.Called("Ada", 12 * SECOND_NS))
        expect(page.locator("#question h2")).to_contain_text("saw 2 cards still in their Demon")
        expect(page.locator("#question .call-stills")).to_contain_text("film was not kept")
        host.night.archive.source = lambda: VideoFile(CENTRE_CLIP)
        page.reload()
        expect(page.locator("#question .call-stills img")).to_have_count(3)
        assert host.state["match"]["unsettled"] == [1]
        check_access(page)
        page.get_by_role("button", name="Yes: end the round here").dblclick()
        expect(scores).to_have_text(signed(-14, -22, -24))
        press(page, "Undo Ada's false call")
        press(page, "No, the pile was empty")
        expect(page.locator("#match")).to_be_visible()
        expect(scores).to_have_text(signed(10, -22, -24))
        assert host.state["match"]["unsettled"] == []
        press(page, "Undo Ada's 0 left")
        press(page, "Yes: play on")
        expect(page.locator("#players .in-pile")).to_have_text(["2 left", "11 left", "12 left"])
        assert host.state["round"]["lines"][0]["false_calls"] == 1


def test_a_shout_with_no_empty_pile_asks_who_called_even_a_round_later(page):
    with in_view(page, demon_pile("Ada", *THIRTEEN[:11], 13_800), BEN, CY) as host:
        stops(host, HEARD)
        expect(page.locator("#question h2")).to_contain_text("Who called?")
        host.tell("start")
        host.tell("call", player="Ben")
        expect(page.locator("#sheet h2")).to_have_text("Round 2")
        press(page, "Match", exact=True)
        press(page, "Open round 1")
        page.locator("#round-question").get_by_role("button", name="Ada").click()
        expect(page.locator("#round-question h2")).to_contain_text("1 card still")
        expect(page.get_by_role("button", name="Yes: play on")).to_have_count(0)
        press(page, "No, the pile was empty")
        expect(page.locator("#round-question")).to_be_empty()
        assert host.night.match.round(1).points == {"Ada": 10, "Ben": -22, "Cy": -24}


def test_one_tap_corrects_what_a_pile_was_taken_for_and_another_takes_that_back(page):
    ace = replace(lands("AS", "Ada", 1000), at=(600, 560), card_px=100)
    played, labels = page.locator("#players .count").first, page.locator("#roles .role")
    with in_view(page, ace, BEN) as host:
        worker = host.night.watch_worker
        worker.piles = [PileView(1, corners(*ace.at), Card.parse("AS"))]
        worker.own_piles = [
            OwnPileView(ev.PileRole.DEMON, "Ben", corners(*BEN.at)),
            OwnPileView(ev.PileRole.WASTE, None, corners(900, 100)),
        ]
        expect(labels).to_have_text(["D", "w"])
        check_access(page)
        page.locator("#piles .pile polygon").click()
        page.get_by_role("button", name="Drop this pile").dblclick()
        expect(page.locator("#review-undo")).to_have_text("Undo making a pile a player's own")
        page.keyboard.press("Escape")
        expect(played).to_have_text("0")
        expect(labels).to_have_text(["D", "w", "?"])
        expect(page.locator("#piles .pile")).to_have_count(0)
        press(page, "Undo making a pile a player's own")
        expect(played).to_have_text("1")
        page.get_by_label("Taken for Ben's Demon pile").dblclick()
        expect(page.locator("#players .in-pile").nth(1)).to_be_empty()
        page.get_by_label("Taken for a foundation").click()
        expect(page.locator("#players .in-pile").nth(1)).to_have_text("11 left")
        stops(host, ev.Called("Cy", 14 * SECOND_NS))
        press(page, "Table")
        page.get_by_label("Taken for a foundation").dblclick()
        expect(box(page, "Cards Ada played")).to_have_value("0")
        page.get_by_label("Taken for a player's own pile").click()
        expect(box(page, "Cards Ada played")).to_have_value("1")
        assert host.night.match.round(1).record.named_roles == []


def test_a_pile_must_be_somewhere_on_a_watched_table():
    role = {"at": [10, 10], "card_px": 100, "foundation": False}
    with table(seen=[]) as host:
        for wrong in ({"card_px": 0}, {"at": [10**30, 0]}, {"at": [1]}):
            assert host.post("api/matches/1/rounds/1/pile-role", json=role | wrong).is_client_error
        assert "no caller's pile" in host.get("api/matches/1/rounds/1/call/frames").text
    with table() as host:
        host.tell("start")
        assert "No camera" in host.post("api/matches/1/rounds/1/pile-role", json=role).text
