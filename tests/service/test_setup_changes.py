"""Requests that change the set-up at the same moment."""

from concurrent.futures import ThreadPoolExecutor

from referee.game.seats import Seat
from referee.service.deck_teaching import DeckTeacher
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.store.event_log import EventLog
from scripts.harness import phone
from tests.helpers import served


def test_phones_that_join_while_others_are_freed_keep_their_keys(tmp_path):
    names = [f"Player {hour}" for hour in range(1, 9)]
    log = EventLog(tmp_path / "log")
    with GameNight(Match(log), DeckTeacher(None)) as night, served(night) as host:
        night.seat([Seat(name, (hour,)) for hour, name in enumerate(names, 1)])
        host.tell("phones", on=True)
        link = host.link("players")

        def join(name):
            host.tell("phones/free", player="Nobody")
            with phone(link, name) as own:
                host.tell("phones/free", player="Nobody")
                return own.get("api/state").json()["player"]

        with ThreadPoolExecutor(len(names)) as pool:
            assert list(pool.map(join, names)) == names
        assert host.state["phones"]["joined"] == names
    assert len(log.setup().keys.pads) == len(names)
