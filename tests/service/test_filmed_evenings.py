"""A film of two scripted rounds is scored through the page's routes, and then cut again."""

import json
import random
import shutil
import socket
from contextlib import contextmanager

import pytest

from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.inference.observations import MS
from referee.recording.clips import write_clip
from referee.service import evening_scoring
from referee.service.startup import StartOptions, open_game_night
from tests.helpers import referee, served
from tests.scripted_evening import ScriptedEvening, ScriptedObserver
from tests.service.scripted_night import STEP_MS, moving_bar, wait_until

EVENING = ScriptedEvening()
EVENING.play(4000, "Ada AS, Ben AH, Cy 2S, Ada 2H").cleared_ms = 14_000
EVENING.play(19_000, "Ben AS, Cy AH, Ada 2S, Ben 2H").cleared_ms = 29_000
SEATS = Seat("Ada", (6,), "Reds", 9), Seat("Ben", (12,), "Blues"), Seat("Cy", (8,), "Reds")


class FilmObserver(ScriptedObserver):
    def see_all(self, frames):
        return (self.at(frame.time_ns) for frame in frames)


@contextmanager
def opened(data, cap_bytes=1e9):
    with (
        open_game_night(data, StartOptions("none"), "english", cap_bytes) as night,
        served(night) as host,
    ):
        host.night = night
        yield host


def job_of(host):
    wait_until(lambda: not host.get("api/film").json()["is_running"])
    return host.get("api/film").json()


