"""A referee that is behind, or is killed while it is, gives the result of one that kept up."""

import sqlite3
from contextlib import closing
from functools import partial

import pytest

from referee.inference.observations import MS
from tests.scripted_evening import ScriptedEvening
from tests.service.scripted_night import scripted_night, wait_until

PLAYED = [3, 2, 1]
TOTALS = {"Ada": 13, "Ben": -2, "Cy": -7}
pytestmark = pytest.mark.usefixtures("patient_capture")


@pytest.fixture
def night(monkeypatch):
    return partial(scripted_night, ScriptedEvening(), monkeypatch=monkeypatch)


def play_and_call(table, watched_plays=99):
    """The referee stops watching once it has had time to see that many plays."""
    played = table.evening.play(table.now_ms + 4000)
    table.watch_until(played.first_ms + 1500 * watched_plays - 200)
    table.film_until(played.last_ms + 1500)
    table.host.tell("call", player="Ada")
    return played


def count(table, match=1):
    table.host.tell(f"matches/{match}/rounds/1/count", what="left", counts={"Ben": 2, "Cy": 4})


def test_the_next_match_begins_while_the_last_is_still_to_be_watched(night, tmp_path):
    with night(tmp_path) as table:
        table.host.tell("rules", settings={"rounds": 1})
        first = play_and_call(table, watched_plays=3)
        count(table)
        first.cleared_ms = table.now_ms + 3000
        second = table.evening.play(first.cleared_ms + 5000)
        table.film_until(second.last_ms + 1500)
        table.catch_up()
        assert (table.played(1), table.played(2)) == (PLAYED, PLAYED)
        assert table.totals(1) == TOTALS


def test_a_match_that_is_left_and_opened_while_behind_has_one_score(night, tmp_path):
    with night(tmp_path) as table:
        play_and_call(table, watched_plays=3)
        count(table)
        table.host.tell("new-match")
        assert table.totals(1) != TOTALS
        table.film_until(table.now_ms + 3000)
        table.catch_up()
        assert table.totals(1) == TOTALS
        careers = table.host.get("api/players").json()
        assert {one["name"]: one["points"] for one in careers} == TOTALS
        exported = table.host.get("api/matches/1/export?kind=csv").text
    with night(tmp_path) as table:
        assert table.totals(1) == TOTALS
        assert table.host.get("api/matches/1/export?kind=csv").text == exported


def test_no_winner_is_named_anywhere_until_it_has_caught_up(night, tmp_path):
    with night(tmp_path) as table:
        host = table.host
        play_and_call(table, watched_plays=3)
        count(table)
        host.tell("matches/1/end")

        def winners():
            listed = host.get("api/matches").json()[0]
            views = host.state["match"], host.get("api/matches/1").json(), listed
            return [view["winners"] for view in views]

        assert (winners(), host.state["phase"]) == ([[]] * 3, "counting")
        assert host.state["behind_s"] >= 4
        assert "still watching" in host.get("api/matches/1/export?kind=csv").json()["detail"]
        table.film_until(table.now_ms + 3000)
        table.catch_up()
        assert (winners(), table.totals()) == ([["Ada"]] * 3, TOTALS)


def test_what_was_filmed_before_a_kill_is_watched_after_it(night, tmp_path):
    with night(tmp_path / "data") as table:
        play_and_call(table, watched_plays=2)
        count(table)
        table.film_until(table.now_ms + 500)
        table.watch_until(table.limit_ms + 1500)
        assert table.played() == [1, 1, 1]
        killed = table.as_if_killed()
    with night(killed, has_camera=False) as table:
        wait_until(lambda: not table.night.watch_worker.is_busy)
    with night(killed, has_camera=False) as table:
        assert (table.played(), table.totals()) == (PLAYED, TOTALS)
        assert table.host.state["round"]["gaps"] == []
    assert not list(killed.glob("*.frames"))


def test_an_ace_that_was_laid_while_the_referee_was_stopped_is_asked_about(night, tmp_path):
    with night(tmp_path) as table:
        table.film_until(table.now_ms + 1000)
    played = table.evening.play(-1000, "Ada AS")
    with night(tmp_path) as table:
        table.film_until(table.now_ms + 1000)
        played.script.play("Ben", "2S", table.now_ms + 1000, at=played.script.cards[0].at)
        table.film_until(played.last_ms + 2500)
        now = table.host.state["round"]
    assert [(play["card"], play["player"]) for play in now["plays"]] == [
        ("AS", None),
        ("2S", "Ben"),
    ]
    assert now["plays"][0]["id"] in now["questions"]


