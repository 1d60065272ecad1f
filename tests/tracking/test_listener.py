"""Hearing the call, from a file, a stream and a page."""

import wave

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from datasets.speech import room
from referee.capture.chapters import open_film
from referee.capture.microphone import PageMicrophone
from referee.capture.sound import RATE, Sound
from referee.capture.stream import live_frames
from referee.tracking import listener
from referee.tracking.listener import Listener
from scripts.harness import CENTRE_CLIP, CENTRE_ENDING
from tests.scripted_camera import shout
from tests.web.sheet_helpers import agree, open_more, press, table


def heard(sounds, call="demon"):
    listener = Listener(call)
    times_ns = [time_ns for sound in sounds for time_ns in listener.hear(sound)]
    return [time_ns / 1e9 for time_ns in (*times_ns, *listener.finish())]


def with_shouts(*times_s, seconds=8):
    sound = np.random.default_rng(0).normal(0, 0.01, seconds * RATE).astype(np.float32)
    for time_s in times_s:
        room.add(sound, shout(), round(time_s * RATE))
    return sound


@pytest.mark.parametrize("loudness", [0.02, 1])
@pytest.mark.parametrize("part", [160, 7001])
def test_each_shout_is_timed_from_its_start_however_the_sound_is_cut_up(part, loudness):
    sound = with_shouts(0.1, 3.33, 7.2) * np.float32(loudness)
    parts = (Sound(n * 10**9 // RATE, sound[n : n + part]) for n in range(0, len(sound), part))
    assert heard(parts) == pytest.approx([0.1, 3.33, 7.2], abs=0.1)


def test_noise_silence_and_a_shout_played_backwards_are_no_call():
    sound = np.concatenate([with_shouts(1, 4)[::-1], np.zeros(3 * RATE, np.float32)])
    assert heard([Sound(0, sound)]) == []


@pytest.mark.parametrize("call", listener.CALLS[1:])
def test_another_games_call_is_only_talk(call):
    assert heard([Sound(0, with_shouts(1, seconds=3))], call) == []


def test_hiss_costs_no_run_of_the_model(monkeypatch):
    monkeypatch.setattr(listener, "_session", lambda: pytest.fail("the model was run"))
    hearer = Listener("demon")
    hiss = np.random.default_rng(0).normal(0, 0.02, 6 * RATE).astype(np.float32)
    with monkeypatch.context() as start:  # Its first window begins in silence.
        start.setattr(listener.Ear, "_listen", lambda *_: [])
        hearer.hear(Sound(0, hiss[: 3 * RATE]))
    assert hearer.hear(Sound(3 * 10**9, hiss[3 * RATE :])) == []


def test_a_gap_in_the_sound_moves_no_shout():
    sounds = [Sound(0, with_shouts(1, seconds=3)), Sound(60 * 10**9, with_shouts(1, seconds=3))]
    assert heard(sounds) == pytest.approx([1, 61], abs=0.1)


@pytest.mark.parametrize(("listens", "shouts_s"), [(True, [30.3]), (False, [])])
def test_a_films_sound_is_on_its_frames_clock_through_its_parts(listens, shouts_s):
    (film := open_film([CENTRE_CLIP, CENTRE_ENDING])).listens = listens
    sounds = (sound for frame in film.frames() for sound in frame.heard)
    assert heard(sounds) == pytest.approx(shouts_s, abs=0.1)


@pytest.mark.parametrize(("listens", "shouts_s"), [(True, [0.3]), (False, [])])
def test_a_streams_sound_is_on_its_frames_clock(tmp_path, listens, shouts_s):
    with av.open(CENTRE_ENDING) as film, av.open(path := tmp_path / "live.ts", "w") as live:
        streams = {stream: live.add_stream_from_template(stream) for stream in film.streams}
        for packet in sorted(
            (p for p in film.demux() if p.size), key=lambda p: p.dts * p.time_base
        ):
            packet.stream = streams[packet.stream]
            live.mux(packet)
    frames = live_frames(av.open(path), "a stream", listens)
    assert heard(s for frame in frames for s in frame.heard) == pytest.approx(shouts_s, abs=0.1)


def test_a_pages_sound_is_timed_by_the_part_that_came_soonest_and_one_page_is_heard():
    rate, microphone, sounds = 48_000, PageMicrophone(), []
    samples = (np.repeat(with_shouts(4), 3) * 32767).astype("<i2").reshape(-1, rate // 5)
    delays_s = np.random.default_rng(0).choice([0, 0.05, 0.9], len(samples))
    for number, (part, delay_s) in enumerate(zip(samples, delays_s, strict=True)):
        now_ns = round((100 + (number + 1) / 5 + delay_s) * 1e9)
        sounds.append(microphone.take("one", rate, 7 + number / 5, part.tobytes(), now_ns))
        assert microphone.take("another", rate, 0, part.tobytes(), now_ns) is None
    assert heard(sounds) == pytest.approx([104], abs=0.1)


def test_the_page_sends_its_microphone_only_while_the_table_chooses(chromium_with, tmp_path):
    with wave.open(str(path := tmp_path / "room.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((with_shouts(0.5, seconds=2) * 32767).astype("<i2").tobytes())
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with (
        chromium_with(*flags, f"--use-file-for-fake-audio-capture={path}") as browser,
        table() as host,
    ):
        sounds, page = [], browser.new_page()
        host.night.watch_worker.hear = sounds.append
        page.goto(str(host.base_url))
        expect(page.locator("#listening")).to_be_hidden()
        assert host.post("api/sound?page=a&rate=16000&at=0", content=bytes(64)).status_code == 409
        open_more(page)
        page.get_by_label("Listen for the call").select_option("computer")
        expect(page.locator("#listening")).to_have_text("● Listening")
        host.wait_for(
            lambda _: heard([Sound(0, np.concatenate([s.samples for s in sounds[-20:]]))])
        )
        agree(page)
        press(page, "Listening")
        host.wait_for(lambda state: not state["hearing"])
