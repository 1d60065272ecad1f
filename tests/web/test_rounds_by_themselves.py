"""Simulated rounds with no set-up: live from a camera, and as a film dropped on the page."""

import math
import re
from collections import Counter
from itertools import islice, pairwise, takewhile

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from datasets.speech import room
from referee.capture.sound import RATE
from referee.capture.video_file import VideoFile
from referee.game.cards import Card
from referee.game.found_seats import hours_apart
from referee.service import evening_scoring
from referee.service.startup import StartOptions, open_game_night
from tests.films import stored
from tests.helpers import check_access, hold_the_picture, served
from tests.scripted_camera import FPS, ScriptedCamera, shout
from tests.web.sheet_helpers import open_more, press, type_in

FILM, TRUTH = stored("evening")
HOURS = TRUTH["seats"]
COUNT_ACTIONS = """
window.actions = 0;
for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => window.actions++, true);
"""


def room_sound(shouts_s):
    """A quiet room for as long as the film, with the shout at these times."""
    sound = np.random.default_rng(0).normal(0, 0.003, round(TRUTH["seconds"] * RATE))
    for time_s in shouts_s:
        room.add(sound, shout(), round(time_s * RATE))
    return sound.astype(np.float32)


def copy_film(path, until_s):
    with av.open(FILM) as whole, av.open(path, "w") as part:
        stream = part.add_stream_from_template(whole.streams.video[0])
        for packet in takewhile(lambda one: one.dts * one.time_base < until_s, whole.demux()):
            packet.stream = stream
            part.mux(packet)


def true_points(real):
    played = Counter(play["player"] for play in real["plays"] if play["ruling"] == "stands")
    left, caller = real["left"], real["caller"]
    return {name: played[name] - 2 * left[name] + 10 * (name == caller) for name in HOURS}


def real_name(hours):
    return min(HOURS, key=lambda name: hours_apart(HOURS[name], hours[0]))


def answer_questions(page, host, real):
    """As a table would that saw everything. Returns how many there were."""
    asked = 0
    while (now := host.state["round"])["questions"]:
        play = next(play for play in now["plays"] if play["id"] == now["questions"][0])
        true = min(
            (p for p in real["plays"] if p["ruling"] == "stands"),
            key=lambda p: (p["card"] != play["card"], math.dist(p["at"], play["at"])),
        )
        owner = next(n["name"] for n in now["lines"] if real_name(n["hours"]) == true["player"])
        question = page.locator("#question h2").inner_text()
        is_against = "misplay" in question or "taken back" in question
        answer = owner if question.startswith(("Who", "The")) else "No" if is_against else "Yes"
        page.locator("#question").get_by_role("button", name=answer).first.click()
        host.wait_for(lambda state, before=now: state["round"] != before)
        asked += 1
    return asked


