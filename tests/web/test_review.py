"""Settling plays in the browser, from film."""

import re
from contextlib import closing

import av
import cv2
import pytest
from playwright.sync_api import expect

from datasets.simulator.network_camera import NetworkCamera
from referee.cli.main import app
from referee.game.events import Landing, RoundStarted, Together
from referee.game.rules import Rules
from referee.service.deck_teaching import DeckTeacher
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.service.startup import StartOptions, open_game_night
from referee.store.event_log import FILE_NAME, EventLog
from scripts.harness import CENTRE_CLIP, dashboard
from tests.game_events import SEATS, centre, lands
from tests.helpers import (
    SEAT_FLAGS,
    TRUTH,
    centre_frames,
    check_access,
    lull_after,
    referee,
    saved,
    served,
    tally,
    true_counts,
)

END_S = lull_after(4)
LOSER = next(play for play in TRUTH["plays"] if play["ruling"] == "beaten")
WINNER = next(p for p in TRUTH["plays"] if (p["card"], p["pile"]) == (LOSER["card"], LOSER["pile"]))


def expect_counts(page, **changes):
    counts = [str(n + changes.get(name, 0)) for name, n in true_counts(to_s=END_S).items()]
    expect(page.locator("#players .count")).to_have_text(counts)


def press(page, name):
    page.locator("dialog[open]").last.get_by_role("button", name=name).click()


@pytest.fixture
def reviewing(page, tmp_path):
    (tmp_path / "ours.toml").write_text("ties_both_score = true")
    left = [f"--left={name}=1" for name in TRUTH["seats"]]
    flags = [*SEAT_FLAGS, *left, f"--call-at={END_S}", "--rules", tmp_path / "ours.toml"]
    flags += ["--data", tmp_path]
    with dashboard("score", CENTRE_CLIP, "--review", *flags) as client:
        page.goto(f"{client.base_url}#review")
        yield page


def test_a_race_is_settled_in_each_of_the_four_ways(reviewing):
    page, winner, loser = reviewing, WINNER["player"], LOSER["player"]
    verdict = page.locator("#verdict")
    assert LOSER["race_gap"] == pytest.approx(0.2, abs=0.05)
    expect(verdict).to_have_text(f"{winner} first, by about a fifth of a second")
    check_access(page)
    expect(page.locator("#bars .name")).to_have_text([winner, loser])
    for answer, said, changes in [
        ("Uphold", f"{winner} first", {}),
        ("Overturn", f"{loser} first", {winner: -1, loser: 1}),
        ("Nobody: play it again", "play it again", {winner: -1}),
        ("Both stay", "both stay", {loser: 1}),
    ]:
        press(page, re.compile(f"^{answer}"))
        expect(verdict).to_have_text(f"The table decided: {said}")
        expect_counts(page, **changes)
        played = true_counts(to_s=END_S)[loser] + changes.get(loser, 0)
        expect(page.locator("#sheet tbody", has_text=loser)).to_contain_text(f"{played} played")


def test_frames_are_stepped_and_the_call_is_dragged(reviewing):
    page = reviewing

    def shown_s():
        return float(page.locator("#frame-time").inner_text().partition(":")[2])

    expect(page.locator("#still")).to_be_visible()
    page.get_by_label("Frame", exact=True).fill(str(round(WINNER["time"], 1)))
    assert shown_s() == round(WINNER["time"], 1)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    press(page, "Frame before")
    assert shown_s() == pytest.approx(round(WINNER["time"], 1) + 1 / TRUTH["fps"], abs=0.005)

    assert cv2.imread(saved(page, "Save as a picture")).shape[1] == 4 * 320
    with av.open(saved(page, "Save as a film")) as clip:
        assert clip.streams.video[0].codec_context.name == "h264"

    press(page, "Close")
    page.locator("#timeline input").fill(str(round(WINNER["time"] - 0.4, 1)))
    expect_counts(page, **{WINNER["player"]: -1})
    page.get_by_role("button", name="All plays").click()
    expect(page.locator("#round-plays .late").last).to_contain_text("after the call")


