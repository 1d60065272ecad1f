"""What is in the data folder after a stop, who may read it, and backing it up."""

import os
import shutil
import signal
import sqlite3
import time
import zipfile
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect

from referee.cli.backup import back_up, restore_from
from referee.cli.stored import stored
from referee.errors import RefereeError
from referee.service.startup import StartOptions, open_game_night
from referee.store.event_log import FILE_NAME, EventLog
from scripts.harness import ROOT, dashboard, phone
from tests.helpers import check_access, referee, saved, served
from tests.scripted_evening import ScriptedEvening
from tests.service.scripted_night import scripted_night, wait_until
from tests.web.sheet_helpers import SEATS, agree, play_round, press

only_posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no such signals or modes")


@contextmanager
def opened(data):
    with (
        open_game_night(data, StartOptions("none", SEATS), "english", 1e9) as night,
        served(night) as host,
    ):
        yield host


def points(data):
    """Ada's, in each round of each match."""
    with stored(data, None, True) as matches:
        return [[outcome.points["Ada"] for outcome in match.rounds] for match in matches]


@only_posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_copy_of_the_database_is_whole_however_the_referee_stops(tmp_path, name):
    seats = [f"--seat={seat.name}={seat.hours[0]}" for seat in SEATS]
    with dashboard("play", "--source=none", "--data", data := tmp_path / "data", *seats) as host:
        play_round(host, 5, 3, 4)
        host.process.send_signal(signal.Signals[name])
        assert "Traceback" not in host.process.stdout.read()
    if name != "SIGKILL":
        assert (host.process.returncode, list(data.glob("*-wal"))) == (0, [])
    shutil.copy(data / FILE_NAME, tmp_path)
    assert points(tmp_path) == [[15]]


