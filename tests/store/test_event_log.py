import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest

from referee.errors import RefereeError
from referee.game.events import Added, Called, Event, Undone
from referee.game.match_events import MatchEvent
from referee.game.seats import Seat
from referee.service.match import Match
from referee.store.event_log import EventLog
from referee.store.migrations import FORMAT_VERSION


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def stored(tmp_path, version):
    script = (Path(__file__).parents[1] / "data" / f"log-v{version}.sql").read_text("utf-8")
    run_sql(path := tmp_path / f"log-{version}", script)
    return path


TOTALS = {
    1: {"Ada": 11, "Ben": -16, "Cy": -25},
    2: {"Ada": 16, "Ben": -5, "Zoë": 1},
    3: {"Adah": 11, "Ben": -5},
    4: {"Ada": 7, "Ben": -5},
    5: {"Ada": 11, "Ben": -1},
}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_log_of_each_version_opens_whole_and_takes_more(tmp_path, version):
    with closing(EventLog(path := stored(tmp_path, version))) as log:
        before = log.events(1, 1)
        log.append(1, 1, Added("Ada", 1), Undone())
        log.save_setup(replace(log.setup(), audited=True))
    with closing(EventLog(path)) as log:
        assert log.events(1, 1) == [*before, Added("Ada", 1), Undone()]
        assert log.setup().audited
        scores = Match.stored(log, 1).round(1).scores
    assert {name: score.total for name, score in scores.items()} == TOTALS[version]


def test_the_stored_logs_hold_every_kind_of_event_and_a_whole_set_up(tmp_path):
    with (
        closing(EventLog(stored(tmp_path, 1))) as first,
        closing(EventLog(stored(tmp_path, 2))) as second,
        closing(EventLog(stored(tmp_path, 3))) as third,
        closing(EventLog(stored(tmp_path, 5))) as fifth,
    ):
        events, setup = first.events(1, 1) + second.events(1, 1), second.setup()
        events += third.events(1, 1) + third.events_of_match(1) + fifth.events(1, 1)
        events += fifth.events_of_match(1)
    assert {type(event) for event in events} == set(get_args(Event | MatchEvent))
    assert setup.seats[2] == Seat("Zoë", (2, 4), "Reds", 11)
    assert (setup.rules.ending, setup.centre[0], setup.keys.pads) == (
        "gap",
        (0.2, 0.1),
        {"c": "Ada"},
    )


def test_events_are_logged_all_together_or_not_at_all(tmp_path):
    with closing(EventLog(tmp_path / "log")) as log:
        with pytest.raises(RefereeError):
            log.append(log.new_match(), 1, Called("Ada", 5), "no event")
        assert log.events(1, 1) == []


@pytest.mark.parametrize("change", ["DELETE FROM events", "UPDATE events SET round = 2"])
def test_nothing_is_overwritten(tmp_path, change):
    with closing(EventLog(tmp_path / "log")) as log:
        log.append(log.new_match(), 1, Called("Ada", 5))
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        run_sql(tmp_path / "log", change)
    with closing(EventLog(tmp_path / "log")) as log:
        assert log.events(1, 1) == [Called("Ada", 5)]
        assert log.new_match() == 2


def test_a_newer_or_damaged_log_is_refused_untouched(tmp_path):
    run_sql(tmp_path / "newer", "PRAGMA user_version = 99")
    (tmp_path / "damaged").write_text("not a database at all" * 50)
    run_sql(tmp_path / "foreign", "CREATE TABLE recipes (name)")
    whole = stored(tmp_path, 1).read_bytes()
    (tmp_path / "torn").write_bytes(whole[:4096] + bytes(4096) + whole[8192:])
    causes = {"newer": "newer referee", "foreign": "another program"}
    for name, cause in (causes | {"damaged": "not a database", "torn": "is damaged"}).items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(RefereeError, match=cause):
            EventLog(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
