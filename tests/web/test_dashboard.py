import numpy as np
import pytest
from playwright.sync_api import expect

from datasets.drawing.font_decks import draw_deck
from datasets.evaluation.reading import laid_out
from referee.recording.clips import write_clip
from scripts.harness import CENTRE_CLIP, dashboard
from tests.helpers import check_access
from tests.web.sheet_helpers import choose_rules, open_more


def test_players_are_seated_on_the_page_and_a_name_stays_text(page, tmp_path):
    with dashboard("play", "--source", CENTRE_CLIP, "--data", tmp_path) as client:
        page.goto(str(client.base_url))
        page.get_by_label("Player 1's name").fill("<b>Zoë</b>")
        page.get_by_label("Player 2's name").fill("<b>Zoë</b>")
        page.get_by_role("button", name="Start round").click()
        expect(page.locator("body > .notices")).to_contain_text("Two seats are named")
        page.get_by_label("Player 2's name").fill("Ben")
        page.get_by_role("button", name="Start round").click()
        expect(page.locator("#players .name")).to_have_text(["<b>Zoë</b>", "Ben"])

        page.get_by_label("Demon! for Ben").click()
        page.get_by_role("button", name="False call").click()
        page.get_by_role("button", name="Stop play").click()
        page.get_by_label("Cards Ben has left", exact=True).fill("1")
        page.keyboard.press("Enter")
        expect(page.locator(".sum").last).to_contain_text("1 false call")


def test_a_deck_is_taught_from_the_live_picture(page, tmp_path):
    picture = laid_out(rng := np.random.default_rng(1), draw_deck(rng))
    write_clip(tmp_path / "deck.mp4", [(0, picture), (10**8, picture)])
    with dashboard("play", "--source", tmp_path / "deck.mp4", "--data", tmp_path) as client:
        page.goto(str(client.base_url))
        open_more(page)
        page.get_by_text("Teach a deck").click()
        page.get_by_role("button", name="Use this picture").click()
        expect(page.locator("#cards-shown")).to_have_text("52 of 52 cards")
        page.get_by_label("The deck's name").fill("Blue")
        page.get_by_role("button", name="Learn it").click()
        expect(page.locator("#decks-known")).to_have_text("Learned: Blue")


def test_a_match_is_kept_by_hand_and_by_keyboard_with_no_camera(page, tmp_path):
    with dashboard("play", "--source=none", "--data", tmp_path) as host:
        page.goto(str(host.base_url))
        page.get_by_label("Player 1's name").fill("Ada")
        page.get_by_label("Player 2's name").fill("Ben")
        page.get_by_label("Rules", exact=True).select_option("dutch-blitz")
        expect(page.locator("#status")).to_have_text("First to 75")
        page.get_by_label("Target", exact=True).fill("20")
        page.get_by_text("House rules").click()
        page.get_by_label("A name for these rules").fill("Quick")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Rules", exact=True)).to_have_value("Quick")
        check_access(page)
        page.locator("h1").click()
        page.keyboard.press("n")
        expect(page.locator("#status")).to_have_text("Round 1: playing")
        check_access(page)
        page.keyboard.press("2")
        for label, count in (("Ada played", 24), ("Ada has left", 2), ("Ben played", 20)):
            page.get_by_label(f"Cards {label}", exact=True).fill(str(count))
            page.keyboard.press("Tab")
        expect(page.locator("#match .winner")).to_have_text("Ada and Ben share the win")
        page.get_by_label("Cards Ben played: one more").click()
        expect(page.locator("#match .winner")).to_have_text("Ben wins")
        page.keyboard.press("u")
        expect(page.locator("#match .winner")).to_have_text("Ada and Ben share the win")

        page.get_by_role("button", name="Set-up").click()
        page.get_by_role("button", name="Add a player").click()
        page.keyboard.type("Cy\t")
        page.get_by_label("Remove Player 1").click()
        page.get_by_role("button", name="One more round").click()
        expect(page.locator("#players .name")).to_have_text(["Ben", "Cy"])
        expect(page.locator("#match tbody .name")).to_have_text(["Ben", "Cy", "Ada (left)"])


def test_the_next_evening_one_tap_starts_the_same_table(page, tmp_path):
    with dashboard(
        "play", "--source", CENTRE_CLIP, "--seat=Ada=6", "--seat=Ben=12", "--data", tmp_path
    ) as host:
        page.goto(str(host.base_url))
        open_more(page)
        page.get_by_label("Mark the centre").check()
        page.get_by_label("Corner 1").press("ArrowLeft")
        page.get_by_label("Ben, at 12").press("ArrowRight")
        page.get_by_label("More for Player 1").click()
        page.get_by_label("Demon pile starts with").fill("11")
        page.get_by_label("A pair").check()
        choose_rules(page, "king-bonus")
        before = host.wait_for(lambda state: state["setup"]["rules"]["king_bonus"])["setup"]
        check_access(page)
    assert before["centre"][0] == pytest.approx([0.18, 0.2])
    assert [(len(s["hours"]), s["demon_pile"]) for s in before["seats"]] == [(2, 11), (1, None)]
    assert before["seats"][1]["hours"] == [0.25]
    with dashboard("play", "--data", tmp_path) as host:
        page.goto(str(host.base_url))
        page.get_by_role("button", name="Start round", exact=True).click()
        state = host.wait_for(lambda state: state["round"])
    assert (state["setup"], state["camera"]["name"]) == (before, CENTRE_CLIP.name)
    assert [line["demon_pile"] for line in state["round"]["lines"]] == [11, 13]
