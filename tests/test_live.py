import time

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from referee.store.log import Log
from referee.table.match import Outcome
from tests.rig import SEAT_FLAGS, NetworkCamera, dashboard, lull_after, true_counts, wait_for


def tally(state):
    return {player["name"]: player["cards"] for player in state["players"]}


def test_play_counts_the_cards_of_a_live_stream_and_logs_them(tmp_path):
    end_s = lull_after(6)
    with (
        NetworkCamera(end_s) as camera,
        dashboard("play", "--source", camera.address, "--data", tmp_path, *SEAT_FLAGS) as client,
    ):
        wait_for(client, lambda state: state["camera"]["size"])
        client.post("api/start", json={}).raise_for_status()
        camera.roll.set()
        assert camera.done.wait(120)
        state = wait_for(client, lambda state: tally(state) == true_counts(to_s=end_s))
    assert sum(tally(state).values()) >= 6
    assert all(pile["top"] for pile in state["piles"])
    log = Log(tmp_path / "matches.sqlite")
    assert Outcome.of(log.events(1, 1)).foundation_cards == true_counts(to_s=end_s)
    log.close()


def test_a_lost_stream_is_shown_and_leaves_a_gap(tmp_path):
    with (
        NetworkCamera(0.2) as camera,
        dashboard("play", "--source", camera.address, "--data", tmp_path, *SEAT_FLAGS) as client,
    ):
        wait_for(client, lambda state: state["camera"]["size"])
        client.post("api/start", json={}).raise_for_status()
        time.sleep(0.5)
        camera.unplugged.set()
        wait_for(client, lambda state: state["camera"]["trouble"])
        camera.unplugged.clear()
        state = wait_for(client, lambda state: state["round"]["gaps"])
    assert state["camera"]["trouble"] is None


@pytest.fixture(scope="module")
def demo():
    with dashboard("demo") as client:
        yield client


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "cards.example"},
        {"Origin": "http://cards.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_page_can_neither_watch_nor_call(demo, headers):
    assert demo.get("api/picture", headers=headers).status_code == 403
    assert demo.post("api/call", json={"player": None}, headers=headers).status_code == 403
    assert demo.get("api/state").json()["phase"] == "playing"


def test_another_page_cannot_follow_the_game(demo):
    address = f"ws://127.0.0.1:{demo.base_url.port}/api/live"
    with connect(address, proxy=None) as socket:
        assert "players" in socket.recv()
    with pytest.raises(InvalidStatus), connect(address, origin="http://cards.example", proxy=None):
        pass


def test_a_refusal_says_why(demo):
    response = demo.post("api/call", json={"player": "Zed"})
    assert response.status_code == 409
    assert "has no seat" in response.json()["detail"]