def test_the_answers_of_a_review_are_there_the_next_time(tmp_path):
    score = ["score", CENTRE_CLIP, *SEAT_FLAGS, f"--call-at={END_S}", "--data", tmp_path]
    with dashboard(*score, "--review") as host:
        race = next(c["plays"] for c in host.state["round"]["contests"] if len(c["plays"]) > 1)
        host.tell(f"matches/1/rounds/1/plays/{race[0]}/settle", winners=race[1:])
        answered = tally(host.state)
        host.process.kill()
    with dashboard(*score, "--review", "--left=East=3") as host:
        assert tally(host.state) == answered != true_counts(to_s=END_S)
        assert host.state["round"]["lines"][-1]["left"] == 3
    assert "Add --review for the answers" in referee(*score).stderr


def test_a_live_round_is_challenged_and_opens_again_another_day(page, tmp_path, capsys):
    data = ["--data", tmp_path]
    with (
        NetworkCamera(centre_frames(0, 1)[0]) as camera,
        dashboard("play", "--source", camera.address, *data, *SEAT_FLAGS) as client,
    ):
        page.goto(str(client.base_url))
        client.start_round()
        camera.show(centre_frames(0, END_S))
        client.wait_for(lambda state: not state["behind_s"], patience_s=300)
        expect(page.locator("#feed .beaten")).to_be_visible()
        page.locator(".pile", has_text=LOSER["card"][:-1]).locator("polygon").click()
        expect(page.locator("#still")).to_be_visible()
        press(page, "Overturn:")
        expect(page.locator("#verdict")).to_contain_text("The table decided")
        client.tell("call", player=None)
        client.tell("new-match")
        client.wait_for(lambda state: not state["behind_s"], patience_s=300)
    with closing(EventLog(tmp_path / FILE_NAME)) as log:
        assert {RoundStarted, Landing, Together} <= {type(event) for event in log.events(1, 1)}

    app(["replay", "--data", str(tmp_path)], standalone_mode=False)
    listed = capsys.readouterr().out
    play = re.search(rf"(1\.\d+) .* The table decided: {LOSER['player']} first", listed)[1]
    out = ["--out", str(tmp_path / "race"), "--data", str(tmp_path)]
    app(["replay", play, *out], standalone_mode=False)
    with av.open(tmp_path / "race.mp4") as clip:
        stream = clip.streams.video[0]
        assert (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
        assert clip.duration / av.time_base > 6
    assert cv2.imread(str(tmp_path / "race.png")).shape[1] == 4 * 320

    options = StartOptions(str(CENTRE_CLIP))
    with open_game_night(tmp_path, options, "english", None) as night, served(night) as client:
        page.goto(str(client.base_url))
        page.get_by_role("button", name="Matches").click()
        press(page, "Open round 1")
        page.locator("#round-plays .void button").click()
        expect(page.locator("#still")).to_be_visible()
        expect(page.locator("#verdict")).to_contain_text(f"{LOSER['player']} first")
        press(page, "Close")
        press(page, "Close")
        page.on("dialog", lambda question: question.accept())
        press(page, "Delete its film")
        expect(page.get_by_role("button", name="Delete its film")).to_have_count(0)
        press(page, "Open round 1")
        page.locator("#round-plays .void button").click()
        expect(page.locator("#no-film")).to_contain_text("was not kept")
        expect(page.locator("#verdict")).to_contain_text(f"{LOSER['player']} first")
    assert not list(tmp_path.rglob("*.film"))


def test_a_tie_left_lying_freezes_play_with_a_sound(page):
    match = Match(EventLog())
    match.start_round(RoundStarted(SEATS, Rules()))
    page.add_init_script(
        "window.tones = 0; OscillatorNode.prototype.start = () => window.tones++;"
        "OscillatorNode.prototype.stop = () => {};"
    )
    with GameNight(match, DeckTeacher(None)) as table, served(table) as host:
        page.goto(str(host.base_url))
        page.locator("h1").click()
        match.saw(1, [centre("4H"), lands("5H", "Ada", 1000), lands("5H", "Ben", 1020)], 0)
        expect(page.locator("#freeze")).to_contain_text("Ada and Ben")
        assert page.evaluate("window.tones") > 0
        page.get_by_role("button", name="See the replay").click()
        expect(page.locator("#verdict")).to_have_text("Who got the 5♥ down first?")
        expect(page.locator("#review #freeze")).to_be_visible()
        page.locator("#last-word").get_by_role("button", name="Ben", exact=True).first.click()
        expect(page.locator("#freeze")).to_be_hidden()
        expect(page.locator("#players .count")).to_have_text(["0", "1", "0"])
