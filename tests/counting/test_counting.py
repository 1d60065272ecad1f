"""Counting dealt-out cards, and the checks on the picture."""

import json

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from datasets.drawing.canvas import Canvas, Shadow, camera, cut_out, place
from datasets.drawing.font_decks import draw_back, draw_deck
from datasets.drawing.surfaces import blocks, wood
from datasets.pictures.fans import IndexBox, fanned
from datasets.pictures.leftovers import leftovers, moved
from datasets.simulator.network_camera import NetworkCamera
from referee.capture.photos import as_jpeg
from referee.capture.video_file import VideoFile
from referee.counting.by_player import DealtCard, cards_by_player, dealt_cards
from referee.game.cards import DECK
from referee.game.seats import Seat
from referee.vision.counter import CounterDetection
from referee.vision.fans import with_fans
from referee.vision.geometry import rectangle
from referee.vision.indices import CornerIndex
from referee.vision.models import Models
from referee.vision.picture_checks import cards_in, check_picture, check_rate
from scripts.harness import CENTRE_CLIP, dashboard
from tests.helpers import check_access, referee

SIZE = (1280, 720)
SEATS = ["--seat=Ada=6", "--seat=Ben=12"]


@pytest.fixture(scope="module")
def art():
    """Some faces, and a red and a blue deck of one make."""
    rng = np.random.default_rng(5)
    grey = cv2.cvtColor(draw_back(rng), cv2.COLOR_BGR2GRAY)[..., None] / 255
    red, blue = (
        np.uint8(ink + (255 - np.array(ink)) * grey**2) for ink in ((30, 30, 170), (150, 60, 20))
    )
    faces = draw_deck(rng).faces
    return {"red": red, "blue": blue} | {str(card): faces[card] for card in DECK}


def table_with(art, *rows, card_px=120):
    """Each row is a height on the table, and the cards that lie along it."""
    rng = np.random.default_rng(0)
    view = camera(SIZE, card_px, 0.1, 1, 14)
    table = Canvas.covered(wood(rng, (512, 512)), place(np.zeros(2), 0, 11, 11), SIZE, view)
    for y, names in rows:
        for index, name in enumerate(names := names.split()):
            where = place(np.array([(index - (len(names) - 1) / 2) * 0.76, y]), rng.normal(0, 0.03))
            table.lay(
                cut_out(art[name], (0.9, 0.92, 0.93)), where, Shadow((0.008, 0.008), 0.005, 0.4)
            )
    return cv2.GaussianBlur(table.picture, (3, 3), 0.6)


def test_a_photo_is_counted_by_seat_and_by_back(art, tmp_path):
    picture = table_with(art, (2, "red red blue red 7H"), (-2, "blue blue blue"))
    cv2.imwrite(str(photo := tmp_path / "left.jpg"), picture)
    report = json.loads(
        referee("count", photo, *SEATS, "--json", "--draw", tmp_path / "a.png").stdout
    )
    assert (report["count"], report["face_up"]) == (8, 1)
    assert report["by_seat"] == {
        "Ada": {"count": 5, "sure": True},
        "Ben": {"count": 3, "sure": True},
    }
    assert [deck["seats"] for deck in report["by_back"]] == [{"Ada": 1, "Ben": 3}, {"Ada": 3}]
    assert cv2.imread(str(tmp_path / "a.png")).shape == picture.shape
    assert referee("count", photo).stdout.splitlines()[0] == "Cards: 8"


@pytest.mark.parametrize("seed", range(4))
def test_leftovers_that_touch_and_overlap_are_counted_exactly(seed):
    counts = {3: 13, 6: 4 + seed, 9: 9, 12: 1}
    picture = leftovers(np.random.default_rng(seed), counts)
    assert sum(card.is_counted for card in Models().counter.cards(picture)) == sum(counts.values())


