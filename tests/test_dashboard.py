import numpy as np
from playwright.sync_api import expect

from datasets.drawn import draw_deck
from datasets.exam import laid_out
from referee.bundled import DEMO_CLIP
from referee.capture.clips import write_clip
from tests.rig import dashboard, true_counts


def test_the_tally_rises_and_the_round_is_scored(page):
    counts = true_counts()
    with dashboard("demo") as client:
        page.goto(str(client.base_url))
        tally = page.locator("#players .count")
        expect(tally).to_have_count(len(counts))
        assert sum(map(int, tally.all_inner_texts())) < sum(counts.values())
        expect(page.locator("#status")).to_contain_text("The film has ended")
        expect(tally).to_have_text([str(count) for count in counts.values()])
        expect(page.locator("#feed .beaten").first).to_contain_text("beaten by")
        expect(page.locator("#feed .illegal").first).to_contain_text("illegal")
        expect(page.locator("#piles .pile").first).to_be_visible()

        caller, *others = counts
        page.get_by_label(f"{caller} calls Demon!").click()
        for left, name in enumerate(others, 2):
            page.get_by_label(f"Cards {name} has left").fill(str(left))
        totals = [counts[caller] + 10] + [counts[name] - 2 * n for n, name in enumerate(others, 2)]
        shown = [str(total).replace("-", "\N{MINUS SIGN}") for total in totals]
        expect(page.locator(".round-score")).to_have_text(shown)
        expect(page.locator(".sum").first).to_have_text(
            f"{counts[caller]} played + 1 call \N{MULTIPLICATION SIGN} 10 = {totals[0]}"
        )
        page.get_by_role("button", name="Start next round").click()
        expect(page.locator("#status")).to_have_text("Round 2: playing")


def test_players_are_seated_on_the_page_and_a_name_stays_text(page, tmp_path):
    with dashboard("play", "--source", DEMO_CLIP, "--data", tmp_path) as client:
        page.goto(str(client.base_url))
        page.get_by_label("Player 1's name").fill("<b>Zoë</b>")
        page.get_by_label("Player 2's name").fill("<b>Zoë</b>")
        page.get_by_role("button", name="Start round").click()
        expect(page.locator("body > .notices")).to_contain_text("Two seats are named")
        page.get_by_label("Player 2's name").fill("Ben")
        page.get_by_role("button", name="Start round").click()
        expect(page.locator("#players .name")).to_have_text(["<b>Zoë</b>", "Ben"])

        page.get_by_label("Ben calls Demon!").click()
        page.get_by_role("button", name="False call").click()
        page.get_by_role("button", name="End with no caller").click()
        page.get_by_label("Cards Ben has left").fill("1")
        expect(page.locator(".sum").last).to_contain_text("1 false call")


def test_a_deck_is_taught_from_the_live_picture(page, tmp_path):
    picture = laid_out(rng := np.random.default_rng(1), draw_deck(rng))
    write_clip(tmp_path / "deck.mp4", [(0, picture), (10**8, picture)])
    with dashboard("play", "--source", tmp_path / "deck.mp4", "--data", tmp_path) as client:
        page.goto(str(client.base_url))
        page.get_by_text("Teach a deck").click()
        page.get_by_role("button", name="Use this picture").click()
        expect(page.locator("#cards-shown")).to_have_text("52 of 52 cards")
        page.get_by_label("The deck's name").fill("Blue")
        page.get_by_role("button", name="Learn it").click()
        expect(page.locator("#decks-known")).to_have_text("Learned: Blue")