def test_with_no_film_a_kill_leaves_a_gap_on_the_sheet_and_no_frames(night, tmp_path):
    with night(tmp_path / "data", records=False) as table:
        played = play_and_call(table, watched_plays=3)
        count(table)
        killed = table.as_if_killed()
    assert not list(killed.glob("*.frames"))
    with night(killed, has_camera=False, records=False) as table:
        now = table.host.wait_for(lambda state: state["round"]["gaps"])["round"]
    ((from_s, to_s),) = now["gaps"]
    assert from_s * 1000 < played.first_ms + 4500 < played.last_ms < to_s * 1000
    assert (now["caller"], [line["left"] for line in now["lines"]][1:]) == ("Ada", [2, 4])


@pytest.mark.parametrize("is_called", [True, False])
def test_a_round_that_is_cancelled_and_brought_back_has_every_play(night, tmp_path, is_called):
    with night(tmp_path) as table:
        played = table.evening.play(table.now_ms + 4000)
        table.watch_until(played.first_ms + 4300)
        table.film_until(played.last_ms + 1500 if is_called else played.first_ms + 4000)
        if is_called:
            table.host.tell("call", player="Ada")
        table.host.tell("matches/1/rounds/1/cancel")
        table.film_until(played.last_ms + 4000)
        table.catch_up()
        table.host.tell("matches/1/restore-round")
        assert table.played() == PLAYED


def test_the_clock_resumes_after_the_last_frame_that_was_filmed(night, tmp_path):
    with night(tmp_path / "data") as table:
        played = table.evening.play(table.now_ms + 4000)
        table.watch_until(played.first_ms + 2000)
        table.film_until(played.first_ms + 15_000)
        killed_ms, killed = table.now_ms, table.as_if_killed()
    with night(killed) as table:
        assert table.night.capture.frame.time_ns > killed_ms * MS
        table.film_until(table.now_ms + 1000)
    (film,) = killed.rglob("*.film")
    with closing(sqlite3.connect(film)) as db:
        times_ns = [ns for (ns,) in db.execute("SELECT time_ns FROM frames ORDER BY 1")]
    assert min(map(int.__sub__, times_ns[1:], times_ns)) == 50 * MS


def test_what_cannot_be_done_in_its_turn_is_said_on_the_page(night, tmp_path):
    with night(tmp_path) as table:
        played = play_and_call(table)
        count(table)
        table.watch_until(table.now_ms)
        played.cleared_ms = table.now_ms + 3000
        table.film_until(table.evening.play(played.cleared_ms + 5000).last_ms)
        table.host.tell("matches/1/end")
        table.catch_up()
        (trouble,) = table.host.state["troubles"]
        assert "Ending the match was not taken" in trouble
        assert "Round 2 is being played" in trouble


def test_the_state_is_whole_though_a_match_begins_while_it_is_read(night, tmp_path):
    class StartsARound:
        @property
        def trouble(self):
            if not table.night.match.rounds:
                table.night.start_round()

    with night(tmp_path, records=False, has_camera=False) as table:
        table.night.recorder = StartsARound()
        answer = table.host.get("api/state")
        table.night.recorder = None
    assert (answer.status_code, table.night.match.is_in_play) == (200, True)


def test_a_fault_in_counting_is_said_and_the_next_round_is_counted(night, tmp_path, monkeypatch):
    looks = []

    def leftovers(*_):
        looks.append(len(table.night.match.rounds))
        return [][0] if len(looks) == 1 else []

    monkeypatch.setattr("referee.counting.leftovers.LeftoverCounter.leftovers", leftovers)
    with night(tmp_path) as table:
        table.host.tell("automatic", counts=True)
        for _ in range(2):
            played = play_and_call(table)
            table.film_until(table.now_ms + 3000)
            assert bool(table.host.state["troubles"]) == (len(looks) == 1)
            played.cleared_ms = table.now_ms
            table.film_until(table.now_ms + 3000)
    assert looks == [1, 2]