def upload(host, film):
    host.post("api/film?name=night.mp4&listen=false", content=film.read_bytes()).raise_for_status()
    job = job_of(host)
    assert job["fault"] is None
    return job


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "night.mp4"
    write_clip(path, ((n * STEP_MS * MS, moving_bar(n)) for n in range(32_000 // STEP_MS)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evening_scoring, "Observer", lambda *_, **__: FilmObserver(EVENING))
        patch.setattr(evening_scoring, "MOST_WORKERS", 1)
        yield path


@pytest.fixture(scope="module")
def scored(film, tmp_path_factory):
    """A data folder in which the film has been scored, and both of its rounds counted."""
    with opened(data := tmp_path_factory.mktemp("scored")) as host:
        host.night.seat(SEATS)
        upload(host, film)
        for number, (caller, *others) in enumerate(seats_of(host)[::step] for step in (1, -1)):
            host.tell(f"matches/1/rounds/{number + 1}/caller", player=caller)
            left = dict(zip(others, (3, 5), strict=True))
            host.tell(f"matches/1/rounds/{number + 1}/count", what="left", counts=left)
    return data


@pytest.fixture
def data(scored, tmp_path):
    return shutil.copytree(scored, tmp_path / "data")


def seats_of(host):
    return host.get("api/matches/1/rounds/1").json()["players"]


def times(host):
    return host.get("api/matches/1/film").json()["rounds"]


def cut(host, rounds, replace=False, undo=False):
    host.tell("matches/1/film", rounds=rounds, replace=replace, undo=undo)
    return job_of(host)


def rounds_of(host):
    return [host.get(f"api/matches/1/rounds/{n + 1}").json() for n in range(len(times(host)))]


def sheets(host):
    return [
        (one["caller"], [(n["name"], n["played"], n["left"], n["score"]) for n in one["lines"]])
        for one in rounds_of(host)
    ]


def plays(host):
    return [(one["number"], play) for one in rounds_of(host) for play in one["plays"]]


def test_a_moved_boundary_keeps_all_that_was_said_and_undo_outlasts_a_restart(data):
    with opened(data) as host:
        ada, ben, cy = seats_of(host)
        host.tell(f"matches/1/rounds/1/plays/{plays(host)[2][1]['id']}/owner", player=ben)
        host.tell("matches/1/rounds/1/add", player=cy, cards=2)
        last = plays(host)[3][1]
        missed = {"card": "3H", "time": last["landed"][1] + 0.5, "at": last["at"], "card_px": 100}
        host.tell("matches/1/rounds/1/plays", player=ben, **missed)
        before, (first, second) = sheets(host), times(host)
        assert before[0][0] == ada
        for moved in ([first[0] + 0.5, first[1]], [first[0] + 0.5, first[1] + 0.5]):
            assert cut(host, [moved, second])["warnings"] == []
            assert (times(host)[0], sheets(host)) == (pytest.approx(moved), before)
    with opened(data) as host:
        while earlier := host.get("api/matches/1/film").json()["earlier"]:
            cut(host, earlier, undo=True)
        assert (times(host), sheets(host)) == ([first, second], before)


def test_what_is_done_while_a_cut_is_scored_is_kept(data, monkeypatch):
    def meanwhile(act):
        def events(*arguments):
            act()
            return scored_events(*arguments)

        monkeypatch.setattr(evening_scoring.Evening, "events", events)
        first, second = times(host)
        return cut(host, [[first[0] + 0.2, first[1]], second])

    scored_events = evening_scoring.Evening.events
    with opened(data) as host:
        counts = {seats_of(host)[1]: 7}
        meanwhile(lambda: host.tell("matches/1/rounds/1/count", what="left", counts=counts))
        assert rounds_of(host)[0]["lines"][1]["left"] == 7
        job = meanwhile(lambda: [host.tell("matches/1/resume"), host.tell("start")])
        assert (host.state["round"]["number"], host.state["phase"]) == (3, "playing")
        assert "has gone on since its film" in job["fault"]


def test_dropping_a_round_and_undoing_that_keeps_the_winner(data):
    with opened(data) as host:
        host.tell("matches/1/end")
        before, whole = host.get("api/matches/1").json()["winners"], times(host)
        refusal = host.post("api/matches/1/film", json={"rounds": whole[:1], "replace": False})
        assert refusal.json()["confirm"]
        cut(host, whole[:1], replace=True)
        cut(host, whole)
        assert host.get("api/matches/1").json()["winners"] == before != []


def test_a_film_has_the_names_teams_and_handicaps_of_the_set_up(data):
    with opened(data) as host:
        lines = rounds_of(host)[0]["lines"]
        assert [(n["name"], n["team"], n["demon_pile"], n["played"]) for n in lines] == [
            ("Ada", "Reds", 9, 2),
            ("Ben", "Blues", 13, 1),
            ("Cy", "Reds", 13, 1),
        ]


def test_a_film_of_other_seats_says_so_and_going_on_with_it_keeps_the_set_up(film, tmp_path):
    with opened(tmp_path) as host:
        host.night.seat([Seat("Dee", (3,)), Seat("Eve", (12,))])
        assert "do not sit where the set-up has them" in upload(host, film)["warnings"][0]
        assert seats_of(host) == ["Player 1", "Player 2", "Player 3"]
        host.tell("matches/1/resume")
        assert [seat["name"] for seat in host.state["setup"]["seats"]] == ["Dee", "Eve"]


def test_what_was_seen_gives_the_same_rounds_on_the_command_line_and_on_any_cores(
    data, monkeypatch
):
    (observations,) = data.rglob("*.observations")
    report = json.loads(referee("score", observations, "--rounds", "--json").stdout)
    assert [one["called_at"] for one in report["rounds"]] == [None, None]
    assert sorted(round(hour) for hour in report["seats"].values()) == [6, 8, 12]
    monkeypatch.setattr(evening_scoring, "MOST_WORKERS", 2)
    evenings = (evening_scoring.Evening(None, observations, None, Rules(), cores=n) for n in (1, 2))
    alone, side_by_side = (evening.events(evening.spans(), SEATS) for evening in evenings)
    assert (len(alone), alone) == (2, side_by_side)


def random_cut(rng, rounds):
    index = rng.randrange(len(rounds))
    (began, stop), before, after = rounds[index], rounds[:index], rounds[index + 1 :]
    lulls = [s for s in (6.25, 7.75, 21.25, 22.75) if began + 0.5 < s < stop - 0.5]
    choices = [[*before, [began + 0.1, stop - 0.1], *after]]
    choices += [[*before, [began, at], [at, stop], *after] for at in lulls[:1]]
    choices += [[*before, [began, after[0][1]], *after[1:]]] if after else []
    choices += [before + after] if before or after else []
    return rng.choice(choices)


@pytest.mark.parametrize("seed", range(2))
def test_after_any_cuts_and_restarts_the_first_cut_has_all_that_was_said(data, tmp_path, seed):
    """Cards are given to other players on the way, as they are in a copy that is never cut."""
    rng, said, uncut = random.Random(seed), [], shutil.copytree(data, tmp_path / "uncut")

    def give(host, landed_s, player):
        number, play = min(plays(host), key=lambda one: abs(one[1]["landed"][1] - landed_s))
        host.tell(f"matches/1/rounds/{number}/plays/{play['id']}/owner", player=player)

    with opened(uncut) as host:
        whole = times(host)
    for _ in range(2):
        with opened(data) as host:
            for _ in range(2):
                assert cut(host, random_cut(rng, times(host)), replace=True)["fault"] is None
                for _, play in rng.sample(found := plays(host), min(2, len(found))):
                    said.append((play["landed"][1], rng.choice(seats_of(host))))
                    give(host, *said[-1])
    with opened(data) as host, opened(uncut) as other:
        for one in said:
            give(other, *one)
        cut(host, whole, replace=True)
        assert sheets(host) == sheets(other)


def whole_films(data):
    return len(list(data.rglob("whole.video")))


def test_uploads_are_inside_the_cap_and_go_with_their_match(data, film):
    cap_bytes = 1.5 * sum(path.stat().st_size for path in data.rglob("whole.*"))
    with opened(data, cap_bytes) as host:
        upload(host, film)
        assert [m["has_film"] for m in host.get("api/matches").json()] == [True, False]
        host.tell("matches/2/delete")
        assert whole_films(data) == 0
        host.tell("matches/2/restore")
        assert host.get("api/matches").json()[0]["rounds"] == 2


def test_a_stalled_upload_is_cancelled_and_one_that_a_kill_left_is_dropped(tmp_path):
    with opened(data := tmp_path / "data") as host:
        address = host.base_url.host, host.base_url.port
        with socket.create_connection(address) as sender:
            head = "POST /api/film?name=a.mp4 HTTP/1.1\r\nHost: {}:{}\r\nContent-Length: 99999\r\n"
            sender.sendall(f"{head.format(*address)}\r\nthe first part".encode())
            wait_until(lambda: whole_films(data))
            killed = shutil.copytree(data, tmp_path / "killed")
            host.tell("film/cancel")
            assert (job_of(host)["match"], whole_films(data)) == (None, 0)
    with opened(killed):
        assert whole_films(killed) == 0