@pytest.mark.parametrize("band_px", [4, 8, 12, 16])
def test_a_back_with_a_band_across_it_is_one_card_and_not_two(art, band_px):
    back = cv2.resize(art["blue"][30:-30, 30:-30], art["blue"].shape[1::-1])
    back[(len(back) - band_px) // 2 :][:band_px] = 235
    picture = table_with(art | {"band": back}, (2, "red red 7H 9C"), (-2, "band"), card_px=100)
    assert sum(card.is_counted for card in Models().counter.cards(picture)) == 5


@pytest.mark.parametrize("size", [0.7, 1.3])
def test_a_deck_of_another_size_is_counted_too(art, size):
    usual = table_with(art, (2, "red red 7H 9C red 2D"))
    other = table_with(art, (-1.8 / size, "blue KD blue"), card_px=120 * size)
    picture = np.vstack([other[:360], usual[360:]])
    assert sum(card.is_counted for card in Models().counter.cards(picture)) == 9


@pytest.mark.parametrize(("from_ms", "counted"), [(6800, 4), (7000, 4), (7200, 3)])
def test_a_card_under_fingers_is_a_doubt_and_is_counted_if_it_can_be_read(from_ms, counted):
    picture = next(VideoFile(CENTRE_CLIP).between(from_ms * 10**6, 8 * 10**9)).picture
    cards = Models().counter.cards(picture)
    assert [card.is_certain for card in cards] == [True, True, True, False]
    assert sum(card.is_counted for card in cards) == counted


@pytest.mark.parametrize("seed", range(4))
def test_fans_and_overlapping_rows_are_counted_by_their_indices(seed):
    rng = np.random.default_rng(seed)
    deck = draw_deck(rng)
    cards = fanned(rng, 5 + 2 * seed, IndexBox.of(deck), 0.7, least_gap=1.1)
    table = Canvas.covered(
        wood(rng, (512, 512)), place(np.zeros(2), 0, 11, 11), SIZE, camera(SIZE, 150, 0.1, 1, 14)
    )
    for where, index in zip(moved(cards, seed, np.zeros(2)), rng.permutation(52), strict=False):
        table.lay(cut_out(deck.faces[DECK[index]]), where, Shadow((0.004, 0.004), 0.004, 0.3))
    found = dealt_cards(cv2.GaussianBlur(table.picture, (3, 3), 0.6), Models())
    assert sum(card.dealt.is_counted for card in found) == len(cards)


@pytest.mark.parametrize("has_neighbour", [True, False])
def test_a_neighbours_index_is_not_a_second_card_under_this_one(has_neighbour):
    indices = [
        CornerIndex(complex(x, 110), 20j, 1, 1, complex(x + 28, 150), 100, np.eye(52)[name])
        for name, x in enumerate((108, 96))
    ]
    whole = [CounterDetection(rectangle(x, 100, x + 70, 200), 0.9, 0) for x in (100, 40)]
    found = with_fans(whole[: 1 + has_neighbour], indices, SIZE)
    assert sum(card.is_counted for card in found) == 2


@pytest.mark.parametrize("seed", range(3))
def test_a_floor_of_blocks_holds_no_cards(seed):
    floor = cv2.resize(blocks(np.random.default_rng(seed), (640, 360)), SIZE)
    assert not any(card.dealt.is_counted for card in dealt_cards(floor, Models()))


def lying(x, y, score=0.9):
    return DealtCard(CounterDetection(rectangle(x - 35, y - 50, x + 35, y + 50), score, 0), None)


def shared_out(cards, *hours):
    seats = [Seat(str(hour), (hour,)) for hour in hours]
    return [(len(share.cards), share.sure) for share in cards_by_player(cards, SIZE, seats, {})]


def test_a_doubtful_card_alone_marks_the_seat_that_it_lies_at():
    assert shared_out([lying(635, 610), lying(635, 110, 0.3)], 6, 12) == [(1, True), (0, False)]


def test_a_pile_that_spreads_across_a_neighbours_line_stays_whole_and_both_are_marked():
    pile = [lying(420, 80), lying(500, 80), lying(460, 190), lying(420, 335)]
    assert shared_out([*pile, lying(60, 360)], 9, 11) == [(1, False), (4, False)]


def test_a_seat_keeps_its_only_cards_and_a_second_lot_that_is_near_nobody_else():
    pile = [lying(420, 80), lying(500, 80), lying(460, 190)]
    assert shared_out([*pile, lying(420, 335)], 9, 11) == [(1, True), (3, True)]
    assert shared_out([*pile, lying(60, 360), lying(220, 360)], 9, 11) == [(2, True), (3, True)]


def test_cards_midway_between_two_seats_are_not_counted_surely(art, tmp_path):
    cv2.imwrite(str(photo := tmp_path / "left.jpg"), table_with(art, (0.1, "red red")))
    by_seat = json.loads(referee("count", photo, *SEATS, "--json").stdout)["by_seat"]
    assert by_seat == {"Ada": {"count": 2, "sure": False}, "Ben": {"count": 0, "sure": False}}


def test_leftovers_in_free_space_and_then_an_audit_by_backs(art, page, tmp_path):
    def show(*rows, frames=5):
        camera.show([as_jpeg(table_with(art, *rows), 90)] * frames)

    with (
        NetworkCamera(as_jpeg(table_with(art))) as camera,
        dashboard("play", "--source", camera.address, "--data", tmp_path, *SEATS) as host,
    ):
        host.tell("automatic", counts=False)
        host.wait_for(lambda state: state["camera"]["flowing"])
        show((0, "red"), frames=30)
        host.tell("backs/show", name="Ada")
        assert "looks like Ada's" in host.post("api/backs/show", json={"name": "Ben"}).text
        show((0, "blue"), (2, "red"), frames=30)
        host.tell("backs/show", name="Ben")
        show(centre := (0, "3S 5H 9C"), frames=30)
        host.start_round()
        show(centre, frames=20)
        host.tell("call", player="Ada")
        show(centre, frames=95)
        page.goto(str(host.base_url))
        show(centre, (-2, "blue KD blue"))
        expect(page.locator(".badge .count")).to_have_text(["3"])
        page.get_by_role("button", name="Ben: one more").click()
        page.get_by_role("button", name="Use these counts").click()
        expect(page.get_by_label("Cards Ben has left", exact=True)).to_have_value("4")

        show((-2, "red blue red red"), (2, "blue red"))
        page.get_by_role("button", name="Count the centre").click()
        expect(page.locator(".badge .count")).to_have_text(["4", "2"])
        check_access(page)
        page.get_by_role("button", name="Keep these").click()
        show((0, "blue"), frames=30)
        page.get_by_role("button", name="Count the next lot").click()
        expect(page.locator(".badge .count")).to_have_text(["4", "3"])
        page.get_by_role("button", name="Use these counts").click()
        expect(page.locator("#sheet .round-score")).to_have_text(["14", "\N{MINUS SIGN}5"])
        expect(page.locator("#sheet .notes")).to_contain_text(
            "0 of 2 players exactly right, and was 7"
        )
        expect(page.locator("#offer")).to_be_hidden()


def glaring(picture):
    spot = cv2.circle(np.zeros_like(picture), (640, 200), 110, (255, 255, 255), -1)
    return cv2.add(picture, cv2.blur(spot, (41, 41)))


def checks_of(picture):
    return check_picture(picture, models := Models(), cards_in(picture, models))


@pytest.mark.parametrize(
    ("card_px", "spoil", "failing"),
    [
        (130, np.copy, []),
        (95, lambda picture: cv2.flip(picture, 1), []),
        (70, np.copy, ["Card size"]),
        (260, np.copy, ["Card size"]),
        (130, lambda picture: cv2.GaussianBlur(picture, (0, 0), 3), ["Focus"]),
        (130, lambda picture: picture // 4, ["Light"]),
        (130, glaring, ["Glare"]),
    ],
)
def test_each_check_fails_for_its_own_fault_alone(art, card_px, spoil, failing):
    checks = checks_of(spoil(table_with(art, (0, "3S QH 9C"), card_px=card_px)))
    assert [check.name for check in checks if not check.ok] == failing


def test_checks_say_what_they_cannot_tell(art):
    assert [check.ok for check in checks_of(table_with(art))] == [None] * 5
    assert [check_rate(fps, True).ok for fps in (None, 15, 29.97)] == [None, False, True]
    assert "more loosely" in check_rate(30, False).advice
