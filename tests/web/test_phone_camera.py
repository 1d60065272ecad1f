"""A phone as the camera."""

import base64
import ssl
import stat
import time

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from referee.capture.phone import HEADER, PhoneCamera
from referee.errors import RefereeError
from referee.web.certificate import certificate
from scripts.harness import dashboard, phone
from tests.helpers import (
    SEAT_FLAGS,
    TRUTH,
    centre_frames,
    check_access,
    lull_after,
    tally,
    true_counts,
)

END_S = lull_after(4)
FAKE_CAMERA = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")


def packet(ms, jpeg):
    return HEADER.pack(ms, 2, len(jpeg)) + jpeg


@pytest.fixture
def host(tmp_path):
    with dashboard("play", "--source=phone", "--data", tmp_path, *SEAT_FLAGS) as host:
        yield host


SCRIPTED_FRAMES = """
const { drawImage } = CanvasRenderingContext2D.prototype;
const { requestVideoFrameCallback } = HTMLVideoElement.prototype;
const { toBlob } = HTMLCanvasElement.prototype;
let [picture, count, busy] = [null, 0, 0];
CanvasRenderingContext2D.prototype.drawImage = function (_, ...place) {
  drawImage.call(this, picture, ...place);
};
HTMLCanvasElement.prototype.toBlob = function (done, ...kind) {
  busy++;
  toBlob.call(this, (blob) => { busy--; done(blob); }, ...kind);
};
if (window.VideoEncoder) {
  const { encode } = VideoEncoder.prototype;
  VideoEncoder.prototype.encode = function (...frame) {
    encode.apply(this, frame);
    busy++;
    this.addEventListener("dequeue", () => busy--, { once: true });
  };
}
HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
  requestVideoFrameCallback.call(this, async (now) => {
    while (busy) await new Promise((done) => setTimeout(done, 5));
    const bytes = Uint8Array.from(atob(await nextFrame()), (letter) => letter.charCodeAt(0));
    picture = await createImageBitmap(new Blob([bytes]));
    callback(now, { captureTime: 9000 + (count++ * 100) / 3 });
  });
};
"""
"""A busy machine loses frames of a camera that keeps its own pace. So the fake camera only sets the
size, and each frame and its time are the script's, given once the last has been encoded."""


@pytest.mark.parametrize("without", ["", "VideoEncoder"])
def test_chromium_films_a_round_with_its_fake_camera(host, chromium_with, tmp_path, without):
    frames = centre_frames(0, END_S)
    coming = iter(frames)
    (film := tmp_path / "table.mjpeg").write_bytes(frames[0])

    def next_frame():
        while host.get("api/frames").json()["waiting"] > 5:
            time.sleep(0.05)
        return base64.b64encode(next(coming, frames[-1])).decode()

    with chromium_with(*FAKE_CAMERA, f"--use-file-for-fake-video-capture={film}") as browser:
        page = browser.new_page(ignore_https_errors=True, viewport={"width": 390, "height": 300})
        page.expose_function("nextFrame", next_frame)
        page.add_init_script(
            f"delete window['{without}']; window.locks = 0;"
            "navigator.wakeLock.request = async () => ++window.locks;"
        )
        page.goto(host.link("camera"))
        check_access(page)
        page.evaluate(f"() => {{ {SCRIPTED_FRAMES} }}")
        page.get_by_role("button", name="Start filming").click()

        def is_tallied(state):
            page.wait_for_timeout(1000)  # The page is given frames only while it is waited for.
            return state["round"] and tally(state) == true_counts(to_s=END_S)

        state = host.wait_for(is_tallied, patience_s=240)
        expect(page.locator("#status")).to_contain_text("Filming")
        assert page.evaluate("window.locks") == 1
    landed = [np.mean(p["landed"]) for p in state["round"]["plays"] if p["ruling"] == "stands"]
    true = [p["time"] for p in TRUTH["plays"] if p["ruling"] == "stands" and p["time"] < END_S]
    assert np.diff(landed) == pytest.approx(np.diff(true), abs=0.15)


def test_jitter_does_not_move_a_landing(tmp_path):
    def windows(data, pauses_s):
        with (
            dashboard("play", "--source=phone", "--data", data, *SEAT_FLAGS) as host,
            phone(host.link("camera")) as camera,
        ):
            params = camera.post("api/connect").json()

            def send(index, jpeg):
                body, kind = packet(9000 + index * 100 / 3, jpeg), "application/octet-stream"
                camera.post(
                    "api/frames", params=params, content=body, headers={"Content-Type": kind}
                )

            send(0, (frames := centre_frames(0, END_S))[0])
            for index, pause_s in enumerate(pauses_s, 1):
                time.sleep(pause_s)
                send(index, frames[index])
                send(max(0, index - 3), frames[0])  # Sent again, as after a lost answer.
            true = true_counts(to_s=END_S)
            host.wait_for(lambda state: state["round"] and tally(state) == true)
            before = None  # The last frames may still revise a landing.
            while (frames_now := host.get("api/frames").json()) != before or before["waiting"]:
                before = frames_now
                time.sleep(1)
            now = host.state["round"]
            assert now["gaps"] == []
            return np.array([play["landed"] for play in now["plays"]]) - now["started_s"]

    count = len(centre_frames(0, END_S)) - 1
    bursts = np.random.default_rng(0).choice([0, 0.3, 1.1], count, p=[0.94, 0.05, 0.01])
    steady = windows(tmp_path / "steady", [0.015] * count)
    assert windows(tmp_path / "bursts", bursts) == pytest.approx(steady, abs=0.002)


def test_the_page_is_served_with_our_certificate_to_its_own_secret_alone(host, tmp_path):
    host.tell("phones", on=True)
    link, pem = host.link("camera"), tmp_path / "camera.pem"
    with httpx.Client(verify=ssl.create_default_context(cafile=pem), trust_env=False) as client:
        players_key = host.link("players").partition("?")[2]
        assert client.get(f"{link.partition('?')[0]}?{players_key}").status_code == 403
        assert "Start filming" in client.get(link, follow_redirects=True).text
    assert stat.S_IMODE(pem.stat().st_mode) == 0o600
    host.tell("source", source="none")
    assert "camera" not in host.state["phones"]


def test_a_certificate_is_kept_until_the_address_changes_or_it_is_damaged(tmp_path):
    first = certificate(tmp_path, ["127.0.0.1"]).read_bytes()
    assert certificate(tmp_path, ["127.0.0.1"]).read_bytes() == first
    path = certificate(tmp_path, ["127.0.0.2"])
    assert path.read_bytes() != first
    path.write_bytes(path.read_bytes()[:-99])
    assert certificate(tmp_path, ["127.0.0.2"]).read_bytes().endswith(b"KEY-----\n")


@pytest.mark.parametrize("body", [b"x", packet(np.nan, b"x"), packet(1, b"xx")[:-1], bytes(99)])
def test_what_is_no_packet_is_refused(body):
    ticket = (camera := PhoneCamera()).connect()
    with pytest.raises(RefereeError, match="not frames"):
        camera.take(ticket, body)


def test_a_second_phone_cannot_take_over_from_one_that_is_filming():
    (camera := PhoneCamera()).connect()
    with pytest.raises(RefereeError, match="Another phone"):
        camera.connect()
    with pytest.raises(RefereeError, match="no longer the camera"):
        camera.take("a guess", packet(1, b"x"))
