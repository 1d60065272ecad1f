"""A family's first night: a phone is stood up, aimed and tried, and a round is scored."""

import base64
import itertools
import math
import re
import time

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from referee.bundled import DEMO_CLIP
from referee.capture.frame import Frame
from referee.capture.photos import as_jpeg
from referee.capture.video_file import VideoFile
from referee.game.events import Doubt, RoundStarted
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.inference.table_mapper import TableMapper
from referee.service.aiming import DEAL, READY, STEP_BACK, TURN, instruction_for, out_of_view
from referee.vision.models import Models
from referee.vision.picture_checks import Check, SeenCard, cards_in, check_picture
from scripts.harness import dashboard
from tests import planted_faults as demo
from tests.game_events import demon_pile, lands
from tests.helpers import check_access, hold_the_picture
from tests.scripted_camera import ScriptedCamera
from tests.web.sheet_helpers import SEATS, press, table
from tests.web.test_phone_camera import FAKE_CAMERA, SCRIPTED_FRAMES

DEALT_NS, PATIENCE_MS = 7 * 10**9, 600_000
"""By then everyone in the demo has dealt, and no card is in the centre."""
COUNT_TAPS = "window.taps = 0; addEventListener('pointerup', () => window.taps++, true)"
AT_ITS_OWN_PACE = """
HTMLVideoElement.prototype.requestVideoFrameCallback = (call) => setTimeout(call, 0, 0);
"""
"""The frames are scripted, so the fake camera can be stopped. It costs as much as the referee."""


def dealt_table():
    return next(VideoFile(DEMO_CLIP).between(DEALT_NS, 2 * DEALT_NS))


def from_lower(picture, degrees):
    """As a camera that is tipped this much further would see it."""
    (height, width), tip = picture.shape[:2], math.radians(degrees)
    tipped = np.array([[1, 0, 0], [0, math.cos(tip), 0], [0, -math.sin(tip) / width, 1]])
    middle = np.array([[1, 0, width / 2], [0, 1, height / 2], [0, 0, 1]])
    onto = middle @ tipped @ np.linalg.inv(middle)
    return cv2.warpPerspective(picture, onto, (width, height), borderValue=(70, 80, 90))


@pytest.mark.parametrize("degrees", [63, 65, 72])
def test_a_low_camera_is_noticed_though_a_few_cards_seem_to_lie_square(degrees):
    picture, models = from_lower(dealt_table().picture, degrees), Models()
    checks = check_picture(picture, models, cards_in(picture, models))
    assert {check.name: check.ok for check in checks}["Angle"] is False


def test_a_low_phone_is_told_to_rise_and_a_round_is_scored_in_five_taps(chromium_with, tmp_path):
    low = as_jpeg(from_lower(dealt_table().picture, 70), 90)
    (film := tmp_path / "table.mjpeg").write_bytes(low)
    shown, coming, count = [low], [], itertools.count()

    def next_frame():
        is_due = next(count) % 10 == 0
        while is_due and host.get("api/frames").json()["waiting"] > 5:
            time.sleep(0.05)
        if coming and (frame := next(coming[0], None)):
            shown[0] = as_jpeg(frame.picture, 90)
        return base64.b64encode(shown[0]).decode()

    with (
        dashboard("play", "--data", tmp_path / "data") as host,
        chromium_with(*FAKE_CAMERA, f"--use-file-for-fake-video-capture={film}") as browser,
    ):
        page = browser.new_page()
        phone = browser.new_page(ignore_https_errors=True, viewport={"width": 780, "height": 360})
        for screen in (page, phone):
            screen.add_init_script(COUNT_TAPS)
        phone.add_init_script("delete window.VideoEncoder")
        phone.expose_function("nextFrame", next_frame)
        hold_the_picture(page)
        page.goto(str(host.base_url))
        press(page, "Set up a camera")
        press(page, "A phone")
        expect(page.locator("#camera-code")).to_contain_text("same Wi-Fi")
        check_access(page)
        phone.goto(host.link("camera"))
        phone.evaluate(f"() => {{ {AT_ITS_OWN_PACE} {SCRIPTED_FRAMES} }}")
        press(phone, "Start filming")
        for screen in (phone, page):
            expect(screen.locator("#aim")).to_contain_text("Raise it", timeout=PATIENCE_MS)
            check_access(screen)
        phone.evaluate("document.getElementById('view').srcObject.getTracks()[0].stop()")
        coming.append(VideoFile(DEMO_CLIP).frames())
        expect(page.locator("#status")).to_contain_text("Round 1: playing", timeout=PATIENCE_MS)
        expect(phone.locator("#aim")).to_be_empty()
        expect(page.locator("#status")).to_contain_text(
            re.compile("scored|called"), timeout=PATIENCE_MS
        )
        expect(page.locator("#status")).to_have_text("Round 1: scored")
        scores = [line["score"]["total"] for line in host.state["round"]["lines"]]
        assert sorted(scores) == sorted(demo.true_scores(misplay=0).values())
        assert page.evaluate("taps") + phone.evaluate("taps") == 3
        assert host.state["setup"]["tried"]