@pytest.mark.usefixtures("patient_capture")
def test_a_match_is_played_with_at_most_one_action_a_round_and_one_a_question(page, tmp_path):
    rounds, asked, shown = TRUTH["rounds"][:2], 0, 0
    frames = VideoFile(FILM).frames()
    # Talk in the middle of the second round has the word in it.
    sound = room_sound([*(r["called_at"] for r in rounds), rounds[1]["plays"][0]["time"] + 0.5])
    with (
        open_game_night(tmp_path, StartOptions("none"), "english", 1e9) as night,
        served(night) as host,
    ):
        page.add_init_script(COUNT_ACTIONS)
        hold_the_picture(page)
        page.goto(str(host.base_url))
        open_more(page)
        page.get_by_label("Listen for the call").select_option("camera")
        host.wait_for(lambda state: state["setup"]["automatic"]["listens"] == "camera")
        host.tell("rules", settings={"rounds": 2})
        night.use(camera := ScriptedCamera(night, next(frames)))
        expect(page.locator("#news")).to_contain_text("The first Ace starts the round")
        expect(page.locator("#listening")).to_have_text("● Listening")
        page.evaluate("window.actions = 0")

        for number, real in enumerate(rounds, 1):
            until = round(real["counted_at"] * FPS)
            camera.show(islice(frames, until - shown), sound[(shown + 1) * RATE // FPS :])
            shown, now = until, host.state["round"]
            assert (now["number"], now["found"], now["call"]["sign"]) == (number, True, "heard")
            first_s = now["plays"][0]["landed"][1] - real["plays"][0]["time"]
            assert now["call"]["at"] - first_s == pytest.approx(real["called_at"], abs=0.25)
            assert host.get(
                f"api/matches/1/rounds/{number}/plays/{now['plays'][0]['id']}/frames"
            ).json()
            asked += answer_questions(page, host, real)
            shares = host.get("api/dealt?what=left").json()
            if any(share["cards"] and not share["sure"] for share in shares):
                counts = [re.compile(rf"^{len(share['cards'])}\??$") for share in shares]
                expect(page.locator(".badge .count")).to_have_text(counts)
                press(page, "Use these counts: ")
            lines = host.wait_for(lambda state: state["phase"] == "scored")["round"]["lines"]
            points = {real_name(line["hours"]): line["score"]["total"] for line in lines}
            assert points == true_points(real)
            assert len(lines) == len(HOURS)

        expect(page.locator("#match .winner")).to_contain_text("win")
        assert page.evaluate("window.actions") <= len(rounds) + asked
        check_access(page)
        page.once("dialog", lambda question: question.accept("<b>Ada</b>"))
        press(page, "Name Player 1")
        expect(page.locator("#match tbody .name", has_text="<b>Ada</b>")).to_be_visible()
        assert night.setup.seats[0].name == "<b>Ada</b>"


def finish_as_guided(page, match, standing):
    """Player 2 has 4 cards left, and the others are then given 1."""
    names = {seat.name: real_name(seat.hours) for seat in match.round(1).record.start.seats}
    expect(page.locator("#finish .shot:visible")).to_have_count(len(names))
    check_access(page)
    for player, name in names.items():
        page.get_by_label(f"{player} is").fill(name)
    asked = [str(question.card) for question in match.round(1).questions]
    press(page, "Go on")
    for n, card in enumerate(asked):
        if not n:
            press(page, "Answer them")
        true = next(play for play in TRUTH["rounds"][0]["plays"] if play["card"] == card)
        expect(page.locator("#verdict")).to_contain_text(Card.parse(card).shown)
        page.locator("#last-word").get_by_role("button", name=true["player"]).first.click()
    press(page, "Fill that in")
    left = {name: 4 if player == "Player 2" else 1 for player, name in names.items()}
    for name in (name for name in left if left[name] == 1):
        type_in(page, page.locator("#round").get_by_label(f"Cards {name} has left", exact=True), 1)
    page.keyboard.press("Escape")
    press(page, "See the winner")
    winner = max(left, key=lambda name: standing[name] - 2 * left[name])
    expect(page.locator("#finish")).to_contain_text(f"{winner} wins")


def test_a_silent_film_is_dropped_on_the_page_and_its_round_is_split_and_joined(page, tmp_path):
    """test_filmed_evenings.py has films of several rounds."""
    real = TRUTH["rounds"][0]
    copy_film(film := tmp_path / "Gran's <night>.mp4", until_s=TRUTH["rounds"][1]["began"] - 2)
    standing = Counter(play["player"] for play in real["plays"] if play["ruling"] == "stands")
    with (
        open_game_night(tmp_path, StartOptions("none"), "english", 1e9) as night,
        served(night) as host,
        pytest.MonkeyPatch.context() as patch,
    ):

        def cards():
            rounds = night.archive.match(1).rounds
            return [
                +Counter(
                    {real_name(s.hours): o.foundation_cards[s.name] for s in o.record.start.seats}
                )
                for o in rounds
            ]

        def change(name, rounds):
            press(page, name)
            expect(page.locator("#spans button")).to_have_count(rounds)
            expect(page.locator("#span-advice")).to_contain_text("At ")

        patch.setattr(evening_scoring, "MOST_WORKERS", 1)
        page.goto(str(host.base_url))
        press(page, "Score a film")
        check_access(page)
        page.locator("#film-file").set_input_files(film)
        expect(page.locator("#film-status")).to_contain_text("Scoring")
        press(page, "Cancel")
        expect(page.locator("#drop")).to_be_visible()
        assert (host.get("api/matches").json(), list((tmp_path / "film").iterdir())) == ([], [])

        page.locator("#film-file").set_input_files(film)
        expect(page.locator("#film-status")).to_contain_text("left")
        expect(page.locator("#evening-title")).to_have_text("Gran's <night>", timeout=240_000)
        check_access(page)
        assert (cards(), host.state["phase"]) == ([standing], "ready")
        assert sorted(
            real_name(s.hours) for s in night.archive.match(1).round(1).record.start.seats
        ) == sorted(HOURS)
        assert host.get("api/matches/1/rounds/1/plays/1/frames").json()
        assert host.get("api/matches/1/film/still?at=3").headers["content-type"] == "image/jpeg"

        host.tell("matches/1/rounds/1/count", what="left", counts={"Player 2": 4})
        page.locator("#cutting summary").click()
        times = [play["time"] for play in real["plays"]]
        _, middle_s = max((b - a, (a + b) / 2) for a, b in pairwise(times))
        page.get_by_label("Time in the film").fill(f"{middle_s:.1f}")
        change("Split round 1 here", 2)
        assert sum(cards(), Counter()) == standing
        page.get_by_label("Time in the film").fill(f"{times[0]:.1f}")
        change("Join rounds 1 and 2", 1)
        assert cards() == [standing]
        assert night.archive.match(1).round(1).record.left == {"Player 2": 4}
        assert host.post("api/matches/1/film", json={"rounds": [[9, 3]]}).status_code == 409
        finish_as_guided(page, night.archive.match(1), standing)

        page.keyboard.press("Escape")
        press(page, "Matches")
        press(page, "Its film and rounds")
        page.locator("#cutting summary").click()
        page.locator("#undo-spans").click()
        expect(page.locator("#spans button")).to_have_count(2)
        host.tell("matches/1/delete-film")
        assert (list((tmp_path / "film").iterdir()), sum(cards(), Counter())) == ([], standing)
