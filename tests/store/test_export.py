import csv
import json
from contextlib import closing

import pytest

from referee.game.events import RoundStarted
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.service.match import Match
from referee.store.event_log import FILE_NAME, EventLog
from tests.game_events import MS, lands
from tests.helpers import referee

CELLS = {'Zoë, "Z"': 'Zoë, "Z"', "=1+1": "'=1+1", "007": "'007", "May 2": "'May 2", "true": "'true"}


@pytest.fixture
def data(tmp_path):
    first, *others = CELLS
    seats = tuple(Seat(name, (hour,), "-A") for hour, name in enumerate(CELLS, 1))
    with closing(EventLog(tmp_path / FILE_NAME)) as log:
        match = Match(log)
        for number in (1, 2):
            match.start_round(RoundStarted(seats, Rules(rounds=2)))
            match.saw(number, [lands("AS", first, 100)], 0)
            match.call(first, 1000 * MS)
            match.count(number, dict.fromkeys(others, number))
    return ["--data", tmp_path]


def test_a_name_stays_text_in_a_spreadsheet_and_a_score_stays_a_number(data, tmp_path):
    out = tmp_path / "the scores.csv"
    assert referee("export", "--out", out, *data).returncode == 0
    assert out.read_bytes().startswith(b"\xef\xbb\xbfmatch,")
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["player"] for row in rows] == [*CELLS.values()] * 2
    assert {row["team"] for row in rows} == {"'-A"}
    assert [(r["played"], r["left"], r["score"], r["total"]) for r in rows[5:7]] == [
        ("1", "0", "11", "22"),
        ("0", "2", "-4", "-6"),
    ]
    assert "exists" in referee("export", "--out", out, *data).stderr


def test_json_has_the_names_as_they_are_with_every_play(data):
    (match,) = json.loads(referee("export", "--json", *data).stdout)["matches"]
    assert match["standings"] == [
        {
            "name": "-A",
            "players": [*CELLS],
            "total": -2,
            "rounds_won": 2,
            "is_playing": True,
            "leavers": [],
        }
    ]
    assert match["winners"] == ["-A"]
    assert [[play["card"] for play in one["plays"]] for one in match["rounds"]] == [["AS"], ["AS"]]
