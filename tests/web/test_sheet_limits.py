"""The sheet knows what is possible, and asks its questions one at a time."""

from playwright.sync_api import expect

from referee.game.events import Doubt
from tests.game_events import MS, centre, lands
from tests.helpers import check_access, referee
from tests.web.sheet_helpers import box, play_round, press, table, totals, type_in

IMPOSSIBLE = [
    ("Cards Ben has left", "44", "in a Demon pile of 13"),
    ("Cards Ben played", "45", "from a deck of 40"),
    ("Cards Cy played", "38", "a deck has 40 cards"),
    ("Cards Ben played", "1.5", "A count must be a whole number"),
]


def test_an_impossible_number_is_refused_in_plain_words_and_an_unlikely_one_is_queried(page):
    with table(page, deck_cards=40) as host:
        play_round(host, 5, 3, 4, left=3)
        before = totals(host)
        for label, typed, why in IMPOSSIBLE:
            type_in(page, box(page, label), typed)
            expect(page.locator("#sheet .refused", has_text=why)).to_be_visible()
            expect(box(page, label)).not_to_have_value(typed)
            assert totals(host) == before
        play_round(host, 39, 3, 4, left=0)
        queries = page.locator("#sheet .query")
        expect(queries.first).to_have_text("39 played is nearly a whole deck.")
        expect(queries.last).to_have_text("None left: did Cy call Demon?")


def test_a_cost_cannot_be_a_gain(page, tmp_path):
    with table(page):
        page.get_by_text("House rules").click()
        page.get_by_label("A false call").fill("10")
        page.keyboard.press("Tab")
        expect(page.locator("body > .notices")).to_contain_text("“A false call” is a cost")
        expect(page.get_by_label("A false call")).to_have_value("-10")
    (tmp_path / "odd.toml").write_text("false_call = 10")
    score = ["score", "round.mp4", "--seat=Ada=6"]
    assert (
        "line 1: false_call is a cost" in referee(*score, "--rules", tmp_path / "odd.toml").stderr
    )
    assert "in a Demon pile of 13" in referee(*score, "--left=Ada=44").stderr


def test_kings_are_asked_for_and_the_sheet_holds_every_column(new_page):
    page, own = new_page(), new_page()
    with table(page, king_bonus=5, misplay=-1) as host:
        host.tell("phones", on=True)
        own.goto(host.link("players"))
        press(own, "Ben")
        expect(own.locator("#me")).to_have_text("Ben")
        host.tell("start")
        host.tell("call", player="Ada")
        for label, count in (("Cards you played", 14), ("Left in", 44), ("Kings you", 1)):
            own.get_by_label(label).fill(str(count))
        press(own, "Send")
        expect(own.locator(".notices")).to_contain_text("in a Demon pile of 13")
        own.get_by_label("Left in").fill("4")
        press(own, "Send")
        expect(box(page, "Ben's kings")).to_have_value("1")
        expect(page.locator("#match .caution")).to_contain_text("Ada's Kings")
        assert totals(host)["Ben"] == 11
        for width in (1280, 1280, 390, 390):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.locator("#sheet .lines").evaluate("e => e.scrollWidth <= e.clientWidth")
            page.get_by_label("Bonuses and penalties").click()


def test_each_question_takes_its_own_kind_of_answer(page):
    seen = [
        centre("4H"),
        lands("5H", "Ada", 1000, doubts=(Doubt.PLAYER,)),
        lands("5H", "Ben", 1300),
        lands("8H", "Ben", 4000, doubts=(Doubt.CARD,)),
        lands("7H", "Cy", 7000, doubts=(Doubt.TOUCH,)),
    ]
    with table(page, seen) as host:
        host.night.match.call("Ada", 9000 * MS)
        for question, answers in [
            ("Who got the 5♥ down first?", ["Cy"]),
            ("Was it the 8♥?", ["No", "6♥"]),
            ("Did Cy's 7♥ touch the pile?", ["Yes"]),
        ]:
            expect(page.locator("#question h2")).to_have_text(question)
            for answer in answers:
                check_access(page)
                asked = page.locator("#question")
                asked.get_by_role("button", name=answer, exact=True).first.click()
        state = host.wait_for(lambda state: not state["round"]["questions"])
    assert [(p["player"], p["card"], p["ruling"]) for p in state["round"]["plays"]] == [
        ("Cy", "5H", "stands"),
        ("Ben", "5H", "void"),
        ("Ben", "6H", "stands"),
        ("Cy", "7H", "stands"),
    ]