@pytest.mark.usefixtures("patient_capture")
def test_a_dealt_table_is_ready_with_its_cards_and_piles_outlined(page, monkeypatch):
    monkeypatch.setattr(
        "referee.vision.picture_checks.LEAST_FPS", 5
    )  # A held picture comes slowly.
    with table(page) as host:
        host.night.seat(demo.SEATS)
        host.night.use(ScriptedCamera(host.night, dealt_table()))
        expect(page.locator("#aim")).to_contain_text(READY)
        expect(page.locator("#aim-outlines .found").first).to_be_visible()
        assert page.locator("#aim-outlines .read").count() >= 15


def cards_of(length):
    return [SeenCard(np.float32([(0, 0), (0.7, 0), (0.7, 1), (0, 1)]) * length, None)]


@pytest.mark.parametrize(
    ("failing", "cards", "size", "is_cut_off", "said"),
    [
        ([], [], (1920, 1080), False, DEAL),
        ([], cards_of(130), (1920, 1080), False, READY),
        ([], cards_of(130), (1920, 1080), True, STEP_BACK),
        ([], cards_of(95), (1920, 1080), True, READY),
        ([], cards_of(130), (1080, 1920), True, TURN),
        ([], cards_of(130), (1080, 1920), False, READY),
        (["Focus", "Angle", "Light"], cards_of(130), (1920, 1080), True, "Light"),
        (["Card size", "Angle"], cards_of(60), (1920, 1080), False, "Angle"),
    ],
)
def test_there_is_one_instruction_at_a_time(failing, cards, size, is_cut_off, said):
    checks = [Check(name, False, "", remedy=name) for name in failing]
    assert instruction_for(checks, cards, size, is_cut_off) == said


def test_a_seat_with_no_row_in_view_is_named():
    mapper = TableMapper()
    *_, seen = (mapper.see(seen) for seen in demo.as_filmed() if seen.time_ns < DEALT_NS)
    assert out_of_view(seen, [*demo.SEATS, Seat("Dee", (6,))]) == ["Dee"]
    assert out_of_view(seen, []) == []


@pytest.mark.usefixtures("patient_capture")
def test_the_trial_says_what_to_change_scores_nothing_and_is_offered_once(page):
    said, green = page.locator("#trial"), np.full((720, 1280, 3), (60, 110, 40), np.uint8)
    with table(page) as host:
        host.night.watch_worker.take = lambda *_, **__: None
        host.night.use(ScriptedCamera(host.night, Frame.of_picture(green, 0)))
        press(page, "Try it for half a minute")
        press(page, "That's enough")
        expect(said).to_contain_text("Not ready. No card was seen to land.")
        press(page, "Try again")
        host.night.match.start_round(RoundStarted(SEATS, Rules()))
        plays = [lands("AS", "Ada", 1000), lands("AH", "Ben", 2000, 2), lands("2S", "Ben", 3000)]
        plays[2:] += [lands("AD", "Ben", 4000, 3, doubts=(Doubt.PLAYER,))]
        host.night.match.saw(1, [*plays, demon_pile("Ada"), demon_pile("Ben")], 0)
        press(page, "That's enough")
        expect(said).to_contain_text(
            "Ready. It saw cards from Ada and Ben. Out of view: the Demon pile of Cy."
        )
        check_access(page)
        page.get_by_role("button", name="Rub it out").dblclick()
        host.wait_for(lambda state: state["phase"] == "ready" and state["setup"]["tried"])
        page.reload()
        expect(page.locator("#cameras")).to_be_visible()
        expect(said).to_be_hidden()