@only_posix
def test_only_its_owner_can_read_the_database_and_the_film(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.executescript((ROOT / "tests" / "data" / "log-v4.sql").read_text())
    for data in (tmp_path, tmp_path / "new"):
        with opened(data):
            private = [*data.glob(f"{FILE_NAME}*"), data / "film"]
            assert [path.stat().st_mode & 0o077 for path in private] == [0] * 4


def test_links_outlast_a_new_match_and_a_restart_but_not_the_evening(tmp_path):
    def secrets(host):
        return [host.link(server).partition("?")[2] for server in ("players", "room")]

    with opened(tmp_path) as host:
        host.tell("phones", on=True)
        host.tell("room", on=True)
        with phone(host.link("players"), "Ada"):
            play_round(host, 5, 3, 4)
        host.tell("new-match")
        before = secrets(host)
    with opened(tmp_path) as host:
        assert (secrets(host), host.state["phones"]["joined"]) == (before, ["Ada"])
        play_round(host, 5, 3, 4)
    os.utime(tmp_path / FILE_NAME, (yesterday_s := time.time() - 13 * 3600, yesterday_s))
    with opened(tmp_path) as host:
        assert (host.state["phones"], host.state["round"]["match"]) == ({"joined": []}, 2)


def test_matches_and_players_are_listed_on_a_full_disk(tmp_path, monkeypatch):
    connect, connections = sqlite3.connect, []
    monkeypatch.setattr(
        sqlite3, "connect", lambda *a, **k: connections.append(connect(*a, **k)) or connections[-1]
    )
    with opened(tmp_path) as host:
        for _ in range(12):
            play_round(host, 5, 3, 4)
            host.tell("new-match")
        connections[0].execute("PRAGMA max_page_count = 1")
        assert [m["rounds"] for m in host.get("api/matches").json()] == [1] * 12
        assert [one["rounds"] for one in host.get("api/players").json()] == [12] * 3


@pytest.mark.usefixtures("patient_capture")
def test_a_match_whose_only_round_was_cancelled_is_listed_with_its_film(
    page, tmp_path, monkeypatch
):
    with scripted_night(ScriptedEvening(), tmp_path, monkeypatch) as table:
        table.host.tell("start")
        table.film_until(table.now_ms + 1000)
        table.host.tell("matches/1/rounds/1/cancel")
        wait_until(lambda: list(tmp_path.rglob("*.film")))
    with opened(tmp_path) as host:
        agree(page)
        page.goto(str(host.base_url))
        press(page, "Matches")
        expect(page.locator("#cancelled-matches")).to_contain_text("A cancelled round")
        check_access(page)
        press(page, "Delete its film")
        expect(page.locator("#cancelled-matches li")).to_have_count(0)
    assert list(tmp_path.rglob("*.film")) == []


def test_a_backup_is_saved_on_one_page_and_restored_on_another(page, tmp_path):
    with opened(tmp_path / "theirs") as host:
        host.tell("phones", on=True)
        host.tell("rules", settings={}, save_as="Gran's")
        play_round(host, 5, 3, 4)
        page.goto(str(host.base_url))
        press(page, "Matches")
        backup, secret = saved(page, "Save a backup"), host.link("players").partition("=")[2]
    assert secret.encode() not in zipfile.ZipFile(backup).read(FILE_NAME)
    with opened(ours := tmp_path / "ours") as host:
        play_round(host, 9, 3, 4)
        page.goto(str(host.base_url))
        press(page, "Matches")
        chooser = page.locator("#backup-file")
        chooser.set_input_files({"name": "a.zip", "mimeType": "text/plain", "buffer": b"no"})
        expect(page.locator("#history .notices")).to_contain_text("a.zip is not a referee's backup")
        chooser.set_input_files(backup)
        expect(page.locator("#restored")).to_contain_text("Added 1 match.")
        expect(page.locator("#matches li")).to_have_count(2)
        expect(page.locator("#history .notices p")).to_have_count(0)
        assert host.get("api/rules/saved").json() == ["Gran's"]
        with pytest.raises(RefereeError, match="The referee is running"):
            restore_from(ours, ours / FILE_NAME)
    with opened(ours) as host:
        assert (host.state["round"]["match"], points(ours)) == (1, [[15], [19]])


def test_a_restore_adds_matches_and_loses_none(tmp_path, capsys):
    def played(data, cards):
        with opened(data) as host:
            play_round(host, cards, 3, 4)
        back_up(data, backup := tmp_path / f"{cards}.zip")
        return backup

    here, there = tmp_path / "here", tmp_path / "there"
    early = played(here, 1)
    assert "Added 1 match." in referee("restore", early, "--data", there).stdout
    restore_from(there, played(here, 2))
    restore_from(there, early)
    assert points(there) == [[11, 12]]
    with opened(there) as host:
        host.tell("matches/1/resume")
    played(here, 3)
    theirs = played(there, 4)
    for _ in range(2):
        restore_from(here, theirs)
    assert points(here) == [[11, 12, 13], [11, 12, 14]]
    assert "both versions are now listed" in capsys.readouterr().out
    assert "exists already" in referee("backup", early, "--data", here).stderr


@pytest.mark.parametrize("version", [1, 4])
def test_a_database_of_an_earlier_release_can_be_restored(tmp_path, version):
    def totals(data):
        with stored(data, None, True) as matches:
            return [match.state.standings for match in matches]

    with closing(sqlite3.connect(old := tmp_path / FILE_NAME)) as db:
        db.executescript((ROOT / "tests" / "data" / f"log-v{version}.sql").read_text())
    before = old.read_bytes()
    restore_from(tmp_path / "new", old)
    assert old.read_bytes() == before
    assert totals(tmp_path / "new") == totals(tmp_path) != []


def test_a_damaged_backup_is_named_and_changes_nothing(tmp_path):
    with opened(data := tmp_path / "data") as host:
        play_round(host, 5, 3, 4)
    back_up(data, whole := tmp_path / "whole.zip")
    (cut := tmp_path / "cut.zip").write_bytes(whole.read_bytes()[:-99])
    with (
        closing(EventLog(newer := tmp_path / "newer.sqlite")),
        closing(sqlite3.connect(newer)) as db,
    ):
        db.execute("PRAGMA user_version = 99")
    causes = {cut: "is cut off", newer: "newer referee", tmp_path / "none.zip": "Cannot read"}
    for path, cause in causes.items():
        with pytest.raises(RefereeError, match=cause) as refusal:
            restore_from(data, path)
        assert path.name in str(refusal.value)
    assert points(data) == [[15]]
