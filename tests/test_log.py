import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest

from referee.errors import RefereeError
from referee.game.events import Called, Event
from referee.store.log import Log
from referee.table.match import Outcome


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_a_stored_version_1_log_opens_whole(tmp_path):
    run_sql(tmp_path / "log", (Path(__file__).parent / "data" / "log-v1.sql").read_text())
    with closing(Log(tmp_path / "log")) as log:
        events = log.events(1, 1)
    assert {type(event) for event in events} == set(get_args(Event))
    scores = Outcome.of(events).scores
    assert {name: score.total for name, score in scores.items()} == {
        "Ada": 11,
        "Ben": -16,
        "Cy": -25,
    }


@pytest.mark.parametrize("change", ["DELETE FROM events", "UPDATE events SET round = 2"])
def test_nothing_is_overwritten(tmp_path, change):
    with closing(Log(tmp_path / "log")) as log:
        log.append(log.new_match(), 1, Called("Ada", 5))
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        run_sql(tmp_path / "log", change)
    with closing(Log(tmp_path / "log")) as log:
        assert log.events(1, 1) == [Called("Ada", 5)]
        assert log.new_match() == 2


def test_a_newer_or_damaged_log_is_refused_untouched(tmp_path):
    run_sql(tmp_path / "newer", "PRAGMA user_version = 99")
    (tmp_path / "damaged").write_text("not a database at all" * 50)
    for name, cause in (("newer", "newer referee"), ("damaged", "not a database")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(RefereeError, match=cause):
            Log(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
